from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from statistics import median_low

from causalweb.core.errors import InputError
from causalweb.core.files import check_expansion, ending, open_bytes
from causalweb.core.tables.delimited import delimited_rows
from causalweb.core.tables.jsonlines import json_objects, json_text
from causalweb.core.tables.table import Row, Table
from causalweb.core.tables.workbook import workbook_rows

MAX_ROWS = 1_000_000
MAX_CELLS = 20_000_000


def read_table(path: Path) -> Table:
    """Read CSV, TSV, XLSX or JSON Lines, told apart by content.

    Every cell is text, without the spaces around it. Empty rows and titles are left out.
    """
    check_expansion(path)
    with open_bytes(path) as stream:
        start = stream.read(4096).removeprefix(b"\xef\xbb\xbf").lstrip()
    if start.startswith(b"PK\x03\x04"):
        return _from_grid(path, workbook_rows(path))
    if start.startswith(b"\xd0\xcf\x11\xe0"):
        raise InputError("this is an old or a locked Excel file. Save it as XLSX.", path=path)
    if start.startswith(b"{") or ending(path) in (".json", ".jsonl"):
        return _from_json_lines(path)
    return _from_grid(path, delimited_rows(path))


def _from_json_lines(path: Path) -> Table:
    columns: dict[str, None] = {}

    def rows() -> Iterator[Row]:
        for line, record in json_objects(path):
            columns.update(dict.fromkeys(record))
            yield Row(line, tuple([json_text(record.get(name)) for name in columns]))

    filled = _filled(path, rows())
    return _table(path, tuple(name.strip() for name in columns), filled)


def _from_grid(path: Path, grid: Iterable[Row]) -> Table:
    rows = _filled(path, grid)
    top = _header_position(rows[:100])
    header, body = rows[top].cells, rows[top + 1 :]
    width = _width(header)
    # A spare separator on every line is a habit; on one line it is a cell that was split.
    room = max(len(header), min((len(row.cells) for row in body), default=0))
    for line, cells in body:
        if len(cells) > room or any(cells[width:]):
            problem = (
                f"the row has {max(_width(cells), width + 1)} cells, but the header on line "
                f"{rows[top].line} names {width}. Put quotation marks around text that holds "
                "the separator, or give the column a name."
            )
            raise InputError(problem, path=path, line=line)
    return _table(path, header[:width], body)


def _filled(path: Path, rows: Iterable[Row]) -> list[Row]:
    """The rows that hold something, as long as they stay within the limits."""
    kept, cells = [], 0
    for row in rows:
        if any(row.cells):
            kept.append(row)
            cells += len(row.cells)
            _check_size(path, len(kept) - 1, cells)
    if not kept:
        raise InputError("the file is empty.", path=path)
    return kept


def _header_position(rows: Sequence[Row]) -> int:
    """The first row that is no title. A title is far narrower than the table, or stands apart."""
    usual = median_low(_width(row.cells) for row in rows[len(rows) // 2 :])
    for position, (row, below) in enumerate(pairwise(rows)):
        width = _width(row.cells)
        apart = below.line > row.line + 1 and width < _width(below.cells)
        alone = sum(map(bool, row.cells)) == 1 and usual > 2
        if not (apart or alone or 2 * width <= usual):
            return position
    return 0


def _table(path: Path, header: tuple[str, ...], rows: list[Row]) -> Table:
    width = len(header)
    _check_size(path, len(rows), len(rows) * width)
    padding = ("",) * width
    even = (r if len(r.cells) == width else Row(r.line, (r.cells + padding)[:width]) for r in rows)
    return Table(path, header, tuple(even))


def _check_size(path: Path, rows: int, cells: int) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        problem = f"a table may have {MAX_ROWS:,} rows and {MAX_CELLS:,} cells at most. Split it."
        raise InputError(problem, path=path)


def _width(cells: Sequence[str]) -> int:
    return max((number for number, cell in enumerate(cells, 1) if cell), default=0)
