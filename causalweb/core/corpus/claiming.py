"""A harvest's second layer: the claims of a batch, and which claims of a link count."""

import marshal
import re
import socket
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from operator import attrgetter
from typing import Any

from rapidfuzz import fuzz, process

from causalweb.core.claims import ClaimExtractor, ClaimStance, PatternSet, Relation, SourcedClaim
from causalweb.core.corpus.readers import Text
from causalweb.core.corpus.repeats import rank_of
from causalweb.core.errors import CausalwebError
from causalweb.core.parsing.pipeline import find_pipeline, pipeline_name
from causalweb.core.text import Document

# A claim in plain values, which are quick to store and sort: its cause, effect, relation and
# stance, its document's rank, its document, its sentence, and the rest.
Packed = tuple[str, str, str, str, int, tuple[str, ...], str, bool, str, str, str, bool]

NEARLY_THE_SAME = 90

# In fewer letters than this, one other word is within the ratio and yet says something new.
_SHORTEST_COMPARED = 50
_MOST_COMPARED = 50
_END_LETTERS = 16
_CITATION = re.compile(r"\[[^\[\]]{0,30}\]|\([^()]{0,80}\d{4}[a-z]?\)")
_NO_LETTERS = re.compile(r"[\W\d_]+")

_values_of = attrgetter(*(field.name for field in fields(Document)))


@dataclass(frozen=True)
class Claiming:
    """`pipeline` is the name of the one that every worker must have."""

    patterns: PatternSet
    pipeline: str

    def recipe(self) -> dict[str, Any]:
        return {
            "patterns": self.patterns.name,
            "patterns_digest": self.patterns.digest,
            "claim_extractor": ClaimExtractor.version,
            "pipeline": self.pipeline,
        }

    def __call__(self, texts: Sequence[Text]) -> bytes:
        """The texts' claims, as a marshalled list of `Packed`."""
        found = _extractor(self).claims_in([(text, document.title) for text, document in texts])
        packed: list[Packed] = []
        for (_, document), claims in zip(texts, found, strict=True):
            credit = rank_of(document), _values_of(document)
            packed += (
                (
                    *(c.cause, c.effect, c.relation.value, c.stance.value, *credit, c.sentence),
                    *(c.hedged, c.cause_phrase, c.cue, c.effect_phrase, c.cause_first),
                )
                for c in claims
            )
        return marshal.dumps(packed)


def unpacked(claim: Packed) -> SourcedClaim:
    cause, effect, relation, stance, _, document, sentence = claim[:7]
    said = Relation(relation), cause, effect, ClaimStance(stance), *claim[7:]
    return SourcedClaim(*said, sentence, Document(*document))


def without_repeats(claims: Iterable[Packed]) -> Iterator[Packed]:
    """Those of claims that say one thing whose sentence is not nearly that of an earlier one.

    Comparing all with all would cost their square. So a sentence is compared with the last ones
    kept, and with the last that start or end as it does.
    """
    seen: set[str] = set()
    kept: dict[str, list[str]] = defaultdict(list)
    for claim in claims:
        letters = _NO_LETTERS.sub("", _CITATION.sub("", claim[6])).casefold()
        if letters in seen:
            continue
        seen.add(letters)
        if len(letters) >= _SHORTEST_COMPARED:
            peers = [kept[end] for end in {"", letters[:_END_LETTERS], letters[-_END_LETTERS:]}]
            if any(_is_among(letters, others[-_MOST_COMPARED:]) for others in peers if others):
                continue
            for others in peers:
                others.append(letters)
        yield claim


def _is_among(letters: str, others: list[str]) -> bool:
    return bool(
        process.extractOne(letters, others, scorer=fuzz.ratio, score_cutoff=NEARLY_THE_SAME)
    )


@lru_cache(maxsize=1)
def _extractor(claiming: Claiming) -> ClaimExtractor:
    """On a cluster, this is the first that a worker's own pipeline is looked for."""
    worker = f"The worker on {socket.gethostname()} cannot read claims."
    try:
        find_pipeline()
    except CausalwebError as error:
        raise CausalwebError(f"{worker} {error}") from error
    if pipeline_name() != claiming.pipeline:
        raise CausalwebError(
            f"{worker} It has spaCy's pipeline {pipeline_name()}, and the harvest has "
            f"{claiming.pipeline}. Install the same on every machine."
        )
    return ClaimExtractor(claiming.patterns)
