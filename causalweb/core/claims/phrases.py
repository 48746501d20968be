"""From a word of a parse to the concepts that its phrase names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from causalweb.core.claims import words
from causalweb.core.claims.concepts import concept_named, is_among, noun_of
from causalweb.core.claims.modifiers import is_name, modified
from causalweb.core.parsing.grammar import (
    NOUNS,
    SUBJECTS,
    children,
    coordinated,
    examples_of,
    is_participle,
    objects_after,
    preposition_of,
    singular,
)
from causalweb.core.text.wordlists import STOP_WORDS
from causalweb.core.text.wordnet import wordnet

if TYPE_CHECKING:
    from spacy.tokens import Token

MOST_WORDS = 7

_DIRECTIONS = words.MORE | words.LOW | words.LACKING | words.EXCESSIVE | {"poor", "impaired"}


@dataclass(frozen=True, slots=True)
class Phrase:
    """`start` and `end` are token numbers. A `negated` one has "no" before it."""

    concept: str
    start: int
    end: int
    negated: bool = False
    is_name: bool = False


def phrases_at(token: "Token", topic: str = "") -> Iterator[Phrase]:
    """Those of the token, of all that are listed with it, and of their examples.

    `topic` is the concept that the document is about, for which "it" may stand.
    """
    negated = False
    for member in _members(token):
        negated |= _is_negated(member)
        for phrase in _own_phrases(member, topic):
            if len(phrase.concept.split()) <= MOST_WORDS:
                yield replace(phrase, negated=True) if negated else phrase
        for example in examples_of(member):
            yield from phrases_at(example)


def _members(token: "Token") -> Iterator["Token"]:
    """The parser hangs the rest of "loss of hair, fever and pain" on "hair", so it is lifted."""
    if token.pos_ in ("VERB", "AUX") and not is_participle(token):
        yield token
        return
    for member in coordinated(token):
        if member != token and _leans_on(member, token):
            continue
        yield member
        if not _passes_on(member) and (complement := _complement(member)) is not None:
            _, *rest = coordinated(complement)
            yield from (other for other in rest if _stands_alone(other, complement))


def _leans_on(member: "Token", first: "Token") -> bool:
    """Whether it needs the first one's words: "poor health and performance", "loss of hair and
    teeth"."""
    if singular(member) in words.KINDS["harm"] or _complement(member) is not None:
        return False
    if _complement(first) is not None and singular(member) in words.THINGS:
        return not children(member, "det")
    first_way, own_way = (_DIRECTIONS & {t.lower_ for t in noun.lefts} for noun in (first, member))
    return bool(first_way) and not own_way and not children(member, "amod", "det")


def _stands_alone(token: "Token", first: "Token") -> bool:
    outcomes = words.KINDS["outcome"]
    if preposition_of(token, ("of",)) is not None:
        return preposition_of(first, ("of",)) is None
    is_list = bool(children(first, "punct"))
    return singular(token) in outcomes and (is_list or singular(first) not in outcomes)


def _own_phrases(token: "Token", topic: str) -> Iterator[Phrase]:
    if _stands_for_topic(token, topic):
        yield Phrase(topic, token.left_edge.i, token.i + 1)
    elif _passes_on(token):
        yield from _passed_on(token)
    elif token.pos_ in NOUNS or _is_mistagged_noun(token):
        yield from _noun_phrases(token)
    elif token.pos_ in ("VERB", "AUX"):
        yield from _clause_phrases(token)


def _is_negated(token: "Token") -> bool:
    lefts = [child.lower_ for child in token.lefts]
    is_scant = lefts[:1] == ["little"] and lefts[1:2] != ["of"]
    return token.lower_ == "none" or is_scant or not {"no", "neither"}.isdisjoint(lefts)


def _is_mistagged_noun(token: "Token") -> bool:
    """The tagger takes many a rare noun for an adjective or a verb."""
    if token.tag_ == "VBG" and preposition_of(token, ("of",)) is not None:
        return True
    is_argument = token.dep_ in ("nsubj", "nsubjpass", "dobj", "pobj", "conj", "attr")
    is_noun = singular(token) in words.KINDS["harm"] or (
        token.tag_ == "VBG"
        and not children(token, "dobj", "nsubj", "prep", "acomp", "ccomp", "xcomp", "aux", "neg")
    )
    return is_argument and is_noun


def _stands_for_topic(token: "Token", topic: str) -> bool:
    if not topic:
        return False
    if token.lower_ == "it":
        return token.i == 0 and token.dep_ in SUBJECTS
    is_bare = [child.lower_ for child in token.lefts] in (["the"], ["this"])
    names_ailment = token.lower_ in ("disease", "condition", "disorder", "illness", "syndrome")
    return (
        is_bare
        and names_ailment
        and noun_of(topic) in words.AILMENTS
        and _complement(token) is None
    )


