"""Rows of text cut by commas, semicolons, tabs, bars or spaces."""

import csv
import re
from collections import Counter, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import dropwhile
from pathlib import Path

from causalweb.core.errors import InputError
from causalweb.core.files import MAX_LINE_LENGTH
from causalweb.core.tables.table import Row, plain

csv.field_size_limit(MAX_LINE_LENGTH)  # A corpus may have a whole book in a cell.

Lines = Iterable[tuple[int, str]]

_SEPARATORS = "\t,;|"
_QUOTED_CELL = re.compile(rf'(?<![^{_SEPARATORS}\n]) *"(?:[^"]|"")*+"(?![^{_SEPARATORS} \n])')
_DECLARATION = re.compile(r'"?sep=(.)"?[,;\s]*', re.IGNORECASE)

# Text that a spreadsheet would run. Leading apostrophes count too, so that `unguard` is exact.
_FORMULA = re.compile(r"['\s]*[=+\-@]")
_NEGATIVE_NUMBER = re.compile(r"-[0-9]+(\.[0-9]+)?")


def find_separator(opening: Sequence[str], names: Collection[str]) -> str:
    """The separator of a table that opens with these lines. `names` are those of its columns.

    A table of one column gets the tab, so that the commas of its text stay text.
    """
    if opening and (declared := _DECLARATION.fullmatch(opening[0])):
        return declared[1]
    if not (filled := [line for line in opening if line.strip()]):
        return "\t"
    bare = list(filter(str.strip, _QUOTED_CELL.sub("x", "".join(filled)).split("\n")))
    separator = max(_SEPARATORS, key=lambda candidate: _fit(bare, candidate))
    named = [any(plain(c.strip('"\n')) in names for c in line.split(separator)) for line in filled]
    if named[0] and separator not in filled[0] and not any(named[1:]):
        return "\t"
    cut = [separator in line for line in dropwhile(lambda line: separator not in line, bare)]
    if any(cut) and (separator in bare[0] or sum(cut) > 2 / 3 * len(cut)):
        return separator
    # Spaces separate only what is plainly no prose, as in "501 0 1".
    widths = [len(line.split()) for line in bare]
    are_even = widths[0] > 1 and widths.count(widths[0]) > len(widths) / 2
    return " " if are_even and bare[-1].rstrip()[-1].isdigit() else "\t"


def delimited_rows(path: Path, lines: Lines, separator: str, width: int = 0) -> Iterator[Row]:
    """Every row as it stands: titles, empty rows and all. `width` is the table's, if known."""
    source, waiting = iter(lines), deque[tuple[int, str]]()
    taken: list[tuple[int, str]] = []

    def take() -> str:
        if line := waiting.popleft() if waiting else next(source, None):
            taken.append(line)
        return line[1] if line else ""

    widths = {width} - {0}
    while text := take():
        number, cells = taken[0][0], _split(text, separator)
        if number == 1 and _DECLARATION.fullmatch(text):
            cells = []
        elif '"' in text:
            waiting.appendleft(taken.pop())
            reader = csv.reader(
                iter(take, ""), delimiter=separator, skipinitialspace=True, strict=True
            )
            # Scripts write tabs without quoting, so there a quotation mark may be only text.
            may_be_text = separator == "\t" and len(cells) >= max(widths, default=1)
            try:
                quoted = next(reader)
            except csv.Error as error:
                if not may_be_text:
                    raise InputError(_explain(error), path=path, line=number) from error
                quoted = []
            if quoted and not (may_be_text and are_rows([t for _, t in taken], "\t", len(cells))):
                cells = quoted
            else:
                waiting.extendleft(reversed(taken[1:]))
        is_last = not taken[-1][1].endswith("\n")
        if is_last and widths and any(cells) and len(cells) < min(widths):
            problem = "the file stops in the middle of this row. Is it cut off?"
            raise InputError(problem, path=path, line=number)
        if len(cells) > 1:
            widths.add(len(cells))
        taken.clear()
        yield Row(number, tuple([unguard(cell).strip() for cell in cells]))


def are_rows(lines: Sequence[str], separator: str, width: int) -> bool:
    """Whether the lines that quotation marks join each look like a whole row."""
    rows = [line.split(separator) for line in lines if line.strip()]
    filled = (sum(bool(cell.strip(' "\n')) for cell in cells) for cells in rows)
    # Prose may have just the right number of commas, but it puts a space after them.
    is_prose = separator != "\t" and any(f"{separator} " in line for line in lines)
    return len(rows) > 1 and set(map(len, rows)) == {width} and min(filled) > 1 and not is_prose


def guard(text: str) -> str:
    """The text with an apostrophe before it, if a spreadsheet would run it as a formula."""
    return f"'{text}" if _FORMULA.match(text) and not _NEGATIVE_NUMBER.fullmatch(text) else text


def unguard(text: str) -> str:
    return text[1:] if text[:1] == "'" and _FORMULA.match(text) else text


def _split(line: str, separator: str) -> list[str]:
    return line.rstrip("\n").split(None if separator == " " else separator)


def _fit(rows: list[str], separator: str) -> tuple[int, bool, int, int]:
    """How many of the rows this separator cuts at all, then how evenly and how finely.

    Tabs are seldom part of a text, so they go before commas that cut as many rows.
    """
    cuts = Counter(row.count(separator) for row in rows if separator in row)
    alike, width = max(((alike, width) for width, alike in cuts.items()), default=(0, 0))
    return cuts.total(), separator == "\t", alike, width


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
