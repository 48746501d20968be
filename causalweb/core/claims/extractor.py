"""From texts to their claims."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, product
from typing import TYPE_CHECKING

from causalweb.core.claims import words
from causalweb.core.claims.arguments import ends_of
from causalweb.core.claims.claim import Claim, ClaimStance, Relation
from causalweb.core.claims.concepts import (
    concept_named,
    gist_of,
    is_among,
    is_of_kind,
    lessened_in,
    noun_of,
)
from causalweb.core.claims.misreadings import parse_again, stand_ins
from causalweb.core.claims.patterns import PatternSet, Spot, Spotter
from causalweb.core.claims.phrases import Phrase
from causalweb.core.claims.stances import attitude_to
from causalweb.core.parsing.pipeline import load_pipeline
from causalweb.core.text.wordnet import wordnet

if TYPE_CHECKING:
    from spacy.tokens import Doc

BATCH_SENTENCES = 128
# The limit at each end of a cue, since two lists give a claim for every pair.
MOST_PHRASES = 15

_FURTHEST_WORDS = 12


class ClaimExtractor:
    # Recipes record this. Raise it whenever some sentence would give other claims.
    version = "1"

    def __init__(self, patterns: PatternSet) -> None:
        self._spotter = Spotter(patterns)

    def sentences(self, text: str) -> Iterator[str]:
        """The sentences that hold a cue, which are the only ones parsed."""
        return self._spotter.sentences(text)

    def claims_in(self, texts: Iterable[tuple[str, str]]) -> Iterator[list[Claim]]:
        """The claims of each text, which comes with its title and has been through `unwrap`."""
        chosen = [(list(self.sentences(text)), title) for text, title in texts]
        docs = self._parses(sentence for sentences, _ in chosen for sentence in sentences)
        for sentences, title in chosen:
            yield [claim for _ in sentences for claim in self.read(next(docs), title)]

    def _parses(self, sentences: Iterator[str]) -> Iterator["Doc"]:
        while batch := list(islice(sentences, BATCH_SENTENCES)):
            docs = list(load_pipeline().pipe(batch))
            misread = (stand_ins(doc, self._spotter.spots(doc)) for doc in docs)
            parse_again(list(filter(None, misread)))
            yield from docs

    def read(self, doc: "Doc", title: str = "") -> list[Claim]:
        """The claims of one parsed sentence, each once."""
        topic = _topic(title)
        claims = (claim for spot in self._spotter.spots(doc) for claim in _claims(spot, topic))
        return list({(c.relation, c.cause, c.effect, c.stance): c for c in claims}.values())


def _topic(title: str) -> str:
    """What a document's "it" may stand for, if its title names something that has causes."""
    concept = concept_named(title)
    is_plain = title[1:].islower() and "(" not in title and len(concept.split()) <= 4
    return concept if is_plain and noun_of(concept) in words.HARMS else ""


def _claims(spot: Spot, topic: str) -> Iterator[Claim]:
    pattern, doc = spot.pattern, spot.tokens[0].doc
    if not (ends := ends_of(spot, topic)):
        return
    firsts = _fitting(ends.first, pattern.first_kind, spot)
    seconds = _fitting(ends.second, pattern.second_kind, spot)
    if not firsts or not seconds:
        return
    attitude = attitude_to(spot, ends.predicate)
    for first, second in product(firsts, seconds):
        cause, effect = (first, second) if pattern.cause_first else (second, first)
        if _makes_sense(cause, pattern.relation, effect):
            is_negated = cause.negated or effect.negated
            is_denied = is_negated and attitude.stance is ClaimStance.ASSERTED
            claim = Claim(
                relation=pattern.relation,
                cause=cause.concept,
                effect=effect.concept,
                stance=ClaimStance.DENIED if is_denied else attitude.stance,
                hedged=attitude.hedged,
                cause_phrase=doc[cause.start : cause.end].text or cause.concept,
                cue=spot.text,
                effect_phrase=doc[effect.start : effect.end].text or effect.concept,
                cause_first=cause.start < effect.start,
                sentence=doc.text,
            )
            yield _refined(claim, always=attitude.always)


def _fitting(phrases: list[Phrase], kind: str, spot: Spot) -> list[Phrase]:
    """The phrases of the kind, without those far from the cue or across it, which are misparses."""
    start, end = spot.tokens[0].i, spot.tokens[-1].i + 1
    found = [p for p in phrases[:MOST_PHRASES] if not kind or is_of_kind(p.concept, kind)]
    if all(max(start - phrase.end, phrase.start - end) > _FURTHEST_WORDS for phrase in found):
        return []
    return [phrase for phrase in found if (phrase.start < start) == (found[0].start < start)]


def _makes_sense(cause: Phrase, relation: Relation, effect: Phrase) -> bool:
    """Whether the two can be cause and effect. A person or a name can cause only an event."""
    if gist_of(cause.concept) == gist_of(effect.concept) or cause.start == effect.start:
        return False
    noun, is_outcome = noun_of(cause.concept), is_among(effect.concept, words.OUTCOMES)
    if effect.is_name:
        return noun in words.GERMS and not cause.is_name
    if cause.is_name:
        return is_among(effect.concept, words.HARMS)
    is_cure = noun in words.REMEDIES and is_among(effect.concept, words.HARMS)
    if relation is Relation.NEEDED and (is_cure or noun in words.AGENTS):
        return False
    is_thing = noun_of(effect.concept) in words.THINGS and not is_of_kind(effect.concept, "event")
    if noun in words.AGENTS:
        return is_outcome or is_among(effect.concept, words.ACTS)
    return is_outcome or not is_thing or _is_a_state_of_a_thing(effect.concept)


def _is_a_state_of_a_thing(concept: str) -> bool:
    """Whether it names a thing in some state, such as "broken bone", which can be an effect."""
    first, *rest = concept.split(" ")
    is_described = first.endswith(("ed", "en")) or wordnet().parts_of_speech(first) >= {"adjective"}
    return len(rest) == 1 and is_described and rest[0] not in words.AGENTS


def _refined(claim: Claim, *, always: bool) -> Claim:
    """The claim with a more exact relation than `causes`, where the sentence gives one.

    What leads to less of a thing prevents it. What always causes a thing is enough for it, and what
    a thing is always caused by is needed for it.
    """
    if claim.relation is not Relation.CAUSES:
        return claim
    if lessened := lessened_in(claim.effect):
        return replace(claim, relation=Relation.PREVENTS, effect=lessened)
    if always:
        return replace(claim, relation=Relation.ENOUGH if claim.cause_first else Relation.NEEDED)
    return claim
