"""Several networks as one."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from scipy import sparse

from causalweb.core.claims.links import Links
from causalweb.core.errors import InputError
from causalweb.core.network.corrections import united
from causalweb.core.network.counts import Vocabulary
from causalweb.core.network.memory import Network
from causalweb.core.text.choices import TermChoices


def merge_networks(parts: Sequence[Network]) -> Network:
    """Add up the counts, and unite the links and the corrections.

    Cue groups are kept if all edges have them.
    """
    if len({part.digest for part in parts}) < max(len(parts), 2):
        raise InputError("A merge needs two or more networks, each with counts of its own.")
    if len({part.recipe.get("window") for part in parts}) > 1:
        raise InputError("Window counts can be merged only with counts over the same window.")
    try:
        corrections = united(correction for part in parts for correction in part.corrections)
    except InputError as error:
        raise InputError(f"The networks' corrections do not go together. {error}") from error
    vocabulary = Vocabulary(sorted({term for part in parts for term in part.vocabulary}))

    def added(matrices: list[sparse.csr_array | None]) -> sparse.csr_array:
        pairs = zip(matrices, parts, strict=True)
        first, *rest = (_widened(m, part, vocabulary) for m, part in pairs if m is not None)
        return sum(rest, first)

    are_grouped = all(part.groups for part in parts if part.counts.nnz)
    names = {name for part in parts for name in part.groups if are_grouped}
    groups = {name: added([part.groups.get(name) for part in parts]) for name in sorted(names)}
    counts, linked = added([part.counts for part in parts]), [p.links for p in parts if p.links]
    links = Links.union(linked) if linked else None
    return Network(vocabulary, counts, groups, _recipe(parts), links, corrections)


def _widened(matrix: sparse.csr_array, part: Network, vocabulary: Vocabulary) -> sparse.csr_array:
    # Both vocabularies are sorted, so the new ids leave every row in order.
    ids = np.array([vocabulary.id(term) for term in part.vocabulary], dtype=np.int32)
    lengths = np.zeros(len(vocabulary) + 1, dtype=np.int64)
    lengths[ids + 1] = np.diff(matrix.indptr)
    arrays = matrix.data, ids[matrix.indices], lengths.cumsum()
    return sparse.csr_array(arrays, shape=(len(vocabulary),) * 2)


def _recipe(parts: Sequence[Network]) -> dict[str, Any]:
    """What all the recipes agree on, with every part's hash and sources."""
    recipes = [part.recipe for part in parts]
    shared = {k: v for k, v in recipes[0].items() if all(r.get(k) == v for r in recipes)}
    sources = [source for recipe in recipes for source in recipe.get("sources", [])]
    origin = {"merged": [part.digest for part in parts], "sources": sources}
    return shared | _widest([TermChoices.from_recipe(r) for r in recipes]).recipe() | origin


def _widest(choices: Sequence[TermChoices]) -> TermChoices:
    """A word that was a term in any part must be found in a text."""
    return TermChoices(
        terms=frozenset.union(*(choice.terms for choice in choices)),
        stop_words=frozenset.intersection(*(choice.stop_words for choice in choices)),
        open_vocabulary=any(choice.open_vocabulary for choice in choices),
        events=frozenset.union(*(choice.events for choice in choices)),
    )
