"""Writes a network's rows by COPY, which is many times quicker than INSERT.

`actions` holds the transaction.
"""

import io
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from itertools import islice, pairwise
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import Model
from scipy import sparse

from causalweb.core import network as core
from causalweb.core.corpus import SourcedStatement
from causalweb.core.network.counts import Integers
from causalweb.core.network.strength import all_edges
from causalweb.core.progress import Progress, counted
from causalweb.core.text import Document
from causalweb.networks.counts import counts_of
from causalweb.networks.models import (
    Adjacency,
    GroupCounts,
    Network,
    NotableEdges,
    Statement,
    TermTable,
)
from causalweb.networks.packing import pack

NOTABLE_EDGES = 200_000

_ROWS_AT_ONCE = 2000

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
        _copy_rows(
            Adjacency,
            ["network_id", "role", "term", "neighbours", "counts"],
            ((stored.pk, role, row.term, row.neighbours, row.counts) for row in rows),
        )
    if network.groups:
        groups = counted(_group_rows(network), progress, "Storing cue groups", size)
        fields = ["network_id", "cause", "effects", "groups", "counts"]
        _copy_rows(GroupCounts, fields, ((stored.pk, *row) for row in groups))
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
        return "\t".join(map(_escaped, (d.source, d.id, d.title, d.url)))

    def line(s: SourcedStatement) -> str:
        return (
            f"{stored.pk}\t{document(s.document)}\t{_escaped(s.sentence)}\t{_escaped(s.cue)}\t"
            f"{_escaped(s.group)}\t{s.stance}\t"
            f"{_SPANS % (s.cue_span + s.cause_span + s.effect_span)}\t"
            f"{{{terms(s.cause_terms)}}}\t{{{terms(s.effect_terms)}}}\n"
        )

    _copy_lines(Statement, _STATEMENT_FIELDS, map(line, statements))


def copy_statements(parts: Sequence[Network], stored: Network, progress: Progress) -> None:
    """Give a merged network its parts' statements, with its own ids for their terms."""
    rows = (row for part in parts for row in _moved(part, stored))
    total = Statement.objects.filter(network__in=parts).count()
    _copy_rows(Statement, _STATEMENT_FIELDS, counted(rows, progress, "Storing statements", total))


def _moved(part: Network, stored: Network) -> Iterator[list[Any]]:
    ids = list(map(counts_of(stored).vocabulary.id, counts_of(part).vocabulary))
    for row in part.statement_set.order_by("pk").values(*_STATEMENT_FIELDS).iterator():
        row["network_id"] = stored.pk
        for side in ("cause_terms", "effect_terms"):
            row[side] = [ids[term] for term in row[side]]
        yield [row[field] for field in _STATEMENT_FIELDS]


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


def _copy_rows(model: type[Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """A cell is text, an integer, a list or tuple of integers, or an array for a PackedField."""
    lines = ("\t".join(map(_cell, row)) + "\n" for row in rows)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        for batch in _batches(lines):
            cursor.copy_expert(copy_command(model, fields), batch)


def _copy_lines(model: type[Model], fields: Sequence[str], lines: Iterator[str]) -> None:
    """Lines in COPY's text format. Postgres takes in one batch while the next is being made, so
    whatever makes them must not use this connection."""
    command, sending = copy_command(model, fields), None
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        ThreadPoolExecutor(1) as sender,
    ):
        for batch in _batches(lines):
            if sending:
                sending.result()
            # In one read, since the thread has to wait for the interpreter before each.
            sending = sender.submit(cursor.copy_expert, command, batch, size=2**26)
        if sending:
            sending.result()


def _escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n").replace("\r", "\\r")


def copy_command(model: type[Model], fields: Sequence[str]) -> str:
    columns = ", ".join(map(connection.ops.quote_name, fields))
    return f"COPY {model._meta.db_table} ({columns}) FROM STDIN"


def _batches(lines: Iterator[str]) -> Iterator[io.BytesIO]:
    while batch := "".join(islice(lines, _ROWS_AT_ONCE)):
        yield io.BytesIO(batch.encode())


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return _escaped(value)
    if isinstance(value, list | tuple):
        return "{" + ",".join(map(str, value)) + "}"
    if isinstance(value, np.ndarray):
        return "\\\\x" + pack(value).hex()
    return str(value)
