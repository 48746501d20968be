"""A network's second layer: all its claims, without their sentences.

A link is all claims about one ordered pair of concepts. Up to five of them are its sources, and
keep their wording. The others keep only their document, which is all that a count needs.

pyarrow is slow to import, so whatever needs it is in `columns`, which is imported on first use.
"""

import hashlib
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import NDArray

from causalweb.core.claims.claim import ClaimStance, Relation, SourcedClaim
from causalweb.core.text import Document

if TYPE_CHECKING:
    from pyarrow import Array, Table

RELATIONS = tuple(Relation)
STANCES = tuple(ClaimStance)
BATCH = 50_000


@dataclass(frozen=True, eq=False)
class Links:
    """Concepts and documents are sorted, and `claims` is sorted by link and then by document.

    A claim's `cause`, `effect` and `document` are positions in those, and its `relation` and
    `stance` are positions in RELATIONS and STANCES. `columns.CLAIMS` has all its columns.
    """

    concepts: "Array"
    documents: "Table"
    claims: "Table"

    @classmethod
    def from_claims(cls, claims: Iterable[SourcedClaim]) -> Self:
        """The same claims give the same links, in whatever order they come."""
        from causalweb.core.claims import columns

        return cls(*columns.arranged(map(columns.tabulated, batches(claims))))

    @classmethod
    def union(cls, parts: Sequence["Links"]) -> Self:
        """Every part's claims, with each link's sources chosen again."""
        from causalweb.core.claims import columns

        return cls(*columns.arranged((p.concepts, p.documents, p.claims) for p in parts))

    def __len__(self) -> int:
        return self.claim_count

    def __iter__(self) -> Iterator[SourcedClaim]:
        for batch in self.claims.drop_columns("is_source").to_batches(BATCH):
            rows = zip(
                batch.to_pylist(),
                self.concepts.take(batch["cause"]).to_pylist(),
                self.concepts.take(batch["effect"]).to_pylist(),
                self.documents.take(batch["document"]).drop_columns("key").to_pylist(),
                strict=True,
            )
            for row, cause, effect, document in rows:
                row.update(relation=RELATIONS[row["relation"]], stance=STANCES[row["stance"]])
                row.update(cause=cause, effect=effect, document=Document(**document))
                yield SourcedClaim(**row, sentence="")

    @property
    def claim_count(self) -> int:
        """Of every stance."""
        return int(self.claims.num_rows)

    @cached_property
    def link_count(self) -> int:
        return len(np.unique(self.pairs))

    @property
    def pairs(self) -> NDArray[np.int64]:
        """For each claim, a number that it shares with the others of its link. They ascend."""
        return self.column("cause") << 32 | self.column("effect")

    def column(self, name: str) -> NDArray[np.int64]:
        """One of the claims' columns that hold no text."""
        return np.asarray(self.claims[name].to_numpy(), dtype=np.int64)

    @cached_property
    def digest(self) -> str:
        """A hash of the claims, their documents and the sources' wording."""
        from causalweb.core.claims import columns

        content = hashlib.sha256()
        for column in (self.concepts, *self.documents.columns, *self.claims.columns):
            content.update(hashlib.sha256(columns.as_bytes(column)).digest())
        return content.hexdigest()


def batches(claims: Iterable[SourcedClaim]) -> Iterator[list[SourcedClaim]]:
    remaining = iter(claims)
    while batch := list(islice(remaining, BATCH)):
        yield batch
