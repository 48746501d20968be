import re
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from causalweb.core.errors import InputError, quoted


class Row(NamedTuple):
    """The line on which a row starts, and its cells as text. An empty cell is ""."""

    line: int
    cells: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    """A header as it was written, and the rows under it, each as wide as the header."""

    path: Path
    header: tuple[str, ...]
    rows: tuple[Row, ...]

    def find(self, *names: str) -> int | None:
        """The column that goes by the first of these names, whatever its case and spacing."""
        for name in names:
            found = [i for i, title in enumerate(self.header) if title == name] or [
                i for i, title in enumerate(self.header) if _plain(title) == _plain(name)
            ]
            if len(found) > 1:
                problem = f"{len(found)} columns are called {quoted(name)}. Rename all but one."
                raise InputError(problem, path=self.path)
            if found:
                return found[0]
        return None

    def column(self, name: str) -> int:
        """As `find`, for a column that has to be there."""
        if (index := self.find(name)) is None:
            problem = f"no column is called {quoted(name)}. The columns are {self.listing()}."
            raise InputError(problem, path=self.path)
        return index

    def listing(self) -> str:
        """The header, short enough to stand in a message."""
        names = ", ".join(quoted(name, longest=30) for name in self.header[:12])
        return f"{names} and {len(self.header) - 12} more" if len(self.header) > 12 else names


def _plain(name: str) -> str:
    return re.sub(r"[\s_-]+", "", name).casefold()
