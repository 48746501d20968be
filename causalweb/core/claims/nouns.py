"""Which words belong to a noun's concept, and when it is a name or only a fragment."""

import re
from collections.abc import Iterator, Sequence
from itertools import dropwhile
from typing import TYPE_CHECKING

from causalweb.core.claims import words
from causalweb.core.claims.concepts import concept_named, is_of_kind
from causalweb.core.parsing.grammar import children, objects_after, preposition_of, singular
from causalweb.core.text.peoples import names_a_people
from causalweb.core.text.wordlists import GIVEN_NAMES, NAMES, word_set
from causalweb.core.text.wordnet import wordnet

if TYPE_CHECKING:
    from spacy.tokens import Span, Token

_MODIFIERS = word_set("compound amod nmod nummod poss npadvmod")
_FUNCTION_WORDS = word_set("ADV DET PRON ADP SCONJ PUNCT SYM NUM")
# What follows one of these is kept, whatever it is.
_BEFORE_LABELS = words.BEFORE_LABELS | {"too"}
_DATE = re.compile(r"\d{4}|\d+(?:st|nd|rd|th)\b|[\d.,$–-]+$")
_DASHES = word_set("- – /")

# The words that give a noun a direction of change.
WAYS = words.DIRECTIONS - {"much", "many", "little"} | {"poor", "impaired"}
_SAYING_NOTHING = words.DEGREES | words.DIRECTIONS
_QUALIFIER = re.compile(r"(?:without|than|lacking|(?:low|high|rich|poor|deficient) in)\b")
_POINTING = words.DISEASES | word_set("treatment therapy policy")
_BEFORE_INFINITIVES = word_set("ability inability failure need decision attempt refusal tendency")
_OF_OR_IN = "of", "in", "between"


def modified(noun: "Token", end: int) -> Iterator[tuple[int, str]]:
    """Where the noun's phrase starts, and its concept: one for each of "lung and breast cancer"."""
    before = _before(noun)
    own = noun.doc[noun.i : end]
    *others, last = _listed(before)
    start = before[0].start if before else noun.i
    # The parser reads "light, water and carbon dioxide" as three sorts of dioxide.
    is_apart = _concept([*last, own]) in words.COMPOUNDS and singular(noun) not in words.OUTCOMES
    for choice in filter(None, others):
        shared = last[1:] if len(choice) == 1 else []
        if is_apart and choice[-1].text.lower() in wordnet() and len(others) > 1:
            yield start, _concept(choice)
        else:
            yield start, _concept([*_telling([*choice, *shared], noun), own])
    yield start, _concept([*_telling(last, noun), own])


def is_name(token: "Token") -> bool:
    """Whether it names a person, a place or an organisation. A capital alone does not tell."""
    if is_numeral(token):
        return True
    if not _has_capital(token):
        return False
    if token.lower_ in NAMES or token.lower_ in GIVEN_NAMES:
        return True
    is_known = singular(token) in wordnet()
    if token.pos_ != "PROPN" or singular(token) in words.OUTCOMES:
        return False
    return token.left_edge.i > 0 or (token.i > 0 and not is_known and token.nbor(-1).is_title)


def is_numeral(token: "Token") -> bool:
    """Whether it is a Roman numeral after a name, and not a label as in "type II"."""
    if not token.i or not re.fullmatch(r"[IVX]+\.?", token.text):
        return False
    return _has_capital(token.nbor(-1)) and token.nbor(-1).lower_ not in words.BEFORE_LABELS


def _has_capital(token: "Token") -> bool:
    return token.text[0].isupper() and not token.text.isupper() and token.text.isalpha()


def _before(noun: "Token") -> list["Span"]:
    """The words from its first modifier on. A hyphenated one is several tokens."""
    start = noun.i
    for child in reversed(list(noun.lefts)):
        if child.dep_ in _MODIFIERS or child.lower_ in ("-", "too"):
            start = child.left_edge.i
        elif child.text != "," or child.i == 0 or child.nbor(-1).tag_ not in ("JJ", "VBN", "VBG"):
            break
    doc = noun.doc
    found: list[Span] = []
    for token in doc[start : noun.i]:
        last = doc[token.i - 1]
        if found and not last.whitespace_ and _DASHES & {last.text, token.text}:
            found[-1] = doc[found[-1].start : token.i + 1]
        else:
            found.append(doc[token.i : token.i + 1])
    return list(dropwhile(lambda word: word[0].tag_ in ("DT", "PRP$") or word[0].is_punct, found))


