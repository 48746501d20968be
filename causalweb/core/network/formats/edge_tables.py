"""Reading tables with an edge in each row. Two published ones have no header.

CausalNet: cause, effect, count.
CausalBank's Cause Effect Graph: cause->effect, count, and two scores that the counts give again.
"""

import io
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from causalweb.core.errors import InputError, located
from causalweb.core.network.formats.edge_list import Block, EdgeList, read_count
from causalweb.core.network.formats.edge_writers import VERSION
from causalweb.core.progress import Progress
from causalweb.core.tables import Choices, ColumnRole, Header, Match, Row, Shape, Table, titles_of
from causalweb.core.tables.delimited import delimited_rows, unguard
from causalweb.core.tables.parquet import open_parquet
from causalweb.core.tables.reader import select
from causalweb.core.tables.roles import match_columns

_ROWS_AT_ONCE = 1_000_000
_ARROW = "->"
_COUNT = ColumnRole("count", ("counts", "freq", "frequency"), ("n", "weight"))
_TERMS = Shape(
    "terms",
    "a cause, an effect and a count",
    (
        ColumnRole("cause", vague=("source", "from", "head")),
        ColumnRole("effect", vague=("target", "to", "tail")),
        _COUNT,
    ),
)
_ARROWED = Shape("arrow", "cause->effect and a count", (ColumnRole("edge"), _COUNT))
SHAPES = (_TERMS, _ARROWED)


def _is_edge(cells: Sequence[str]) -> bool:
    """Whether a row is data: it holds a number, and is not the header 0, 1, 2 of pandas."""
    if tuple(cells[-3:]) == ("0", "1", "2"):
        return False
    return any(re.fullmatch(r"[-+.,\s\d]*\d([eE][-+]?\d+)?", cell) for cell in cells[2:])


HEADER = Header(titles_of(*SHAPES), is_data=_is_edge)


def match_edges(table: Table, choices: Choices) -> Match:
    """Without a header, the columns are in a published order or else the user is asked."""
    hints = {}
    if not any(table.header):
        if len(table.header) == 3:
            table = replace(table, format="causalnet")
            hints = {"cause": [0], "effect": [1], "count": [2]}
        elif _ARROW in table.rows[0].cells[0]:
            table, hints = replace(table, format="causalbank"), {"edge": [0], "count": [1]}
    likely = _ARROWED if "edge" in hints else _TERMS
    return match_columns(table, SHAPES, choices, likely=[likely], hints=hints)


def read_text(match: Match, blocks: Iterator[Block], edges: EdgeList) -> None:
    table, columns = match.table, list(match.columns.values())
    for block in blocks:
        if block.first_line <= table.header_line or not _add_at_once(block, match, edges):
            rows = delimited_rows(table.path, block.lines(), table.separator, len(table.header))
            read_rows(select(table, rows, columns), edges)


def read_rows(rows: Iterable[Row], edges: EdgeList) -> None:
    """Each row has the cells of one shape's roles."""
    for line, cells in rows:
        with located(edges.path, line):
            edges.add(*_edge(cells))


def opening_edges(match: Match) -> list[tuple[str, str, int]]:
    """The edges in the rows that the match was made on."""
    match.check()
    found, edges = [], EdgeList(match.table.path)
    for line, cells in match.table.rows:
        with located(edges.path, line):
            found.append(_edge([cells[column] for column in match.columns.values()]))
            edges.add(*found[-1])
    return found


def read_parquet(match: Match, edges: EdgeList, progress: Progress) -> None:
    """Add the edges by whole columns, which is many times quicker than by rows."""
    table, done = match.table, 0
    names = [table.header[column] for column in match.columns.values()]
    with open_parquet(table.path) as file, located(edges.path):
        about = (file.metadata.metadata or {}).get(b"causalweb")
        if about and (found := json.loads(about)["version"]) > VERSION:
            raise InputError(f"the file has format version {found}. Upgrade causalweb to read it.")
        for batch in file.iter_batches(_ROWS_AT_ONCE, columns=names):
            edges.extend(*(batch[name].cast("string") for name in names))
            progress("Reading edges", done := done + len(batch), file.metadata.num_rows)


def _edge(cells: Sequence[str]) -> tuple[str, str, int]:
    terms = cells[0].split(_ARROW, 1) if len(cells) == 2 else cells
    if len(terms) == 1:
        raise InputError("the edge has no arrow, as in cause->effect.")
    return terms[0], terms[1], read_count(cells[-1])


def _add_at_once(block: Block, match: Match, edges: EdgeList) -> bool:
    """Add a whole block with pyarrow. False if any line needs the slow reader, which names it."""
    import pyarrow  # slow to import, and seldom needed
    import pyarrow.compute
    import pyarrow.csv

    if '"' in block.text:
        return False
    names = [str(number) for number in range(len(match.table.header))]
    try:
        table = pyarrow.csv.read_csv(
            io.BytesIO(block.text.encode()),
            pyarrow.csv.ReadOptions(column_names=names),
            pyarrow.csv.ParseOptions(delimiter=match.table.separator),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pyarrow.string())),
        )
        *terms, counts = (table.column(c).combine_chunks() for c in match.columns.values())
        if len(terms) == 1:
            pairs = pyarrow.compute.split_pattern(terms[0], _ARROW, max_splits=1)
            terms = [pyarrow.compute.list_element(pairs, side) for side in (0, 1)]
        edges.extend(terms[0], terms[1], counts, spelling=unguard)
    except (pyarrow.ArrowInvalid, InputError):
        return False
    return True
