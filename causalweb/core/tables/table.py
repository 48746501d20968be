"""A table as it was read: its header, and its rows as text."""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

from causalweb.core.errors import InputError, listed, quoted


class Row(NamedTuple):
    """The line on which a row starts, and its cells as text. An empty cell is ""."""

    line: int
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    """A header as it was written, and the rows under it, each as wide as the header.

    `header_line` is 0 if no line is the header. `format` names the tool that made the file, where
    that is known, and `left_out` counts by reason the rows that are not among `rows`.
    """

    path: Path
    header: tuple[str, ...]
    rows: tuple[Row, ...]
    header_line: int = 0
    separator: str = ""
    sheet: str = ""
    format: str = "table"
    left_out: Mapping[str, int] = field(default_factory=dict)

    @cached_property
    def titles(self) -> tuple[str, ...]:
        """What each column is called: as in the header, with its number if that does not tell."""
        times = Counter(self.header)
        return tuple(
            f"{title} (column {n})" if title and times[title] > 1 else title or f"column {n}"
            for n, title in enumerate(self.header, 1)
        )

    def called(self, *names: str) -> list[int]:
        """The columns that go by any of these names, whatever their case and spacing."""
        wanted = set(map(plain, names))
        return [column for column, title in enumerate(self.header) if plain(title) in wanted]

    def has(self, *names: str) -> bool:
        return all(map(self.called, names))

    def column(self, name: str) -> int:
        """The one column that a user means by this name, or by "column 3"."""
        if name in self.titles:
            return self.titles.index(name)
        numbered = [c for c in range(len(self.header)) if plain(name) == f"column{c + 1}"]
        if len(found := self.called(name) or numbered) == 1:
            return found[0]
        problem = f"{len(found)} columns are" if found else "no column is"
        raise InputError(
            f"{problem} called {quoted(name)}. The columns are {listed(self.titles)}.",
            path=self.path,
        )

    def cells(self, column: int) -> list[str]:
        return [row.cells[column] for row in self.rows]

    def remade(self, format_name: str, records: Iterable[tuple[int, Mapping[str, str]]]) -> Self:
        """A tool's export as a plain table, from the line and the cells by title of each row."""
        records = list(records)
        header = tuple(dict.fromkeys(title for _, cells in records for title in cells))
        rows = (Row(line, tuple(cells.get(t, "") for t in header)) for line, cells in records)
        return replace(self, header=header, rows=tuple(rows), format=format_name)

    def without(self, reason: str, is_left_out: Callable[[tuple[str, ...]], object]) -> Self:
        rows = tuple(row for row in self.rows if not is_left_out(row.cells))
        left_out = Counter(self.left_out) + Counter({reason: len(self.rows) - len(rows)})
        return replace(self, rows=rows, left_out=dict(left_out))


def plain(name: str) -> str:
    """A column's name, without what people vary in typing it."""
    return re.sub(r"[\s_.:-]+", "", name).casefold()


def words_of(name: str) -> list[str]:
    """The words and numbers in a column's name: "rater", "1" and "answer" in "Rater1_Answer"."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name)
    return re.findall(r"[^\W\d_]+|\d+", spaced.casefold())
