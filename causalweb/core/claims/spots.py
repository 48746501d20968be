"""Finding the cues of patterns: first in raw text, and then in the parse of a sentence."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from causalweb.core.claims.patterns import Frame, Pattern, PatternSet
from causalweb.core.claims.words import KINDS
from causalweb.core.parsing.grammar import NOUNS, singular
from causalweb.core.parsing.repair import StandIns, as_modifiers, as_noun, as_verb
from causalweb.core.text.scan import Scanner
from causalweb.core.text.wordlists import STOP_WORDS
from causalweb.core.text.wordnet import wordnet

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

# Parsing takes time by the word, and the parse of a longer sentence is seldom right.
LONGEST_SENTENCE = 600

# How many words may stand before the next word of a cue, and between a cue and a word of a kind.
_GAP, _REACH = 4, 5
_SHORT = 14
_NO_NOUNS = STOP_WORDS | {"help", "helps", "present"}
_WORD = re.compile(r"[a-z]+")
_OPENING = frozenset(("NOUN", "PROPN", "ADJ", "DET", "NUM"))
_OF_CAUSES = frozenset(("leading", "underlying", "contributing", "precipitating"))
_NEGATIONS = frozenset(("cannot", "not", "t", "no", "impossible"))
_LISTING = frozenset(("include", "includes", "is", "are"))
_FILLERS = frozenset(("ADV", "DET", "ADJ", "PRON", "CCONJ"))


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
        """Those in which the words of some pattern stand near each other."""
        for sentence, hits in self._scanner.sentences(text):
            if len(sentence) <= LONGEST_SENTENCE and any(self._is_cue(sentence, *h) for h in hits):
                yield sentence

    def _is_cue(self, sentence: str, start: int, end: int) -> bool:
        before = _WORD.findall(sentence[max(0, start - 80) : start].lower())
        after = _WORD.findall(sentence[end : end + 120].lower())
        spellings = self._by_first_word.get(sentence[start:end].lower(), ())
        return any(self._could_fit(spelling, before, after) for spelling in spellings)

    def _could_fit(self, spelling: _Spelling, before: list[str], after: list[str]) -> bool:
        pattern = spelling.pattern
        if pattern.frame is Frame.PREDICATE and _LISTING.intersection(after[:2]):
            return len(spelling.forms) == 2 and not before[3:]
        for forms in spelling.forms[1:]:
            near = after[: 2 if pattern.frame is Frame.CONNECTIVE else _GAP + 1]
            if (place := next((n for n, word in enumerate(near) if word in forms), None)) is None:
                return False
            after = after[place + 1 :]
        if pattern.frame is Frame.NEGATED:
            return not _NEGATIONS.isdisjoint(before or after)
        if pattern.frame is Frame.VERB and after[:1] == ["by"]:
            before, after = after[::-1], before[::-1]
        reach = 1 if pattern.frame is Frame.CONNECTIVE else _REACH
        sides = (pattern.first_kind, before[-reach:]), (pattern.second_kind, after[:_REACH])
        return all(kind not in self._kinds or self._kinds[kind] & {*near} for kind, near in sides)

    def spots(self, doc: "Doc") -> Iterator[Spot]:
        """The longest cue wins, and its words start no other."""
        taken: set[Token] = set()
        for token in doc:
            if token not in taken and (spellings := self._by_first_word.get(token.lower_)):
                spots = [spot for spelling in spellings if (spot := _spot(spelling, token))]
                for spot in spots:
                    if len(spot.tokens) == len(spots[0].tokens):
                        yield spot
                        taken.update(spot.tokens)

    def stand_ins(self, doc: "Doc") -> StandIns:
        """For the words in and beside a cue that cannot be what the parser took them for."""
        found: dict[Token, str] = {}
        for spot in self.spots(doc):
            if spot.tokens[0].i and spot.tokens[-1].i < len(doc) - 1:
                for noun in _misread_nouns(spot):
                    found |= as_noun(noun)
                if _is_misread_verb(spot, is_doubtful=bool(found)):
                    found |= as_verb(spot.tokens[0])
        for token in doc[:-2]:
            if _is_misread_type(token):
                found |= as_modifiers(token, token.nbor())
        return found


def _is_misread_type(token: "Token") -> bool:
    """The parser seldom sees that "type 2" belongs to the noun after it."""
    is_label = token.lower_ == "type" and token.nbor().like_num and token.nbor(2).pos_ in NOUNS
    return is_label and (token.head.i < token.i + 2 or token.pos_ not in NOUNS)


def _misread_nouns(spot: Spot) -> Iterator["Token"]:
    """In a short sentence, a word beside the cue or at the very end is seldom a verb."""
    first, last, frame = spot.tokens[0], spot.tokens[-1], spot.pattern.frame
    takes_verbs = (frame, last.lower_) in ((Frame.PREDICATE, "to"), (Frame.CONNECTIVE, "from"))
    if len(doc := first.doc) > _SHORT or takes_verbs:
        return
    final, after = doc[-1 - doc[-1].is_punct], last.nbor()
    places = [after] if after == final or after.tag_ in ("VB", "VBP", "VBZ") else []
    if final.i > after.i and final.nbor(-1).lower_ not in ("to", "from"):
        places.append(final)
    if frame is Frame.VERB and not first.lower_.endswith(("ed", "ing")):
        places.append(first.nbor(-1))
    for token in places:
        could_be = "noun" in wordnet().parts_of_speech(singular(token)) or token.lower_.endswith(
            "ing"
        )
        if could_be and token.pos_ in ("VERB", "ADJ") and token.lower_ not in _NO_NOUNS:
            yield token


def _is_misread_verb(spot: Spot, *, is_doubtful: bool) -> bool:
    """Whether the cue stands between two phrases as a verb does, and was not parsed as one."""
    verb, last = spot.tokens[0], spot.tokens[-1]
    if spot.pattern.frame is not Frame.VERB or verb.lower_.endswith(("ed", "ing")):
        return False
    before, after = verb.nbor(-1), last.nbor()
    if verb.tag_ == "VB" and (before.pos_ in ("AUX", "PART", "ADV")):
        return False
    if is_doubtful and before.pos_ not in ("DET", "ADP") and after.lower_ not in ("of", "for"):
        return True
    if after.pos_ not in _OPENING and after.tag_ not in ("VBG", "VBN", "VB" * (last != verb)):
        return False
    if verb.pos_ == "VERB":
        is_headless = len(verb.doc) <= _SHORT and verb.sent.root.pos_ in NOUNS
        return is_headless or (verb == last and after.head not in verb.subtree)
    is_subject = before.pos_ in NOUNS or before.tag_ in ("WDT", "-RRB-")
    return is_subject or (before.tag_ == "VBG" and before.lower_ not in _OF_CAUSES)


def _spelling(pattern: Pattern) -> _Spelling:
    def forms(word: str, place: int) -> set[str]:
        if place == 0 and pattern.frame is Frame.VERB:
            return wordnet().inflections(word)
        return {word, f"{word}s"}

    words = enumerate(pattern.words)
    return _Spelling(pattern, [frozenset(f for w in ws for f in forms(w, n)) for n, ws in words])


def _spot(spelling: _Spelling, first: "Token") -> Spot | None:
    tokens = [first]
    if (
        spelling.pattern.frame is Frame.PREDICATE
        and len(spelling.forms) == 2
        and _opens_list(first)
    ):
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
    """It follows with only modifiers between, or it is a preposition that the last word has, as
    in "protects the skin from" and "a cause and a sign of"."""
    is_near = True
    for token in last.doc[last.i + 1 : last.i + 2 + _GAP]:
        belongs = token.head in last.conjuncts or (token.head == last and last.pos_ == "VERB")
        if token.lower_ in forms and (is_near or (belongs and token.pos_ == "ADP")):
            return token
        is_near &= token.pos_ in _FILLERS or token.dep_ in ("poss", "case", "amod", "neg")
    return None
