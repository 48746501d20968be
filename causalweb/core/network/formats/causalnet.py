"""The paper's format: cause, effect and count on each line, between tabs, with no header."""

import csv
import io
from array import array
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from scipy import sparse

from causalweb.core.errors import InputError, quoted
from causalweb.core.files import read_lines, sha256, write_bytes
from causalweb.core.network.counts import Role
from causalweb.core.network.memory import Network
from causalweb.core.progress import Progress

MAX_TERM_LENGTH = 500
MAX_COUNT = 10**12

_SHAPE = "A network file has a cause, an effect and a count on each line, between tabs."
_OPENING_LINES = 20


def read(path: Path, progress: Progress) -> Network:
    """Terms are lower-cased, and the counts of an edge that is listed twice are added."""
    ids = _TermIds()
    causes, effects, counts = array("i"), array("i"), array("q")
    for line, cells in _rows(path):
        try:
            cause, effect, count = _three(cells)
            causes.append(ids[cause])
            effects.append(ids[effect])
            counts.append(_count(count))
        except InputError as error:
            raise InputError(str(error), path=path, line=line) from None
        if line % 100_000 == 0:
            progress("Reading edges", line)
    if not np.any(counts):
        raise InputError(f"the file holds no edge. {_SHAPE}", path=path)
    return Network.from_matrices(
        list(ids.by_term),
        counts=sparse.coo_array((counts, (causes, effects)), shape=(len(ids.by_term),) * 2),
        recipe={"format": "causalnet", "sources": [{"name": path.name, "sha256": sha256(path)}]},
    )


def write(network: Network, path: Path, progress: Progress) -> None:
    terms = network.vocabulary.terms
    with write_bytes(path) as stream, io.TextIOWrapper(stream, "utf-8", newline="") as text:
        writer = csv.writer(text, delimiter="\t", lineterminator="\n")
        for row in network.rows(range(len(terms)), Role.CAUSE):
            edges = zip(row.neighbours.tolist(), row.counts.tolist(), strict=True)
            writer.writerows((terms[row.term], terms[effect], count) for effect, count in edges)
            progress("Writing terms", row.term + 1, len(terms))


class _TermIds(dict[str, int]):
    """Ids by the cell as it was typed, so that each spelling is checked only once."""

    def __init__(self) -> None:
        self.by_term: dict[str, int] = {}

    def __missing__(self, cell: str) -> int:
        term = " ".join(cell.lower().split())
        if not term or "\n" in cell:
            raise InputError(f"a term is empty, or opens a quote that it does not close. {_SHAPE}")
        if len(term) > MAX_TERM_LENGTH:
            raise InputError(f"{quoted(term)} passes the limit of {MAX_TERM_LENGTH} characters.")
        self[cell] = self.by_term.setdefault(term, len(self.by_term))
        return self[cell]


def _rows(path: Path) -> Iterator[tuple[int, list[str]]]:
    """The rows that hold something, below the header if a spreadsheet added one."""
    opening = [line for _, line in islice(read_lines(path), _OPENING_LINES)]
    separator = max("\t;,", key=lambda mark: sum(line.count(mark) >= 2 for line in opening))
    reader = csv.reader((line for _, line in read_lines(path)), delimiter=separator)
    try:
        headers = (_is_header(cells) for cells in csv.reader(opening, delimiter=separator))
        skipped = next((rows for rows, found in enumerate(headers, 1) if found), 0)
        for cells in islice(reader, skipped, None):
            if "".join(cells).strip():
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"{error}. {_SHAPE}", path=path, line=reader.line_num) from error


def _is_header(cells: list[str]) -> bool:
    names = [cell.strip().lower() for cell in cells[:3]]
    return len(names) == 3 and names[:2] == ["cause", "effect"] and not names[2][:1].isdecimal()


def _three(cells: list[str]) -> list[str]:
    if len(cells) == 3:
        return cells
    if len(cells) < 3 or "".join(cells[3:]).strip():
        raise InputError(f"expected 3 cells and found {len(cells)}. {_SHAPE}")
    return cells[:3]


def _count(cell: str) -> int:
    digits = cell.strip().removesuffix(".0")
    if not digits.isdecimal() or len(digits) > 13 or (count := int(digits)) > MAX_COUNT:
        raise InputError(
            f"the count {quoted(cell)} is not a whole number from 0 to {MAX_COUNT:,} "
            f"in plain digits. {_SHAPE}"
        )
    return count
