"""From a word of a parse to the concepts that its phrase names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from causalweb.core.claims import nouns, words
from causalweb.core.claims.concepts import concept_named, is_among, noun_of, without_complement
from causalweb.core.parsing.grammar import (
    NOUNS,
    SUBJECTS,
    VERBS,
    children,
    coordinated,
    examples_of,
    is_participle,
    objects_after,
    preposition_of,
    singular,
)
from causalweb.core.text.wordlists import STOP_WORDS, word_set
from causalweb.core.text.wordnet import wordnet

if TYPE_CHECKING:
    from spacy.tokens import Token

MOST_WORDS = 7

_PLAIN = words.IDLE | words.DEGREES | {"the", "a", "an"}
_NO_CONCEPT = re.compile(
    r".?|[ivx]+|bc|ad|dr|mrs?|\d+s|(?:to|of|in|and|or) .+"  # scraps
    r"|risk factor|side effect|mystery|(?:subject|matter|topic) of .+"
)
_CONTRASTS = " not", " not by", " rather than", " instead of"
_TAKING_IN = word_set("get have eat drink take consume")
_ARGUMENTS = word_set("nsubj nsubjpass dobj pobj conj attr xcomp")
_OF_A_VERB = word_set("dobj nsubj prep acomp ccomp xcomp aux neg")
_THE_AILMENT = re.compile(r"(?:the|this) (?:disease|condition|disorder|illness|syndrome)")
# A verb with one of these says more than its subject and its gerund would.
_COMPLETING = word_set("prep prt xcomp ccomp auxpass advmod oprd acomp attr")


@dataclass(frozen=True, slots=True)
class Phrase:
    """`start` and `end` are token numbers. A `negated` one has "no" before it."""

    concept: str
    start: int
    end: int
    negated: bool = False
    is_name: bool = False


def phrases_at(token: "Token", topic: str = "") -> Iterator[Phrase]:
    """The phrases of the token, of all that are listed with it, and of their examples.

    `topic` is the concept that the document is about, for which "it" may stand.
    """
    after_no = False
    for member in _members(token):
        before = _words_before(member)
        after_no = (after_no and "but" not in before) or nouns.is_denied(member)
        is_lack = _is_too_little(member) or member.pos_ in VERBS  # which its concept tells of
        negated = after_no or (before.endswith(_CONTRASTS) and not is_lack)
        for phrase in _own_phrases(member, topic):
            is_short = len(phrase.concept.split()) <= MOST_WORDS
            if is_short and not _NO_CONCEPT.fullmatch(phrase.concept):
                yield replace(phrase, negated=True) if negated else phrase
        for example in examples_of(member):
            yield from phrases_at(example)


def _words_before(noun: "Token") -> str:
    """The two words before the noun's phrase, each after a space."""
    start = min([noun.i, *(token.i for token in children(noun, "det", "amod", "compound"))])
    return "".join(f" {token.lower_}" for token in noun.doc[max(0, start - 2) : start])


def _members(token: "Token") -> Iterator["Token"]:
    """The members of a list. In "loss of hair, fever and pain" the parser hangs them on "hair"."""
    if token.pos_ in VERBS and not is_participle(token):
        yield token
        return
    for member in coordinated(token):
        if member != token and nouns.leans_on(member, token):
            continue
        yield member
        if not _passes_on(member) and (complement := nouns.complement_of(member)) is not None:
            _, *rest = coordinated(complement)
            yield from (other for other in rest if nouns.stands_alone(other, complement))


def _own_phrases(token: "Token", topic: str) -> Iterator[Phrase]:
    if _stands_for_topic(token, topic):
        yield Phrase(topic, token.left_edge.i, token.i + 1)
    elif _passes_on(token):
        yield from _passed_on(token)
    elif token.pos_ in NOUNS or _is_mistagged_noun(token):
        yield from _noun_phrases(token)
    elif token.pos_ in VERBS:
        yield from _clause_phrases(token)


