"""The two ends of a cue: what stands for the A and the B of its pattern."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from causalweb.core.claims import words
from causalweb.core.claims.concepts import concept_named, noun_of
from causalweb.core.claims.patterns import Frame
from causalweb.core.claims.phrases import Phrase, event_phrases, phrases_at
from causalweb.core.claims.spotting import Spot
from causalweb.core.parsing import grammar
from causalweb.core.parsing.grammar import NOUNS, children, governors, singular, subject_of

if TYPE_CHECKING:
    from spacy.tokens import Token

_VERBS = ("VERB", "AUX")
_TAKING_CLAUSES = ("cause", "induce", "trigger", "prompt", "prevent", "inhibit", "provoke")


class Ends(NamedTuple):
    """The phrases for the pattern's first letter and its second, and the cue as it is written.

    `predicate` is the word that the sentence affirms or negates to assert or deny the claim.
    """

    first: list[Phrase]
    second: list[Phrase]
    predicate: "Token"


def ends_of(spot: Spot, topic: str) -> Ends | None:
    read = {
        Frame.VERB: _around_verb,
        Frame.PREDICATE: _around_predicate,
        Frame.CONNECTIVE: _around_connective,
        Frame.NEGATED: _around_negation,
    }[spot.pattern.frame]
    return read(spot, topic)


def _phrases(tokens: Iterable["Token | None"], topic: str) -> list[Phrase]:
    return [phrase for t in tokens if t is not None for phrase in phrases_at(t, topic)]


def _around_verb(spot: Spot, topic: str) -> Ends | None:
    verb, last = spot.tokens[0], spot.tokens[-1]
    if verb.i > 1 and verb.nbor(-1).text == "-":
        return _around_hyphen(verb) if verb == last else None
    if verb.pos_ != "VERB" or verb.dep_ == "amod":
        return None
    if grammar.is_passive(verb):
        if verb != last:
            return None
        agents = _phrases(grammar.agents_of(verb), topic)
        return Ends(agents, _phrases(_subjects(verb, is_effect=True), topic), verb)
    if spot.pattern.first_kind == "process" and (ends := _around_purpose(verb)):
        return ends
    subjects = _subjects(verb, is_effect=not spot.pattern.cause_first)
    return Ends(_phrases(subjects, topic), list(_objects(verb, last, topic)), verb)


def _around_purpose(verb: "Token") -> Ends | None:
    """In "plants need water to grow", the process is that plants grow."""
    objects = children(verb, "dobj")
    for purpose in children(verb, "ccomp", "xcomp", "advcl"):
        if purpose.tag_ == "VB" and children(purpose, "aux") and _has_a_noun(purpose):
            firsts = list(event_phrases(purpose, subject_of(verb)))
            return Ends(firsts, _phrases(objects or children(purpose, "nsubj"), ""), verb)
    return None


def _has_a_noun(verb: "Token") -> bool:
    return (
        verb.lemma_ in words.NOUNS_OF_VERBS
        or verb.lemma_ in words.HAPPENING | words.GOING_ON | words.RISES | words.FALLS
    )


def _around_hyphen(verb: "Token") -> Ends | None:
    """ "Drug-induced lupus" and "cancer-causing chemicals"."""
    before, noun = verb.nbor(-2), verb.head
    if noun.i < verb.i or noun.pos_ not in NOUNS or before.pos_ not in NOUNS:
        return None
    if noun.dep_ in ("compound", "nmod"):
        noun = noun.head
    if before.i and (before.nbor(-1).text == "-" or before.nbor(-1).pos_ in NOUNS):
        return None
    own = [Phrase(concept_named(before.text), before.i, before.i + 1)]
    named = verb.doc[verb.i + 1 : noun.i + 1]
    if not 0 < len(named) < 4 or not all(t.is_alpha and t.pos_ in (*NOUNS, "ADJ") for t in named):
        return None
    other = [Phrase(concept_named(named.text), named.start, named.end)]
    if words.EMPTY & {own[0].concept, noun_of(other[0].concept)} or len(before) < 2:
        return None
    first, second = (other, own) if verb.lower_.endswith("ing") else (own, other)
    is_outcome = noun_of(second[0].concept) in words.KINDS["outcome"]
    return Ends(first, second, verb) if is_outcome and verb.lower_.endswith(("ed", "ing")) else None


def _subjects(predicate: "Token", *, is_effect: bool) -> Iterator["Token"]:
    """The subject, and what it is a definition of: "flu" in "flu is a disease caused by..."."""
    if (subject := subject_of(predicate)) is None:
        return
    *_, top = governors(predicate)
    if subject.pos_ in _VERBS and top.dep_ in ("advcl", "xcomp"):
        yield from _doers(subject)
        return
    if top.dep_ in ("acl", "relcl", "amod"):
        subject = _antecedent(subject, is_effect=is_effect)
        if _may_mean_clause(top, subject):
            yield from _doers(subject.head) if subject.dep_ == "dobj" else ()
            return
        yield from _defined_by(subject)
    yield subject


def _may_mean_clause(verb: "Token", antecedent: "Token") -> bool:
    """In "fat is not turned into energy, which causes fatigue", it is not energy that does."""
    subjects = children(verb, "nsubj")
    if not subjects or subjects[0].lower_ != "which":
        return False
    noun = singular(antecedent)
    if (
        antecedent.dep_ in ("nsubj", "nsubjpass", "attr", "appos")
        or antecedent.head.dep_ == "agent"
    ):
        return False
    if subjects[0].nbor(-1).text != ",":
        return (
            noun in words.THINGS
            and antecedent.tag_ == "NN"
            and any(t.lower_ == "the" for t in antecedent.lefts)
        )
    return (
        antecedent.dep_ == "conj"
        or noun not in words.KINDS["outcome"]
        or noun in words.KINDS["phenomenon"]
    )


def _doers(verb: "Token") -> Iterator["Token"]:
    """In "the storm hit the coast, causing floods" it is the storm, and in "the dam broke,
    causing floods" the whole event."""
    objects = children(verb, "dobj")
    if objects and verb.lemma_ in words.STARTING | words.SUFFERING:
        yield objects[0]
    elif objects:
        subject = subject_of(verb)
        if subject is not None and singular(subject) not in words.AGENTS | words.ABSTRACTIONS:
            yield subject
    elif _has_a_noun(verb):
        yield verb


