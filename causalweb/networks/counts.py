"""A stored network behind the `Counts` protocol, so that the core reads it like one in memory."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import starmap

import numpy as np
from scipy import sparse

from causalweb.core import network as core
from causalweb.core.network import Edges, Marginals, Role, TermRow, Vocabulary
from causalweb.core.network.counts import Integers
from causalweb.core.progress import Progress, counted, silent
from causalweb.core.text import Lexicon, lexicon_for
from causalweb.networks.cache import kept
from causalweb.networks.models import Adjacency, GroupCounts, Network, NotableEdges, TermTable

_ROWS_AT_ONCE = 500
# What a term takes beside its letters: its string, its places in a vocabulary, and two marginals.
_BYTES_A_TERM = 150


class StoredCounts:
    """Keeps the terms and marginals in memory, and reads edges from the database as asked."""

    def __init__(self, network: Network) -> None:
        self._network = network
        table = TermTable.objects.get(network=network)
        self.vocabulary = Vocabulary(table.terms.split("\n") if table.terms else ())
        self.marginals = Marginals(causes=table.as_cause, effects=table.as_effect)
        recipe = len(repr(network.recipe)) * 10  # it may list terms, each a string of its own
        self.bytes = sys.getsizeof(table.terms) + _BYTES_A_TERM * len(self.vocabulary) + recipe

    @cached_property
    def lexicon(self) -> Lexicon:
        """The lexicon that finds this network's terms in a text."""
        return lexicon_for(self._network.recipe, self.vocabulary)

    @property
    def notable(self) -> Edges:
        """The edges furthest above chance, the furthest first."""
        return Edges(self, *_notable(self._network))

    def rows(self, term_ids: Sequence[int], role: Role) -> Iterator[TermRow]:
        rows = Adjacency.objects.filter(network=self._network, role=role)
        for start in range(0, len(term_ids), _ROWS_AT_ONCE):
            batch = rows.filter(term__in=term_ids[start : start + _ROWS_AT_ONCE])
            yield from starmap(TermRow, batch.values_list("term", "neighbours", "counts"))

    def by_group(self, cause: str, effect: str) -> dict[str, int]:
        """An edge's count in each cue group that found it, the largest first."""
        rows = GroupCounts.objects.filter(network=self._network, cause=self.vocabulary.id(cause))
        if not (row := rows.first()):
            return {}
        found = row.effects == self.vocabulary.id(effect)
        names = [self._network.groups[group]["name"] for group in row.groups[found]]
        return dict(
            Counter(dict(zip(names, row.counts[found].tolist(), strict=True))).most_common()
        )

    def load(self, progress: Progress = silent) -> core.Network:
        """The word pairs in memory, with their cue groups, the recipe and the corrections."""
        size = len(self.vocabulary)
        rows = self.rows(range(size), Role.CAUSE)
        causes = counted(rows, progress, f"Loading {self._network}", size)
        counts = _matrix(((row.term, row.neighbours, row.counts) for row in causes), (size, size))
        names = [group["name"] for group in self._network.groups]
        split = GroupCounts.objects.filter(network=self._network).iterator(_ROWS_AT_ONCE)
        side_by_side = _matrix(
            ((row.cause, row.groups * size + row.effects, row.counts) for row in split),
            (size, size * len(names)),
        )
        groups = {name: side_by_side[:, n * size : (n + 1) * size] for n, name in enumerate(names)}
        recipe, corrections = self._network.recipe, self._network.corrections.portable()
        return core.Network(self.vocabulary, counts, groups, recipe, corrections=corrections)


def load_network(network: Network, progress: Progress = silent) -> core.Network:
    """Both layers in memory."""
    pairs = counts_of(network).load(progress)
    if not network.claims:
        return pairs
    from causalweb.networks.links import load_links

    progress(f"Loading the links of {network}")
    return replace(pairs, links=load_links(network))


@kept(size=lambda counts: counts.bytes)
def counts_of(network: Network) -> StoredCounts:
    return StoredCounts(network)


@kept(size=lambda columns: columns.nbytes)
def _notable(network: Network) -> Integers:
    stored = NotableEdges.objects.get(network=network)
    return np.array([stored.causes, stored.effects, stored.counts])


def _matrix(
    rows: Iterable[tuple[int, Integers, Integers]], shape: tuple[int, int]
) -> sparse.csr_array:
    """From each row's number, columns and values. Rows that are not given are empty."""
    columns: list[Integers] = [np.zeros(0, dtype=np.int64)] * (shape[0] or 1)
    values = columns.copy()
    for number, row_columns, row_values in rows:
        columns[number], values[number] = row_columns, row_values
    starts = np.cumsum([0, *map(len, columns[: shape[0]])])
    return sparse.csr_array((np.concatenate(values), np.concatenate(columns), starts), shape=shape)