def _complement(token: "Token") -> "Token | None":
    choices = words.LINKING if singular(token) in words.RELATIONAL else ("of",)
    if (preposition := preposition_of(token, choices)) is not None:
        return next(objects_after(preposition), None)
    if singular(token) in words.AILMENTS and (place := preposition_of(token, ("in",))) is not None:
        parts = (t for t in objects_after(place) if singular(t) in words.THINGS - words.AGENTS)
        return next(parts, None)  # "bleeding in the brain"
    return None


def _passes_on(token: "Token") -> bool:
    """Whether the phrase only counts or measures its complement."""
    if preposition_of(token, ("of", "for") if singular(token) in words.RISKS else ("of",)) is None:
        return False
    noun, modifiers = singular(token), {child.lower_ for child in token.lefts}
    if noun in words.WORKINGS:
        return modifiers <= words.IDLE | words.DEGREES | {"the", "a", "an"}
    if noun in words.AMOUNTS:
        return modifiers.isdisjoint(_DIRECTIONS)
    return noun in words.CONTAINERS or token.like_num


def _passed_on(token: "Token") -> Iterator[Phrase]:
    is_lower = not words.LOW.isdisjoint(child.lower_ for child in token.lefts)
    for complement in objects_after(token.nbor()):
        for phrase in phrases_at(complement):
            if is_lower:
                yield replace(phrase, concept=f"less {phrase.concept}", start=token.left_edge.i)
            else:
                yield phrase


def _noun_phrases(token: "Token") -> Iterator[Phrase]:
    if token.lower_ in STOP_WORDS or not any(map(str.isalpha, token.text)):
        return
    if token.doc[token.i + 1 : token.i + 2].text == "-" and not token.whitespace_:
        return  # It is half of a word.
    if is_name(token):
        yield from _named_phrases(token)
        return
    end = _end_of_noun(token)
    tails = list(_tails(token)) if end == token.i + 1 else []
    for start, name in modified(token, end):
        head = _without_risk(name) if singular(token) in words.RISKS else name
        for tail in tails:
            yield Phrase(f"{head or name} {tail.concept}", start, tail.end)
        if not tails and not _is_empty(head) and not _is_fragment(token, head):
            yield Phrase(head, start, end)


def _named_phrases(token: "Token") -> Iterator[Phrase]:
    """ "Hurricane Katrina" folds into "hurricane". Any other name stays as it is."""
    name = token.doc[min(t.i for t in (token, *children(token, "compound"))) : token.i + 1]
    if len(name) > 1 and name[-2].lower_ in words.KINDS["phenomenon"]:
        yield Phrase(name[-2].lower_, name.start, name.end)
    elif concept := concept_named(name.text):
        yield Phrase(concept, name.start, name.end, is_name=True)


def _is_fragment(noun: "Token", concept: str) -> bool:
    """Whether the noun leans on words that the concept lacks: "this idea", "the fall of Rome"."""
    if singular(noun) in words.KINDS["harm"] - words.VAGUE:
        return False
    if not _SAYING_NOTHING.issuperset(concept.split()[:-1]):
        return False
    shares = any(t.i == noun.i + 2 and _complement(t) is not None for t in children(noun, "conj"))
    if shares or preposition_of(noun, ("of",)) is not None or _complement(noun) is not None:
        return not _is_event(noun)
    lefts = {child.lower_ for child in noun.lefts}
    if lefts & {"this", "these", "such", "that", "those"} and singular(noun) in words.VAGUE:
        return True
    return singular(noun) in words.ABSTRACTIONS and bool(
        lefts or children(noun, "relcl", "acl", "prep")
    )


def _is_event(noun: "Token") -> bool:
    """Whether it says enough alone, as "eruption" does for "the eruption of Vesuvius"."""
    word = singular(noun)
    return word in words.KINDS["outcome"] and word not in words.EMPTY and word not in words.VAGUE


def _without_risk(concept: str) -> str:
    first, *rest = concept.split()[:-1] or [""]
    opening = ["less"] if first in words.LOW else [] if first in words.MORE else [first]
    return concept_named(" ".join(opening + rest))


_SAYING_NOTHING = words.DEGREES | words.MORE | words.LOW | words.EXCESSIVE | {"too", "much", "many"}


def _is_empty(concept: str) -> bool:
    *modifiers, noun = concept.split() or [""]
    return (
        re.fullmatch(r".?|[ivx]+|bc|ad", concept) is not None
        or (noun in words.EMPTY and _SAYING_NOTHING.issuperset(modifiers))
        or concept in ("risk factor", "side effect")
    )