def _antecedent(noun: "Token", *, is_effect: bool) -> "Token":
    """The parser ties "caused by" to the nearest noun, as in "inflammation of the lung caused"."""
    token = noun
    while token.dep_ == "pobj" and (above := token.head.head).pos_ in NOUNS:
        is_of, is_thing = token.head.lower_ == "of", singular(token) in words.THINGS
        if not is_of and singular(token) in words.KINDS["event"] - words.AMOUNTS:
            return token
        if not (is_of or is_effect or is_thing or singular(above) in words.RELATIONAL):
            break
        token = above
        if singular(token) in words.KINDS["event"] - words.AMOUNTS or (is_thing and not is_of):
            return token
    return noun


def _defined_by(noun: "Token") -> Iterator["Token"]:
    is_indefinite = any(child.lower_ in ("a", "an") for child in noun.lefts) or noun.tag_ == "NNS"
    if noun.dep_ == "attr" and not children(noun.head, "neg", "expl"):
        yield from (t for t in children(noun.head, "nsubj") if is_indefinite or t.tag_ == "NN")
    elif noun.dep_ == "appos" and is_indefinite and noun.tag_ != "NNS":
        yield noun.head


def _objects(first: "Token", last: "Token", topic: str) -> Iterator[Phrase]:
    """What follows the cue's last word."""
    if last.tag_ == "TO" and last.head.pos_ in _VERBS and last.head.i > last.i:
        verb = last.head
        yield from event_phrases(verb, next(iter(children(verb, "nsubj")), None))
    elif last != first and last.dep_ != "prt":
        for token in grammar.objects_after(last):
            if not _opens_clause(token):
                yield from phrases_at(token, topic)
    else:
        yield from _direct_objects(first, topic)


def _opens_clause(noun: "Token", *, to: bool = False) -> bool:
    """As in "leads to cells dying" and "causes the cells of the skin to die"."""
    after = noun.doc[noun.i + 1 : noun.i + 2]
    if after and after[0].lower_ in ("being", "becoming", "having"):
        return True
    if not to:
        return bool(after) and after[0].tag_ == "VBG" and singular(noun) not in words.KINDS["harm"]
    rest = noun.doc[noun.i + 1 : noun.right_edge.i + 3]
    return singular(noun) not in words.KINDS["harm"] and any(
        token.tag_ == "TO" or token.lower_ == "from" for token in rest
    )


