"""Writing a table as CSV, TSV, XLSX or JSON Lines."""

import codecs
import csv
import json
import math
from collections.abc import Iterable, Sequence
from datetime import date
from itertools import chain
from typing import IO

from causalweb.core.errors import InputError, quoted
from causalweb.core.tables.delimited import guard
from causalweb.core.tables.workbook import escape

ENDINGS = (".csv", ".tsv", ".xlsx", ".jsonl")

_XLSX_ROWS = 1_048_576
_XLSX_CELL_LENGTH = 32_767

Rows = Iterable[Sequence[object]]


def write_table(stream: IO[bytes], header: Sequence[str], rows: Rows, ending: str) -> None:
    """Write a table in the format that `ending` names. The stream stays open.

    Numbers stay numbers, and text stays text. None and NaN are empty cells, dates are ISO 8601,
    and lists and dicts are JSON.
    """
    values = ([_value(cell) for cell in row] for row in rows)
    match ending:
        case ".csv" | ".tsv":
            _write_delimited(stream, chain([header], values), tabs=ending == ".tsv")
        case ".xlsx":
            _write_workbook(stream, chain([header], values))
        case ".jsonl":
            for row in values:
                stream.write(f"{_json(dict(zip(header, row, strict=True)))}\n".encode())
        case _:
            raise InputError(
                f"A table cannot be written as {quoted(ending)}. "
                f"End the file's name with one of {', '.join(ENDINGS)}."
            )


def _write_delimited(stream: IO[bytes], rows: Rows, *, tabs: bool) -> None:
    # Without the byte-order mark, Excel reads a CSV file in the locale's own encoding.
    text = codecs.getwriter("utf-8" if tabs else "utf-8-sig")(stream)
    writer = csv.writer(text, csv.excel_tab if tabs else csv.excel)
    for row in rows:
        writer.writerow(guard(cell) if isinstance(cell, str) else cell for cell in map(_flat, row))


def _write_workbook(stream: IO[bytes], rows: Rows) -> None:
    # openpyxl takes a fifth of a second to import, which most commands need not pay.
    from openpyxl import Workbook
    from openpyxl.cell.cell import WriteOnlyCell

    workbook = Workbook(write_only=True)
    sheet = workbook.create_sheet()
    sheet.freeze_panes = "A2"

    def text_cell(text: str) -> object:
        if len(text) > _XLSX_CELL_LENGTH:
            raise _too_large(f"{_XLSX_CELL_LENGTH:,} characters in a cell")
        cell = WriteOnlyCell(sheet, escape(text))
        cell.data_type = "s"  # or openpyxl takes "=1+1" for a formula and "#N/A" for an error
        return cell

    try:
        for number, row in enumerate(rows, 1):
            if number > _XLSX_ROWS:
                raise _too_large(f"{_XLSX_ROWS:,} rows")
            sheet.append([text_cell(c) if isinstance(c, str) else c for c in map(_flat, row)])
    finally:
        workbook.save(stream)  # also what removes the sheet's temporary file


def _too_large(limit: str) -> InputError:
    return InputError(f"An XLSX file holds at most {limit}. Choose CSV or JSON Lines.")


def _value(cell: object) -> object:
    if isinstance(cell, float) and not math.isfinite(cell):
        return None
    return cell.isoformat() if isinstance(cell, date) else cell


def _flat(cell: object) -> object:
    if isinstance(cell, list | tuple | dict):
        return _json(cell)
    return cell if cell is None or isinstance(cell, int | float) else str(cell)


def _json(value: object) -> str:
    return json.dumps(value, ensure_ascii=False, default=str)