def _is_mistagged_noun(token: "Token") -> bool:
    """The tagger takes many a rare noun for an adjective or a verb."""
    if token.tag_ == "VBG" and preposition_of(token, ("of",)) is not None:
        return True
    is_bare_gerund = token.tag_ == "VBG" and not children(token, *_OF_A_VERB)
    return token.dep_ in _ARGUMENTS and (is_bare_gerund or singular(token) in words.HARMS)


def _stands_for_topic(token: "Token", topic: str) -> bool:
    if not topic:
        return False
    if token.lower_ == "it":
        return token.i == 0 and token.dep_ in SUBJECTS
    names_it = _THE_AILMENT.fullmatch(token.doc[token.left_edge.i : token.i + 1].text.lower())
    is_ailment = noun_of(topic) in words.AILMENTS
    return bool(names_it) and is_ailment and nouns.complement_of(token) is None


def _passes_on(token: "Token") -> bool:
    """Whether the phrase only counts or measures its complement."""
    if preposition_of(token, ("of", "for") if singular(token) in words.RISKS else ("of",)) is None:
        return False
    noun, modifiers = singular(token), {child.lower_ for child in token.lefts}
    if noun in words.WORKINGS:
        return modifiers <= _PLAIN
    if noun in words.AMOUNTS:
        return modifiers.isdisjoint(nouns.WAYS)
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
    follows_label_word = token.i > 0 and token.nbor(-1).lower_ in words.BEFORE_LABELS
    is_label = nouns.is_numeral(token) or follows_label_word
    if (token.lower_ in STOP_WORDS and not is_label) or not any(map(str.isalpha, token.text)):
        return
    if nouns.is_incomplete(token):
        return
    if nouns.is_name(token):
        yield from _named_phrases(token)
        return
    end = _end_of_noun(token)
    tails = list(_tails(token)) if end == token.i + 1 else []
    for start, name in nouns.modified(token, end):
        head = _without_risk(name) if singular(token) in words.RISKS else name
        if _is_too_little(token):
            start, head = min(start, token.i - 2), f"lack of {head.removeprefix('not ')}"
        for tail in tails:
            yield Phrase(f"{head or name} {tail.concept}", start, tail.end)
        if not tails and not nouns.is_empty(head) and not nouns.is_fragment(token, head):
            yield Phrase(head, start, end)


def _is_too_little(noun: "Token") -> bool:
    return "not enough" in noun.doc[max(0, noun.i - 3) : noun.i].text.lower()


def _named_phrases(token: "Token") -> Iterator[Phrase]:
    """A name stays as it is, but "Hurricane Katrina" folds into "hurricane", and "World War II"
    into "war"."""
    name = token.doc[min(t.i for t in (token, *children(token, "compound"))) : token.i + 1]
    kinds = words.OUTCOMES if nouns.is_numeral(token) else words.PHENOMENA
    if len(name) > 1 and name[-2].lower_ in kinds:
        yield Phrase(name[-2].lower_, name.start, name.end)
    elif concept := concept_named(name.text):
        yield Phrase(concept, name.start, name.end, is_name=True)


def _without_risk(concept: str) -> str:
    first, *rest = concept.split()[:-1] or [""]
    opening = ["less"] if first in words.LOW else [] if first in words.MORE else [first]
    return concept_named(" ".join(opening + rest))


def _end_of_noun(noun: "Token") -> int:
    """A letter or a small number belongs to the noun before it: "diabetes type 2", "vitamin D"."""
    labels = (t for t in children(noun, "nummod", "appos") if t.i == noun.i + 1 and len(t) <= 2)
    return next(labels, noun).i + 1


def _tails(token: "Token") -> Iterator[Phrase]:
    """The preposition and the complement, for each of "the loss of hair and teeth"."""
    if (complement := nouns.complement_of(token)) is None:
        return
    if complement.pos_ == "VERB" and singular(token) not in words.EMPTY:
        return
    preposition = token.nbor().lower_
    keeps_details = preposition == "of" and not nouns.is_event(token)
    for member in coordinated(complement):
        if member == complement or not nouns.stands_alone(member, complement):
            for phrase in _as_complement(member):
                is_time = phrase.concept[0].isdigit() or noun_of(phrase.concept) in words.TIMES
                if keeps_details or not (phrase.is_name or is_time):
                    yield replace(phrase, concept=f"{preposition} {phrase.concept}")


