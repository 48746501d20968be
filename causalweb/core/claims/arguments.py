"""The two ends of a cue: what stands for the A and the B of its pattern."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import TYPE_CHECKING, NamedTuple

from causalweb.core.claims import words
from causalweb.core.claims.concepts import concept_named, lessened_in, noun_of
from causalweb.core.claims.patterns import Frame, Spot
from causalweb.core.claims.phrases import Phrase, event_phrases, gerund_phrases, phrases_at
from causalweb.core.parsing import grammar
from causalweb.core.parsing.grammar import NOUNS, VERBS, children, governors, singular, subject_of

if TYPE_CHECKING:
    from spacy.tokens import Token

_TAKING_CLAUSES = ("cause", "induce", "trigger", "prompt", "prevent", "inhibit", "provoke")
_EVENT_VERBS = words.HAPPENING.union(words.NOUNS_OF_VERBS, words.RISES, words.FALLS)
_PURPOSES = _EVENT_VERBS | words.GOING_ON
_ANTECEDENTS = words.EVENTS - words.AMOUNTS
_PARTING = ("prevent", "keep", "stop", "remove", "eradicate", "separate", "distinguish", "infer")
_PROMINENT = ("nsubj", "nsubjpass", "attr", "appos")


class Ends(NamedTuple):
    """The phrases for the pattern's first letter and its second, and the word that ties them."""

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
    is_effect = not spot.pattern.cause_first
    # An "it" that causes something is too often not the topic.
    firsts = _phrases(_subjects(verb, is_effect=is_effect), topic if is_effect else "")
    return Ends(firsts, list(_objects(verb, last, topic, is_effect=not is_effect)), verb)


def _around_purpose(verb: "Token") -> Ends | None:
    """In "plants need water to grow", the process is that plants grow."""
    objects = children(verb, "dobj")
    for purpose in children(verb, "ccomp", "xcomp", "advcl"):
        if purpose.tag_ == "VB" and children(purpose, "aux") and purpose.lemma_ in _PURPOSES:
            firsts = list(event_phrases(purpose, subject_of(verb)))
            return Ends(firsts, _phrases(objects or children(purpose, "nsubj"), ""), verb)
    return None


def _around_hyphen(verb: "Token") -> Ends | None:
    """As in "drug-induced lupus" and "cancer-causing chemicals"."""
    before, noun = verb.nbor(-2), verb.head
    noun = noun.head if noun.dep_ in ("compound", "nmod") else noun
    after = verb.doc[verb.i + 1 : noun.i + 1]
    is_one_word = not before.i or not (before.nbor(-1).text == "-" or before.nbor(-1).pos_ in NOUNS)
    is_plain = all(token.is_alpha and token.pos_ in (*NOUNS, "ADJ") for token in (before, *after))
    is_participle = verb.lower_.endswith(("ed", "ing"))
    if not (is_one_word and is_plain and is_participle and 0 < len(after) < 4):
        return None
    first = Phrase(concept_named(before.text), before.i, before.i + 1)
    second = Phrase(concept_named(after.text), after.start, after.end)
    if verb.lower_.endswith("ing"):
        first, second = second, first
    is_told = before.pos_ in NOUNS and noun_of(first.concept) not in words.EMPTY
    is_outcome = noun_of(second.concept) in words.OUTCOMES and second.concept not in words.EMPTY
    return Ends([first], [second], verb) if is_told and is_outcome else None


def _subjects(predicate: "Token", *, is_effect: bool) -> Iterator["Token"]:
    """The subject, and what it is a definition of: "flu" in "flu is a disease caused by..."."""
    if (subject := subject_of(predicate)) is None:
        return
    *_, top = governors(predicate)
    if subject.pos_ in VERBS and top.dep_ in ("advcl", "xcomp"):
        yield from _doers(subject)
        return
    if top.dep_ in ("acl", "relcl", "amod"):
        subject = _antecedent(subject, is_effect=is_effect)
        if _may_mean_clause(top, subject):
            yield from _doers(subject.head) if subject.dep_ == "dobj" else ()
            return
        subject = _start_of_list(subject) if is_effect or top.tag_ == "VBP" else subject
        yield from _defined_by(subject)
    yield subject


def _start_of_list(noun: "Token") -> "Token":
    """The first noun of a pair such as "fever and aches caused by", so that both are read."""
    is_pair = noun.dep_ == "conj" and noun.left_edge.i - noun.head.i == 2
    return noun.head if is_pair and singular(noun.head) in words.OUTCOMES else noun


def _may_mean_clause(verb: "Token", antecedent: "Token") -> bool:
    """Whether "which" may mean the whole clause: "fat is not turned into energy, which causes"."""
    if verb.tag_ == "VBG" and antecedent.dep_ == "pobj":
        return singular(antecedent) not in words.EVENTS and singular(antecedent) not in words.GERMS
    which = next((token for token in children(verb, "nsubj") if token.lower_ == "which"), None)
    is_prominent = antecedent.dep_ in _PROMINENT or antecedent.head.dep_ == "agent"
    if which is None or not which.i or is_prominent:
        return False
    noun = singular(antecedent)
    if which.nbor(-1).text != ",":
        is_definite = antecedent.left_edge.lower_ == "the"
        return noun in words.ORGANS or (noun in words.THINGS and is_definite)
    return antecedent.dep_ == "conj" or noun not in words.OUTCOMES or noun in words.PHENOMENA


