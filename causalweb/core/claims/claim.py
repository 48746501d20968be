"""A claim, with its relation and its stance."""

from dataclasses import dataclass
from enum import StrEnum

from causalweb.core.text import Document


class Relation(StrEnum):
    """For `NEEDED` the cause is the thing needed, and for `PREVENTS` the thing that prevents."""

    CAUSES = "causes"
    PREVENTS = "prevents"
    NEEDED = "needed"
    ENOUGH = "enough"

    @property
    def verb(self) -> str:
        """What stands between the cause and the effect in a sentence."""
        return f"is {self} for" if self in (Relation.NEEDED, Relation.ENOUGH) else self.value


class ClaimStance(StrEnum):
    """Only an asserted claim counts. A reported one is somebody else's belief or accusation."""

    ASSERTED = "asserted"
    DENIED = "denied"
    ASKED = "asked"
    REPORTED = "reported"


@dataclass(frozen=True, slots=True)
class Claim:
    """What one sentence says of two concepts, `cause` and `effect`.

    The phrases and the cue are the sentence's own words, and `cause_first` tells in which order it
    has them.
    """

    relation: Relation
    cause: str
    effect: str
    stance: ClaimStance
    hedged: bool
    cause_phrase: str
    cue: str
    effect_phrase: str
    cause_first: bool
    sentence: str


@dataclass(frozen=True, slots=True)
class SourcedClaim(Claim):
    document: Document