def _end_of_noun(token: "Token") -> int:
    """A letter or a small number belongs to the noun before it: "diabetes type 2", "vitamin D"."""
    after = token.doc[token.i + 1 : token.i + 2]
    is_label = (
        after
        and after[0].head == token
        and after[0].dep_ in ("nummod", "appos")
        and len(after.text) <= 2
    )
    return token.i + 1 + bool(is_label)


def _tails(token: "Token") -> Iterator[Phrase]:
    """The preposition and the complement, for each of "the loss of hair and teeth"."""
    if (complement := _complement(token)) is None:
        return
    if complement.pos_ == "VERB" and singular(token) not in words.EMPTY:
        return
    for member in coordinated(complement):
        if member == complement or not _stands_alone(member, complement):
            for phrase in _own_phrases(member, ""):
                is_detail = phrase.is_name or noun_of(phrase.concept) in words.TIMES
                if not is_detail or (token.nbor().lower_ == "of" and not _is_event(token)):
                    yield replace(phrase, concept=f"{token.nbor().lower_} {phrase.concept}")


def _clause_phrases(verb: "Token") -> Iterator[Phrase]:
    """A gerund is its own name. Any other clause is a concept only if a noun can be made of it."""
    subject = next(iter(children(verb, *SUBJECTS)), None)
    objects = children(verb, "dobj")
    if children(verb, "neg") and subject is None and is_participle(verb) and objects:
        if verb.lemma_ in ("get", "have", "eat", "drink", "take", "consume"):
            for phrase in phrases_at(objects[0]):
                yield Phrase(f"lack of {phrase.concept}", verb.left_edge.i, phrase.end)
    elif children(verb, "neg"):
        return
    elif verb.lemma_ in words.SUFFERING and objects:
        yield from phrases_at(objects[0])
    elif subject is None and is_participle(verb):
        yield from _gerund_phrases(verb)
    else:
        yield from event_phrases(verb, subject)


def _gerund_phrases(verb: "Token") -> Iterator[Phrase]:
    name = " ".join([verb.lower_, *(t.lower_ for t in children(verb, "prt"))])
    if objects := children(verb, "dobj"):
        for phrase in phrases_at(objects[0]):
            yield Phrase(f"{name} {phrase.concept}", verb.i, phrase.end)
    elif states := children(verb, "acomp"):
        if not children(states[0], "prep", "xcomp"):
            for state in coordinated(states[0]):
                yield Phrase(f"{name} {state.lower_}", verb.i, state.i + 1)
    elif verb.pos_ == "VERB" and not children(verb, "ccomp", "xcomp", "prep"):
        yield Phrase(name, verb.i, verb.i + 1)


def event_phrases(verb: "Token", subject: "Token | None") -> Iterator[Phrase]:
    """ "Cells divide" is "cell division", "prices rise" is "increased price", and "fire occurs"
    is "fire"."""
    lemma, objects = verb.lemma_, children(verb, "dobj")
    states = [state.lower_ for state in children(verb, "acomp", "attr")]
    if objects:
        if lemma in words.STARTING | words.SUFFERING and lemma != "make":
            yield from phrases_at(objects[0])
        elif lemma == "take" and objects[0].lower_ == "place" and subject is not None:
            yield from phrases_at(subject)
        elif lemma == "kill":
            yield Phrase("death", verb.i, objects[0].i + 1)
        return
    noun = words.NOUNS_OF_VERBS.get(lemma)
    is_anyone = subject is None or subject.pos_ != "NOUN" or singular(subject) in words.PERSONS
    if noun and (noun == "death" and is_anyone):
        yield Phrase(noun, verb.i, verb.i + 1)
    if is_anyone or subject is None:
        return
    for phrase in phrases_at(subject):
        whole = (
            replace(phrase, end=max(phrase.end, verb.i + 1)) if verb.i - phrase.end < 4 else phrase
        )
        is_outcome = is_among(phrase.concept, words.KINDS["outcome"])
        if (
            lemma in words.HAPPENING
            or (lemma in words.GOING_ON and is_outcome)
            or states
            in (
                ["present"],
                ["available"],
                ["possible"],
                ["impossible"],
            )
        ):
            yield phrase
        elif lemma in words.RISES:
            yield replace(whole, concept=f"increased {phrase.concept}")
        elif lemma in words.FALLS:
            yield replace(whole, concept=f"reduced {phrase.concept}")
        elif lemma in words.GOING_ON:
            yield replace(whole, concept=f"{phrase.concept} {wordnet().gerund(lemma)}")
        elif noun and " of " not in phrase.concept:
            yield replace(whole, concept=f"{phrase.concept} {noun}")
        elif (
            verb.pos_ == "VERB"
            and not states
            and not children(verb, "prep", "prt", "xcomp", "ccomp", "auxpass", "advmod", "oprd")
        ):
            yield replace(whole, concept=f"{phrase.concept} {wordnet().gerund(lemma)}")
