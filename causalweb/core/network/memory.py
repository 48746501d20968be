"""A whole network in memory, as a harvest or a file gives it."""

import hashlib
import json
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from causalweb.core.claims.links import Links
from causalweb.core.network.corrections import Correction
from causalweb.core.network.counts import Marginals, Role, Row, Vocabulary


@dataclass(frozen=True, eq=False)
class Network:
    """Counts with a row for each cause and a column for each effect.

    `groups` splits them by the cue group that found them, and is empty where that is not known.
    `recipe` says how the network was made. `links` is its second layer, if it has one.
    `corrections` lie over both layers, and change no count, score or hash.
    """

    vocabulary: Vocabulary
    counts: sparse.csr_array
    groups: Mapping[str, sparse.csr_array]
    recipe: Mapping[str, Any]
    links: Links | None = None
    corrections: tuple[Correction, ...] = ()

    @classmethod
    def from_matrices(
        cls,
        terms: Sequence[str],
        *,
        counts: sparse.sparray,
        groups: Mapping[str, sparse.sparray] | None = None,
        recipe: Mapping[str, Any] | None = None,
        links: Links | None = None,
    ) -> Self:
        """Sort the terms and drop the unused ones, so that equal content has one form."""
        used = np.flatnonzero(counts.sum(axis=0) + counts.sum(axis=1)).tolist()
        order = np.array(sorted(used, key=terms.__getitem__), dtype=np.int64)

        def arranged(matrix: sparse.sparray) -> sparse.csr_array:
            matrix = sparse.csr_array(matrix, dtype=np.int64)[order][:, order]
            matrix.sum_duplicates()
            matrix.eliminate_zeros()
            return matrix

        return cls(
            Vocabulary(terms[old] for old in order),
            arranged(counts),
            {name: arranged(matrix) for name, matrix in sorted((groups or {}).items())},
            dict(recipe or {}),
            links,
        )

    @cached_property
    def marginals(self) -> Marginals:
        return Marginals(causes=self.counts.sum(axis=1), effects=self.counts.sum(axis=0))

    @cached_property
    def digest(self) -> str:
        """A hash of the terms, their counts and any links, whatever made or stored them."""
        content = hashlib.sha256(json.dumps(self.vocabulary.terms).encode())
        for array in (self.counts.indptr, self.counts.indices, self.counts.data):
            content.update(np.ascontiguousarray(array, dtype="<i8").data)
        if self.links:
            content.update(self.links.digest.encode())
        return content.hexdigest()

    def rows(self, term_ids: Sequence[int], role: Role) -> Iterator[Row]:
        matrix = self.counts if role is Role.CAUSE else self._by_effect
        for term in term_ids:
            start, end = matrix.indptr[term : term + 2]
            if start < end:
                yield Row(term, matrix.indices[start:end], matrix.data[start:end])

    @cached_property
    def _by_effect(self) -> sparse.csc_array:
        return self.counts.tocsc()
