"""The harvest's jobs on one batch: its statements, its claims, or its terms within a window."""

import hashlib
import marshal
import socket
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from functools import lru_cache
from itertools import chain, count, starmap
from operator import attrgetter
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from causalweb.core.claims import ClaimExtractor, ClaimStance, PatternSet, Relation, SourcedClaim
from causalweb.core.corpus.counter import Ids, PairCounter, ranges
from causalweb.core.corpus.readers import Text
from causalweb.core.errors import CausalwebError, InputError
from causalweb.core.parsing.pipeline import find_pipeline, pipeline_name
from causalweb.core.text import (
    CueSet,
    Document,
    Dropped,
    Extractor,
    Lexicon,
    Stance,
    Statement,
    TermChoices,
    chosen_lexicon,
)

# A claim in plain values, which are quick to store and sort: its cause, effect, relation and
# stance, its document's rank, its document, its sentence, and the rest.
Packed = tuple[str, str, str, str, int, tuple[str, ...], str, bool, str, str, str, bool]

_document_values = attrgetter(*(field.name for field in fields(Document)))
# A statement's stance is left out, since `Findings` has an array of them.
_statement_values = attrgetter(*(f.name for f in fields(Statement) if f.name != "stance"))

_STANCES = list(Stance)

WIDEST_WINDOW = 100

_BREAK = "\0"  # Readers let no text hold it.


@dataclass(frozen=True)
class ClaimJob:
    """Reads a batch's claims. `pipeline` names the spaCy pipeline that every worker must have."""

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
        found = _claim_extractor(self).claims_in((text, document.title) for text, document in texts)
        packed: list[Packed] = []
        for (_, document), claims in zip(texts, found, strict=True):
            credit = rank_of(document), _document_values(document)
            packed += (
                (
                    *(c.cause, c.effect, c.relation.value, c.stance.value, *credit, c.sentence),
                    *(c.hedged, c.cause_phrase, c.cue, c.effect_phrase, c.cause_first),
                )
                for c in claims
            )
        return marshal.dumps(packed)


def rank_of(document: Document) -> int:
    """From 0 (has a URL and a title) to 3 (has neither). Of repeats, the lowest rank is kept."""
    return 2 * (not document.url) + (not document.title)


def unpacked(claim: Packed) -> SourcedClaim:
    cause, effect, relation, stance, _, document, sentence = claim[:7]
    said = Relation(relation), cause, effect, ClaimStance(stance), *claim[7:]
    return SourcedClaim(*said, sentence, Document(*document))


@dataclass(frozen=True, slots=True)
class SourcedStatement(Statement):
    """`hash` is a signed 64-bit number that depends on the sentence and the cue's place alone."""

    hash: int
    document: Document

    @property
    def source(self) -> str:
        return self.document.source


class SpanTerms(NamedTuple):
    """The causes or the effects of all statements, end to end, and how many each has."""

    ids: NDArray[np.int32]
    lengths: NDArray[np.int32]

    def starts(self) -> Ids:
        return self.lengths.cumsum(dtype=np.int64) - self.lengths


@dataclass(frozen=True, eq=False)
class Findings:
    """A batch's statements, as arrays with a row for each, so that counting them costs little.

    `ranks` are those of their documents, and `packed` holds all that counting does not need.
    `claims` is what `ClaimJob` made of the batch.
    """

    hashes: NDArray[np.int64]
    ranks: NDArray[np.int8]
    groups: NDArray[np.int32]
    stances: NDArray[np.int8]
    terms: list[str]
    causes: SpanTerms
    effects: SpanTerms
    packed: bytes
    dropped: Counter[str]
    lost: Counter[str]
    claims: bytes

    def statements(self, rows: Ids) -> Iterator[SourcedStatement]:
        values, owners, documents = marshal.loads(self.packed)
        stances, documents = self.stances.tolist(), list(starmap(Document, documents))
        for row, hashed in zip(rows.tolist(), self.hashes[rows].tolist(), strict=True):
            fields = *values[row], _STANCES[stances[row]], hashed, documents[owners[row]]
            yield SourcedStatement(*fields)


