"""Claim patterns, and the files that list them."""

import hashlib
import re
from collections.abc import Iterator
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path

from causalweb.core.claims.claim import Relation
from causalweb.core.claims.words import KINDS
from causalweb.core.errors import InputError, listed, quoted
from causalweb.core.files import read_entries
from causalweb.core.text.wordlists import PREPOSITIONS, word_set
from causalweb.core.text.wordnet import wordnet

MAX_PATTERNS = 1_000

_HEADER = "causalweb patterns 1"
_STANDARD = Path(__file__).parent / "data" / "standard.patterns"
_PATTERN = re.compile(r"([ab])(?::(\w+))? (?:(be|is|are|not) )?(.+) ([ab])(?::(\w+))?")
_WORD = re.compile(r"[a-z]+")
_CONNECTIVES = PREPOSITIONS | word_set("because due owing thanks only following if when unless")


class Frame(Enum):
    """How a pattern's first word is tied to what stands before it."""

    VERB = auto()  # A cause B
    PREDICATE = auto()  # A BE cause of B
    CONNECTIVE = auto()  # B because of A
    NEGATED = auto()  # B NOT without A


@dataclass(frozen=True, slots=True)
class Pattern:
    """`words` holds the choices for each word of the cue. A kind is a key of `KINDS`, or empty."""

    relation: Relation
    frame: Frame
    words: tuple[tuple[str, ...], ...]
    cause_first: bool
    first_kind: str
    second_kind: str


@dataclass(frozen=True, slots=True)
class PatternSet:
    name: str
    patterns: tuple[Pattern, ...]

    @property
    def digest(self) -> str:
        """The same for the same patterns, whatever the file's name, comments or spacing."""
        # Stored recipes hold this, so the names of `Pattern`, its fields and its enums are fixed.
        return hashlib.sha256(repr(self.patterns).encode()).hexdigest()


def load_patterns(path: Path | None = None) -> PatternSet:
    """The standard patterns, and with a `path` those of that file too."""
    standard = list(_read_patterns(_STANDARD))
    if path is None:
        return PatternSet("standard", tuple(standard))
    own = list(_read_patterns(path := Path(path)))
    if not 0 < len(own) <= MAX_PATTERNS:
        problem = f'give 1 to {MAX_PATTERNS:,} patterns, such as "A fuel B" under [causes].'
        raise InputError(problem, path=path)
    return PatternSet(path.name, tuple(dict.fromkeys(own + standard)))


def _read_patterns(path: Path) -> Iterator[Pattern]:
    relation = None
    for number, line in read_entries(path, _HEADER, "pattern"):
        try:
            if heading := re.fullmatch(r"\[ ?(.*?) ?\]", line):
                relation = _relation(heading[1].lower())
            else:
                yield _pattern(line, relation)
        except ValueError as error:
            raise InputError(f"{quoted(line)} {error}.", path=path, line=number) from error


def _relation(name: str) -> Relation:
    if name not in list(Relation):
        raise ValueError(f"is no relation. They are {listed(list(Relation))}")
    return Relation(name)


def _pattern(line: str, relation: Relation | None) -> Pattern:
    if relation is None:
        raise ValueError("needs its relation on a line above it, such as [causes]")
    match = _PATTERN.fullmatch(line.lower())
    if not match or match[1] == match[5]:
        raise ValueError('is no pattern. One reads like "A lead to B" or "B BE result of A"')
    first, first_kind, marker, cue, _, second_kind = match.groups("")
    words = [choices.split("/") for choices in cue.split() if choices not in ("a", "an", "the")]
    if not words or ["b"] in words:
        raise ValueError("needs its words between one A and one B")
    if odd := [word for choices in words for word in choices if not _WORD.fullmatch(word)]:
        raise ValueError(f"holds {quoted(odd[0])}, which is not a word")
    if unknown := {first_kind, second_kind} - {"", *KINDS}:
        raise ValueError(
            f"asks for the kind {quoted(min(unknown))}. They are {listed(list(KINDS))}"
        )
    if marker:
        frame = Frame.NEGATED if marker == "not" else Frame.PREDICATE
    elif words[0][0] in _CONNECTIVES:
        frame = Frame.CONNECTIVE
    else:
        frame, words[0] = Frame.VERB, list(map(wordnet().infinitive, words[0]))
    return Pattern(relation, frame, tuple(map(tuple, words)), first == "a", first_kind, second_kind)
