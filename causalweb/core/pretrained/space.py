"""Texts and a network's terms as vectors, and the terms and edges that are near each other."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import ClassVar, NamedTuple, Self

import numpy as np

from causalweb.core.network import Edges, pair_counts
from causalweb.core.network.counts import Counts, Floats, Integers
from causalweb.core.pretrained.checkpoints import Pretrained, batches
from causalweb.core.progress import Progress, silent

_CHARACTERS_AT_ONCE = 3000

MAX_TERMS = 100_000
# Only the commonest terms stand in for others: a rare one has too little evidence to lend.
STAND_INS = 16_000
LEAST_SIMILARITY = 0.3

_SIMILAR_TERMS = 20


class Encoder(Pretrained):
    """Turns a text into the mean of its tokens' vectors, scaled to length 1."""

    def __init__(self, name: str) -> None:
        super().__init__(name, "AutoModel")

    def encode(self, texts: Sequence[str], progress: Progress = silent) -> Floats:
        """A row for each text. Equal texts get the very same row, so that they tie."""
        distinct = list(dict.fromkeys(texts))
        vectors, done = np.zeros((len(distinct), self._model.config.hidden_size), np.float32), 0
        for batch in batches([len(text) for text in distinct], _CHARACTERS_AT_ONCE):
            progress("Embedding", done, len(distinct))
            tokens, output = self._run([distinct[place] for place in batch])
            vectors[batch] = (output.last_hidden_state * tokens.attention_mask[..., None]).sum(1)
            done += len(batch)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        places = {text: place for place, text in enumerate(distinct)}
        return vectors[[places[text] for text in texts]]


@cache
def load_encoder(name: str) -> Encoder:
    return Encoder(name)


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


@dataclass(frozen=True)
class NearEdge:
    """`similarity` is the cosine of the two causes times that of the two effects."""

    cause: str
    effect: str
    count: int
    similarity: float


def nearest_edges(counts: Counts, space: TermSpace, cause: str, effect: str) -> list[NearEdge]:
    """The edges between terms like these two that are above chance, the most similar first."""
    terms = counts.vocabulary
    ends = [terms.id(cause), terms.id(effect)]
    near = space.near_terms(ends, _SIMILAR_TERMS)
    first, second = (near[end] for end in ends)
    causes, effects = (grid.ravel() for grid in np.meshgrid(first.ids, second.ids, indexing="ij"))
    similarities = np.outer(first.similarities, second.similarities).ravel()
    edges = Edges(counts, causes, effects, pair_counts(counts, causes, effects))
    # Two alike terms stand in for each other, which would offer the edge's reverse as its like.
    is_turned = (causes == ends[1]) | (effects == ends[0])
    kept = np.flatnonzero((edges.p_pair > edges.p_cause * edges.p_effect) & ~is_turned)
    return [
        NearEdge(terms[causes[k]], terms[effects[k]], int(edges.counts[k]), float(similarities[k]))
        for k in kept[np.argsort(-similarities[kept], kind="stable")]
    ]
