"""Corrections as they pass from one copy of a network to another.

Each names what it corrects in words, not by number, so it also holds in a merged network.
"""

import hashlib
import json
import re
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any, Self

from causalweb.core.claims import ClaimStance, Relation
from causalweb.core.claims.concepts import lineage_of
from causalweb.core.claims.overlay import resolved
from causalweb.core.errors import InputError
from causalweb.core.network.counts import Vocabulary

MAX_CORRECTIONS = 1000
MAX_TEXT_LENGTH = 500

EdgeIds = tuple[int, int]

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


class CorrectionKind(StrEnum):
    CLAIM = "claim"
    LINK = "link"
    EDGE = "edge"
    JOIN = "join"


_FIELDS = {
    CorrectionKind.CLAIM: ("cause", "effect", "relation", "stance", "document_key"),
    CorrectionKind.LINK: ("cause", "effect"),
    CorrectionKind.EDGE: ("cause", "effect"),
    CorrectionKind.JOIN: ("concept", "read_as"),
}


@dataclass(frozen=True)
class Correction:
    """A struck claim, a hidden link or edge, or a join. Fields of the other kinds are empty."""

    kind: CorrectionKind
    reason: str = ""
    cause: str = ""
    effect: str = ""
    relation: str = ""
    stance: str = ""
    document_key: int | None = None
    concept: str = ""
    read_as: str = ""

    @classmethod
    def from_record(cls, record: object) -> Self:
        """The inverse of `as_record`. Raises InputError for a malformed record."""
        if not isinstance(record, dict) or record.get("kind") not in list(CorrectionKind):
            raise InputError(f"A correction's kind is none of {', '.join(CorrectionKind)}.")
        kind = CorrectionKind(record["kind"])
        names = ("reason", *_FIELDS[kind])
        if record.keys() != {"kind", *names}:
            raise InputError(f"A correction of the kind {kind} has just {', '.join(names)}.")
        for name in names:
            if not _is_valid(name, record[name]):
                raise InputError(f"A correction's {name} is empty, too long or malformed.")
        return cls(kind, **{name: record[name] for name in names})

    def as_record(self) -> dict[str, Any]:
        return {name: getattr(self, name) for name in ("kind", "reason", *_FIELDS[self.kind])}

    @property
    def subject(self) -> str:
        """A hash of what it corrects, which ignores the reason and a concept's wording."""
        fields = asdict(self) | {"reason": ""}
        if self.kind is not CorrectionKind.EDGE:
            concepts = ("cause", "effect", "concept", "read_as")
            fields |= {name: lineage_of(fields[name]) for name in concepts if fields[name]}
        return hashlib.sha256(json.dumps(fields).encode()).hexdigest()


def united(corrections: Iterable[Correction]) -> tuple[Correction, ...]:
    """The corrections without repeats. Raises InputError if they are too many or conflict."""
    distinct: dict[str, Correction] = {}
    for correction in corrections:
        distinct.setdefault(correction.subject, correction)
        if len(distinct) > MAX_CORRECTIONS:
            raise InputError(f"A network holds at most {MAX_CORRECTIONS:,} corrections in force.")
    resolved((c.concept, c.read_as) for c in distinct.values() if c.kind is CorrectionKind.JOIN)
    return tuple(distinct.values())


def edge_notes(corrections: Iterable[Correction], vocabulary: Vocabulary) -> dict[EdgeIds, str]:
    """What a file with a row for each edge says beside the hidden ones."""
    return {
        (vocabulary.id(c.cause), vocabulary.id(c.effect)): f"Hidden: {c.reason}"
        for c in corrections
        if c.kind is CorrectionKind.EDGE
    }


def _is_valid(name: str, value: object) -> bool:
    match name, value:
        case "relation", _:
            return value in list(Relation)
        case "stance", _:
            return value in list(ClaimStance)
        case "document_key", _:
            return type(value) is int and -(2**63) <= value < 2**63
        case _, str(text):
            fits = len(text) <= MAX_TEXT_LENGTH and not _UNSTORABLE.search(text)
            return fits and bool(text.strip())
    return False
