"""Finding the first of each statement among more than memory holds.

The shards are dealt into parts. `sort_part` sorts one part's hashes, `sift_range` takes one range
of hashes from every part, and `firsts_in` collects one part's answers from every range.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

# A statement's place is its part's number, followed by this many bits for its row in that part.
_ROW_BITS = 36


@dataclass(frozen=True)
class Sieve:
    folder: Path
    parts: int

    def sort_part(self, part: int, hashes: Iterable[NDArray[np.int64]]) -> None:
        distinct, rows = np.unique(np.concatenate(list(hashes)), return_index=True)
        np.save(self._file("sorted", part), [distinct, rows + (part << _ROW_BITS)])

    def sift_range(self, number: int) -> None:
        width = -(-(2**64) // self.parts)
        low = number * width - 2**63
        high = min(low + width, 2**63) - 1
        pieces = [self._slice("sorted", part, low, high) for part in range(self.parts)]
        hashes, places = np.hstack(pieces)
        _, firsts = np.unique(hashes, return_index=True)
        np.save(self._file("firsts", number), [np.sort(places[firsts])])

    def firsts_in(self, part: int) -> NDArray[np.int64]:
        """The part's rows that repeat no earlier one, in order."""
        low, high = part << _ROW_BITS, ((part + 1) << _ROW_BITS) - 1
        pieces = [self._slice("firsts", number, low, high) for number in range(self.parts)]
        return np.sort(np.hstack(pieces)[0]) - low

    def _slice(self, kind: str, number: int, low: int, high: int) -> NDArray[np.int64]:
        table = np.load(self._file(kind, number), mmap_mode="r")
        start, end = table[0].searchsorted(low), table[0].searchsorted(high, side="right")
        return np.array(table[:, start:end])

    def _file(self, kind: str, number: int) -> Path:
        return self.folder / f"{kind}-{number}.npy"
