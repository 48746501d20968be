"""What corrections change in the reading of a network's claims. The claims stay as they are."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from causalweb.core.claims.concepts import lineage_of, upwards
from causalweb.core.errors import InputError

Join = tuple[str, str]


@dataclass(frozen=True)
class Overlay:
    """The effect of corrections. `withdrawn` are the numbers of the claims that do not count.

    Each of `joins` is a concept and the one that it is read as, and its narrower forms go with it.
    The joins must have been through `resolved`, so that no target falls under a joined concept.
    """

    withdrawn: frozenset[int] = frozenset()
    joins: tuple[Join, ...] = ()

    def name(self, concept: str) -> str:
        """What a concept is called once it is joined."""
        return self._names.get(lineage_of(concept), concept)

    def read(self, lineage: str) -> str:
        """What a stored lineage is read as. Its own join holds, and else the nearest above it."""
        if self.joins:
            for old in upwards(lineage):
                if new := self._lineages.get(old):
                    return new + lineage.removeprefix(old)
        return lineage

    def wordings(self, lineage: str) -> list[str]:
        """The stored lineages that are read as this one is."""
        own = self.read(lineage)
        joined = (
            old + own.removeprefix(new) for new in upwards(own) for old in self._olds.get(new, ())
        )
        return [found for found in dict.fromkeys([own, *joined]) if self.read(found) == own]

    def roots(self, lineage: str) -> list[str]:
        """How the stored lineages start that are read as this one, or as a narrower form of it.

        A narrower form that is joined to something else starts so too: a lung cancer is still a
        cancer, whatever it is called.
        """
        own = self.read(lineage)
        narrower = (old for old, new in self._lineages.items() if new.startswith(own))
        return list(dict.fromkeys([*self.wordings(lineage), *narrower]))

    @cached_property
    def _names(self) -> dict[str, str]:
        return {lineage_of(old): new for old, new in self.joins}

    @cached_property
    def _lineages(self) -> dict[str, str]:
        return {old: lineage_of(new) for old, new in self._names.items()}

    @cached_property
    def _olds(self) -> dict[str, list[str]]:
        olds: dict[str, list[str]] = {}
        for old, new in self._lineages.items():
            olds.setdefault(new, []).append(old)
        return olds


def resolved(joins: Iterable[Join]) -> tuple[Join, ...]:
    """Each joined concept with the end of its chain. Joins that have no one reading are refused.

    Any part of joins that pass will pass too, so each can be undone by itself.
    """
    by_lineage: dict[str, Join] = {}
    for old, new in joins:
        if lineage_of(old) == lineage_of(new):
            raise InputError(f"“{old}” and “{new}” are one concept already.")
        _, earlier = by_lineage.setdefault(lineage_of(old), (old, new))
        if lineage_of(earlier) != lineage_of(new):
            raise InputError(f"“{old}” is joined to “{earlier}” already. Undo that first.")
    for join in by_lineage.values():
        _check_not_under_a_join(join, by_lineage)
    return tuple((old, _end_of_chain(old, by_lineage)) for old, _ in by_lineage.values())


def _check_not_under_a_join(join: Join, joins: dict[str, Join]) -> None:
    old, new = join
    _, *broader = upwards(lineage_of(new))
    for above in filter(None, map(joins.get, broader)):
        if above == join:
            raise InputError(f"“{new}” is a narrower form of “{old}”. Join them the other way.")
        raise InputError(
            f"“{old}” cannot be read as “{new}” while “{above[0]}” is read as “{above[1]}”, "
            f"since “{new}” is a narrower form of “{above[0]}” and goes with it."
        )


def _end_of_chain(concept: str, joins: dict[str, Join]) -> str:
    passed: set[Join] = set()
    while join := joins.get(lineage_of(concept)):
        if join in passed:
            raise InputError(
                f"“{join[0]}” is read as “{join[1]}”, and these joins would lead back to "
                f"“{join[0]}” in a circle. Undo one of them first."
            )
        passed.add(join)
        concept = join[1]
    return concept