def _listed(modifiers: list["Span"]) -> list[list["Span"]]:
    choices: list[list[Span]] = [[]]
    is_list = any(word[0].pos_ == "CCONJ" for word in modifiers)
    for word in modifiers:
        if is_list and (word[0].pos_ == "CCONJ" or word.text == ","):
            choices.append([])
        else:
            choices[-1].append(word)
    return choices


def _telling(modifiers: list["Span"], noun: "Token") -> list["Span"]:
    """The modifiers that say what kind of thing it is. An event, but no illness, loses its name."""
    is_illness = singular(noun) in words.ILLNESSES or singular(noun) in words.GERMS
    keeps_names = is_illness or singular(noun) not in words.EVENTS
    kept: list[Span] = []
    for word in modifiers:
        text = word.text.lower()
        if word[0].tag_ == "POS":
            is_eponym = is_illness and kept and _has_capital(kept[-1][0])
            kept = [*kept, word] if is_eponym else []
        elif (
            text in _BEFORE_LABELS
            or text in words.LESS
            or (kept and kept[-1].text.lower() in _BEFORE_LABELS)
        ):
            kept.append(word)
        elif text in words.IDLE or (len(word) == 1 and word[0].pos_ in _FUNCTION_WORDS):
            continue
        elif is_illness or (keeps_names and not _DATE.match(text)) or not _is_proper(word[0], noun):
            kept.append(word)
    return kept


def _is_proper(token: "Token", noun: "Token") -> bool:
    """As in "the Thera eruption" and "the 1906 earthquake"."""
    if not _has_capital(token):
        return token.text[0].isdigit()
    if singular(noun) not in wordnet():
        return False
    if token.lower_ in NAMES or token.lower_ in GIVEN_NAMES or names_a_people(token.lower_):
        return True
    is_known = singular(token) in wordnet()
    if noun.is_title:
        return False  # "Great Depression" is one name
    return token.i > 0 or _has_capital(token.nbor()) or (not is_known and token.pos_ == "PROPN")


def _concept(parts: Sequence["Span"]) -> str:
    """Two parts that touch in the sentence, as "Alzheimer" and "'s" do, stay one word."""
    text = ""
    for before, part in zip([None, *parts], parts, strict=False):
        touches = before is not None and before.end_char == part.start_char
        text += part.text if touches else f" {part.text}"
    return concept_named(text.replace("–", "-"))


def complement_of(token: "Token") -> "Token | None":
    noun = singular(token)
    is_abstract = noun in words.EVENTS and noun not in words.OUTCOMES  # "a gap in the rings"
    choices = words.LINKING if noun in words.RELATIONAL else _OF_OR_IN if is_abstract else ("of",)
    if (preposition := preposition_of(token, choices)) is not None:
        return next(objects_after(preposition), None)
    if singular(token) in words.AILMENTS and (place := preposition_of(token, ("in",))) is not None:
        parts = (t for t in objects_after(place) if singular(t) in words.ORGANS)
        return next(parts, None)  # "bleeding in the brain"
    return None


def is_empty(concept: str) -> bool:
    *modifiers, noun = concept.split(" ")
    return not concept or (noun in words.EMPTY and _SAYING_NOTHING.issuperset(modifiers))


def is_fragment(noun: "Token", concept: str) -> bool:
    """Whether the noun leans on words that the concept lacks: "this idea", "the fall of Rome"."""
    if singular(noun) in words.HARMS and singular(noun) not in words.VAGUE:
        return False
    if not _SAYING_NOTHING.issuperset(concept.split()[:-1]):
        return False
    shares = any(t.i == noun.i + 2 and complement_of(t) is not None for t in children(noun, "conj"))
    if shares or preposition_of(noun, ("of",)) is not None or complement_of(noun) is not None:
        return not is_event(noun)
    lefts = {child.lower_ for child in noun.lefts}
    if lefts & {"this", "these", "such", "that", "those"}:
        return singular(noun) not in words.GERMS and not is_event(noun)
    if "the" in lefts and singular(noun) in _POINTING and not children(noun, "acl", "relcl"):
        return True
    is_qualified = bool(lefts or children(noun, "relcl", "acl", "prep"))
    return is_qualified and singular(noun) in words.ABSTRACTIONS


