"""What a study's judges said of a network's links, as it is stored and as it travels in files.

It names links in words, so it also holds in a merged network. It has no judge's name or comment.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from datetime import date
from enum import StrEnum
from typing import Any, Self

from causalweb.core.claims import Relation
from causalweb.core.errors import InputError

MAX_LINKS = 10_000
MAX_TEXT_LENGTH = 500

_TEXT = f"[^\0\ud800-\udfff]{{1,{MAX_TEXT_LENGTH}}}"
_HASH = "[0-9a-f]{64}"


class Topic(StrEnum):
    """What judges are asked of a link. For `prevents`, the last two are about preventing."""

    STATED = "stated"
    NECESSARY = "necessary"
    SUFFICIENT = "sufficient"


@dataclass(frozen=True)
class Votes:
    """People's answers to one question. `settled` is the answer that staff gave, if they did."""

    yes: int = 0
    no: int = 0
    unknown: int = 0
    settled: str = ""

    def __post_init__(self) -> None:
        _require(all(map(_is_count, (self.yes, self.no, self.unknown))), "count")
        _require(self.settled in ("", "yes", "no"), "settled answer")

    @property
    def is_settled(self) -> bool:
        return bool(self.settled)

    @property
    def consensus(self) -> str | None:
        """None for a tie that staff have not settled."""
        majority = None if self.yes == self.no else "yes" if self.yes > self.no else "no"
        return self.settled or majority


@dataclass(frozen=True, kw_only=True)
class AssessedLink:
    """A link as it was put to judges, with one source.

    `quotation` is a hash of the words that they read. Those are an excerpt if the network has only
    the source's phrases and cue.
    """

    cause: str
    relation: str
    effect: str
    document_key: int
    quotation: str
    is_excerpt: bool
    votes: Mapping[str, Votes]

    def __post_init__(self) -> None:
        _require(_matches(_TEXT, self.cause) and _matches(_TEXT, self.effect), "concept")
        _require(self.relation in list(Relation), "relation")
        _require(type(self.document_key) is int and abs(self.document_key) <= 2**63, "document")
        _require(_matches(_HASH, self.quotation) and type(self.is_excerpt) is bool, "quotation")
        _require(self.votes.keys() <= set(Topic), "question")

    @classmethod
    def from_record(cls, record: Mapping[str, Any]) -> Self:
        votes = {topic: Votes(**counts) for topic, counts in record["votes"].items()}
        return cls(**{**record, "votes": votes})

    @property
    def claim(self) -> str:
        return f"{self.cause} {Relation(self.relation).verb} {self.effect}"

    def consensus(self, topic: Topic) -> str | None:
        return self.votes.get(topic, Votes()).consensus


@dataclass(frozen=True, kw_only=True)
class Assessment:
    """The published result of one study, which `key` stands for in every installation.

    `description` says which links were judged. If they are a random sample, `sample_of` is the hash
    of the network that they were drawn from. `not_blind` counts the judgments that were left out.
    """

    key: str
    description: str
    sample_of: str
    judges: int
    judgments: int
    not_blind: int
    published_on: date
    links: tuple[AssessedLink, ...]

    def __post_init__(self) -> None:
        _require(_matches(_HASH, self.key) and _matches(f"({_HASH})?", self.sample_of), "hash")
        _require(_matches(_TEXT, self.description), "description")
        _require(all(map(_is_count, (self.judges, self.judgments, self.not_blind))), "count")
        _require(bool(self.links), "list of links")

    @classmethod
    def from_record(cls, record: Any) -> Self:
        """The inverse of `as_record`. Raises InputError for a malformed record."""
        try:
            links = tuple(map(AssessedLink.from_record, record["links"]))
            published_on = date.fromisoformat(record["published_on"])
            return cls(**record | {"links": links, "published_on": published_on})
        except (AttributeError, KeyError, TypeError, ValueError) as error:
            raise InputError("An assessment is malformed.") from error

    def as_record(self) -> dict[str, Any]:
        return asdict(self) | {"published_on": self.published_on.isoformat()}


def latest(assessments: Iterable[Assessment]) -> list[Assessment]:
    """Each study's once, as it was last published, the oldest first."""
    by_date = sorted(assessments, key=lambda assessment: assessment.published_on)
    return list({assessment.key: assessment for assessment in by_date}.values())


def _require(holds: bool, what: str) -> None:
    if not holds:
        raise InputError(f"An assessment has a malformed {what}.")


def _matches(pattern: str, text: object) -> bool:
    return isinstance(text, str) and bool(re.fullmatch(pattern, text))


def _is_count(value: object) -> bool:
    return type(value) is int and 0 <= value < 2**31
