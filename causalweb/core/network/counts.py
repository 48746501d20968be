"""What systems and pages read of a network, whether it lies in memory or in the database."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import Protocol

import numpy as np
from numpy.typing import NDArray

from causalweb.core.text.peoples import names_a_people

Integers = NDArray[np.integer]
Floats = NDArray[np.floating]

UNKNOWN = -1


class Role(StrEnum):
    CAUSE = "cause"
    EFFECT = "effect"


class Vocabulary:
    """A network's terms in sorted order. A term's id is its position."""

    def __init__(self, terms: Iterable[str]) -> None:
        self.terms = tuple(terms)
        self._ids = {term: position for position, term in enumerate(self.terms)}

    def __len__(self) -> int:
        return len(self.terms)

    def __iter__(self) -> Iterator[str]:
        return iter(self.terms)

    def __contains__(self, term: object) -> bool:
        return term in self._ids

    def __getitem__(self, term_id: int) -> str:
        return self.terms[term_id]

    def id(self, term: str) -> int:
        """The term's id, or `UNKNOWN`."""
        return self._ids.get(term, UNKNOWN)

    @cached_property
    def peoples(self) -> Integers:
        """The ids of the terms for a nationality, or for an ethnic or religious group."""
        return np.flatnonzero(list(map(names_a_people, self.terms)))


@dataclass(frozen=True, eq=False)
class Marginals:
    """Each term's summed count as a cause and as an effect, by id."""

    causes: Integers
    effects: Integers

    @cached_property
    def total(self) -> int:
        """The sum of all counts, the paper's M."""
        return int(self.causes.sum())


@dataclass(frozen=True, eq=False)
class TermRow:
    """One term's edges in one role: its neighbours' ids, ascending, and their counts."""

    term: int
    neighbours: Integers
    counts: Integers

    def counts_of(self, term_ids: Integers) -> Integers:
        """The count of the edge to each of these terms, 0 where there is none."""
        places = np.searchsorted(self.neighbours, term_ids).clip(max=len(self.neighbours) - 1)
        return np.where(self.neighbours[places] == term_ids, self.counts[places], 0)


class Counts(Protocol):
    """A network's word pairs, in memory or in the database."""

    @property
    def vocabulary(self) -> Vocabulary: ...

    @property
    def marginals(self) -> Marginals: ...

    def rows(self, term_ids: Sequence[int], role: Role) -> Iterator[TermRow]:
        """The row of each of these terms that has an edge in this role, in any order."""


def pair_counts(counts: Counts, causes: Integers, effects: Integers) -> Integers:
    """The count of each causes[k] -> effects[k], reading each cause's row once."""
    found = np.zeros(len(causes), dtype=np.int64)
    order = np.argsort(causes)
    ordered = causes[order]
    for row in counts.rows(np.unique(ordered[ordered != UNKNOWN]).tolist(), Role.CAUSE):
        start, end = np.searchsorted(ordered, [row.term, row.term + 1])
        found[order[start:end]] = row.counts_of(effects[order[start:end]])
    return found
