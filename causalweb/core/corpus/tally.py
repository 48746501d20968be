"""Merging shards into counts."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from itertools import count
from typing import Any

import numpy as np
from scipy import sparse

from causalweb.core.corpus.shards import Shard
from causalweb.core.network import Network
from causalweb.core.text import Dropped, Stance

# Adding to a large sparse matrix copies it, so statements are counted this many at a time.
_STATEMENTS_AT_ONCE = 100_000


class Tally:
    def __init__(self, *, count_unasserted: bool) -> None:
        self.counted = 0
        self.stances: Counter[str] = Counter()
        self.dropped: Counter[Dropped] = Counter()
        self._count_unasserted = count_unasserted
        self._seen: set[int] = set()
        self._ids: dict[str, int] = defaultdict(count().__next__)
        self._counts: dict[str, sparse.csr_array] = {}
        self._waiting: list[tuple[np.ndarray, sparse.csr_array, sparse.csr_array]] = []
        self._added = 0

    def add(self, shard: Shard) -> list[bool]:
        """Count the shard's statements, and tell which of them were not seen before."""
        kept = [self._is_new(statement) for statement in shard.hashes]
        rows = np.flatnonzero(kept)
        self.dropped += shard.dropped + Counter({Dropped.REPEATED: len(kept) - len(rows)})
        self.stances.update(shard.stances[rows].tolist())
        if not self._count_unasserted:
            rows = rows[shard.stances[rows] == Stance.ASSERTED.value]
        if len(rows):
            ids = np.array([self._ids[term] for term in shard.terms], dtype=np.int32)
            sides = (self._renumbered(side[rows], ids) for side in (shard.causes, shard.effects))
            self._waiting.append((shard.groups[rows], next(sides), next(sides)))
            self.counted += len(rows)
        if self.counted - self._added >= _STATEMENTS_AT_ONCE:
            self._add_waiting()
        return kept

    def network(self, recipe: Mapping[str, Any]) -> Network:
        self._add_waiting()
        counts = sum(self._counts.values())
        terms = list(self._ids)
        return Network.from_matrices(terms, counts=counts, groups=self._counts, recipe=recipe)

    def _is_new(self, statement: int) -> bool:
        new = statement not in self._seen
        self._seen.add(statement)
        return new

    def _renumbered(self, side: sparse.csr_array, ids: np.ndarray) -> sparse.csr_array:
        shape = side.shape[0], len(self._ids)
        return sparse.csr_array((side.data, ids[side.indices], side.indptr), shape=shape)

    def _add_waiting(self) -> None:
        if not self._waiting:
            return
        size = len(self._ids)
        groups, *sides = zip(*self._waiting, strict=True)
        for matrix in (*sides[0], *sides[1]):
            matrix.resize(matrix.shape[0], size)
        for matrix in self._counts.values():
            matrix.resize(size, size)
        causes, effects = (sparse.vstack(side, format="csr") for side in sides)
        group_of = np.concatenate(groups)
        for group in np.unique(group_of).tolist():
            pairs = _pairs(causes[group_of == group], effects[group_of == group])
            self._counts[group] = pairs + self._counts.get(group, 0)
        self._waiting, self._added = [], self.counted


def _pairs(causes: sparse.csr_array, effects: sparse.csr_array) -> sparse.csr_array:
    """For each two different terms, how many rows have one as a cause and one as an effect."""
    pairs = sparse.csr_array(causes.T @ effects)
    return pairs - sparse.diags_array(pairs.diagonal(), dtype=pairs.dtype)
