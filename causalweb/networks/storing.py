"""Writes a network's edges and statements. `actions.store_network` holds the transaction."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise

import numpy as np
from scipy import sparse

from causalweb.core import network as core
from causalweb.core.corpus import SourcedStatement
from causalweb.core.network.counts import Integers
from causalweb.core.network.strength import all_edges
from causalweb.core.progress import Progress, counted
from causalweb.core.text import Document
from causalweb.networks.copying import copy_lines, copy_rows, escaped
from causalweb.networks.models import (
    Adjacency,
    GroupCounts,
    Network,
    NotableEdges,
    Statement,
    TermTable,
)

NOTABLE_EDGES = 200_000

_STATEMENT_FIELDS = (
    *("network_id", "source", "document", "title", "url", "sentence", "cue", "group", "stance"),
    *("cue_span", "cause_span", "effect_span", "cause_terms", "effect_terms"),
)
_SPANS = "{%d,%d}\t{%d,%d}\t{%d,%d}"


def store_counts(stored: Network, network: core.Network, progress: Progress) -> None:
    size, marginals = len(network.vocabulary), network.marginals
    TermTable.objects.create(
        network=stored,
        terms="\n".join(network.vocabulary),
        as_cause=marginals.causes,
        as_effect=marginals.effects,
    )
    for role in core.Role:
        rows = counted(network.rows(range(size), role), progress, f"Storing each {role}", size)
        copy_rows(
            Adjacency,
            ["network_id", "role", "term", "neighbours", "counts"],
            ((stored.pk, role, row.term, row.neighbours, row.counts) for row in rows),
        )
    if network.groups:
        groups = counted(_group_rows(network), progress, "Storing cue groups", size)
        fields = ["network_id", "cause", "effects", "groups", "counts"]
        copy_rows(GroupCounts, fields, ((stored.pk, *row) for row in groups))
    notable = _notable_edges(network, progress)
    NotableEdges.objects.create(
        network=stored, causes=notable.causes, effects=notable.effects, counts=notable.counts
    )


def store_statements(
    stored: Network, vocabulary: core.Vocabulary, statements: Iterable[SourcedStatement]
) -> None:
    ids = {term: str(number) for number, term in enumerate(vocabulary)}

    def terms(side: Iterable[str]) -> str:
        # A term that only denied statements hold is not in the network.
        return ",".join(filter(None, map(ids.get, side)))

    @lru_cache(maxsize=1)  # a document's statements come together
    def document(d: Document) -> str:
        return "\t".join(map(escaped, (d.source, d.id, d.title, d.url)))

    def line(s: SourcedStatement) -> str:
        return (
            f"{stored.pk}\t{document(s.document)}\t{escaped(s.sentence)}\t{escaped(s.cue)}\t"
            f"{escaped(s.group)}\t{s.stance}\t"
            f"{_SPANS % (s.cue_span + s.cause_span + s.effect_span)}\t"
            f"{{{terms(s.cause_terms)}}}\t{{{terms(s.effect_terms)}}}\n"
        )

    copy_lines(Statement, _STATEMENT_FIELDS, map(line, statements))


def _group_rows(network: core.Network) -> Iterator[tuple[int, Integers, Integers, Integers]]:
    side_by_side = sparse.hstack(list(network.groups.values()), format="csr")
    for cause, (start, end) in enumerate(pairwise(side_by_side.indptr)):
        if start < end:
            groups, effects = np.divmod(side_by_side.indices[start:end], len(network.vocabulary))
            yield cause, effects, groups, side_by_side.data[start:end]


def _notable_edges(network: core.Network, progress: Progress) -> core.Edges:
    best, floor = np.zeros((3, 0), dtype=np.int64), 0.0
    for edges in all_edges(network, progress, "Ranking edges"):
        above = edges[edges.g2 > floor]
        best = np.hstack([best, [above.causes, above.effects, above.counts]])
        g2 = core.Edges(network, *best).g2
        order = np.argsort(-g2, kind="stable")[:NOTABLE_EDGES]
        best = best[:, order]
        floor = g2[order[-1]] if len(order) == NOTABLE_EDGES else floor
    return core.Edges(network, *best)
