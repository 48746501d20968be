"""Tables with a document in each row."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from causalweb.core.corpus.readers.documents import RawDocument
from causalweb.core.errors import InputError, quoted
from causalweb.core.files import MAX_LINE_LENGTH
from causalweb.core.stats.ratings import as_number
from causalweb.core.tables import (
    Choices,
    ColumnRole,
    Header,
    Match,
    Shape,
    Table,
    match_columns,
    read_opening,
    stream_rows,
    titles_of,
)
from causalweb.core.tables.json_records import json_cell, json_text
from causalweb.core.tables.table import plain

DOCUMENT = Shape(
    "document", "a document", (ColumnRole("text", vague=("content", "body", "sentence")),)
)

# The titles of the columns that say which document a row is, the surest first.
_PROVENANCE = {
    "id": ("id", "doc id", "document id", "article id", "page id", "uuid", "identifier"),
    "title": ("title", "headline", "doc title", "document title", "article title", "page title"),
    "url": ("url", "uri", "link", "source url", "article url", "page url", "permalink", "href"),
}
# Dolma, datatrove and RedPajama keep them in an object.
_NESTS = ("metadata", "meta")
# What R, pandas and SQL write for a gap. As a title, it would make one document of many.
_GAPS = frozenset(("NA", "N/A", "n/a", "#N/A", "NaN", "nan", "None", "NULL", "null", "\\N"))


def match_text(path: Path, choices: Choices) -> Match:
    names = set(map(plain, (*titles_of(DOCUMENT), *choices.titles("text"))))

    def is_data(cells: Sequence[str]) -> bool:
        return names.isdisjoint(map(plain, cells)) and any(map(_is_sentence, cells))

    header = Header(names, is_data)
    return match_columns(read_opening(path, header, sheet=choices.sheet), [DOCUMENT], choices)


def with_provenance(match: Match) -> Match:
    """The match with the columns of the id, title and URL added. One in doubt is left unread."""
    found = {role: _provenance_column(match.table, role, match.unread) for role in _PROVENANCE}
    roles = *match.shape.roles, *(ColumnRole(role, needed=False) for role in _PROVENANCE)
    return replace(match, shape=replace(match.shape, roles=roles), found={**match.found, **found})


def entries(match: Match) -> Iterator[RawDocument]:
    match.check()
    table, column = match.table, match.columns["text"]
    opening = list(filter(None, table.cells(column)))
    if opening and not any(map(_is_text, opening)):
        raise InputError(f"the column {quoted(table.titles[column])} is not text.", path=table.path)
    # A key of JSON that the opening rows lack may yet come, so it is looked for by its usual name.
    keys = {role: role for role in _PROVENANCE if role not in table.header}
    keys |= {role: table.header[c] for role, c in match.columns.items() if role in _PROVENANCE}
    nested = {role for role, key in keys.items() if plain(key) in _NESTS}
    for line, (text, *cells) in stream_rows(table, [column], optional=list(keys.values())):
        if len(text) >= MAX_LINE_LENGTH:
            problem = f"the text reaches the limit of {MAX_LINE_LENGTH:,} characters."
            raise InputError(problem, path=table.path, line=line)
        values = {
            role: _nested(cell, role) if role in nested else cell
            for role, cell in zip(keys, cells, strict=True)
        }
        given = {
            role: value for role, value in values.items() if value.strip() and value not in _GAPS
        }
        yield RawDocument(text, **{"id": str(line), **given})


def _provenance_column(table: Table, role: str, unread: Sequence[int]) -> tuple[int, ...]:
    for title in _PROVENANCE[role]:
        if columns := table.called(title):
            exact = [column for column in columns if table.header[column] == title]
            if len(columns := exact or columns) == 1 and columns[0] in unread:
                return (columns[0],)
    for column in table.called(*_NESTS):
        if column in unread and any(_nested(cell, role) for cell in table.cells(column)):
            return (column,)
    return ()


def _nested(cell: str, key: str) -> str:
    return json_text(held.get(key)) if isinstance(held := json_cell(cell), Mapping) else ""


def _is_text(cell: str) -> bool:
    return as_number(cell) is None and isinstance(json_cell(cell), str)


def _is_sentence(cell: str) -> bool:
    return cell.endswith(".") and len(cell.split()) > 2
