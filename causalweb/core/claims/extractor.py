"""From texts to their claims."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import islice, product
from typing import TYPE_CHECKING

from causalweb.core.claims import words
from causalweb.core.claims.arguments import ends_of
from causalweb.core.claims.claim import Claim, ClaimStance, Relation
from causalweb.core.claims.concepts import concept_named, gist_of, is_among, noun_of
from causalweb.core.claims.patterns import Frame, PatternSet
from causalweb.core.claims.phrases import Phrase
from causalweb.core.claims.spotting import Spot, Spotter
from causalweb.core.claims.stances import Attitude, attitude_to
from causalweb.core.parsing.pipeline import load_pipeline
from causalweb.core.parsing.repair import parse_as_verbs
from causalweb.core.text.wordnet import wordnet

if TYPE_CHECKING:
    from spacy.tokens import Doc

BATCH_SENTENCES = 128

_FURTHEST_WORDS = 12
_LESS_OF = re.compile(
    rf"(?:{'|'.join(words.LESS)}) (?!(?:{'|'.join(words.PLACES)})\b)(.+)"
    rf"|(?:\S+ )?(?:decrease|reduction) (?:in|of) (.+)"
)


class ClaimExtractor:
    # Recipes record it. It changes whenever some sentence would give other claims.
    version = "1"

    def __init__(self, patterns: PatternSet) -> None:
        self._spotter = Spotter(patterns)

    def sentences(self, text: str) -> Iterator[str]:
        """Those that hold a cue. No other is parsed."""
        return self._spotter.sentences(text)

    def claims_in(self, texts: Iterable[tuple[str, str]]) -> Iterator[list[Claim]]:
        """The claims of each text, which comes with its title and has been through `unwrap`."""
        chosen = [(list(self.sentences(text)), title) for text, title in texts]
        sentences = (sentence for sentences, _ in chosen for sentence in sentences)
        docs = self._parses(sentences)
        for sentences, title in chosen:
            yield [claim for _ in sentences for claim in self.read(next(docs), title)]

    def _parses(self, sentences: Iterator[str]) -> Iterator["Doc"]:
        while batch := list(islice(sentences, BATCH_SENTENCES)):
            docs = list(load_pipeline().pipe(batch))
            parse_as_verbs([verbs for doc in docs if (verbs := self._spotter.misread_verbs(doc))])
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
    return concept if is_plain and noun_of(concept) in words.KINDS["harm"] else ""


def _claims(spot: Spot, topic: str) -> Iterator[Claim]:
    pattern = spot.pattern
    if not (ends := ends_of(spot, topic)):
        return
    firsts = [phrase for phrase in ends.first if _is_of_kind(phrase, pattern.first_kind)]
    seconds = [phrase for phrase in ends.second if _is_of_kind(phrase, pattern.second_kind)]
    firsts, seconds = (_near(phrases, spot) for phrases in (firsts, seconds))
    if not firsts or not seconds:
        return
    attitude = attitude_to(ends.predicate)
    if (
        spot.tokens[0].i
        and spot.tokens[0].nbor(-1).lower_ == "not"
        and attitude.stance is ClaimStance.ASSERTED
    ):
        attitude = replace(attitude, stance=ClaimStance.DENIED)  # "but not sufficient cause of"
    if pattern.frame is Frame.NEGATED and attitude.stance is ClaimStance.DENIED:
        attitude = Attitude(ClaimStance.ASSERTED, hedged=False, always=False)
    doc, last = spot.tokens[0].doc, spot.tokens[-1]
    cue = doc[spot.tokens[0].i : last.i + 1].text
    if doc[last.i + 1 : last.i + 2].text == "by":
        cue += " by"
    for first, second in product(firsts, seconds):
        cause, effect = (first, second) if pattern.cause_first else (second, first)
        if gist_of(cause.concept) == gist_of(effect.concept) or cause.start == effect.start:
            continue
        is_denied = (cause.negated or effect.negated) and attitude.stance is ClaimStance.ASSERTED
        claim = Claim(
            relation=pattern.relation,
            cause=cause.concept,
            effect=effect.concept,
            stance=ClaimStance.DENIED if is_denied else attitude.stance,
            hedged=attitude.hedged,
            cause_phrase=doc[cause.start : cause.end].text or cause.concept,
            cue=cue,
            effect_phrase=doc[effect.start : effect.end].text or effect.concept,
            cause_first=cause.start < effect.start,
            sentence=doc.text,
        )
        if _makes_sense(claim) and _names_are_general(cause, effect):
            yield _refined(claim, always=attitude.always)


def _near(phrases: list[Phrase], spot: Spot) -> list[Phrase]:
    """None if all stand far from the cue, where the parser is more often wrong than right."""
    start, end = spot.tokens[0].i, spot.tokens[-1].i + 1
    gaps = (max(start - phrase.end, phrase.start - end) for phrase in phrases)
    if min(gaps, default=0) > _FURTHEST_WORDS or not phrases:
        return []
    return [p for p in phrases if (p.start < start) == (phrases[0].start < start)]


def _names_are_general(cause: Phrase, effect: Phrase) -> bool:
    """A name says nothing general, unless it is that of a germ, a storm or a disease."""
    if cause.is_name:
        return is_among(effect.concept, words.KINDS["harm"]) and not effect.is_name
    return not effect.is_name or noun_of(cause.concept) in words.GERMS


def _makes_sense(claim: Claim) -> bool:
    cause, effect = noun_of(claim.cause), noun_of(claim.effect)
    is_outcome = is_among(claim.effect, words.KINDS["outcome"])
    if effect in words.THINGS and not is_outcome:
        return False
    if claim.relation is Relation.NEEDED:
        return cause not in words.REMEDIES and cause not in words.AGENTS
    return cause not in words.AGENTS or is_outcome


def _is_of_kind(phrase: Phrase, kind: str) -> bool:
    if not kind or is_among(phrase.concept, words.KINDS[kind]):
        return True
    noun = noun_of(phrase.concept)
    is_gerund = noun.endswith("ing") or phrase.concept.partition(" ")[0].endswith("ing")
    if kind == "event":
        return is_gerund or (noun not in wordnet() and noun[0].isalpha())
    return kind == "process" and is_gerund and noun not in words.ILLNESSES


def _refined(claim: Claim, *, always: bool) -> Claim:
    """What leads to less of a thing prevents it. What always causes a thing is enough for it, and
    what a thing is always caused by is needed for it."""
    if claim.relation is not Relation.CAUSES:
        return claim
    if less := _LESS_OF.fullmatch(claim.effect):
        return replace(claim, relation=Relation.PREVENTS, effect=less[1] or less[2])
    if always:
        return replace(claim, relation=Relation.ENOUGH if claim.cause_first else Relation.NEEDED)
    return claim
