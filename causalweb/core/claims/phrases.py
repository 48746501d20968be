"""From a word of a parse to the concepts that its phrase names."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from causalweb.core.claims import words
from causalweb.core.claims.concepts import concept_named, noun_of
from causalweb.core.parsing.grammar import (
    NOUNS,
    SUBJECTS,
    children,
    coordinated,
    examples_of,
    is_participle,
    objects_after,
    preposition_of,
)
from causalweb.core.text.peoples import names_a_people
from causalweb.core.text.wordlists import GIVEN_NAMES, NAMES, STOP_WORDS
from causalweb.core.text.wordnet import wordnet

if TYPE_CHECKING:
    from spacy.tokens import Token

MOST_WORDS = 7

# The tokens of one word: "long", "-" and "term".
Word = list["Token"]

_MODIFIERS = frozenset(("compound", "amod", "nmod", "nummod", "poss", "npadvmod"))


@dataclass(frozen=True, slots=True)
class Phrase:
    """`start` and `end` are token numbers. A `negated` one has "no" before it."""

    concept: str
    start: int
    end: int
    negated: bool = False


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
        yield member
        if not _passes_on(member) and (complement := _complement(member)) is not None:
            _, *rest = coordinated(complement)
            yield from (other for other in rest if _stands_alone(other, complement))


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


def singular(token: "Token") -> str:
    return wordnet().singular(token.lower_)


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
    if (preposition := preposition_of(token, choices)) is None:
        return None
    return next(objects_after(preposition), None)


def _passes_on(token: "Token") -> bool:
    """Whether the phrase only counts or measures its complement."""
    if preposition_of(token, ("of", "for") if singular(token) in words.RISKS else ("of",)) is None:
        return False
    noun, modifiers = singular(token), {child.lower_ for child in token.lefts}
    if noun in words.WORKINGS:
        return modifiers <= words.IDLE | words.DEGREES | {"the", "a", "an"}
    if noun in words.AMOUNTS:
        return modifiers.isdisjoint(words.MORE | words.LOW | words.LACKING | words.EXCESSIVE)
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
    if _is_name(token) or token.lower_ in STOP_WORDS or not any(map(str.isalpha, token.text)):
        return
    end = _end_of_noun(token)
    tails = list(_tails(token)) if end == token.i + 1 else []
    for start, kept in _modified(token):
        head = concept_named(_spelled([*kept, *token.doc[token.i : end]]))
        if singular(token) in words.RISKS and kept:
            head = _without_risk(head)
        for tail in tails:
            yield Phrase(f"{head} {tail.concept}", start, tail.end)
        if not tails and not _is_empty(head) and not _is_fragment(token, head):
            yield Phrase(head, start, end)


def _is_fragment(noun: "Token", concept: str) -> bool:
    """Whether the noun leans on words that the concept lacks: "this idea", "the fall of Rome"."""
    if singular(noun) in words.KINDS["harm"] - words.VAGUE:
        return False
    if not _SAYING_NOTHING.issuperset(concept.split()[:-1]):
        return False
    if _complement(noun) is not None:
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
            phrases = list(_own_phrases(member, ""))
            if not phrases and member.pos_ == "PROPN" and not _is_event(token):
                start = min(t.i for t in (member, *children(member, "compound")))
                name = concept_named(token.doc[start : member.i + 1].text)
                phrases = [Phrase(name, start, member.i + 1)]
            for phrase in phrases:
                if noun_of(phrase.concept) not in words.TIMES or singular(token) in words.EMPTY:
                    yield replace(phrase, concept=f"{token.nbor().lower_} {phrase.concept}")


def _is_name(token: "Token") -> bool:
    """That of a person, a place or a body, which says nothing general. A germ's does."""
    if not token.text[0].isupper() or token.text.isupper():
        return False
    noun = singular(token)
    if noun in words.KINDS["outcome"] and noun not in GIVEN_NAMES:
        return False
    return (
        token.lower_ in NAMES
        or token.lower_ in GIVEN_NAMES
        or (token.pos_ == "PROPN" and token.left_edge.i > 0 and not _is_technical(token))
    )


def _is_technical(token: "Token") -> bool:
    word = token.lower_
    return any(map(str.isdigit, word)) or word.endswith(
        ("us", "um", "ella", "virus", "ine", "ide", "ase", "in", "ol")
    )


