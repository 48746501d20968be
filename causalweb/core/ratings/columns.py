"""The shape of a table of ratings, and which of its columns hold answers."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from causalweb.core.errors import InputError, listed, quoted
from causalweb.core.ratings import wide
from causalweb.core.ratings.exports import OWN_FORMAT, recognise
from causalweb.core.ratings.spellings import possible_gaps
from causalweb.core.stats.ratings import FEW_LABELS, as_number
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
from causalweb.core.tables.roles import chosen_columns
from causalweb.core.tables.table import words_of


def _role(name: str, clear: Sequence[str], vague: Sequence[str]) -> ColumnRole:
    """A role whose titles may also end in "id"."""
    return ColumnRole(
        name, (*clear, *(f"{n} id" for n in clear)), (*vague, *(f"{n} id" for n in vague))
    )


_ITEM = _role(
    "item",
    ("item", "unit", "units", "task", "uid", "instance", "example", "stimulus"),
    ("subject", "case", "patient", "question", "sentence", "document", "doc", "pair", "id"),
)
_JUDGE = _role("judge", wide.JUDGE_WORDS, ("participant", "respondent", "user", "username", "name"))
_LABEL = ColumnRole("label", wide.LABEL_WORDS, ("score", "choice", "category", "code", "value"))

LONG = Shape("judgment", "one judgment", (_ITEM, _JUDGE, _LABEL))
BY_ITEM = Shape(
    "item",
    "an item, with a column for each judge",
    (replace(_ITEM, needed=False), ColumnRole("judges", many=True, caption="The judges' columns")),
)
BY_JUDGE = Shape(
    "judge",
    "a judge, with a column for each item",
    (
        replace(_JUDGE, needed=False, vague=(*_JUDGE.vague, "id", "subject")),
        ColumnRole("items", many=True, caption="The items' columns"),
    ),
)
SHAPES = (LONG, BY_ITEM, BY_JUDGE)

Hints = Mapping[str, Sequence[int]]


def match_ratings(path: Path, choices: Choices) -> Match:
    table = read_table(path, Header(titles_of(LONG)), sheet=choices.sheet)
    hints: Hints = {}
    if table.rows:
        table, hints = recognise(table, names_items=bool(_ITEM.candidates(table)))
    if not table.rows:
        reasons = "".join(f" Left out {n:,}: {why}." for why, n in table.left_out.items())
        raise InputError(f"the table holds no ratings.{reasons}", path=path)
    hints = {**_hints(table), **hints}
    chosen = {role: found for role, found in chosen_columns(table, choices).items() if found}
    every = range(len(table.header))
    offered = {"judges": every, "items": every, **hints}
    likely = _likely_shapes(table, hints, chosen)
    match = match_columns(table, SHAPES, choices, likely=likely, hints=offered)
    if match.shape is LONG:
        for role, checked in (("item", _with_item_checked), ("label", _with_label_checked)):
            if not (match.doubts or role in chosen or table.format == OWN_FORMAT):
                match = checked(match)
    elif match.shape.roles[1].name not in choices.columns and "shape" not in match.doubts:
        is_sure = bool(choices.shape or chosen) or "items" in hints
        match = wide.with_answer_columns(match, shape_is_sure=is_sure)
    return _with_gaps(match, choices.na)


def _hints(table: Table) -> dict[str, Sequence[int]]:
    """The candidates of those roles for which the whole header says more than single titles do."""
    if table.has("item", "judge", "label"):  # our own format, whatever else it holds
        return {role.name: table.called(role.name) for role in LONG.roles}
    items = _ITEM.candidates(table)
    # An id and a text that name the same rows are one item, and the id names it better.
    ids = [column for column in items if table.header[column].casefold().endswith("id")]
    if len(ids) == 1:
        own, texts = table.cells(ids[0]), list(map(table.cells, items))
        is_wide = not _LABEL.candidates(table)
        if all(_determine(own, text) and (is_wide or _determine(text, own)) for text in texts):
            return {"item": ids}
    ids = [c for c, title in enumerate(table.header) if words_of(title)[1:][-1:] == ["id"]]
    if not items and len(ids := sorted(set(ids) - set(_JUDGE.candidates(table)))) == 1:
        return {"item": ids}
    # R and pandas write the names of rows under no title.
    if not (table.header[0] or items or _JUDGE.candidates(table)):
        return {"item": [0], "judge": [0]}
    return {}


def _likely_shapes(table: Table, hints: Hints, chosen: Hints) -> Sequence[Shape]:
    if "items" in hints:
        return [BY_JUDGE]
    item, judge, label = (
        chosen.get(role.name, hints.get(role.name, role.candidates(table))) for role in LONG.roles
    )
    if "label" in hints or (item and judge and item != judge and (label or _repeats(table, item))):
        return [LONG]
    rest = [title for c, title in enumerate(table.header) if c not in (*item, *judge)]
    judges, items = (
        sum(map(is_numbered, rest)) > 1
        for is_numbered in (wide.is_titled_judge, wide.is_numbered_item)
    )
    if chosen.keys() in ({"item"}, {"judge"}) and not label:
        return [BY_ITEM if "item" in chosen else BY_JUDGE]
    if judges != items and not (items and table.called("item")):
        return [BY_ITEM if judges else BY_JUDGE]
    if not items and item and item == judge:  # under no title
        are_people = {wide.family_of(title) for title in rest} == {(wide.Likeness.NAME, ())}
        return [BY_ITEM] if are_people else [BY_ITEM, BY_JUDGE]
    if items or (item and judge):
        return [BY_ITEM, BY_JUDGE]
    if item and not _repeats(table, item):
        return [BY_ITEM]
    if judge and not _repeats(table, judge):
        return [BY_ITEM, BY_JUDGE] if judge == table.called("name") else [BY_JUDGE]
    return [LONG]


def _repeats(table: Table, columns: Sequence[int]) -> bool:
    return any(_recurs(table.cells(column)) for column in columns)


def _with_gaps(match: Match, chosen: str) -> Match:
    """Settle or ask whether "NA" is a label. A tool's export leaves a missing answer blank."""
    table = match.table
    columns = [c for role in ("label", "judges", "items") for c in match.found.get(role, ())]
    if not (gaps := possible_gaps({cell for column in columns for cell in table.cells(column)})):
        return match
    if match.shape is LONG and table.format != "table" and as_number(gaps[0]) is None:
        chosen = chosen or "label"
    if chosen:
        return match.setting("na", chosen)
    question = f"{quoted(min(gaps))} may be a label, or stand for no answer. Choose which."
    return replace(match, doubts={**match.doubts, "na": question}).setting("na", None)