def _as_complement(token: "Token") -> list[Phrase]:
    """The token's phrases as a complement, shortened so that the whole fits in `MOST_WORDS`."""
    phrases = {}
    for phrase in _own_phrases(token, ""):
        if phrase.concept.count(" ") >= MOST_WORDS - 3:
            end = max(token.i, phrase.start) + 1
            phrase = replace(phrase, concept=without_complement(phrase.concept), end=end)
        if phrase.concept.count(" ") < MOST_WORDS - 2 and not nouns.is_empty(phrase.concept):
            phrases[phrase.concept] = phrase
    if not phrases and singular(token) in words.GENERIC:
        return [Phrase(singular(token), token.i, token.i + 1)]
    return list(phrases.values())


def _clause_phrases(verb: "Token") -> Iterator[Phrase]:
    """A gerund is its own name. Any other clause is a concept only if a noun can be made of it."""
    subject, objects = next(iter(children(verb, *SUBJECTS)), None), children(verb, "dobj")
    is_gerund = subject is None and is_participle(verb)
    if children(verb, "neg"):
        if is_gerund and objects and verb.lemma_ in _TAKING_IN:
            for phrase in phrases_at(objects[0]):
                yield Phrase(f"lack of {phrase.concept}", verb.left_edge.i, phrase.end)
    elif is_gerund and not (objects and verb.lemma_ in words.SUFFERING):
        yield from gerund_phrases(verb)
    elif events := list(event_phrases(verb, subject)):
        yield from events
    elif subject is not None and verb.head.lower_ == "by" and singular(subject) not in words.AGENTS:
        yield from phrases_at(subject)  # "caused by cold air moving inland"


def gerund_phrases(verb: "Token") -> Iterator[Phrase]:
    gerund = verb.lower_ if verb.tag_ == "VBG" else wordnet().gerund(verb.lemma_)
    name = " ".join([gerund, *(t.lower_ for t in children(verb, "prt"))])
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
    """A clause as a noun: "cells divide" is "cell division", and "fire occurs" is "fire"."""
    objects = children(verb, "dobj")
    is_anyone = subject is None or subject.pos_ != "NOUN" or singular(subject) in words.PERSONS
    if objects and verb.lemma_ in words.STARTING | words.SUFFERING:
        yield from phrases_at(objects[0])
    elif words.NOUNS_OF_VERBS.get(verb.lemma_) == "death" and (is_anyone or objects):
        yield Phrase("death", verb.i, verb.i + 1)
    elif subject is None or (objects and objects[0].lower_ != "place"):
        return
    elif objects or verb.lemma_ in words.HAPPENING or _says_only_that_it_is(verb):
        yield from phrases_at(subject)
    elif not is_anyone:
        for phrase in phrases_at(subject):
            if concept := _as_event(phrase.concept, verb):
                end = verb.i + 1 if 0 <= verb.i - phrase.end < 4 else phrase.end
                yield replace(phrase, concept=concept, end=end)


def _says_only_that_it_is(verb: "Token") -> bool:
    states = [state.lower_ for state in children(verb, "acomp", "attr")]
    return len(states) == 1 and states[0] in ("present", "available", "possible", "impossible")


def _as_event(subject: str, verb: "Token") -> str | None:
    lemma = verb.lemma_
    if lemma in words.RISES:
        return f"increased {subject}"
    if lemma in words.FALLS:
        return f"reduced {subject}"
    if lemma in words.GOING_ON and is_among(subject, words.OUTCOMES):
        return subject
    if " of " in subject:
        return None
    if lemma in words.NOUNS_OF_VERBS:
        return f"{subject} {words.NOUNS_OF_VERBS[lemma]}"
    states = children(verb, "acomp")
    if lemma in ("be", "become") and len(states) == 1 and not any(states[0].children):
        return f"{states[0].lower_} {subject}"
    if verb.pos_ == "NOUN":
        return f"{subject} {verb.lower_}"
    is_whole = verb.pos_ == "VERB" and not children(verb, *_COMPLETING)
    return f"{subject} {wordnet().gerund(lemma)}" if is_whole or lemma in words.GOING_ON else None
