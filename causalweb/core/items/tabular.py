"""Items in a table, a row each: which column holds which part, and how a row is read or written.

This reads a user's own tables, our downloads, SuperGLUE's COPA and e-CARE.
"""

import json
import math
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from causalweb.core.claims.claim import Relation
from causalweb.core.errors import InputError, listed, located, quoted
from causalweb.core.items.kinds import (
    CLAIM_PARTS,
    AnyItem,
    ChoiceItem,
    DirectionItem,
    Kind,
    PairItem,
    Records,
)
from causalweb.core.items.labels import (
    RELATION,
    Spellings,
    first_number,
    is_other_relation,
    read_label,
    spellings_of,
)
from causalweb.core.items.semeval import is_marked, mark, unmark
from causalweb.core.tables import (
    Choices,
    ColumnRole,
    Header,
    Match,
    Shape,
    Table,
    match_columns,
    read_table,
    titles_of,
)
from causalweb.core.tables.values import as_ids

_NUMBERED = ("alternative", "choice", "hypothesis", "option", "alt", "a", "e", "entity", "segment")
_GOLD = (
    "labels",
    "gold",
    "gold label",
    "answer",
    "correct",
    "most plausible alternative",
    "causal",
)

# Tokenised copies of SemEval have spaces inside the marks.
_PADDED_MARK = re.compile(r"(<e[12]>) +| +(</e[12]>)")
_MARK = re.compile(r"</?e[12]>")

_RELATIONS = {word: each.value for each in Relation for word in (each.value, each.verb)}


def _alternative(name: str, number: int, letter: str, *, needed: bool = True) -> ColumnRole:
    titles = (*(f"{n} {number}" for n in _NUMBERED), *(f"{n} {letter}" for n in _NUMBERED[:5]))
    return ColumnRole(name, titles, (letter,), needed=needed)


def _shared(*more_gold: str) -> tuple[ColumnRole, ...]:
    return (
        ColumnRole("label", (*_GOLD, *more_gold), needed=False, caption="Gold label"),
        ColumnRole("id", ("key", "item id", "uid"), ("item", "idx", "index"), needed=False),
        ColumnRole("tags", vague=("tag",), needed=False),
        ColumnRole("note", ("notes",), ("comment",), needed=False),
        ColumnRole("votes", needed=False),
    )


def _direction(*, marked: bool) -> Shape:
    """The shape of direction items. If the sentence is `marked`, its segments need no columns."""
    first = _alternative("first", 1, "a", needed=not marked)
    second = _alternative("second", 2, "b", needed=not marked)
    sentence = ColumnRole("sentence", vague=("context", "text"), needed=False)
    return Shape("direction", "a direction item", (first, second, sentence, *_shared("relation")))


_CHOICE = Shape(
    "choice",
    "a choice item",
    (
        ColumnRole("premise", vague=("p",)),
        ColumnRole(
            "asks_for", ("ask for", "asks"), ("question",), caption="Asks for (cause or effect)"
        ),
        _alternative("first", 1, "a"),
        _alternative("second", 2, "b"),
        *_shared(),
    ),
)
_PAIR = Shape(
    "pair",
    "a pair item",
    (
        ColumnRole("cause", vague=("cause text",)),
        ColumnRole("effect", vague=("effect text", "consequence")),
        *(ColumnRole(part, needed=False) for part in CLAIM_PARTS),
        *_shared(),
    ),
)
SHAPES = (_PAIR, _CHOICE, _direction(marked=False))
_HEADER = Header(titles_of(*SHAPES), is_data=lambda cells: any(map(is_marked, cells)))

# The parts that each kind can take from a table, in the order that we write them.
PARTS = {Kind(shape.name): tuple(role.name for role in shape.roles) for shape in SHAPES}


def match_items(path: Path, choices: Choices) -> Match:
    table = read_table(path, _HEADER, sheet=choices.sheet)
    hints: dict[str, Sequence[int]] = {"relation": _relation_columns(table)}
    if marked := _full_of(table, is_marked):
        hints["sentence"] = marked
    if not table.has("cause", "effect") and (relations := _full_of(table, RELATION.match)):
        hints["label"] = sorted({*relations, *table.called("label", *_GOLD)})
    direction = _direction(marked="sentence" in hints)
    shapes = (_PAIR, _CHOICE, direction)
    likely = _likely(table, choices, direction)
    match = match_columns(table, shapes, choices, likely=likely, hints=hints)
    if not (match.columns or choices.shape):
        needed = "; or ".join(", ".join(r.name for r in s.roles if r.needed) for s in SHAPES)
        question = (
            "this is no benchmark format that causalweb reads. As a table, it needs columns for "
            f"{needed}. Choose them from {listed(table.titles)}."
        )
        return replace(match, doubts=dict.fromkeys(match.doubts, question))
    if match.shape is _PAIR and not choices.titles("sentence"):
        # Of several sentences none is the pair's own, and a pair needs none.
        return replace(match, doubts={r: q for r, q in match.doubts.items() if r != "sentence"})
    if match.shape is _PAIR or (label := match.column("label")) is None:
        return match
    # SuperGLUE and e-CARE count from 0, which labels that are all 1 would not show.
    usual = int(match.column("first") not in table.called("choice1", "hypothesis1"))
    if (first := first_number(table.cells(label), choices.count_from, usual)) is None:
        return match
    return match.setting("count_from", first)