def _with_item_checked(match: Match) -> Match:
    """Doubt the item's column if judges answered many of its values again and again."""
    table, item = match.table, match.columns["item"]
    items, judges = table.cells(item), table.cells(match.columns["judge"])
    if (answered := _distinct(items, judges)) > 0.8 * len(items):
        return match
    others = {c: cells for c in match.unread if _recurs(cells := table.cells(c))}
    if rivals := [c for c, cells in others.items() if _distinct(cells, judges) > 1.2 * answered]:
        return _doubting(match, "item", rivals, "judges answered the first many times over")
    for column, cells in others.items():
        if _distinct(cells) <= FEW_LABELS and _distinct(items, judges, cells) == len(items):
            question = (
                f"judges answered an item once for each {quoted(table.titles[column])}. Keep the "
                "rows of only one, or choose the item's column to let the last answer count."
            )
            return match.without("item").asking("item", question)
    return match


def _with_label_checked(match: Match) -> Match:
    """Doubt the label's column if all of an item's judges share its value, as with gold labels."""
    table = match.table
    items, judges, labels = (table.cells(match.columns[r.name]) for r in match.shape.roles)
    if not (_determine(items, labels) and _distinct(items, judges) > _distinct(items)):
        return match
    *_, role = match.shape.roles
    titled, few = table.called(*role.titles, *role.vague), min(FEW_LABELS, len(items) / 4)
    rivals = [
        column
        for column, cells in ((column, table.cells(column)) for column in match.unread)
        if column in titled or _distinct(cells) <= few
        if not (_determine(items, cells) or _determine(judges, cells))
    ]
    why = "the first never differs between judges, as with gold labels"
    return _doubting(match, "label", rivals, why) if rivals else match


def _doubting(match: Match, role: str, rivals: Sequence[int], why: str) -> Match:
    names = listed((match.table.titles[c] for c in (match.columns[role], *rivals)), last="or")
    return match.without(role).asking(role, f"the {role} may be {names}: {why}. Choose one.")


def _distinct(*columns: Sequence[str]) -> int:
    return len(set(zip(*columns, strict=True)))


def _recurs(cells: Sequence[str]) -> bool:
    """Whether the rows mostly share their cell with another, as a long table's share an item."""
    return _distinct(cells) <= 0.75 * len(cells)


def _determine(cells: Sequence[str], others: Sequence[str]) -> bool:
    """Whether rows that have the same cell have the same other cell, where they have one."""
    pairs = {(cell, other) for cell, other in zip(cells, others, strict=True) if other}
    return len(pairs) == len({cell for cell, _ in pairs})
