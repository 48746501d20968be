"""What cells mean, however a spreadsheet or a script spelled them."""

import math
import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from causalweb.core.errors import InputError, quoted
from causalweb.core.stats.ratings import NO_ANSWER
from causalweb.core.tables.table import Table

# What a spreadsheet shows where a formula fails.
ERROR = re.compile(r"#(N/A|[A-Z][A-Z/0]+[!?])|Err:\d+")

SCIENTIFIC = re.compile(r"-?\d(\.\d+)?[eE][+-]\d\d")  # as numpy's savetxt writes every number
YES_OR_NO = {
    **dict.fromkeys(("yes", "y", "true", "1"), "yes"),
    **dict.fromkeys(("no", "n", "false", "0"), "no"),
}

_GAPS = NO_ANSWER | {"", "none"}
_SUMMARIES = frozenset({"total", "totals", "grand total", "sum", "mean", "average", "median", "sd"})
_WHOLE = re.compile(r"(-?\d+)[.,]0{1,2}")
_EITHER = re.compile(r"[-+]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = {
    ".": re.compile(r"[-+]?[1-9]\d{0,2}(,\d{3})+(\.\d+)?"),
    ",": re.compile(r"[-+]?[1-9]\d{0,2}(\.\d{3})+(,\d+)?"),
}


def is_gap(cell: str) -> bool:
    """Whether the cell is empty, or holds what programs write for no value."""
    return cell.casefold() in _GAPS or bool(ERROR.fullmatch(cell))


def is_summary(cell: str) -> bool:
    """Whether this is how one of a spreadsheet's last rows starts, when it sums up the others."""
    return cell.casefold().rstrip(":") in _SUMMARIES


def whole(cell: str) -> str:
    """1 for the 1.0 or 1e+00 that scripts and spreadsheets make of it. Other text stays."""
    if SCIENTIFIC.fullmatch(cell) and float(cell).is_integer():
        return str(int(float(cell)))
    return found[1] if (found := _WHOLE.fullmatch(cell)) else cell


def as_ids(cells: Iterable[str]) -> dict[str, str]:
    """Each cell's id. Ids lose a ".0" only if all have one, since 1.0 may come before 1.1."""
    ids = {cell: whole(cell) for cell in cells}
    return ids if all(ids[cell] != cell for cell in ids) else {cell: cell for cell in ids}


def read_numbers(table: Table, columns: Sequence[int]) -> Iterator[tuple[float | None, ...]]:
    """Each row's numbers in these columns, with None for a gap. They share one decimal mark."""
    rows = [(row.line, [_bare(row.cells[column]) for column in columns]) for row in table.rows]
    mark = _decimal_mark(table, [(line, cell) for line, cells in rows for cell in cells])
    for line, cells in rows:
        yield tuple(_number(cell, mark, table, line) for cell in cells)


def _bare(cell: str) -> str:
    text = unicodedata.normalize("NFKC", cell).replace("−", "-").replace("∞", "inf")
    return re.sub(r"(?<=\d)[ '’](?=\d{3})", "", text)


def _decimal_mark(table: Table, cells: Sequence[tuple[int, str]]) -> str:
    """The decimal mark of these cells. Any number shows it, but for one such as 1,200."""
    for _, cell in cells:
        if re.search(r"\d[.,]\d", cell) and not _EITHER.fullmatch(cell):
            grouped = [mark for mark, pattern in _GROUPED.items() if pattern.fullmatch(cell)]
            return grouped[0] if grouped else "," if "," in cell else "."
    for line, cell in cells:
        # Only where semicolons separate is a point likely to mark thousands.
        if _EITHER.fullmatch(cell) and ("," in cell or table.separator == ";"):
            readings = f"{cell.replace(',', '.')} or {re.sub('[.,]', '', cell)}"
            problem = (
                f"{quoted(cell)} may be {readings}. Save the numbers with no mark for thousands, "
                "or with four decimals."
            )
            raise InputError(problem, path=table.path, line=line)
    return "."


def _number(cell: str, mark: str, table: Table, line: int) -> float | None:
    if is_gap(cell):
        return None
    digits = cell.removesuffix("%").strip()
    if _GROUPED[mark].fullmatch(digits):
        digits = digits.replace("," if mark == "." else ".", "")
    try:
        number = float(digits.replace(mark, "."))
    except ValueError:
        number = math.nan
    if math.isnan(number):
        raise InputError(f"{quoted(cell)} is no number.", path=table.path, line=line)
    return number / 100 if cell.endswith("%") else number