def _likely(table: Table, choices: Choices, direction: Shape) -> Sequence[Shape]:
    def shown(*roles: ColumnRole) -> list[bool]:
        return [bool(choices.titles(role.name) or role.candidates(table)) for role in roles]

    # A sentence speaks for a direction item, unless the table's two texts are only a pair's.
    is_direction = all(shown(*(role for role in direction.roles if role.needed)))
    if choices.titles("sentence"):
        return [direction] if is_direction or not any(shown(*_PAIR.roles[:2])) else [_PAIR]
    # No direction item has a premise or a question.
    if any(role.candidates(table) for role in _CHOICE.roles[:2]):
        return [_PAIR, _CHOICE]
    if table.has("sentence") and not any(shown(*_PAIR.roles[:2])):
        return [direction]
    return [_PAIR, direction]


def _relation_columns(table: Table) -> list[int]:
    """The column `relation`, unless it has another scheme's words, such as ConceptNet's.

    Among claims with their sentences an unknown word is a slip, which reading then points out.
    """
    if len(columns := table.called("relation")) != 1:
        return []
    words = set(map(_relation, table.cells(columns[0]))) - {""}
    known = words & set(Relation)
    has_claims = table.has("sentence") and known - {Relation.CAUSES}
    return columns if words == known or has_claims else []


def _relation(cell: str) -> str:
    return _RELATIONS.get(" ".join(cell.lower().removesuffix(".").split()), cell)


def read(match: Match) -> Records:
    match.check()
    kind, columns = Kind(match.shape.name), match.columns
    spellings = spellings_of(kind, match.settings.get("count_from"))
    ids = as_ids(match.table.cells(columns["id"])) if "id" in columns else {}
    for number, (line, row) in enumerate(match.table.rows, 1):
        cells = {part: row[index] for part, index in columns.items()}
        cells["id"] = ids[cells["id"]] if ids else str(number)
        if kind is Kind.DIRECTION and is_other_relation(cells.get("label", "")):
            yield line, "not Cause-Effect"
            continue
        with located(match.table.path, line):
            yield line, _item(kind, cells, spellings)


def items_table(
    kind: Kind, items: Iterable[AnyItem], *, has_claims: bool = False
) -> tuple[tuple[str, ...], Iterator[list[object]]]:
    """The header and rows of a table that reads back as these items.

    Pair items get columns for their relations and sentences only with `has_claims`.
    """
    unused = CLAIM_PARTS if kind is Kind.PAIR and not has_claims else ()
    header = ("id", *(part for part in PARTS[kind] if part not in ("id", *unused)))

    def row(item: AnyItem) -> list[object]:
        cells = item.to_json() | {"id": item.key, "tags": ", ".join(item.tags)}
        if isinstance(item, DirectionItem):
            cells["sentence"] = mark(item)
        return [cells.get(part) or None for part in header]

    return header, map(row, items)


def _full_of(table: Table, fits: Callable[[str], object]) -> Sequence[int]:
    opening = [row.cells for row in table.rows[:100]]
    return [
        column
        for column, cells in enumerate(zip(*opening, strict=True))
        if any(cells) and all(map(fits, filter(None, cells)))
    ]


def _item(kind: Kind, cells: Mapping[str, str], spellings: Spellings) -> AnyItem:
    label = cells.get("label", "")
    parts: dict[str, Any] = {
        "key": cells["id"],
        "tags": _tags(cells.get("tags", "")),
        "note": cells.get("note", ""),
        "votes": _votes(cells.get("votes", ""), kind),
    }
    if kind is Kind.PAIR:
        parts["label"] = read_label(label, spellings)
        parts["relation"] = _relation(cells.get("relation", ""))
        parts["sentence"] = _MARK.sub("", cells.get("sentence", ""))
        return PairItem(cause=cells["cause"], effect=cells["effect"], **parts)
    if kind is Kind.DIRECTION:
        parts |= _segments(cells)
    else:
        parts |= {part: cells[part] for part in ("premise", "first", "second")}
        parts["asks_for"] = cells["asks_for"].lower().removesuffix(".")
    parts["label"] = read_label(label, spellings, (parts["first"], parts["second"]))
    return DirectionItem(**parts) if kind is Kind.DIRECTION else ChoiceItem(**parts)


def _segments(cells: Mapping[str, str]) -> dict[str, Any]:
    """The two segments are in columns of their own, or marked in the sentence, or both."""
    sentence, spans, marked = cells.get("sentence", ""), None, ["", ""]
    if is_marked(sentence):
        sentence, spans = unmark(_PADDED_MARK.sub(r"\1\2", sentence))
        marked = [sentence[start:end] for start, end in spans]
    first, second = cells.get("first", marked[0]), cells.get("second", marked[1])
    return {"first": first, "second": second, "sentence": sentence, "spans": spans}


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
