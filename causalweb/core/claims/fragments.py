"""Which other words a noun needs, and when it is only a fragment without them."""

import re
from typing import TYPE_CHECKING

from causalweb.core.claims import words
from causalweb.core.claims.concepts import is_of_kind
from causalweb.core.parsing.grammar import children, objects_after, preposition_of, singular
from causalweb.core.text.wordlists import word_set

if TYPE_CHECKING:
    from spacy.tokens import Token

# The words that give a noun a direction of change.
WAYS = words.DIRECTIONS - {"much", "many", "little"} | {"poor", "impaired"}
_SAYING_NOTHING = words.DEGREES | words.DIRECTIONS
_QUALIFIER = re.compile(r"(?:without|than|lacking|(?:low|high|rich|poor|deficient) in)\b")
_POINTING = words.DISEASES | word_set("treatment therapy policy")
_BEFORE_INFINITIVES = word_set("ability inability failure need decision attempt refusal tendency")
_OF_OR_IN = "of", "in", "between"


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
    return singular(noun) in _BEFORE_INFINITIVES and _has_an_infinitive(noun)


def _is_half_a_phrase(noun: "Token") -> bool:
    """As "over" and "work" are in "over-work", and "bladder" in "bladder and bowel problems"."""
    doc = noun.doc
    if doc[noun.i + 1 : noun.i + 2].text == "-" and not noun.whitespace_:
        return True
    if noun.i > 1 and doc[noun.i - 1].text_with_ws == "-" and noun.left_edge.i > noun.i - 2:
        return True
    has_twin = any(children(other, "compound") for other in children(noun, "conj"))
    return has_twin and noun.lower_ in words.ORGANS and not any(noun.lefts)


def _has_an_infinitive(noun: "Token") -> bool:
    return any(token.tag_ == "TO" for token in noun.doc[noun.i + 1 : noun.i + 7])


def _needs_its_qualifier(noun: "Token") -> bool:
    """Whether dropping what follows would change the meaning, as in "foods low in fibre"."""
    if noun.nbor().lower_ == "than":
        return not words.LESS.isdisjoint(child.lower_ for child in noun.lefts)
    return singular(noun) not in words.HARMS and not is_denied(noun)


def is_denied(noun: "Token") -> bool:
    """Whether "no", "little" or "hardly any" stands before the noun."""
    opening = [token.lower_ for token in noun.doc[noun.left_edge.i : noun.i]][:2]
    if opening[:1] in (["little"], ["few"], ["hardly"]) or opening in (
        ["very", "little"],
        ["very", "few"],
    ):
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
