"""Rows from an XLSX workbook."""

import re
import warnings
import zipfile
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from datetime import datetime, time
from itertools import islice
from pathlib import Path
from typing import Any

from causalweb.core.errors import InputError, Unclear, listed, quoted
from causalweb.core.files import ZIP_DAMAGE, open_bytes
from causalweb.core.tables.table import Row

MAX_UNPACKED_BYTES = 500_000_000

# XLSX spells what XML cannot hold as _x000F_, and so also an underscore that would look like that.
_UNSAFE = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")
_ESCAPED = re.compile("_x(?!0000)(00[01][0-9A-F]|005F|FFF[EF])_")


def escape(text: str) -> str:
    return _UNSAFE.sub(lambda match: f"_x{ord(match[0]):04X}_", text)


def workbook_rows(path: Path, sheet: str) -> Iterator[Row]:
    """Every row of the sheet. A formula gives its saved value, or else its own text.

    Scripts save no values, and take any text that starts with "=" for a formula.
    """
    with _opened(path) as workbook, closing(_with_formulas(path, sheet)) as formulas:
        for number, cells in enumerate(_cells(workbook[sheet]), 1):
            values = [cell.value for cell in cells]
            if any(map(_is_unfilled, cells)):
                written = next(row for at, row in formulas if at == number)
                pairs = zip(cells, written, strict=True)
                values = [(own if _is_unfilled(cell) else cell).value for cell, own in pairs]
            yield _row(number, values)


def sheet_names(path: Path) -> list[str]:
    """Those of the visible sheets."""
    with _opened(path) as workbook:
        return [sheet.title for sheet in _visible(workbook)]


def find_sheet(path: Path, chosen: str) -> str:
    """The chosen sheet, or else the one with a table on it. A cover or notes do not count."""
    with _opened(path) as workbook:
        sheets = _visible(workbook)
        names = [sheet.title for sheet in sheets]
        if chosen:
            found = [name for name in names if name.strip().casefold() == chosen.strip().casefold()]
            problem = f"no sheet is called {quoted(chosen)}. The sheets are {listed(names)}."
        else:
            filled = {
                s.title: [sum(bool(_text(c.value)) for c in row) for row in islice(_cells(s), 100)]
                for s in sheets
            }
            found = [name for name in names if sum(n > 1 for n in filled[name]) > 1]
            found = found or [name for name in names if any(filled[name])] or [names[0]]
            problem = f"several sheets hold a table: {listed(found, last='and')}. Choose one."
    if len(found) != 1:
        raise Unclear(problem, choice="sheet", path=path)
    return found[0]


@contextmanager
def _opened(path: Path, *, formulas: bool = False) -> Iterator[Any]:
    from openpyxl import load_workbook  # slow to import

    with open_bytes(path) as stream, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")  # about styles that it drops
        try:
            with zipfile.ZipFile(stream) as archive:
                size = sum(member.file_size for member in archive.infolist())
            if size > MAX_UNPACKED_BYTES:
                problem = f"it unpacks to over {MAX_UNPACKED_BYTES // 10**6} MB. Save it as CSV."
                raise InputError(problem, path=path)
            with closing(load_workbook(stream, read_only=True, data_only=not formulas)) as workbook:
                yield workbook
        except (*ZIP_DAMAGE, SyntaxError) as e:
            problem = (
                "this is not an XLSX workbook, or it is cut off. Save it again as XLSX or CSV."
            )
            raise InputError(problem, path=path) from e


def _visible(workbook: Any) -> list[Any]:
    return [sheet for sheet in workbook.worksheets if sheet.sheet_state == "visible"]


def _cells(sheet: Any) -> Iterator[Sequence[Any]]:
    sheet.reset_dimensions()  # some programs state a wrong size
    return sheet.iter_rows()


def _row(number: int, values: Sequence[object]) -> Row:
    texts = list(map(_text, values))
    while texts and not texts[-1]:
        texts.pop()
    return Row(number, tuple(texts))


def _is_unfilled(cell: Any) -> bool:
    """Whether the file has this cell, but no value for it, not even an empty text."""
    return cell.value is None and cell.data_type == "n" and hasattr(cell, "coordinate")


def _with_formulas(path: Path, sheet: str) -> Generator[tuple[int, Sequence[Any]], None, None]:
    """The numbered rows once more, since openpyxl gives either values or formulas."""
    with _opened(path, formulas=True) as workbook:
        yield from enumerate(_cells(workbook[sheet]), 1)


def _text(value: object) -> str:
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        return (value.date() if value.time() == time() else value).isoformat()
    text = "" if value is None else str(value)
    return _ESCAPED.sub(lambda match: chr(int(match[1], 16)), text).strip()