def _direct_objects(verb: "Token", topic: str) -> Iterator[Phrase]:
    objects = [token for token in children(verb, "dobj") if token.i > verb.i]
    if not objects and (shared := children(verb, "conj")) and shared[0].i == verb.i + 2:
        objects = children(shared[0], "dobj")  # "prevents or delays cancer"
    events = [
        t
        for t in children(verb, "ccomp", "xcomp")
        if t.i > verb.i and t.tag_ == "VB" and children(t, "aux")
    ]
    for holder in (verb, *objects):
        froms = [t for t in holder.rights if t.lower_ == "from" and verb.lemma_ != "cause"]
        events += [event for word in froms for event in word.rights if event.tag_ == "VBG"]
    if events and (children(events[0], "nsubj") or objects):
        subject = next(iter(children(events[0], "nsubj") or objects))
        is_purpose = events[0].dep_ == "xcomp" and verb.lemma_ != "cause"
        if not is_purpose:
            yield from event_phrases(events[0], subject)
            return
    for token in objects:
        if not (verb.lemma_ in _TAKING_CLAUSES and _opens_clause(token, to=True)):
            yield from phrases_at(token, topic)
    if not objects:
        for token in children(verb, "xcomp", "ccomp"):
            if token.i == verb.i + 1 and token.tag_ == "VBG":
                yield from phrases_at(token)


def _around_predicate(spot: Spot, topic: str) -> Ends | None:
    first, last = spot.tokens[0], spot.tokens[-1]
    head = (
        spot.tokens[-2]
        if first.dep_ in ("amod", "compound", "conj") and len(spot.tokens) > 2
        else first
    )
    if head.dep_ == "advmod":
        return None
    if head.pos_ in NOUNS or head.dep_ == "nsubj":
        tokens = list(grammar.equals_of(head))
        if head.dep_ == "appos":
            tokens += _defined_by(head.head)
    elif head.pos_ == "VERB" and not grammar.is_passive(head):
        tokens = children(head, "dobj") if head.lemma_ in ("blame", "attribute") else []
    else:
        tokens = list(_subjects(head, is_effect=not spot.pattern.cause_first))
    if first == last:
        seconds = [Phrase(topic, first.i, first.i)] if topic else []
    else:
        seconds = list(_objects(head, last, topic))
    return Ends(_phrases(tokens, topic), seconds, head.head if head.dep_ == "nsubj" else head)


def _around_connective(spot: Spot, topic: str) -> Ends | None:
    first, last = spot.tokens[0], spot.tokens[-1]
    if last.dep_ == "mark" or last.tag_ == "WRB":  # "only if" joins two clauses
        clause = last.head
        return Ends(_event(clause.head, topic), _event(clause, topic), clause.head)
    root = min(spot.tokens, key=lambda token: len(list(token.ancestors)))
    seconds = _phrases(
        [t for word in spot.tokens[::-1] for t in children(word, "pobj", "pcomp") if t.i > last.i][
            :1
        ],
        topic,
    )
    host = root.head
    if len(spot.tokens) == 1:  # It is a mere preposition, which counts only right after its noun.
        host = first.nbor(-1) if first.i else host
        return Ends(_phrases([host], topic), seconds, host) if host.pos_ == "NOUN" else None
    if host.pos_ in NOUNS:
        host = _antecedent(host, is_effect=True)
        is_outcome = (
            singular(host) in words.KINDS["outcome"] or singular(host) in words.KINDS["process"]
        )
        return (
            Ends(_phrases([host, *_defined_by(host)], topic), seconds, root) if is_outcome else None
        )
    if host.lemma_ == "be" and not [t for t in children(host, "attr", "acomp") if t != root]:
        return Ends(_phrases(_subjects(host, is_effect=True), topic), seconds, host)
    if host.lemma_ == "be" and children(host, "expl"):
        return Ends(_phrases(children(host, "attr"), topic), seconds, host)
    if host.pos_ == "VERB" and not children(host, "neg"):
        is_named = _has_a_noun(host) or host.lemma_ in words.SUFFERING
        return Ends(_event(host, topic), seconds, host) if is_named else None
    return None


def _event(verb: "Token", topic: str) -> list[Phrase]:
    if children(verb, "expl"):
        return _phrases(children(verb, "attr"), topic)
    return list(event_phrases(verb, subject_of(verb))) if verb.pos_ in _VERBS else []


def _around_negation(spot: Spot, topic: str) -> Ends | None:
    """ "Fire cannot burn without oxygen", and "without oxygen there can be no fire"."""
    word = spot.tokens[-1]
    verb = next((token for token in word.ancestors if token.pos_ in _VERBS), None)
    if verb is None:
        return None
    helpers = {child.lemma_ for child in children(verb, "aux", "neg", "acomp")}
    firsts = _event(verb, topic)
    if not ({"can", "not"} <= helpers or {"could", "not"} <= helpers or "impossible" in helpers):
        firsts = [phrase for phrase in firsts if phrase.negated]
    seconds = _phrases([t for t in grammar.objects_after(word) if t.dep_ == "pobj"], topic)
    return Ends([replace(phrase, negated=False) for phrase in firsts], seconds, verb)