def is_event(noun: "Token") -> bool:
    """Whether it says enough alone, as "eruption" does for "the eruption of Vesuvius"."""
    word = singular(noun)
    return word in words.OUTCOMES and word not in words.EMPTY and word not in words.VAGUE


def is_incomplete(noun: "Token") -> bool:
    """Whether no concept can be made of it, with or without a complement."""
    is_qualified = _QUALIFIER.match(noun.doc[noun.i + 1 : noun.i + 3].text)
    if _is_half_a_phrase(noun) or (is_qualified and _needs_its_qualifier(noun)):
        return True
    has_infinitive = any(token.tag_ == "TO" for token in noun.doc[noun.i + 1 : noun.i + 7])
    return singular(noun) in _BEFORE_INFINITIVES and has_infinitive


def _is_half_a_phrase(noun: "Token") -> bool:
    """As "over" and "work" are in "over-work", and "bladder" in "bladder and bowel problems"."""
    doc = noun.doc
    if doc[noun.i + 1 : noun.i + 2].text == "-" and not noun.whitespace_:
        return True
    if noun.i > 1 and doc[noun.i - 1].text_with_ws == "-" and noun.left_edge.i > noun.i - 2:
        return True
    has_twin = any(children(other, "compound") for other in children(noun, "conj"))
    return has_twin and noun.lower_ in words.ORGANS and not any(noun.lefts)


def _needs_its_qualifier(noun: "Token") -> bool:
    """Whether dropping what follows would change the meaning, as in "foods low in fibre"."""
    if noun.nbor().lower_ == "than":
        return not words.LESS.isdisjoint(child.lower_ for child in noun.lefts)
    return singular(noun) not in words.HARMS and not is_denied(noun)


def is_denied(noun: "Token") -> bool:
    """Whether "no", "little" or "hardly any" stands before the noun."""
    opening = [token.lower_ for token in noun.doc[noun.left_edge.i : noun.i]][:2]
    if opening[:1] in (["little"], ["few"], ["hardly"]):
        return True
    if opening in (["very", "little"], ["very", "few"]):
        return True
    return not {"no", "neither"}.isdisjoint(child.lower_ for child in noun.lefts)


def leans_on(member: "Token", first: "Token") -> bool:
    """Whether a member of a list is no concept by itself.

    It may belong to the next clause, or need the first member's words, as in "poor health and
    performance" and "loss of hair and teeth".
    """
    following = member.doc[member.right_edge.i + 1 : member.right_edge.i + 2]
    if first.dep_ in ("dobj", "pobj") and any(_opens_a_predicate(t, first) for t in following):
        return True
    if singular(member) in words.HARMS or complement_of(member) is not None:
        return False
    if complement_of(first) is not None and not children(first, "punct"):
        return not children(member, "det") and singular(member) not in words.OUTCOMES
    first_way, own_way = (WAYS & {t.lower_ for t in noun.lefts} for noun in (first, member))
    return bool(first_way) and not own_way and not children(member, "amod", "det")


def _opens_a_predicate(token: "Token", first: "Token") -> bool:
    """Whether it is a new clause's verb, as "may" is in "gout causes pain and sugar may"."""
    verb = token.head if token.dep_ in ("aux", "auxpass") else token
    is_finite = token.tag_ in ("MD", "VBZ", "VBP", "VBD")
    return is_finite and (verb.dep_ == "conj" or verb.head.i < first.i) and verb.dep_ != "ROOT"


def stands_alone(token: "Token", first: "Token") -> bool:
    if preposition_of(token, ("of",)) is not None:
        return preposition_of(first, ("of",)) is None
    if children(first, "punct"):
        return is_of_kind(singular(token), "event")
    return singular(token) in words.OUTCOMES and singular(first) not in words.OUTCOMES