def _doers(verb: "Token") -> Iterator["Token"]:
    """The cause in a clause that "causing" follows.

    In "the storm hit the coast, causing floods" it is the storm, and in "the dam broke, causing
    floods" the whole event.
    """
    objects = children(verb, "dobj")
    if objects and verb.lemma_ in words.STARTING | words.SUFFERING:
        yield objects[0]
    elif objects and (subject := subject_of(verb)) is not None:
        noun = singular(subject)
        if subject.pos_ == "NOUN" and noun not in words.AGENTS and noun not in words.ABSTRACTIONS:
            yield subject
    elif not objects and verb.pos_ == "VERB":
        yield verb


def _antecedent(noun: "Token", *, is_effect: bool) -> "Token":
    """The noun that a clause describes: "inflammation" in "inflammation of the lung caused by".

    The parser ties such a clause to the nearest noun.
    """
    token = noun
    while token.dep_ == "pobj" and (above := token.head.head).pos_ in NOUNS:
        is_of, is_thing = token.head.lower_ == "of", singular(token) in words.THINGS
        if not is_of and singular(token) in _ANTECEDENTS:
            return token
        if not (is_of or is_effect or is_thing or singular(above) in words.RELATIONAL):
            break
        token = above
        if singular(token) in _ANTECEDENTS or (is_thing and not is_of):
            return token
    return noun


def _defined_by(noun: "Token") -> Iterator["Token"]:
    is_indefinite = any(child.lower_ in ("a", "an") for child in noun.lefts) or noun.tag_ == "NNS"
    if noun.dep_ == "attr" and not children(noun.head, "neg", "expl"):
        yield from (t for t in children(noun.head, "nsubj") if is_indefinite or t.tag_ == "NN")
    elif noun.dep_ == "appos" and is_indefinite and noun.tag_ != "NNS":
        yield noun.head


def _objects(first: "Token", last: "Token", topic: str, *, is_effect: bool) -> Iterator[Phrase]:
    """What follows the cue's last word."""
    if last.dep_ in ("aux", "mark") and last.head.pos_ in VERBS and last.head.i > last.i:
        verb = last.head  # "needed to grow", and "needed for combustion to occur"
        events = list(event_phrases(verb, next(iter(children(verb, "nsubj")), None)))
        # "Required to" mostly tells of a duty, and "needed to" after a noun of one occasion.
        is_general = first.lower_ != "required" and first.dep_ in ("ROOT", "acomp")
        if not events and is_general and last.dep_ == "aux" and children(verb, "dobj"):
            events = list(gerund_phrases(verb))
        yield from events
    elif last != first and last.dep_ != "prt" and not _hinders_an_event(first, last):
        for token in grammar.objects_after(last):
            if not is_effect or not _is_a_subject(token):
                yield from phrases_at(token, topic)
    else:
        yield from _direct_objects(first, topic)


def _hinders_an_event(verb: "Token", last: "Token") -> bool:
    """As in "keeps the blood from clotting"."""
    is_gerund = any(token.lower_.endswith("ing") for token in last.rights)
    return last.lower_ == "from" and is_gerund and bool(children(verb, "dobj"))


def _direct_objects(verb: "Token", topic: str) -> Iterator[Phrase]:
    if verb.doc[verb.i + 1 : verb.i + 2].text == "that":
        return
    objects = [token for token in children(verb, "dobj") if token.i > verb.i]
    if not objects and (shared := children(verb, "conj")) and shared[0].i == verb.i + 2:
        objects = children(shared[0], "dobj")  # "prevents or delays cancer"
    if verb.dep_ == "relcl" and verb.head.nbor().lower_ in ("that", "which") and not objects:
        is_object = verb.head.i + 2 < verb.i and subject_of(verb) != verb.head
        objects = [verb.head] * is_object  # "the damage that floods cause"
    event = next(_events_under(verb, objects), None)
    if event is not None and (subjects := children(event, "nsubj") or objects):
        yield from () if children(event, "neg") else event_phrases(event, subjects[0])
        return
    gerunds = [t for t in children(verb, "xcomp", "ccomp") if (t.i, t.tag_) == (verb.i + 1, "VBG")]
    for token in objects or gerunds or _stray_objects(verb):
        if verb.lemma_ not in _TAKING_CLAUSES or not _is_a_subject(token, before=("to", "from")):
            yield from phrases_at(token, topic)


def _stray_objects(verb: "Token") -> list["Token"]:
    """An outcome right after the verb, which the parser has made the subject of another."""
    if verb.left_edge.lower_ == "that" and verb.left_edge.i == 0:
        return []  # The clause is itself a subject, and what is said of it would be lost.
    nouns = (token for token in verb.doc[verb.i + 1 : verb.i + 5] if token.dep_.startswith("nsubj"))
    return [t for t in nouns if t.left_edge.i == verb.i + 1 and singular(t) in words.OUTCOMES]


