"""The words in and beside a cue that cannot be what the parser took them for."""

from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from causalweb.core.claims import words
from causalweb.core.claims.patterns import Frame
from causalweb.core.claims.spots import Spot
from causalweb.core.parsing.grammar import NOUNS, singular
from causalweb.core.parsing.repair import StandIns, as_modifiers, as_noun, as_verb
from causalweb.core.text.wordlists import STOP_WORDS, word_set
from causalweb.core.text.wordnet import wordnet

if TYPE_CHECKING:
    from spacy.tokens import Doc, Token

# In tokens. A sentence this short gives the parser little to go by.
_SHORT = 14
_OPENING_A_PHRASE = NOUNS | word_set("ADJ DET NUM")
_SAID_OF_CAUSES = word_set("leading underlying contributing precipitating")
# After these cues a verb is no surprise: "needed to grow", "keeps them from rusting".
_BEFORE_VERBS = (Frame.PREDICATE, "to"), (Frame.CONNECTIVE, "from")


def stand_ins(doc: "Doc", spots: Iterable[Spot]) -> StandIns:
    found: dict[Token, str] = {}
    for spot in spots:
        if spot.tokens[0].i > 0 and spot.tokens[-1].i < len(doc) - 1:
            for noun in _misread_nouns(spot):
                found |= as_noun(noun)
            if _is_misread_verb(spot, is_doubtful=bool(found)):
                found |= as_verb(spot.tokens[0])
    for token in doc[:-2]:
        if token.lower_ in words.BEFORE_LABELS and _is_misread_label(token):
            found |= as_modifiers(token, token.nbor())
    return found


def _is_misread_label(token: "Token") -> bool:
    """The parser seldom sees that "type 2" or "vitamin A" belongs to the noun after it."""
    label, noun = token.nbor(), token.nbor(2)
    if noun.pos_ not in NOUNS or not (label.like_num or label.text == "A"):
        return False
    return token.head.i < noun.i or token.pos_ not in NOUNS or label.pos_ == "DET"


def _misread_nouns(spot: Spot) -> Iterator["Token"]:
    """In a short sentence, a word beside the cue or at the very end is seldom a verb."""
    first, last, frame = spot.tokens[0], spot.tokens[-1], spot.pattern.frame
    if len(doc := first.doc) > _SHORT or (frame, last.lower_) in _BEFORE_VERBS:
        return
    after, final = last.nbor(), doc[-2] if doc[-1].is_punct else doc[-1]
    places = [after] if after == final or after.tag_ in ("VB", "VBP", "VBZ") else []
    if final.i > after.i and final.nbor(-1).lower_ not in ("to", "from"):
        places.append(final)
    if frame is Frame.VERB and _is_present(first) and first.nbor(-1).lemma_ != "help":
        places.append(first.nbor(-1))
    yield from (token for token in places if _could_be_a_noun(token))


def _could_be_a_noun(token: "Token") -> bool:
    if token.pos_ not in ("VERB", "ADJ") or token.lower_ in STOP_WORDS:
        return False
    if token.lower_.endswith("ing"):
        return True
    return token.dep_ != "acomp" and "noun" in wordnet().parts_of_speech(singular(token))


def _is_present(verb: "Token") -> bool:
    return not verb.lower_.endswith(("ed", "ing"))


def _is_misread_verb(spot: Spot, *, is_doubtful: bool) -> bool:
    """Whether the cue stands between two phrases as a verb does, and was not parsed as one."""
    verb, last = spot.tokens[0], spot.tokens[-1]
    before, after = verb.nbor(-1), last.nbor()
    is_infinitive = verb.tag_ == "VB" and before.pos_ in ("AUX", "PART", "ADV")
    if spot.pattern.frame is not Frame.VERB or not _is_present(verb) or is_infinitive:
        return False
    if is_doubtful and before.pos_ not in ("DET", "ADP") and after.lower_ not in ("of", "for"):
        return True
    odd_openings = ("VBG", "VBN") if verb == last else ("VBG", "VBN", "VB")
    if after.pos_ not in _OPENING_A_PHRASE and after.tag_ not in odd_openings:
        return False
    if verb.pos_ == "VERB":
        is_headless = len(verb.doc) <= _SHORT and verb.sent.root.pos_ in NOUNS
        return is_headless or (verb == last and after.head not in verb.subtree)
    is_subject = before.pos_ in NOUNS or before.tag_ in ("WDT", "-RRB-") or verb.dep_ == "ROOT"
    return is_subject or (before.tag_ == "VBG" and before.lower_ not in _SAID_OF_CAUSES)
