"""Rows of text cut by commas, semicolons, tabs or bars."""

import csv
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

from causalweb.core.errors import InputError
from causalweb.core.files import read_lines
from causalweb.core.tables.formulas import unguard
from causalweb.core.tables.table import Row

_SEPARATORS = "\t,;|"
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)


def delimited_rows(path: Path) -> Iterator[Row]:
    """Every row of the file as it stands: titles, empty rows and all."""
    lines = (line for _, line in read_lines(path))
    head = list(islice(lines, 100))
    if head and (declared := _DECLARATION.fullmatch(head[0])):
        separator, head[0] = declared[1], "\n"
    else:
        separator = max(_SEPARATORS, key=lambda candidate: _fit(head, candidate))
    reader = csv.reader(chain(head, lines), delimiter=separator, skipinitialspace=True, strict=True)
    line = 1
    try:
        for cells in reader:
            yield Row(line, tuple([unguard(cell).strip() for cell in cells]))
            line = reader.line_num + 1
    except csv.Error as error:
        raise InputError(_explain(error), path=path, line=line) from error


def _fit(head: list[str], separator: str) -> tuple[int, int, int]:
    """How many of the first rows this separator cuts at all, then how evenly and how finely."""
    widths: Counter[int] = Counter()
    with suppress(csv.Error):
        for cells in csv.reader(head, delimiter=separator, skipinitialspace=True):
            widths[len(cells)] += len(cells) > 1
    rows, width = max(((rows, width) for width, rows in widths.items()), default=(0, 0))
    return widths.total(), rows, width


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
