"""The job of a harvest by cues: a batch's statements and claims, and then its pairs of terms."""

import hashlib
import marshal
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, count, starmap
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from causalweb.core.corpus.claiming import Claiming
from causalweb.core.corpus.readers import Text
from causalweb.core.corpus.repeats import rank_of
from causalweb.core.corpus.tally import Ids, Tally, ranges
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

_STANCES = list(Stance)


@dataclass(frozen=True, slots=True)
class SourcedStatement(Statement):
    """`hash` is a signed 64-bit number that depends on the sentence and the cue's place alone."""

    hash: int
    document: Document

    @property
    def source(self) -> str:
        return self.document.source


class Side(NamedTuple):
    """The causes or the effects of all statements, end to end, and how many each has."""

    ids: NDArray[np.int32]
    lengths: NDArray[np.int32]

    def starts(self) -> Ids:
        return self.lengths.cumsum(dtype=np.int64) - self.lengths


@dataclass(frozen=True, eq=False)
class Findings:
    """A batch's statements, as arrays with a row for each, so that counting them costs little.

    `ranks` are those of their documents, and `packed` holds all that counting does not need.
    `claims` is what `Claiming` made of the batch.
    """

    hashes: NDArray[np.int64]
    ranks: NDArray[np.int8]
    groups: NDArray[np.int32]
    stances: NDArray[np.int8]
    terms: list[str]
    causes: Side
    effects: Side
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
class Extraction:
    cues: CueSet
    span_length: int
    choices: TermChoices
    count_unasserted: bool
    claiming: Claiming | None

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
            **(self.claiming.recipe() if self.claiming else {}),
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
        places = [(d.source, d.id, d.title, d.url) for d in documents]
        groups = {group: number for number, group in enumerate(self.cues.groups)}
        ids: dict[str, int] = defaultdict(count().__next__)
        return Findings(
            hashes=np.frombuffer(b"".join(map(_hash, statements)), ">i8").astype(np.int64),
            ranks=np.array(list(map(rank_of, documents)), dtype=np.int8)[owners],
            groups=np.array([groups[s.group] for s in statements], dtype=np.int32),
            stances=np.array([_STANCES.index(s.stance) for s in statements], dtype=np.int8),
            causes=_side([s.cause_terms for s in statements], ids),
            effects=_side([s.effect_terms for s in statements], ids),
            terms=list(ids),
            packed=marshal.dumps((list(map(_values, statements)), owners, places)),
            dropped=dropped,
            lost=Counter(chosen_lexicon(self.choices).lost(" ".join(spans))),
            claims=self.claiming(texts) if self.claiming else b"",
        )

    def count(self, findings: Findings, rows: Ids, tally: Tally) -> None:
        """Add the statements in these rows. The others are repeats."""
        tally.add_lost(findings.lost)
        tally.events.update(findings.dropped)
        tally.events[Dropped.REPEATED] += len(findings.hashes) - len(rows)
        tally.events.update(map(_STANCES.__getitem__, findings.stances[rows].tolist()))
        if not self.count_unasserted:
            rows = rows[findings.stances[rows] == _STANCES.index(Stance.ASSERTED)]
        ids, causes, effects = tally.ids(findings.terms), findings.causes, findings.effects
        # First an entry for each cause of each statement, then one for each effect of that.
        cause_ids = ids[causes.ids[ranges(causes.starts()[rows], causes.lengths[rows])]]
        rows = np.repeat(rows, causes.lengths[rows])
        widths = effects.lengths[rows]
        effect_ids = ids[effects.ids[ranges(effects.starts()[rows], widths)]]
        groups = np.repeat(findings.groups[rows], widths)
        tally.add_pairs(np.repeat(cause_ids, widths), effect_ids, groups)


@lru_cache(maxsize=1)
def _extractor(extraction: Extraction) -> Extractor:
    return Extractor(extraction.cues, chosen_lexicon(extraction.choices), extraction.span_length)


def _hash(statement: Statement) -> bytes:
    content = f"{statement.cue_span[0]} {statement.sentence}".encode()
    return hashlib.blake2b(content, digest_size=8).digest()


def _values(s: Statement) -> tuple[Any, ...]:
    spans = s.cue_span, s.cause_span, s.effect_span
    return s.sentence, s.cue, s.group, *spans, s.cause_terms, s.effect_terms


def _side(terms: Sequence[tuple[str, ...]], ids: dict[str, int]) -> Side:
    flat = np.fromiter(map(ids.__getitem__, chain.from_iterable(terms)), np.int32)
    return Side(flat, np.fromiter(map(len, terms), np.int32))
