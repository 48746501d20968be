"""The unit of work: one batch of text in, one shard of statements out."""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import count

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from causalweb.core.corpus.spool import pack
from causalweb.core.text import CueSet, Dropped, Extractor, Statement, default_lexicon
from causalweb.core.text.wrapping import unwrap


@dataclass(frozen=True, eq=False)
class Shard:
    """A batch's statements, as arrays with a row for each, so that merging them costs little.

    `causes` and `effects` have a column for each of `terms`.
    """

    hashes: list[int]
    groups: NDArray[np.str_]
    stances: NDArray[np.str_]
    terms: list[str]
    causes: sparse.csr_array
    effects: sparse.csr_array
    packed: bytes
    dropped: Counter[Dropped]
    characters: int


@dataclass(frozen=True)
class Extraction:
    """What to do with each batch. It is small and can be pickled, so it can run anywhere."""

    cues: CueSet
    span_length: int

    def __post_init__(self) -> None:
        _extractor(self)  # Bad settings fail here, rather than in a worker.

    def __call__(self, text: str) -> Shard:
        findings = list(_extractor(self).findings(unwrap(text)))
        statements = [found for found in findings if isinstance(found, Statement)]
        hashes = [_hash(statement) for statement in statements]
        ids: dict[str, int] = defaultdict(count().__next__)
        causes = [[ids[term] for term in statement.cause_terms] for statement in statements]
        effects = [[ids[term] for term in statement.effect_terms] for statement in statements]
        return Shard(
            hashes=hashes,
            groups=np.array([statement.group for statement in statements], dtype=np.str_),
            stances=np.array([statement.stance.value for statement in statements], dtype=np.str_),
            terms=list(ids),
            causes=_incidence(causes, len(ids)),
            effects=_incidence(effects, len(ids)),
            packed=pack(statements, hashes),
            dropped=Counter(found for found in findings if isinstance(found, Dropped)),
            characters=len(text),
        )


@lru_cache(maxsize=1)
def _extractor(extraction: Extraction) -> Extractor:
    return Extractor(extraction.cues, default_lexicon(), extraction.span_length)


def _hash(statement: Statement) -> int:
    """Signed, to fit a database's bigint."""
    content = f"{statement.cue_span[0]} {statement.sentence}".encode()
    return int.from_bytes(hashlib.blake2b(content, digest_size=8).digest(), signed=True)


def _incidence(rows: Sequence[list[int]], width: int) -> sparse.csr_array:
    columns = np.array([column for row in rows for column in row], dtype=np.int32)
    starts = np.cumsum([0, *map(len, rows)], dtype=np.int32)
    ones = np.ones(len(columns), dtype=np.int64)
    return sparse.csr_array((ones, columns, starts), shape=(len(rows), width))
