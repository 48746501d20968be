"""An edge a line, between tabs, with no header.

CausalNet: cause, effect, count.
CausalBank's Cause Effect Graph: cause->effect, count, and two scores that the counts give again.
"""

import csv
import io
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

from causalweb.core.errors import InputError
from causalweb.core.files import write_bytes
from causalweb.core.network.counts import Role
from causalweb.core.network.formats.blocks import Block
from causalweb.core.network.formats.edge_list import EdgeList, read_count
from causalweb.core.network.memory import Network
from causalweb.core.progress import Progress
from causalweb.core.tables.formulas import guard, unguard

_ARROW = "->"
_OPENING_LINES = 20
_COUNT_NAMES = {"count", "counts", "freq", "frequency", "n", "weight"}


@dataclass(frozen=True, kw_only=True)
class _Layout:
    """`columns` are where the cause, effect and count are, once any arrow has been split."""

    separator: str
    has_arrow: bool = False
    width: int = 3
    columns: tuple[int, ...] = (0, 1, 2)
    header_line: int = 0

    @property
    def shape(self) -> str:
        if self.has_arrow:
            return "CausalBank's graph has cause->effect, a count and two scores on each line."
        return "A network file has a cause, an effect and a count on each line, between tabs."


def read(blocks: Iterator[Block], edges: EdgeList) -> str:
    opening = next(blocks)
    layout = _layout(opening.text.split("\n", _OPENING_LINES)[:_OPENING_LINES])
    # A tab is in no term, so only the other separators need a parser that knows about quotes.
    edges.spelling = _unquoted if layout.separator == "\t" else unguard
    for block in chain([opening], blocks):
        if block.first_line <= layout.header_line or not _add_at_once(block, layout, edges):
            _add_by_line(block, layout, edges)
    return "causalbank" if layout.has_arrow else "causalnet"


def write(network: Network, path: Path, progress: Progress) -> None:
    terms = [_quoted(term) for term in network.vocabulary]
    with write_bytes(path) as stream:
        for row in network.rows(range(len(terms)), Role.CAUSE):
            cause = terms[row.term]
            edges = zip(row.neighbours.tolist(), row.counts.tolist(), strict=True)
            stream.write("".join([f"{cause}\t{terms[to]}\t{n}\n" for to, n in edges]).encode())
            progress("Writing terms", row.term + 1, len(terms))


def _layout(opening: Sequence[str]) -> _Layout:
    """Spreadsheets change the separator, and people add a header and a title above it."""
    separator = max("\t;,", key=lambda mark: sum(line.count(mark) >= 2 for line in opening))
    rows = [[cell.strip(' "').lower() for cell in line.split(separator)] for line in opening]
    for line, cells in enumerate(rows, 1):
        if columns := _named_columns(cells):
            return _Layout(separator=separator, width=len(cells), columns=columns, header_line=line)
    if any(_ARROW in cells[0] and "".join(cells[3:]) for cells in rows):
        return _Layout(separator=separator, has_arrow=True, width=4)
    return _Layout(separator=separator)


def _named_columns(cells: Sequence[str]) -> tuple[int, ...]:
    count = next((cell for cell in cells if cell in _COUNT_NAMES), None)
    names = ("cause", "effect", count)
    return tuple(map(cells.index, names)) if set(names) <= set(cells) else ()


def _add_at_once(block: Block, layout: _Layout, edges: EdgeList) -> bool:
    """The quick way, which takes only flawless lines and cannot name a bad one."""
    import pyarrow  # slow to import, and seldom needed
    import pyarrow.compute
    import pyarrow.csv

    if layout.separator != "\t":
        return False
    names = [str(number) for number in range(layout.width)]
    try:
        table = pyarrow.csv.read_csv(
            io.BytesIO(block.text.encode()),
            pyarrow.csv.ReadOptions(column_names=names),
            pyarrow.csv.ParseOptions(delimiter="\t", quote_char=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pyarrow.string())),
        )
        columns = [column.combine_chunks() for column in table.columns]
        if layout.has_arrow:
            pairs = pyarrow.compute.split_pattern(columns[0], _ARROW, max_splits=1)
            columns[:1] = (pyarrow.compute.list_element(pairs, side) for side in (0, 1))
        edges.extend(*(columns[place] for place in layout.columns))
    except (pyarrow.ArrowInvalid, InputError):
        return False
    return True


def _add_by_line(block: Block, layout: _Layout, edges: EdgeList) -> None:
    for number, line in block.lines():
        if number > layout.header_line and line.strip(f' \t"{layout.separator}'):
            with edges.at(number):
                cause, effect, count = _cells(line, layout)
                edges.add(cause, effect, read_count(count))


def _cells(line: str, layout: _Layout) -> list[str]:
    try:
        is_tabbed = layout.separator == "\t"
        cells = (
            line.split("\t") if is_tabbed else next(csv.reader([line], delimiter=layout.separator))
        )
    except csv.Error as error:
        raise InputError(f"{error}. {layout.shape}") from error
    if len(cells) <= max(layout.columns) or "".join(cells[layout.width :]).strip():
        raise InputError(f"expected {layout.width} cells and found {len(cells)}. {layout.shape}")
    if layout.has_arrow:
        if _ARROW not in cells[0]:
            raise InputError(f"the first cell has no arrow. {layout.shape}")
        cells[:1] = cells[0].split(_ARROW, 1)
    return [cells[place] for place in layout.columns]


def _quoted(term: str) -> str:
    return '"{}"'.format(guard(term).replace('"', '""')) if '"' in term else guard(term)


def _unquoted(cell: str) -> str:
    is_quoted = len(cell) > 1 and cell[0] == cell[-1] == '"'
    return unguard(cell[1:-1].replace('""', '"') if is_quoted else cell)
