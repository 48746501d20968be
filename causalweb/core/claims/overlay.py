"""What corrections change in the reading of a network's claims. The claims stay as they are."""

from dataclasses import dataclass
from functools import cached_property

from causalweb.core.claims.concepts import lineage_of


@dataclass(frozen=True)
class Overlay:
    """`withdrawn` are the numbers of the claims that no longer count.

    Each of `joins` is a concept and the one that it is read as. Its narrower forms go with it. No
    concept that another is read as may fall under one that is joined itself.
    """

    withdrawn: frozenset[int] = frozenset()
    joins: tuple[tuple[str, str], ...] = ()

    def name(self, concept: str) -> str:
        """What a concept is called once it is joined."""
        own = lineage_of(concept)
        return next((new for old, new in self.joins if lineage_of(old) == own), concept)

    def read(self, lineage: str) -> str:
        """What a stored lineage is read as."""
        for old, new in self._lineages:
            if lineage.startswith(old):
                return new + lineage.removeprefix(old)
        return lineage

    def wordings(self, lineage: str) -> list[str]:
        """The stored lineages that are read as this one is."""
        own = self.read(lineage)
        joined = (old + own.removeprefix(new) for old, new in self._lineages if own.startswith(new))
        return [own, *joined]

    def roots(self, lineage: str) -> list[str]:
        """How the stored lineages start that are read as this one, or as a narrower form of it."""
        own = self.read(lineage)
        narrower = (old for old, new in self._lineages if new.startswith(own))
        return list(dict.fromkeys([*self.wordings(lineage), *narrower]))

    @cached_property
    def _lineages(self) -> list[tuple[str, str]]:
        """The narrowest first, so that its own join holds where a broader concept has one too."""
        return sorted(((lineage_of(old), lineage_of(new)) for old, new in self.joins), reverse=True)
