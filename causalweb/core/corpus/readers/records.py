"""Tables with a document in each row: JSON Lines, CSV and Parquet."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice
from pathlib import Path

from causalweb.core.errors import InputError, quoted
from causalweb.core.files import MAX_LINE_LENGTH, open_bytes
from causalweb.core.tables import Table
from causalweb.core.tables.delimited import delimited_rows
from causalweb.core.tables.jsonlines import json_objects

_USUAL_NAMES = ("text", "content", "body", "sentence")
_MOST_TITLE_ROWS = 20


def json_lines(path: Path, column: str | None) -> Iterator[str]:
    key = None
    for line, record in json_objects(path, checked=False):
        key = key or list(record)[_text_column(path, record, column)]
        if key not in record or not isinstance(record[key], str | None):
            raise InputError(f"the object has no text under {quoted(key)}.", path=path, line=line)
        # Crawled text has a stray NUL or half a surrogate pair, which must not cost the whole file.
        yield (record[key] or "").replace("\0", " ").encode(errors="ignore").decode()


def delimited(path: Path, column: str | None) -> Iterator[str]:
    rows = (row for row in delimited_rows(path) if any(row.cells))
    if not (top := list(islice(rows, _MOST_TITLE_ROWS))):
        return
    headers = (row for row in top if _find(path, row.cells, column) is not None)
    header = next(headers, max(top, key=lambda row: sum(map(bool, row.cells))))
    place, width = _text_column(path, header.cells, column), len(header.cells)
    for line, cells in chain(top[top.index(header) + 1 :], rows):
        if len(cells) <= place or any(cells[width:]):
            problem = (
                f"the row has {len(cells)} cells, but the header on line {header.line} has "
                f"{width}. Put quotation marks around text that holds the separator."
            )
            raise InputError(problem, path=path, line=line)
        yield cells[place]


def parquet(path: Path, column: str | None) -> Iterator[str]:
    import pyarrow.parquet  # slow to import, and seldom needed

    with open_bytes(path) as stream:
        try:
            file = pyarrow.parquet.ParquetFile(stream, buffer_size=2**20, pre_buffer=False)
            names = file.schema_arrow.names
            name = names[_text_column(path, names, column)]
            batches = file.iter_batches(256, columns=[name], use_threads=False)
            texts = chain.from_iterable(batch[name].to_pylist() for batch in batches)
            for row, text in enumerate(texts, 1):
                if not isinstance(text, str | None):
                    raise InputError(f"the column {quoted(name)} is not text.", path=path)
                if text and len(text) >= MAX_LINE_LENGTH:
                    problem = f"row {row:,} reaches the limit of {MAX_LINE_LENGTH:,} characters."
                    raise InputError(problem, path=path)
                yield (text or "").replace("\0", " ")
        except (pyarrow.ArrowException, UnicodeDecodeError) as error:
            problem = "this is not a whole Parquet file. Fetch or copy it again."
            raise InputError(problem, path=path) from error


def _find(path: Path, header: Iterable[str], column: str | None) -> int | None:
    return Table(path, tuple(header), ()).find(*([column] if column else _USUAL_NAMES))


def _text_column(path: Path, header: Iterable[str], column: str | None) -> int:
    if (place := _find(path, header, column)) is None:
        problem = (
            f"no column is called {quoted(column or 'text')}. Name the text column "
            f"(--text-column): the columns are {Table(path, tuple(header), ()).listing()}."
        )
        raise InputError(problem, path=path)
    return place
