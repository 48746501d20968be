"""Items in a table, a row each: the user's own, our downloads, SuperGLUE's COPA and e-CARE."""

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from causalweb.core.errors import InputError, quoted
from causalweb.core.items.columns import PARTS, match_columns
from causalweb.core.items.kinds import AnyItem, ChoiceItem, DirectionItem, Kind, PairItem
from causalweb.core.items.labels import Spellings, label_spellings, read_label
from causalweb.core.items.reading import Records, is_marked, located, mark, unmark
from causalweb.core.tables import read_table

NAME = "table"


def read(path: Path, kind: Kind | None, given: Mapping[str, str]) -> Records:
    table = read_table(path)
    kind, columns = match_columns(table, kind, given)
    spellings = label_spellings(table, kind, columns)
    for number, (line, row) in enumerate(table.rows, 1):
        if row == table.header:  # files joined with cat
            yield line, "repeats the header"
            continue
        cells = {"id": str(number)} | {part: row[index] for part, index in columns.items()}
        with located(path, line):
            item = _item(kind, cells, spellings)
        yield line, item


def items_table(
    kind: Kind, items: Iterable[AnyItem]
) -> tuple[tuple[str, ...], Iterator[list[object]]]:
    """The header and rows of a table that reads back as these items."""
    header = ("id", *(part for part in PARTS[kind] if part != "id"))

    def row(item: AnyItem) -> list[object]:
        cells = item.to_json() | {"id": item.key, "tags": ", ".join(item.tags)}
        if isinstance(item, DirectionItem):
            cells["sentence"] = mark(item)
        return [cells[part] or None for part in header]

    return header, map(row, items)


def _item(kind: Kind, cells: Mapping[str, str], spellings: Spellings) -> AnyItem:
    shared: dict[str, Any] = {
        "key": cells["id"],
        "label": read_label(cells, spellings),
        "tags": _tags(cells.get("tags", "")),
        "note": cells.get("note", ""),
        "votes": _votes(cells.get("votes", ""), kind),
    }
    if kind is Kind.PAIR:
        return PairItem(cause=cells["cause"], effect=cells["effect"], **shared)
    shared |= {"first": cells["first"], "second": cells["second"]}
    if kind is Kind.CHOICE:
        shared["asks_for"] = cells["asks_for"].lower()
        return ChoiceItem(premise=cells["premise"], **shared)
    sentence, spans = cells.get("sentence", ""), None
    if is_marked(sentence):
        sentence, spans = unmark(sentence)
    return DirectionItem(sentence=sentence, spans=spans, **shared)


def _tags(cell: str) -> tuple[str, ...]:
    """Tags between commas, semicolons or bars, or in a JSON list."""
    if cell.startswith("[") and cell.endswith("]"):
        cell = cell[1:-1].replace('"', "")
    return tuple(dict.fromkeys(filter(None, map(str.strip, re.split("[,;|]", cell)))))


def _votes(cell: str, kind: Kind) -> dict[str, float]:
    if not cell:
        return {}
    try:
        votes = json.loads(cell)
        if all(0 <= count < math.inf and answer.isprintable() for answer, count in votes.items()):
            return votes
    except (AttributeError, RecursionError, TypeError, ValueError):
        pass
    example = json.dumps(dict(zip(kind.answers, (3, 1), strict=True)))
    raise InputError(
        f"the votes are {quoted(cell)}, not counts such as {example}. "
        "Write them so, or rename the column."
    )
