"""Ordered co-occurrence within a window of words: the baseline that knows nothing of cues."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from causalweb.core.errors import InputError
from causalweb.core.text import default_lexicon
from causalweb.core.text.wrapping import unwrap

WIDEST_WINDOW = 100

_BREAK = "\0"  # Readers let no text hold it.
_PAIRS_AT_ONCE = 20_000_000


@dataclass(frozen=True, eq=False)
class Passages:
    """A batch's terms in order: each one's place in `terms`, and the words since the one before."""

    terms: list[str]
    ids: NDArray[np.int32]
    steps: NDArray[np.uint8]
    words: int
    characters: int


@dataclass(frozen=True)
class Windowing:
    window: int

    def __post_init__(self) -> None:
        if not 1 <= self.window <= WIDEST_WINDOW:
            raise InputError(f"A window cannot be {self.window} words. Give 1 to {WIDEST_WINDOW}.")

    def __call__(self, text: str) -> Passages:
        chunks: dict[str, int] = defaultdict(count().__next__, {})
        split = f"{_BREAK} {unwrap(text)}".replace("\n", f" {_BREAK} ").split()
        order = np.fromiter(map(chunks.__getitem__, split), np.int32, len(split))
        terms: dict[str, int] = defaultdict(count().__next__)
        held = [[terms[term] for term in default_lexicon().terms(chunk)] for chunk in chunks]
        # A mark that stands alone is no word, and no window reaches over the end of a passage.
        widths = np.array([any(map(str.isalnum, chunk)) for chunk in chunks], dtype=np.int64)
        words = int(widths[order].sum())
        widths[chunks[_BREAK]] = WIDEST_WINDOW + 1
        ids, lengths = _expanded(held, order)
        places = np.repeat(widths[order].cumsum(), lengths)
        steps = np.diff(places, prepend=0).clip(max=WIDEST_WINDOW + 1).astype(np.uint8)
        return Passages(list(terms), ids, steps, words, len(text))

    def count(self, shards: Iterable[Passages]) -> tuple[list[str], sparse.csr_array, int]:
        terms: dict[str, int] = defaultdict(count().__next__)
        total, words = sparse.csr_array((0, 0), dtype=np.int64), 0
        waiting: list[NDArray[np.int64]] = []

        def add() -> sparse.csr_array:
            keys, counts = np.unique(np.concatenate(waiting), return_counts=True)
            waiting.clear()
            total.resize(len(terms), len(terms))
            cells = (keys >> 32).astype(np.int32), keys.astype(np.int32)
            return total + sparse.csr_array((counts, cells), shape=total.shape)

        for shard in shards:
            if sum(map(len, waiting)) >= _PAIRS_AT_ONCE:
                total = add()
            ids = np.array([terms[term] for term in shard.terms], dtype=np.int64)[shard.ids]
            waiting.append(self._pairs(ids, shard.steps.cumsum(dtype=np.int64)))
            words += shard.words
        return list(terms), add(), words

    def _pairs(self, ids: NDArray[np.int64], places: NDArray[np.int64]) -> NDArray[np.int64]:
        found = [ids[:0]]
        for lag in count(1):
            near = places[lag:] - places[:-lag] <= self.window
            if not near.any():
                break
            found.append((ids[:-lag] << 32 | ids[lag:])[near & (ids[:-lag] != ids[lag:])])
        return np.concatenate(found)


def _expanded(
    held: Sequence[list[int]], order: NDArray[np.int32]
) -> tuple[NDArray[np.int32], NDArray[np.int64]]:
    """The lists in `held` joined in the given order, and the length of each."""
    flat = np.array([term for terms in held for term in terms], dtype=np.int32)
    sizes = np.array([len(terms) for terms in held])
    lengths = sizes[order]
    shifts = sizes.cumsum()[order] - lengths.cumsum()
    return flat[np.repeat(shifts, lengths) + np.arange(lengths.sum())], lengths
