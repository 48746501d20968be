"""Finding the copy of each statement that counts, among more than memory holds.

That is the first of those in the documents of the best rank. The shards are dealt into parts.
`sort_part` sorts one part's hashes, `sift_range` takes one range of hashes from every part, and
`firsts_in` collects one part's answers from every range.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from causalweb.core.text import Document

# A statement's place is its rank, its part's number, and its row in that part, in one number.
_ROW_BITS = 36
_RANK_SHIFT = 61


def rank_of(document: Document) -> int:
    """From 0 to 3. A repeat is credited to the lowest, which a reader can best look up."""
    return 2 * (not document.url) + (not document.title)


@dataclass(frozen=True)
class Sieve:
    folder: Path
    parts: int

    def sort_part(
        self, part: int, shards: Iterable[tuple[NDArray[np.int64], NDArray[np.int8]]]
    ) -> None:
        """Each shard comes as its statements' hashes and ranks."""
        hashes, ranks = map(np.concatenate, zip(*shards, strict=True))
        places = ranks.astype(np.int64) << _RANK_SHIFT | part << _ROW_BITS | np.arange(len(ranks))
        np.save(self._file("sorted", part), _lowest(hashes, places))

    def sift_range(self, number: int) -> None:
        width = -(-(2**64) // self.parts)
        low = number * width - 2**63
        high = min(low + width, 2**63) - 1
        pieces = [self._slice("sorted", part, low, high) for part in range(self.parts)]
        _, places = _lowest(*np.hstack(pieces))
        np.save(self._file("firsts", number), [np.sort(places % 2**_RANK_SHIFT)])

    def firsts_in(self, part: int) -> NDArray[np.int64]:
        """The part's rows that count, in order."""
        low, high = part << _ROW_BITS, ((part + 1) << _ROW_BITS) - 1
        pieces = [self._slice("firsts", number, low, high) for number in range(self.parts)]
        return np.sort(np.hstack(pieces)[0]) - low

    def _slice(self, kind: str, number: int, low: int, high: int) -> NDArray[np.int64]:
        table = np.load(self._file(kind, number), mmap_mode="r")
        start, end = table[0].searchsorted(low), table[0].searchsorted(high, side="right")
        return np.array(table[:, start:end])

    def _file(self, kind: str, number: int) -> Path:
        return self.folder / f"{kind}-{number}.npy"


def _lowest(hashes: NDArray[np.int64], places: NDArray[np.int64]) -> list[NDArray[np.int64]]:
    """The distinct hashes in order, and the lowest place of each."""
    order = np.argsort(hashes)
    distinct, starts = np.unique(hashes[order], return_index=True)
    return [distinct, np.minimum.reduceat(places[order], starts)]
