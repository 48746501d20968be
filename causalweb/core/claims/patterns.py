"""Claim patterns: the files that list them, and where their cues stand in a text and a parse."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from pathlib import Path
from typing import TYPE_CHECKING

from causalweb.core.claims.claim import Relation
from causalweb.core.claims.words import KINDS
from causalweb.core.errors import InputError, listed, quoted
from causalweb.core.files import read_entries
from causalweb.core.text.line_breaks import mended
from causalweb.core.text.sentences import Scanner
from causalweb.core.text.wordlists import PREPOSITIONS, word_set
from causalweb.core.text.wordnet import wordnet

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

MAX_PATTERNS = 1_000

_HEADER = "causalweb patterns 1"
_STANDARD = Path(__file__).parent / "data" / "standard.patterns"
_PATTERN = re.compile(r"([ab])(?::(\w+))? (?:(be|is|are|not) )?(.+) ([ab])(?::(\w+))?")
_WORD = re.compile(r"[a-z]+")
_CONNECTIVES = PREPOSITIONS | word_set("because due owing thanks only following if when unless")

# Parsing takes time by the word, and the parse of a longer sentence is seldom right.
LONGEST_SENTENCE = 600

# How many words may stand before the next word of a cue, and between a cue and a word of a kind.
_GAP, _REACH = 4, 5
_NEGATIONS = frozenset(("cannot", "not", "t", "no", "impossible"))
_LISTING = frozenset(("include", "includes", "is", "are"))
_FILLERS = frozenset(("ADV", "DET", "ADJ", "PRON", "CCONJ"))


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
                if heading[1].lower() not in list(Relation):
                    raise ValueError(f"is no relation. They are {listed(list(Relation))}")
                relation = Relation(heading[1].lower())
            else:
                yield _pattern(line, relation)
        except ValueError as error:
            raise InputError(f"{quoted(line)} {error}.", path=path, line=number) from error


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


@dataclass(frozen=True, slots=True)
class Spot:
    """Where a pattern's cue stands: a token for each of its words."""

    pattern: Pattern
    tokens: Sequence["Token"]

    @property
    def text(self) -> str:
        """The cue as it is written, with the "by" of a passive."""
        doc, end = self.tokens[0].doc, self.tokens[-1].i + 1
        return doc[self.tokens[0].i : end + (doc[end : end + 1].text.lower() == "by")].text


@dataclass(frozen=True, slots=True)
class _Spelling:
    pattern: Pattern
    forms: Sequence[frozenset[str]]


class Spotter:
    def __init__(self, patterns: PatternSet) -> None:
        self._by_first_word: dict[str, list[_Spelling]] = defaultdict(list)
        for pattern in sorted(patterns.patterns, key=lambda pattern: -len(pattern.words)):
            spelling = _spelling(pattern)
            for form in spelling.forms[0]:
                self._by_first_word[form].append(spelling)
        self._scanner = Scanner(self._by_first_word)
        self._kinds = {
            name: frozenset(
                form
                for noun in nouns
                for form in (noun, f"{noun}s", f"{noun}es", f"{noun[:-1]}ies")
            )
            for name, nouns in KINDS.items()
            if name not in ("process", "event")  # which are not told by a listed word alone
        }

    def sentences(self, text: str) -> Iterator[str]:
        """The sentences in which the words of some pattern stand near each other."""
        for sentence, hits in self._scanner.sentences(text):
            if len(sentence) <= LONGEST_SENTENCE and any(self._is_cue(sentence, *h) for h in hits):
                yield sentence if sentence.isascii() else mended(sentence)

    def _is_cue(self, sentence: str, start: int, end: int) -> bool:
        before = _WORD.findall(sentence[max(0, start - 80) : start].lower())
        after = _WORD.findall(sentence[end : end + 120].lower())
        spellings = self._by_first_word.get(sentence[start:end].lower(), ())
        return any(self._could_fit(spelling, before, after) for spelling in spellings)

    def _could_fit(self, spelling: _Spelling, before: list[str], after: list[str]) -> bool:
        pattern = spelling.pattern
        if pattern.frame is Frame.PREDICATE and _LISTING.intersection(after[:2]):
            return len(spelling.forms) == 2 and len(before) <= 3  # "Other causes include"
        for forms in spelling.forms[1:]:
            near = after[: 2 if pattern.frame is Frame.CONNECTIVE else _GAP + 1]
            if (place := next((n for n, word in enumerate(near) if word in forms), None)) is None:
                return False
            after = after[place + 1 :]
        if pattern.frame is Frame.NEGATED:
            return not _NEGATIONS.isdisjoint([*before, *after])
        if pattern.frame is Frame.VERB and after[:1] == ["by"]:
            before, after = after[::-1], before[::-1]
        reach = 1 if pattern.frame is Frame.CONNECTIVE else _REACH
        sides = (pattern.first_kind, before[-reach:]), (pattern.second_kind, after[:_REACH])
        return all(kind not in self._kinds or self._kinds[kind] & {*near} for kind, near in sides)

    def spots(self, doc: "Doc") -> Iterator[Spot]:
        """The cues in a parse. Of those that overlap, the longest is taken."""
        taken: set[Token] = set()
        for token in doc:
            if token not in taken and (spellings := self._by_first_word.get(token.lower_)):
                spots = [spot for spelling in spellings if (spot := _spot(spelling, token))]
                for spot in spots:
                    if len(spot.tokens) == len(spots[0].tokens):
                        yield spot
                        taken.update(t for t in spot.tokens if t.i <= token.i + len(spot.tokens))


def _spelling(pattern: Pattern) -> _Spelling:
    def forms(word: str, place: int) -> set[str]:
        if place == 0 and pattern.frame is Frame.VERB:
            return wordnet().inflections(word)
        return {word, f"{word}s"}

    words = enumerate(pattern.words)
    return _Spelling(pattern, [frozenset(f for w in ws for f in forms(w, n)) for n, ws in words])


def _spot(spelling: _Spelling, first: "Token") -> Spot | None:
    tokens = [first]
    is_predicate = spelling.pattern.frame is Frame.PREDICATE
    if is_predicate and len(spelling.forms) == 2 and _opens_list(first):
        return Spot(spelling.pattern, tokens)
    for forms in spelling.forms[1:]:
        if (token := _next_word(tokens[-1], forms)) is None:
            return None
        tokens.append(token)
    return Spot(spelling.pattern, tokens)


def _opens_list(noun: "Token") -> bool:
    """As in "causes include", which leaves unsaid of what."""
    return noun.dep_ == "nsubj" and noun.head.lower_ in _LISTING and not any(noun.rights)


def _next_word(last: "Token", forms: frozenset[str]) -> "Token | None":
    """The cue's next word after `last`, if it is there.

    It follows with only modifiers between, or it is a preposition of `last`, as in "protects the
    skin from" and "a cause and a sign of".
    """
    is_near = True
    for token in last.doc[last.i + 1 : last.i + 2 + _GAP]:
        if token.lower_ in forms and (is_near or _is_preposition_of(last, token)):
            return token
        is_near &= token.lower_ not in ("up", "away")
        is_near &= token.pos_ in _FILLERS or token.dep_ in ("poss", "case", "amod", "neg")
    return None


def _is_preposition_of(word: "Token", token: "Token") -> bool:
    """Whether it is the word's preposition. The parser often gives a verb's to its object."""
    holders = (token.head,) if token.lower_ == "of" else (token.head, token.head.head)
    is_shared = token.head in word.conjuncts
    return token.pos_ == "ADP" and (is_shared or (word.pos_ == "VERB" and word in holders))
