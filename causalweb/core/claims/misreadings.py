"""A second parse for a sentence whose verb was taken for a noun, or whose noun for a verb.

"Wind and rain cause wear" has no word that settles what the others are. So each doubtful word in
or beside a cue is replaced by a stand-in that can be only one thing, and the sentence takes over
the parse of the result.
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING

from causalweb.core.claims import words
from causalweb.core.claims.patterns import Frame, Spot
from causalweb.core.parsing.grammar import NOUNS, singular
from causalweb.core.parsing.pipeline import load_pipeline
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

StandIns = Mapping["Token", str]

_VERBS_BEFORE = {"to": "belong", "in": "occur", "from": "come", "against": "belong"}
_PARSE: list[int | str] = ["TAG", "POS", "HEAD", "DEP"]


def stand_ins(doc: "Doc", spots: Iterable[Spot]) -> StandIns:
    """A stand-in for each word in or beside a cue that cannot be what the parser took it for."""
    found: dict[Token, str] = {}
    for spot in spots:
        if spot.tokens[0].i > 0 and spot.tokens[-1].i < len(doc) - 1:
            for noun in _misread_nouns(spot):
                found[noun] = "infection"
            if _is_misread_verb(spot, is_doubtful=bool(found)):
                cue = spot.tokens[0]
                verb = _VERBS_BEFORE.get(cue.nbor().lower_, "bring")
                found[cue] = verb + "s" * cue.lower_.endswith("s")
    for token in doc[:-2]:
        if token.lower_ in words.BEFORE_LABELS and _is_misread_label(token):
            found[token] = found[token.nbor()] = "chronic"
    return found


def parse_again(sentences: Sequence[StandIns]) -> None:
    """Each entry holds the stand-ins of one sentence, which is changed in place."""
    parses = load_pipeline().pipe(map(_rewritten, sentences))
    for stand_ins, parse in zip(sentences, parses, strict=True):
        doc = next(iter(stand_ins)).doc
        doc.from_array(_PARSE, parse.to_array(_PARSE))  # type: ignore[arg-type]
        for token, parsed in zip(doc, parse, strict=True):
            token.lemma = token.lemma if token in stand_ins else parsed.lemma


def _is_misread_label(token: "Token") -> bool:
    """Whether "type 2" or "vitamin A" was not attached to the noun after it."""
    label, noun = token.nbor(), token.nbor(2)
    if noun.pos_ not in NOUNS or not (label.like_num or label.text == "A"):
        return False
    return token.head.i < noun.i or token.pos_ not in NOUNS or label.pos_ == "DET"


def _misread_nouns(spot: Spot) -> Iterator["Token"]:
    """Nouns that were parsed as verbs: in a short sentence, beside the cue or at the very end."""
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


def _rewritten(stand_ins: StandIns) -> "Doc":
    from spacy.tokens import Doc

    doc = next(iter(stand_ins)).doc
    words = [stand_ins.get(token, token.text) for token in doc]
    return Doc(doc.vocab, words, [bool(token.whitespace_) for token in doc])
