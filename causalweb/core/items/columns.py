"""Which column of a table holds which part of an item."""

from collections.abc import Mapping

from causalweb.core.errors import InputError, quoted
from causalweb.core.items.kinds import Kind
from causalweb.core.tables import Table

_NEEDED = {
    Kind.CHOICE: ("premise", "asks_for", "first", "second"),
    Kind.PAIR: ("cause", "effect"),
    Kind.DIRECTION: ("first", "second"),
}
_SHARED = ("label", "id", "tags", "note", "votes")

# The parts that each kind can take from a table, in the order that we write them.
PARTS = {
    Kind.CHOICE: (*_NEEDED[Kind.CHOICE], *_SHARED),
    Kind.DIRECTION: (*_NEEDED[Kind.DIRECTION], "sentence", *_SHARED),
    Kind.PAIR: (*_NEEDED[Kind.PAIR], *_SHARED),
}

_NUMBERED = ("alternative", "choice", "hypothesis", "option", "alt", "a", "e", "entity", "segment")
_OTHER_NAMES = {
    "premise": ("p",),
    "asks_for": ("ask for", "question", "asks"),
    "first": (*(f"{n} 1" for n in _NUMBERED), *(f"{n} a" for n in _NUMBERED[:5]), "a"),
    "second": (*(f"{n} 2" for n in _NUMBERED), *(f"{n} b" for n in _NUMBERED[:5]), "b"),
    "sentence": ("context", "text"),
    "cause": ("cause text",),
    "effect": ("effect text", "consequence"),
    "label": ("gold", "gold label", "answer", "correct", "most plausible alternative", "causal"),
    "id": ("key", "item id", "item", "idx", "index", "uid"),
    "tags": ("tag",),
    "note": ("notes", "comment"),
    "votes": (),
}


def usual_columns(table: Table) -> dict[str, str]:
    """The column for each part that the table has under a usual name."""
    found = {part: table.find(part, *names) for part, names in _OTHER_NAMES.items()}
    return {part: table.header[index] for part, index in found.items() if index is not None}


def likely_kind(columns: Mapping[str, str]) -> Kind | None:
    """The kind that has most of the parts it needs. Only a choice item has a premise."""
    if columns.get("premise"):
        return Kind.CHOICE
    found = {k: sum(bool(columns.get(p)) for p in _NEEDED[k]) for k in (Kind.PAIR, Kind.DIRECTION)}
    kind = max(found, key=found.__getitem__)
    # Two alternatives and what is asked for: a choice item whose premise has another name.
    if kind is Kind.DIRECTION and columns.get("asks_for"):
        return Kind.CHOICE
    return kind if found[kind] else None


def match_columns(
    table: Table, kind: Kind | None, given: Mapping[str, str]
) -> tuple[Kind, dict[str, int]]:
    """The kind, and each part's column: as given, else by its usual name. Given "" is none."""
    taken = {table.header[table.column(name)] for name in given.values() if name}
    usual = {part: name for part, name in usual_columns(table).items() if name not in taken}
    columns = usual | dict(given)
    kind = kind or likely_kind(columns)
    if kind is None:
        raise InputError(
            "this is no benchmark format that causalweb reads, and as a table its header "
            f"({table.listing()}) names no items. A table needs the columns "
            + "; or ".join(", ".join(parts) for parts in _NEEDED.values())
            + ". Rename the columns, or match them.",
            path=table.path,
        )
    if stray := [part for part, name in given.items() if name and part not in PARTS[kind]]:
        raise InputError(
            f"A {kind} item has no part {quoted(stray[0])}. Its parts are {', '.join(PARTS[kind])}."
        )
    if missing := [part for part in _NEEDED[kind] if not columns.get(part)]:
        raise InputError(
            f"{kind} items need a column for {' and '.join(missing)}, but the columns are "
            f"{table.listing()}. Rename the columns, or match them.",
            path=table.path,
        )
    return kind, {part: table.column(columns[part]) for part in PARTS[kind] if columns.get(part)}
