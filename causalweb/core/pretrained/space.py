"""A network's terms as vectors, which is all that preparing a network makes."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import ClassVar, NamedTuple, Self

import numpy as np

from causalweb.core.network.counts import Counts, Floats, Integers
from causalweb.core.pretrained.encoder import Encoder
from causalweb.core.progress import Progress, silent

MAX_TERMS = 100_000
# Only the commonest terms stand in for others: a rare one has too little evidence to lend.
STAND_INS = 16_000
LEAST_SIMILARITY = 0.3


class Near(NamedTuple):
    """Term ids, the nearest first, and each one's cosine."""

    ids: Integers
    similarities: Floats


@dataclass(frozen=True, eq=False)
class TermSpace:
    """Term ids, the commonest first, and a vector for each."""

    VERSION: ClassVar[int] = 1

    ids: Integers
    vectors: Floats

    @classmethod
    def load(cls, path: Path) -> Self:
        with np.load(path) as stored:
            return cls(stored["ids"], stored["vectors"])

    def save(self, path: Path) -> None:
        with path.open("wb") as file:
            np.savez(file, ids=self.ids, vectors=self.vectors)

    def near(self, vectors: Floats, limit: int) -> list[Near]:
        """For each vector, the stand-ins that are most like it."""
        limit, found = min(limit, len(self._stand_ins)), []
        for row in vectors @ self._stand_ins.T:
            best = np.argpartition(-row, limit - 1)[:limit]
            best = best[np.argsort(-row[best])]
            best = best[row[best] >= LEAST_SIMILARITY]
            found.append(Near(self.ids[best], row[best]))
        return found

    def near_terms(self, term_ids: list[int], limit: int) -> dict[int, Near]:
        """For each term: itself, and then its stand-ins unless it is too rare for a vector."""
        placed = [term for term in term_ids if term in self._places]
        vectors = self.vectors[[self._places[term] for term in placed]].astype(np.float32)
        others = dict(zip(placed, self.near(vectors, limit), strict=True))
        found = {}
        for term in term_ids:
            ids, cosines = others.get(term, Near(self.ids[:0], np.zeros(0)))
            found[term] = Near(
                np.r_[term, ids[ids != term]][:limit], np.r_[1, cosines[ids != term]][:limit]
            )
        return found

    @cached_property
    def _stand_ins(self) -> Floats:
        return self.vectors[:STAND_INS].astype(np.float32)

    @cached_property
    def _places(self) -> dict[int, int]:
        return {term: place for place, term in enumerate(self.ids.tolist())}


def prepare_space(counts: Counts, encoder: Encoder, progress: Progress = silent) -> TermSpace:
    totals = counts.marginals.causes + counts.marginals.effects
    ids = np.argsort(-totals, kind="stable")[:MAX_TERMS]
    terms = [counts.vocabulary[term].replace("_", " ") for term in ids]
    return TermSpace(ids, encoder.encode(terms, progress).astype(np.float16))
