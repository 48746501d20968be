"""A whole network in memory, as a harvest or a file gives it, and the merge of several."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
from scipy import sparse

from causalweb.core.claims.links import Links
from causalweb.core.errors import InputError, quoted
from causalweb.core.network.corrections import Correction, united
from causalweb.core.network.counts import Marginals, Role, TermRow, Vocabulary
from causalweb.core.text.lexicon import TermChoices


@dataclass(frozen=True, eq=False)
class Network:
    """Counts with a row for each cause and a column for each effect.

    `groups` splits them by the cue group that found them, and is empty where that is not known.
    `recipe` says how the network was made. `links` is its second layer, if it has one.
    `corrections` lie over both layers, and change no count, score or hash.
    """

    vocabulary: Vocabulary
    counts: sparse.csr_array
    groups: Mapping[str, sparse.csr_array]
    recipe: Mapping[str, Any]
    links: Links | None = None
    corrections: tuple[Correction, ...] = ()

    @classmethod
    def from_matrices(
        cls,
        terms: Sequence[str],
        *,
        counts: sparse.sparray,
        groups: Mapping[str, sparse.sparray] | None = None,
        recipe: Mapping[str, Any] | None = None,
        links: Links | None = None,
    ) -> Self:
        """Sort the terms and drop the unused ones, so that equal content has one form."""
        used = np.flatnonzero(counts.sum(axis=0) + counts.sum(axis=1)).tolist()
        order = np.array(sorted(used, key=terms.__getitem__), dtype=np.int64)

        def arranged(matrix: sparse.sparray) -> sparse.csr_array:
            matrix = sparse.csr_array(matrix, dtype=np.int64)[order][:, order]
            matrix.sum_duplicates()
            matrix.eliminate_zeros()
            return matrix

        return cls(
            Vocabulary(terms[old] for old in order),
            arranged(counts),
            {name: arranged(matrix) for name, matrix in sorted((groups or {}).items())},
            dict(recipe or {}),
            links,
        )

    @cached_property
    def marginals(self) -> Marginals:
        return Marginals(causes=self.counts.sum(axis=1), effects=self.counts.sum(axis=0))

    @cached_property
    def digest(self) -> str:
        """A hash of the terms, their counts and any links, whatever made or stored them."""
        content = hashlib.sha256(json.dumps(self.vocabulary.terms).encode())
        for array in (self.counts.indptr, self.counts.indices, self.counts.data):
            content.update(np.ascontiguousarray(array, dtype="<i8").data)
        if self.links:
            content.update(self.links.digest.encode())
        return content.hexdigest()

    def rows(self, term_ids: Sequence[int], role: Role) -> Iterator[TermRow]:
        matrix = self.counts if role is Role.CAUSE else self._by_effect
        for term in term_ids:
            start, end = matrix.indptr[term : term + 2]
            if start < end:
                yield TermRow(term, matrix.indices[start:end], matrix.data[start:end])

    @cached_property
    def _by_effect(self) -> sparse.csc_array:
        return self.counts.tocsc()


def check_parts(parts: Sequence[tuple[str, Mapping[str, Any]]]) -> None:
    """Refuse networks, given by their hashes and recipes, whose counts cannot be added up."""
    digests = {digest for digest, _ in parts}
    if len(digests) < max(len(parts), 2):
        raise InputError("A merge needs two or more networks, each with counts of its own.")
    if len({recipe.get("window") for _, recipe in parts}) > 1:
        raise InputError("Window counts can be merged only with counts over the same window.")
    read: set[str] = set()
    for _, recipe in parts:
        files = {each["sha256"]: each["name"] for each in _files(recipe)}
        if shared := read & files.keys():
            raise InputError(
                f"Two of these networks were made from {quoted(files[min(shared)])}, which would "
                "count twice. Leave one out, or harvest all their files together."
            )
        read |= files.keys()
    held = Counter([*digests, *(str(d) for _, recipe in parts for d in recipe.get("merged", ()))])
    if max(held.values()) > 1:
        raise InputError(
            "One of these networks is a merge that holds another already, or a part of another, "
            "which would count twice. Leave one out."
        )


def _files(recipe: Mapping[str, Any]) -> Iterator[dict[str, str]]:
    """Its sources that have a name and a hash. An imported recipe may list anything."""
    for source in recipe.get("sources", ()):
        match source:
            case {"name": str(), "sha256": str(digest)} if digest:
                yield source


def merge_networks(parts: Sequence[Network]) -> Network:
    """Add up the counts, and unite the links and the corrections.

    Cue groups are kept if all edges have them.
    """
    check_parts([(part.digest, part.recipe) for part in parts])
    try:
        corrections = united(correction for part in parts for correction in part.corrections)
    except InputError as error:
        raise InputError(f"The networks' corrections do not go together. {error}") from error
    vocabulary = Vocabulary(sorted({term for part in parts for term in part.vocabulary}))

    def added(matrices: list[sparse.csr_array | None]) -> sparse.csr_array:
        total = sparse.csr_array((len(vocabulary),) * 2, dtype=np.int64)
        for matrix, part in zip(matrices, parts, strict=True):
            if matrix is not None:
                ids = np.fromiter(map(vocabulary.id, part.vocabulary), np.int32)
                cells = matrix.tocoo(copy=False)
                places = ids[cells.row], ids[cells.col]
                total += sparse.csr_array((cells.data, places), shape=total.shape)
        return total

    are_grouped = all(part.groups for part in parts if part.counts.nnz)
    names = {name for part in parts for name in part.groups if are_grouped}
    groups = {name: added([part.groups.get(name) for part in parts]) for name in sorted(names)}
    counts, linked = added([part.counts for part in parts]), [p.links for p in parts if p.links]
    links = Links.union(linked) if linked else None
    return Network(vocabulary, counts, groups, _recipe(parts), links, corrections)


def _recipe(parts: Sequence[Network]) -> dict[str, Any]:
    """What all the recipes agree on, with every part's hash and sources."""
    recipes = [part.recipe for part in parts]
    shared = {k: v for k, v in recipes[0].items() if all(r.get(k) == v for r in recipes)}
    sources = [source for recipe in recipes for source in recipe.get("sources", [])]
    origin = {"merged": [part.digest for part in parts], "sources": sources}
    return shared | _widest([TermChoices.from_recipe(r) for r in recipes]).recipe() | origin


def _widest(choices: Sequence[TermChoices]) -> TermChoices:
    """The most permissive choices, so that a term of any part is still found in a text."""
    return TermChoices(
        terms=frozenset.union(*(choice.terms for choice in choices)),
        stop_words=frozenset.intersection(*(choice.stop_words for choice in choices)),
        open_vocabulary=any(choice.open_vocabulary for choice in choices),
        events=frozenset.union(*(choice.events for choice in choices)),
    )