def _events_under(verb: "Token", objects: list["Token"]) -> Iterator["Token"]:
    """The second verb of "causes cells to divide" and of "prevents cells from dividing"."""
    deps = ("ccomp", "xcomp") if verb.lemma_ == "cause" else ("ccomp",)
    for token in children(verb, *deps):
        if token.i > verb.i and token.tag_ == "VB" and children(token, "aux"):
            yield token
    for word in (word for holder in (verb, *objects) for word in holder.rights):
        if word.lower_ == "from" and verb.lemma_ != "cause":
            yield from (token for token in word.rights if token.lower_.endswith("ing"))


def _is_a_subject(noun: "Token", *, before: tuple[str, ...] = ()) -> bool:
    """Whether a supposed object is a subject, as "prices" is in "leads to prices rising"."""
    following = noun.doc[noun.i + 1 : noun.right_edge.i + 3]
    if not following:
        return False
    if following.text.removeprefix("not ").startswith(("being", "becoming", "having")):
        return True
    has_verb = following[0].tag_ == "VBG" or any(
        token.lower_ in before and (token.tag_ == "TO" or token.lower_ != "to")
        for token in following
    )
    return has_verb and singular(noun) not in words.HARMS


def _around_predicate(spot: Spot, topic: str) -> Ends | None:
    first, last = spot.tokens[0], spot.tokens[-1]
    is_modifier = len(spot.tokens) > 2 and first.dep_ in ("amod", "compound", "conj")
    head = spot.tokens[-2] if is_modifier else first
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
        seconds = list(_objects(head, last, topic, is_effect=spot.pattern.cause_first))
    return Ends(_phrases(tokens, topic), seconds, head.head if head.dep_ == "nsubj" else head)


def _around_connective(spot: Spot, topic: str) -> Ends | None:
    first, last = spot.tokens[0], spot.tokens[-1]
    if last.dep_ == "mark" or last.tag_ == "WRB":  # "only if" joins two clauses
        clause = last.head
        return Ends(_event(clause.head, topic), _event(clause, topic), clause.head)
    objects = [t for word in spot.tokens for t in children(word, "pobj", "pcomp") if t.i > last.i]
    seconds = _phrases(objects[-1:] or grammar.objects_after(last), topic)
    if first == last:  # A mere preposition counts only right after its noun.
        seconds = [phrase for phrase in seconds if noun_of(phrase.concept) not in words.AGENTS]
        if not first.i or (noun := first.nbor(-1)).pos_ not in NOUNS:
            return None
        if noun.head.lemma_ in _PARTING:
            return None
        # "Less smoke from coal" does not say that coal prevents smoke.
        firsts = [p for p in _phrases([_start_of_list(noun)], topic) if not lessened_in(p.concept)]
        return Ends(firsts, seconds, noun)
    root = min(spot.tokens, key=lambda token: len(list(token.ancestors)))
    host = root.head
    if host.pos_ in NOUNS:
        is_beside_one = first.i and singular(first.nbor(-1)) in words.HARMS
        host = _antecedent(first.nbor(-1) if is_beside_one else host, is_effect=True)
        is_earlier_event = singular(host) in words.EVENTS and host.i < first.i
        nouns = [host, *_defined_by(host)] if is_earlier_event else []
        return Ends(_phrases(nouns, topic), seconds, root)
    is_copula = host.lemma_ == "be" and children(host, "attr", "acomp") in ([], [root])
    if is_copula or (host.lower_ == "caused" and grammar.is_passive(host)):  # "is caused due to"
        return Ends(_phrases(_subjects(host, is_effect=True), topic), seconds, host)
    is_event = host.lemma_ in _EVENT_VERBS | words.SUFFERING or children(host, "expl")
    return (
        Ends(_event(host, topic), seconds, host) if is_event and not children(host, "neg") else None
    )


def _event(verb: "Token", topic: str) -> list[Phrase]:
    if children(verb, "expl"):
        return _phrases(children(verb, "attr"), topic)
    return list(event_phrases(verb, subject_of(verb))) if verb.pos_ in VERBS else []


def _around_negation(spot: Spot, topic: str) -> Ends | None:
    """As in "fire cannot burn without oxygen" and "without oxygen there can be no fire"."""
    word = spot.tokens[-1]
    verb = next((token for token in word.ancestors if token.pos_ in VERBS), None)
    if verb is None:
        return None
    helpers = {child.lemma_ for child in children(verb, "aux", "neg", "acomp")}
    firsts = _event(verb, topic)
    if not ({"can", "not"} <= helpers or {"could", "not"} <= helpers or "impossible" in helpers):
        firsts = [phrase for phrase in firsts if phrase.negated]
    seconds = _phrases([t for t in grammar.objects_after(word) if t.dep_ == "pobj"], topic)
    return Ends([replace(phrase, negated=False) for phrase in firsts], seconds, verb)
