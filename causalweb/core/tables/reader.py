"""The one reader of users' tables: CSV and its kin, XLSX, JSON Lines, a JSON list or Parquet."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise
from pathlib import Path
from statistics import median_low

from causalweb.core.errors import InputError
from causalweb.core.files import check_expansion, ending, open_bytes, open_text, read_lines
from causalweb.core.tables.delimited import Lines, are_rows, delimited_rows, find_separator
from causalweb.core.tables.json_records import OPENING, Records, json_lines, json_list, json_text
from causalweb.core.tables.parquet import parquet_records
from causalweb.core.tables.table import Row, Table, plain
from causalweb.core.tables.workbook import find_sheet, sheet_names, workbook_rows

MAX_ROWS = 1_000_000
MAX_CELLS = 20_000_000
OPENING_ROWS = 100

_REPEATED = "repeats the header"
_WORKBOOK, _OLD_WORKBOOK, _PARQUET = b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"PAR1"


@dataclass(frozen=True)
class Header:
    """What tells a header from the titles above it, and from data where a table may have none."""

    names: Collection[str] = ()
    is_data: Callable[[Sequence[str]], bool] = lambda cells: False


def read_table(path: Path, header: Header | None = None, *, sheet: str = "") -> Table:
    """A whole table, in a format that is told by content.

    Every cell is text, without the spaces around it. Empty rows are passed over.
    """
    table = _read(path, header or Header(), sheet, rows=None)
    for line, cells in table.rows if table.separator else ():
        joined = table.separator.join(cells)
        if "\n" in joined and are_rows(joined.split("\n"), table.separator, len(cells)):
            problem = (
                "a quotation mark joins this row to those below it. Put the whole cell in "
                'quotation marks and double ("") those inside it, or save the table as XLSX.'
            )
            raise InputError(problem, path=path, line=line)
    return table


def read_opening(path: Path, header: Header, *, sheet: str = "") -> Table:
    """The first rows of a table that may be too large to hold. `stream_rows` gives them all."""
    return _as_opening(_read(path, header, sheet, rows=OPENING_ROWS))


def text_opening(path: Path, lines: Lines, header: Header) -> Table:
    """As `read_opening`, for lines of delimited text that the caller reads."""
    return _as_opening(_from_text(path, lines, header, rows=OPENING_ROWS))


def stream_rows(
    opening: Table, columns: Sequence[int], *, optional: Sequence[str] = ()
) -> Iterator[Row]:
    """These columns' cells, in every row of the table.

    After them come the cells under the `optional` titles, which are empty where a row has none.
    """
    path, keys = opening.path, [opening.header[column] for column in columns]
    if opening.separator:
        rows = delimited_rows(path, read_lines(path), opening.separator)
        return select(opening, rows, columns, optional)
    if opening.sheet:
        return select(opening, workbook_rows(path, opening.sheet), columns, optional)
    records = _records(path, list(dict.fromkeys([*keys, *optional])))
    return _by_key(path, records or iter(()), keys, optional)


def select(
    opening: Table, rows: Iterable[Row], columns: Sequence[int], optional: Sequence[str] = ()
) -> Iterator[Row]:
    """These columns' cells, in those of the rows that lie under the header and hold something."""
    needed = 0 if opening.sheet else max(columns) + 1  # a sheet's rows end at their last value
    others = [opening.header.index(t) if t in opening.header else None for t in optional]
    wanted = [*columns, *others]
    for row in rows:
        if row.line > opening.header_line and any(row.cells) and not _is_header(opening, row):
            if len(row.cells) < needed or any(row.cells[len(opening.header) :]):
                raise _uneven(opening, row)
            cells = _padded(row, opening).cells
            yield Row(row.line, tuple(["" if c is None else cells[c] for c in wanted]))


def sheets_of(path: Path) -> list[str]:
    """The sheets to choose from, if the file is a workbook."""
    return sheet_names(path) if _signature(path) == _WORKBOOK else []


def is_text(path: Path) -> bool:
    """False for a table in one of the binary formats."""
    return _signature(path) not in (_WORKBOOK, _OLD_WORKBOOK, _PARQUET)


def _read(path: Path, header: Header, sheet: str, rows: int | None) -> Table:
    check_expansion(path)
    if (signature := _signature(path)) == _OLD_WORKBOOK:
        raise InputError("this is an old or a locked Excel file. Save it as XLSX.", path=path)
    if signature == _WORKBOOK:
        sheet = find_sheet(path, sheet)
        grid = _filled(path, workbook_rows(path, sheet), rows)
        return _from_grid(Table(path, (), (), sheet=sheet), grid, header)
    if records := _records(path):
        return _from_records(path, records, rows)
    return _from_text(path, read_lines(path), header, rows)


def _as_opening(table: Table) -> Table:
    """The table without its count of repeated headers, which the first rows cannot give."""
    left_out = {why: n for why, n in table.left_out.items() if why != _REPEATED}
    return replace(table, left_out=left_out)


def _signature(path: Path) -> bytes:
    with open_bytes(path) as stream:
        return stream.read(4)


def _records(path: Path, keys: Sequence[str] | None = None) -> Records | None:
    if _signature(path) == _PARQUET or ending(path) == ".parquet":
        return parquet_records(path, keys)
    with open_text(path) as text:
        start = text.read(4096)
    if re.match(r"\s*\[\s*[{\]]", start):
        return json_list(path)
    is_json = OPENING.match(start) or ending(path) in (".json", ".jsonl", ".ndjson")
    return json_lines(path) if is_json else None