@dataclass(frozen=True)
class CueJob:
    """Finds a batch's statements and, with a `ClaimJob`, its claims. `count` adds up the pairs."""

    cues: CueSet
    span_length: int
    choices: TermChoices
    count_unasserted: bool
    claim_job: ClaimJob | None

    def __post_init__(self) -> None:
        Extractor.check_span_length(self.span_length)

    def recipe(self) -> dict[str, Any]:
        return {
            "cues": self.cues.name,
            "cues_digest": self.cues.digest,
            "span_length": self.span_length,
            "count_unasserted": self.count_unasserted,
            "extractor": Extractor.version,
            "lexicon": Lexicon.version,
            **self.choices.recipe(),
            **(self.claim_job.recipe() if self.claim_job else {}),
        }

    def __call__(self, texts: Sequence[Text]) -> Findings:
        extractor = _extractor(self)
        spans: list[str] = []
        statements: list[Statement] = []
        documents: list[Document] = []
        owners: list[int] = []
        dropped: Counter[str] = Counter()
        for content, document in texts:
            for found in extractor.findings(content, spans):
                if isinstance(found, Statement):
                    statements.append(found)
                else:
                    dropped[found] += 1
            if new := len(statements) - len(owners):
                owners += [len(documents)] * new
                documents.append(document)
        places = list(map(_document_values, documents))
        groups = {group: number for number, group in enumerate(self.cues.groups)}
        ids: dict[str, int] = defaultdict(count().__next__)
        return Findings(
            hashes=np.frombuffer(b"".join(map(_hash, statements)), ">i8").astype(np.int64),
            ranks=np.array(list(map(rank_of, documents)), dtype=np.int8)[owners],
            groups=np.array([groups[s.group] for s in statements], dtype=np.int32),
            stances=np.array([_STANCES.index(s.stance) for s in statements], dtype=np.int8),
            causes=_span_terms([s.cause_terms for s in statements], ids),
            effects=_span_terms([s.effect_terms for s in statements], ids),
            terms=list(ids),
            packed=marshal.dumps((list(map(_statement_values, statements)), owners, places)),
            dropped=dropped,
            lost=Counter(chosen_lexicon(self.choices).lost(" ".join(spans))),
            claims=self.claim_job(texts) if self.claim_job else b"",
        )

    def count(self, findings: Findings, rows: Ids, counter: PairCounter) -> None:
        """Add the statements in these rows. The others are repeats."""
        counter.add_lost(findings.lost)
        counter.events.update(findings.dropped)
        counter.events[Dropped.REPEATED] += len(findings.hashes) - len(rows)
        counter.events.update(map(_STANCES.__getitem__, findings.stances[rows].tolist()))
        if not self.count_unasserted:
            rows = rows[findings.stances[rows] == _STANCES.index(Stance.ASSERTED)]
        ids, causes, effects = counter.ids(findings.terms), findings.causes, findings.effects
        # First an entry for each cause of each statement, then one for each effect of that.
        cause_ids = ids[causes.ids[ranges(causes.starts()[rows], causes.lengths[rows])]]
        rows = np.repeat(rows, causes.lengths[rows])
        widths = effects.lengths[rows]
        effect_ids = ids[effects.ids[ranges(effects.starts()[rows], widths)]]
        groups = np.repeat(findings.groups[rows], widths)
        counter.add_pairs(np.repeat(cause_ids, widths), effect_ids, groups)


@lru_cache(maxsize=1)
def _claim_extractor(claim_job: ClaimJob) -> ClaimExtractor:
    """This process's extractor. A cluster's worker is checked for the right pipeline here."""
    worker = f"The worker on {socket.gethostname()} cannot read claims."
    try:
        find_pipeline()
    except CausalwebError as error:
        raise CausalwebError(f"{worker} {error}") from error
    if pipeline_name() != claim_job.pipeline:
        raise CausalwebError(
            f"{worker} It has spaCy's pipeline {pipeline_name()}, and the harvest has "
            f"{claim_job.pipeline}. Install the same on every machine."
        )
    return ClaimExtractor(claim_job.patterns)


@lru_cache(maxsize=1)
def _extractor(extraction: CueJob) -> Extractor:
    return Extractor(extraction.cues, chosen_lexicon(extraction.choices), extraction.span_length)


def _hash(statement: Statement) -> bytes:
    content = f"{statement.cue_span[0]} {statement.sentence}".encode()
    return hashlib.blake2b(content, digest_size=8).digest()


def _span_terms(terms: Sequence[tuple[str, ...]], ids: dict[str, int]) -> SpanTerms:
    flat = np.fromiter(map(ids.__getitem__, chain.from_iterable(terms)), np.int32)
    return SpanTerms(flat, np.fromiter(map(len, terms), np.int32))


@dataclass(frozen=True, eq=False)
class Passages:
    """A batch's terms in text order: each one's `ids` into `terms`, and `steps` from the last."""

    terms: list[str]
    ids: NDArray[np.int32]
    steps: NDArray[np.uint8]
    lost: Counter[str]


@dataclass(frozen=True)
class WindowJob:
    """Ordered co-occurrence in a window of words: the baseline that knows nothing of cues."""

    window: int
    choices: TermChoices

    def __post_init__(self) -> None:
        if not 1 <= self.window <= WIDEST_WINDOW:
            raise InputError(f"A window cannot be {self.window} words. Give 1 to {WIDEST_WINDOW}.")
        if self.choices.events or any(" " in term for term in self.choices.terms):
            raise InputError("A window pairs single words. Take longer terms out of the list.")

    def recipe(self) -> dict[str, Any]:
        return {"window": self.window, "lexicon": Lexicon.version, **self.choices.recipe()}

    def __call__(self, texts: Sequence[Text]) -> Passages:
        text = "\n\n".join(text.content for text in texts)
        lexicon = chosen_lexicon(self.choices)
        chunks: dict[str, int] = defaultdict(count().__next__)
        split = f"\n{text}".replace("\n", f" {_BREAK} ").split()
        order = np.fromiter(map(chunks.__getitem__, split), np.int32, len(split))
        held = list(map(lexicon.chunk_terms, chunks))
        terms: dict[str, int] = defaultdict(count().__next__)
        flat = np.fromiter(map(terms.__getitem__, chain.from_iterable(held)), np.int32)
        sizes = np.fromiter(map(len, held), np.int64)
        # A mark that stands alone is no word, and no window reaches over the end of a passage.
        widths = np.array([c.isalpha() or any(map(str.isalnum, c)) for c in chunks], np.int64)
        widths[chunks[_BREAK]] = WIDEST_WINDOW + 1
        places = np.repeat(widths[order].cumsum(), sizes[order])
        return Passages(
            terms=list(terms),
            ids=flat[ranges((sizes.cumsum() - sizes)[order], sizes[order])],
            steps=np.diff(places, prepend=0).clip(max=WIDEST_WINDOW + 1).astype(np.uint8),
            lost=Counter(lexicon.lost(text)),
        )

    def count(self, passages: Passages, counter: PairCounter) -> None:
        counter.add_lost(passages.lost)
        ids = counter.ids(passages.terms)[passages.ids]
        places = passages.steps.cumsum(dtype=np.int64)
        for lag in count(1):
            near = places[lag:] - places[:-lag] <= self.window
            if not near.any():
                break
            counter.add_pairs(ids[:-lag][near], ids[lag:][near])
