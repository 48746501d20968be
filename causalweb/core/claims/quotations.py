"""Gives the claims of `Links` their sentences back, a batch at a time."""

from collections.abc import Iterable, Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from causalweb.core.claims import columns
from causalweb.core.claims.claim import SourcedClaim
from causalweb.core.claims.columns import WORDING, integers
from causalweb.core.claims.links import BATCH, Links, batches

MAX_SENTENCE_LENGTH = 5000


def with_sentences(links: Links, said: Iterable[SourcedClaim], *, most: int) -> Iterator[pa.Table]:
    """Every row of `links.claims` once, in any order, with its `number` there and a `sentence`.

    `said` are some or all of the same claims, with their sentences. At most `most` are kept, the
    sources' first. A claim that gets its sentence also gets its wording.
    """
    rows = _Rows(links)
    wanted, left = _sample(links, most), np.ones(len(links), dtype=bool)
    for batch in batches(claim for claim in (said if most else ()) if claim.sentence):
        numbers, claims = rows.hand_out(batch)
        kept = (numbers >= 0) & wanted[numbers]
        numbers, claims = numbers[kept], claims.filter(kept)
        left[numbers] = False
        own = links.claims.take(numbers)
        wording = {n: pc.if_else(own["is_source"], own[n], claims[n]) for n in columns.SOURCES_OWN}
        yield _numbered(columns.replaced(own, **wording), numbers, claims["sentence"])
    rest = np.flatnonzero(left)
    for numbers in (rest[start : start + BATCH] for start in range(0, len(rest), BATCH)):
        blank = pa.repeat(pa.scalar("", columns.TEXT), len(numbers))
        yield _numbered(links.claims.take(numbers), numbers, blank)


class _Rows:
    """Hands each row of the links to one claim.

    Rows that differ only in wording are neighbours, and only the first of them can be a source.
    """

    def __init__(self, links: Links) -> None:
        self._links, self._pairs = links, links.pairs
        self._documents = columns.document_names(links.documents)
        self._slots = self._slots_of(links.claims)
        self._is_source = links.column("is_source")
        self._source_is_free = self._is_source.astype(bool)
        self._others_taken = np.zeros(len(links), dtype=np.int32)

    def hand_out(self, batch: list[SourcedClaim]) -> tuple[NDArray[np.int64], pa.Table]:
        """Each claim's row, or -1 if none is left for it, and the claims with their sentences."""
        claims = self._renumbered(batch)
        slots = self._slots_of(claims)
        starts, ends = (np.searchsorted(self._slots, slots, side) for side in ("left", "right"))
        firsts = self._links.claims.take(starts)
        alike = np.all([pc.equal(firsts[name], claims[name]) for name in WORDING], axis=0)
        alike |= columns.lacks_wording(firsts)
        numbers = np.fromiter(map(self._take, starts.tolist(), alike.tolist()), np.int64)
        sentences = columns.storable((claim.sentence for claim in batch), MAX_SENTENCE_LENGTH)
        return np.where(numbers < ends, numbers, -1), claims.append_column("sentence", sentences)

    def _take(self, first: int, is_alike: bool) -> int:
        if is_alike and self._source_is_free[first]:
            self._source_is_free[first] = False
            return first
        self._others_taken[first] += 1
        return int(first + self._is_source[first] + self._others_taken[first] - 1)

    def _renumbered(self, batch: list[SourcedClaim]) -> pa.Table:
        concepts, documents, claims = columns.tabulated(batch)
        concepts = pc.index_in(concepts, self._links.concepts)
        documents = pc.index_in(columns.document_names(documents), self._documents)
        return columns.replaced(
            claims,
            cause=concepts.take(claims["cause"]),
            effect=concepts.take(claims["effect"]),
            document=documents.take(claims["document"]),
        )

    def _slots_of(self, claims: pa.Table) -> NDArray[np.int64]:
        """A number for all but a claim's wording. Those of the links' own rows ascend."""
        cause, effect, document, relation, stance, hedged = map(integers, claims.columns[:6])
        link = np.searchsorted(self._pairs, cause << 32 | effect)
        return link << 34 | document << 5 | relation << 3 | stance << 1 | hedged


def _sample(links: Links, size: int) -> NDArray[np.bool_]:
    """Sources first, since those are what a link shows."""
    lots = np.random.default_rng(0).random(len(links)) - links.column("is_source")
    chosen = np.zeros(len(links), dtype=bool)
    chosen[np.argsort(lots)[:size]] = True
    return chosen


def _numbered(claims: pa.Table, numbers: NDArray[np.int64], sentences: pa.Array) -> pa.Table:
    return claims.append_column("number", pa.array(numbers)).append_column("sentence", sentences)