def _from_records(path: Path, records: Records, rows: int | None) -> Table:
    keys: dict[str, None] = {}

    def grid() -> Iterator[Row]:
        for line, record in records:
            keys.update(dict.fromkeys(record))
            yield Row(line, tuple([json_text(record.get(key)).strip() for key in keys]))

    body = _filled(path, grid(), rows)
    if len(body) == 1 and len(keys) > 1 and all(cell.startswith("{") for cell in body[0].cells):
        problem = (
            'this JSON has an object for each column. In pandas, save it with orient="records".'
        )
        raise InputError(problem, path=path)
    return _with_rows(Table(path, tuple(map(json_text, keys)), ()), body)


def _by_key(
    path: Path, records: Records, keys: Sequence[str], optional: Sequence[str]
) -> Iterator[Row]:
    wanted = [*keys, *optional]
    for line, record in records:
        if missing := [key for key in keys if key not in record]:
            raise InputError(f"the object has no key {missing[0]!r}.", path=path, line=line)
        yield Row(line, tuple([json_text(record.get(key)) for key in wanted]))


def _from_text(path: Path, lines: Lines, header: Header, rows: int | None) -> Table:
    opening = list(islice(rest := iter(lines), OPENING_ROWS))
    separator = find_separator([text for _, text in opening], set(map(plain, header.names)))
    grid = _filled(path, delimited_rows(path, chain(opening, rest), separator), rows)
    return _from_grid(Table(path, (), (), separator=separator), grid, header)


def _from_grid(table: Table, grid: list[Row], header: Header) -> Table:
    top = _first_row(grid[:OPENING_ROWS], header)
    first = grid[top]
    left_out = Counter({"a title above the table": top})
    if header.is_data(first.cells):
        body = grid[top:]
        width = max(_width(first.cells), _usual_width(body))
        table = replace(table, header=("",) * width, header_line=first.line - 1)
    else:
        table = replace(table, header=first.cells[: _width(first.cells)], header_line=first.line)
        # Files that are joined end to end repeat their header.
        body = [row for row in grid[top + 1 :] if not _is_header(table, row)]
        left_out[_REPEATED] = len(grid) - top - 1 - len(body)
    # A spare separator on every line is a habit; on one line it is a cell that was split.
    room = max(len(table.header), len(first.cells), min((len(r.cells) for r in body), default=0))
    for row in body:
        if len(row.cells) > room or any(row.cells[len(table.header) :]):
            raise _uneven(table, row)
    return _with_rows(replace(table, left_out=dict(+left_out)), body)


def _first_row(rows: Sequence[Row], header: Header) -> int:
    """The first row that is no title.

    A title is far narrower than the table, stands apart from a wider row, or lies over a row that
    names more columns than it does.
    """
    names, usual = set(map(plain, header.names)), _usual_width(rows)
    for position, (row, below) in enumerate(pairwise(rows)):
        width = _width(row.cells)
        own, named = (len(names.intersection(map(plain, r.cells))) for r in (row, below))
        is_above = width < _width(below.cells) and (below.line > row.line + 1 or named)
        is_above = is_above or (not own and named > 1 and not header.is_data(below.cells))
        is_alone = sum(map(bool, row.cells)) == 1 and usual > 2
        # Over a single column, a title is as wide as the table.
        is_lone = usual == 1 and any(plain(r.cells[0]) in names for r in rows[position + 1 : 10])
        is_title = is_above or is_alone or is_lone or 2 * width <= usual
        if not is_title or (width > 1 and header.is_data(row.cells)):
            return position
    return len(rows) - 1 if header.is_data(rows[-1].cells) else 0


def _filled(path: Path, rows: Iterable[Row], most: int | None) -> list[Row]:
    """The rows that hold something, as long as they stay within the limits."""
    kept, cells = [], 0
    for row in islice((row for row in rows if any(row.cells)), most):
        kept.append(row)
        cells += len(row.cells)
        _check_size(path, len(kept) - 1, cells)
    if not kept:
        raise InputError("the file is empty.", path=path)
    return kept


def _with_rows(table: Table, rows: list[Row]) -> Table:
    _check_size(table.path, len(rows), len(rows) * len(table.header))
    return replace(table, rows=tuple(_padded(row, table) for row in rows))


def _padded(row: Row, table: Table) -> Row:
    width = len(table.header)
    return row if len(row.cells) == width else Row(row.line, (row.cells + ("",) * width)[:width])


def _is_header(table: Table, row: Row) -> bool:
    """Whether the row repeats the header. A joined file may still have its byte-order mark."""
    first = row.cells[0].lstrip("\ufeff").strip('"')
    return first == table.header[0] and row.cells[1 : len(table.header)] == table.header[1:]


def _uneven(table: Table, row: Row) -> InputError:
    width = len(table.header)
    if len(row.cells) < width:
        problem = f"the row has only {len(row.cells)} of the table's {width} cells. Is it cut off?"
    else:
        problem = (
            f"the row has {max(_width(row.cells), width + 1)} cells, but the table has {width} "
            "columns. Put quotation marks around text that holds the separator, or give the "
            "column a name."
        )
    return InputError(problem, path=table.path, line=row.line)


def _check_size(path: Path, rows: int, cells: int) -> None:
    if rows > MAX_ROWS or cells > MAX_CELLS:
        problem = f"a table may have {MAX_ROWS:,} rows and {MAX_CELLS:,} cells at most. Split it."
        raise InputError(problem, path=path)


def _usual_width(rows: Sequence[Row]) -> int:
    opening = rows[:OPENING_ROWS]
    return median_low(_width(row.cells) for row in opening[len(opening) // 2 :])


def _width(cells: Sequence[str]) -> int:
    return max((number for number, cell in enumerate(cells, 1) if cell), default=0)
