"""Ordered co-occurrence within a window of words: the baseline that knows nothing of cues."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain, count
from typing import Any

import numpy as np
from numpy.typing import NDArray

from causalweb.core.corpus.counter import PairCounter, ranges
from causalweb.core.corpus.readers import Text
from causalweb.core.errors import InputError
from causalweb.core.text import Lexicon, TermChoices, chosen_lexicon

WIDEST_WINDOW = 100

_BREAK = "\0"  # Readers let no text hold it.


@dataclass(frozen=True, eq=False)
class Passages:
    """A batch's terms in text order: each one's `ids` into `terms`, and `steps` from the last."""

    terms: list[str]
    ids: NDArray[np.int32]
    steps: NDArray[np.uint8]
    lost: Counter[str]


@dataclass(frozen=True)
class WindowJob:
    window: int
    choices: TermChoices

    def __post_init__(self) -> None:
        if not 1 <= self.window <= WIDEST_WINDOW:
            raise InputError(f"A window cannot be {self.window} words. Give 1 to {WIDEST_WINDOW}.")
        if self.choices.events or any(" " in term for term in self.choices.terms):
            raise InputError("A window pairs single words. Take longer terms out of the list.")

    def recipe(self) -> dict[str, Any]:
        return {"window": self.window, "lexicon": Lexicon.version, **self.choices.recipe()}

    def __call__(self, texts: Sequence[Text]) -> Passages:
        text = "\n\n".join(text.content for text in texts)
        lexicon = chosen_lexicon(self.choices)
        chunks: dict[str, int] = defaultdict(count().__next__)
        split = f"\n{text}".replace("\n", f" {_BREAK} ").split()
        order = np.fromiter(map(chunks.__getitem__, split), np.int32, len(split))
        held = list(map(lexicon.chunk_terms, chunks))
        terms: dict[str, int] = defaultdict(count().__next__)
        flat = np.fromiter(map(terms.__getitem__, chain.from_iterable(held)), np.int32)
        sizes = np.fromiter(map(len, held), np.int64)
        # A mark that stands alone is no word, and no window reaches over the end of a passage.
        widths = np.array([c.isalpha() or any(map(str.isalnum, c)) for c in chunks], np.int64)
        widths[chunks[_BREAK]] = WIDEST_WINDOW + 1
        places = np.repeat(widths[order].cumsum(), sizes[order])
        return Passages(
            terms=list(terms),
            ids=flat[ranges((sizes.cumsum() - sizes)[order], sizes[order])],
            steps=np.diff(places, prepend=0).clip(max=WIDEST_WINDOW + 1).astype(np.uint8),
            lost=Counter(lexicon.lost(text)),
        )

    def count(self, passages: Passages, counter: PairCounter) -> None:
        counter.add_lost(passages.lost)
        ids, places = (
            counter.ids(passages.terms)[passages.ids],
            passages.steps.cumsum(dtype=np.int64),
        )
        for lag in count(1):
            near = places[lag:] - places[:-lag] <= self.window
            if not near.any():
                break
            counter.add_pairs(ids[:-lag][near], ids[lag:][near])
