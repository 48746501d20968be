"""The counts of a harvest, which grow a shard at a time and add up across workers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from causalweb.core.network import Network
from causalweb.core.network.counts import Integers

Ids = NDArray[np.int64]

_COLUMN_BITS = 36
_MOST_LOST_WORDS = 100_000


class PairCounter:
    """Counts pairs of terms: a row for each cause, and a column for each effect in each cue group.

    `events` counts what became of the cues, and `lost` the words that are no terms.
    """

    def __init__(self, groups: Sequence[str], *, pairs_at_once: int) -> None:
        self.events: Counter[str] = Counter()
        self.lost: Counter[str] = Counter()
        self._groups = groups
        self._layers = len(groups) or 1
        self._pairs_at_once = pairs_at_once
        self._ids: dict[str, int] = {}
        self._counts = sparse.csr_array((0, 0), dtype=np.int64)
        self._waiting: list[Ids] = []
        self._pairs_waiting = 0

    def ids(self, terms: Sequence[str]) -> Ids:
        ids = self._ids
        return np.array([ids.setdefault(term, len(ids)) for term in terms], dtype=np.int64)

    def add_pairs(self, causes: Ids, effects: Ids, groups: Integers | int = 0) -> None:
        """Count each pair once more, unless it is a term with itself."""
        keys = (causes << _COLUMN_BITS | effects * self._layers + groups)[causes != effects]
        self._waiting.append(keys)
        self._pairs_waiting += len(keys)
        if self._pairs_waiting >= self._pairs_at_once:
            self.settle()

    def add_lost(self, words: Mapping[str, int]) -> None:
        self.lost.update(words)
        if len(self.lost) > _MOST_LOST_WORDS:
            self.lost = Counter(dict(self.lost.most_common(_MOST_LOST_WORDS // 2)))

    def settle(self) -> None:
        """Add the waiting pairs to the matrix. That copies it, so pairs are gathered first."""
        if self._pairs_waiting:
            keys, self._waiting, self._pairs_waiting = np.concatenate(self._waiting), [], 0
            keys, counts = np.unique(keys, return_counts=True)
            self._add(keys >> _COLUMN_BITS, keys & (2**_COLUMN_BITS - 1), counts)

    def absorb(self, other: "PairCounter") -> None:
        ids, cells = self.ids(list(other._ids)), other._counts.tocoo(copy=False)
        columns = (ids[:, None] * self._layers + np.arange(self._layers)).ravel()
        self._add(ids[cells.row], columns[cells.col], cells.data)
        self.events += other.events
        self.add_lost(other.lost)

    def network(self, recipe: Mapping[str, Any]) -> Network:
        size, layers = len(self._ids), self._layers
        self._counts.resize(size, size * layers)
        counts, groups = self._counts, {}
        if self._groups:
            cells = counts.tocoo()
            effects, group_of = np.divmod(cells.col, layers)
            counts = sparse.coo_array((cells.data, (cells.row, effects)), shape=(size, size))
            for group in np.unique(group_of):
                own = np.flatnonzero(group_of == group)
                groups[self._groups[group]] = sparse.coo_array(
                    (cells.data[own], (cells.row[own], effects[own])), shape=(size, size)
                )
        return Network.from_matrices(list(self._ids), counts=counts, groups=groups, recipe=recipe)

    def _add(self, rows: Ids, columns: Ids, counts: Ids) -> None:
        shape = len(self._ids), len(self._ids) * self._layers
        index = np.int32 if shape[1] < 2**31 else np.int64
        self._counts.resize(shape)
        cells = rows.astype(index), columns.astype(index)
        self._counts = self._counts + sparse.csr_array((counts, cells), shape=shape)


def ranges(starts: Ids, lengths: Integers) -> Ids:
    """Each `range(start, start + length)`, one after another."""
    return np.repeat(starts - lengths.cumsum() + lengths, lengths) + np.arange(lengths.sum())
