"""What the readers of edge files share: the text in large blocks, and the checked edges."""

import io
import os
import re
from array import array
from collections.abc import Callable, Iterator, Mapping
from functools import lru_cache
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, NamedTuple

import numpy as np
from scipy import sparse

from causalweb.core.errors import InputError, quoted
from causalweb.core.files import as_text, check_text, line_too_long
from causalweb.core.network.memory import Network
from causalweb.core.progress import Progress

if TYPE_CHECKING:
    from pyarrow import Array

# One line of CauseNet holds every sentence behind an edge.
MAX_LINE_LENGTH = 64_000_000

_BLOCK_LENGTH = 16_000_000

MAX_EDGES = 250_000_000
MAX_TERM_LENGTH = 500
MAX_COUNT = 10**12
MAX_EVIDENCES = 10**18

# R writes 1e+05 and pandas 3.0. "1.000" is a thousand in some countries, and so is refused.
_WHOLE = re.compile(r"[0-9]+([.,]0{1,2}|(\.[0-9]+)?[eE]\+?[0-9]+)?")
_GROUPED = re.compile(r"[1-9][0-9]{0,2}([,\s][0-9]{3})+")


class Block(NamedTuple):
    first_line: int
    text: str

    def lines(self) -> Iterator[tuple[int, str]]:
        return enumerate(io.StringIO(self.text), self.first_line)


def read_blocks(
    stream: IO[bytes], file: IO[bytes], path: Path, progress: Progress
) -> Iterator[Block]:
    """Some megabytes of whole lines at a time, and at least one block.

    `stream` is read out of `file`, whose position tells the progress.
    """
    text = as_text(stream)
    line, size = 1, path.stat().st_size
    while (block := text.read(_BLOCK_LENGTH)) or line == 1:
        if len(rest := text.readline(MAX_LINE_LENGTH)) == MAX_LINE_LENGTH:
            raise line_too_long(path, line + block.count("\n"), MAX_LINE_LENGTH)
        block += rest
        check_text(block, path, line)
        yield Block(line, block)
        line += block.count("\n") or 1
        progress("Reading edges", os.lseek(file.fileno(), 0, os.SEEK_CUR) if size else 0, size)


class EdgeList:
    """Gathers the edges of a file, whatever its format, and checks every term and count."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._ids: dict[str, int] = {}
        self._remembered_id = lru_cache(2**20)(self._id)
        self._columns = array("i"), array("i"), array("q")

    def add(self, cause: str, effect: str, count: int) -> None:
        values = self._id(cause), self._id(effect), count
        for column, value in zip(self._columns, values, strict=True):
            column.append(value)
        self._check_size()

    def extend(
        self,
        causes: "Array",
        effects: "Array",
        counts: "Array",
        spelling: Callable[[str], str] = str,
    ) -> None:
        """Add all the rows of three columns of text, or raise and add none.

        `spelling` turns a cell into its term, where a format has a way of its own to write one.
        """
        values = (
            _by_distinct(causes, lambda cell: self._remembered_id(spelling(cell)), "i"),
            _by_distinct(effects, lambda cell: self._remembered_id(spelling(cell)), "i"),
            _by_distinct(counts, read_count, "q"),
        )
        for column, more in zip(self._columns, values, strict=True):
            column.frombytes(more)
        self._check_size()

    def network(self, recipe: Mapping[str, Any]) -> Network:
        causes, effects, counts = map(np.asarray, self._columns)
        if not (total := counts.sum(dtype=float)):
            raise InputError("the file holds no edge.", path=self.path)
        if total > MAX_EVIDENCES:
            problem = f"the sum of the counts passes the limit of {MAX_EVIDENCES:.0e}."
            raise InputError(problem, path=self.path)
        matrix = sparse.coo_array((counts, (causes, effects)), shape=(len(self._ids),) * 2)
        return Network.from_matrices(list(self._ids), counts=matrix, recipe=recipe)

    def _id(self, cell: str) -> int:
        term = " ".join(cell.lower().split())
        if not term:
            raise InputError("a term is empty.")
        if len(term) > MAX_TERM_LENGTH:
            raise InputError(f"{quoted(term)} passes the limit of {MAX_TERM_LENGTH} characters.")
        return self._ids.setdefault(term, len(self._ids))

    def _check_size(self) -> None:
        if len(self._columns[0]) > MAX_EDGES:
            raise InputError(f"the file passes the limit of {MAX_EDGES:,} edges.")


def read_count(cell: str) -> int:
    digits = cell.strip()
    if _GROUPED.fullmatch(digits):
        digits = re.sub(r"\D", "", digits)
    if (
        not _WHOLE.fullmatch(digits)
        or (count := float(digits.replace(",", "."))) > MAX_COUNT
        or count % 1
    ):
        raise InputError(
            f"the count {quoted(cell)} is not a whole number from 0 to {MAX_COUNT:,} "
            "in plain digits."
        )
    return int(count)


def _by_distinct(cells: "Array", read: Callable[[str], int], typecode: str) -> bytes:
    encoded = cells.fill_null("").dictionary_encode()
    distinct = np.fromiter(map(read, encoded.dictionary.to_pylist()), dtype=typecode)
    return distinct[encoded.indices.to_numpy()].tobytes()
