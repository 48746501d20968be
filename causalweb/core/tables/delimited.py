"""Rows of text cut by commas, semicolons, tabs or bars."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from itertools import chain, islice
from pathlib import Path

from causalweb.core.errors import InputError
from causalweb.core.files import MAX_LINE_LENGTH, read_lines
from causalweb.core.tables.formulas import unguard
from causalweb.core.tables.table import Row

csv.field_size_limit(MAX_LINE_LENGTH)  # A corpus may have a whole book in a cell.

_SEPARATORS = "\t,;|"
_QUOTED_CELL = re.compile(rf'(?<![^{_SEPARATORS}\n]) *"(?:[^"]|"")*+"')
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)


def delimited_rows(path: Path) -> Iterator[Row]:
    """Every row of the file as it stands: titles, empty rows and all."""
    lines = (line for _, line in read_lines(path))
    head = list(islice(lines, 100))
    if head and (declared := _DECLARATION.fullmatch(head[0])):
        separator, head[0] = declared[1], "\n"
    else:
        bare = _QUOTED_CELL.sub("", "".join(head)).split("\n")
        separator = max(_SEPARATORS, key=lambda candidate: _fit(bare, candidate))
    return _rows(path, chain(head, lines), separator)


def _rows(path: Path, lines: Iterator[str], separator: str) -> Iterator[Row]:
    latest = ""
    tracked = (latest := text for text in lines)
    reader = csv.reader(tracked, delimiter=separator, skipinitialspace=True, strict=True)
    line, widths = 1, set[int]()
    try:
        for cells in reader:
            if widths and any(cells) and len(cells) < min(widths) and not latest.endswith("\n"):
                problem = "the file stops in the middle of this row. Is it cut off?"
                raise InputError(problem, path=path, line=line)
            if len(cells) > 1:
                widths.add(len(cells))
            yield Row(line, tuple([unguard(cell).strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(_explain(error), path=path, line=line) from error


def _fit(rows: list[str], separator: str) -> tuple[int, int, int]:
    """How many of the rows this separator cuts at all, then how evenly and how finely."""
    cuts = Counter(row.count(separator) for row in rows if separator in row)
    alike, width = max(((alike, width) for width, alike in cuts.items()), default=(0, 0))
    return cuts.total(), alike, width


def _explain(error: csv.Error) -> str:
    if "field limit" in str(error):
        return (
            f"a cell is longer than the limit of {csv.field_size_limit():,} characters. "
            "Look for a quotation mark that is never closed."
        )
    if "end of data" in str(error):
        return "a quotation mark is never closed. Close it, or fetch the file again if cut off."
    return (
        "text follows the quotation mark that closes a cell. "
        'Put the whole cell in quotation marks, and double ("") those inside it.'
    )