def _modified(noun: "Token") -> Iterator[tuple[int, list["Token"]]]:
    """Where the phrase starts, and the words to keep before the noun: one list for each of "lung
    and breast cancer"."""
    start = noun.i
    for child in reversed(list(noun.lefts)):
        if child.dep_ == "advmod" and child.lower_ == "too":
            start = child.i
        elif child.dep_ in _MODIFIERS or child.text == "-":
            start = child.left_edge.i
        elif child.text != "," or child.nbor(-1).tag_ not in ("JJ", "VBN", "VBG"):
            break
    tokens = list(noun.doc[start : noun.i])
    while tokens and (tokens[0].pos_ in ("DET", "PUNCT") or tokens[0].tag_ == "PRP$"):
        tokens.pop(0)
    start = tokens[0].i if tokens else noun.i
    choices: list[list[Word]] = [[]]
    is_list = any(token.pos_ == "CCONJ" for token in tokens)
    for word in _hyphenated(tokens):
        if is_list and (word[0].pos_ == "CCONJ" or word[0].text == ","):
            choices.append([])
        else:
            choices[-1].append(word)
    shared = choices[-1][1:] if len(choices[0]) == 1 else []
    for choice in filter(None, choices[:-1]):
        yield start, _telling([*choice, *shared], noun)
    yield start, _telling(choices[-1], noun)


def _telling(modifiers: list[Word], noun: "Token") -> list["Token"]:
    """Those of a noun's modifiers that say what kind of thing it is."""
    is_ailment = singular(noun) in words.AILMENTS
    kept: list[Token] = []
    for word in modifiers:
        first, text = word[0], _spelled(word).lower()
        if first.tag_ == "POS":
            if is_ailment and kept and kept[-1].text[0].isupper():
                kept.append(first)  # Alzheimer's disease
            else:
                kept.clear()
        elif kept and kept[-1].lower_ in ("too", "type", "vitamin", "stage"):
            kept += word
        elif len(word) == 1 and (first.like_num or first.is_punct or first.is_currency):
            continue
        elif text == "too" or text in words.LESS:
            kept += word
        elif text in words.IDLE or (len(word) == 1 and first.pos_ in ("ADV", "DET", "PRON", "ADP")):
            continue
        elif is_ailment or not _is_proper(first, noun):
            kept += word
    return kept


def _is_proper(token: "Token", noun: "Token") -> bool:
    """As in "the Thera eruption", which folds into "eruption"."""
    if token.text[0].isdigit():
        return True
    if not token.text[0].isupper() or token.text.isupper() or any(map(str.isdigit, token.text)):
        return False
    if singular(noun) in ("virus", "bacteria", "gene", "vaccine") or noun.lower_ not in wordnet():
        return False
    is_known = token.lower_ in wordnet() or singular(token) in wordnet()
    is_name = token.lower_ in NAMES or token.lower_ in GIVEN_NAMES or names_a_people(token.lower_)
    return (
        is_name or (token.i > 0 and not noun.is_title) or (not is_known and token.pos_ == "PROPN")
    )


def _hyphenated(tokens: list["Token"]) -> list[list["Token"]]:
    found: list[list[Token]] = []
    for token in tokens:
        before = found[-1][-1] if found else None
        if (
            before is not None
            and not before.whitespace_
            and {"-", "–", "/"} & {before.text, token.text}
        ):
            found[-1].append(token)
        else:
            found.append([token])
    return found


def _spelled(tokens: list["Token"]) -> str:
    text = ""
    for before, token in zip([None, *tokens], tokens, strict=False):
        is_joined = before is not None and before.i + 1 == token.i and not before.whitespace_
        text += token.text if is_joined else f" {token.text}"
    return text.strip().replace("–", "-")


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
        if lemma in words.HAPPENING or states in (
            ["present"],
            ["available"],
            ["possible"],
            ["impossible"],
        ):
            yield phrase
        elif lemma in words.RISES:
            yield replace(whole, concept=f"increased {phrase.concept}")
        elif lemma in words.FALLS:
            yield replace(whole, concept=f"reduced {phrase.concept}")
        elif noun and " of " not in phrase.concept:
            yield replace(whole, concept=f"{phrase.concept} {noun}")
        elif (
            verb.pos_ == "VERB"
            and not states
            and not children(verb, "prep", "prt", "xcomp", "ccomp", "auxpass", "advmod", "oprd")
        ):
            yield replace(whole, concept=f"{phrase.concept} {wordnet().gerund(lemma)}")
