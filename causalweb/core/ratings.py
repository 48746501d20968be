"""Reading tables of ratings: long, with a row for each judgment, or wide, with a cell for each."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from causalweb.core.errors import InputError, quoted
from causalweb.core.stats import Ratings
from causalweb.core.stats.ratings import NO_ANSWER, as_number
from causalweb.core.tables import Table, read_table

__all__ = ["read_ratings"]

_JUDGES = ("judge", "rater", "annotator", "coder", "worker", "observer", "labeler", "reviewer")
# For each role: the names that say so, then those that will do when there is none of the first.
_NAMES = {
    "item": (
        ("item", "unit", "units", "task", "uid", "instance", "example", "stimulus"),
        ("subject", "case", "patient", "question", "sentence", "document", "doc", "id"),
    ),
    "judge": (_JUDGES, ("participant", "user", "username")),
    "label": (
        ("label", "rating", "response", "answer", "annotation", "judgment", "judgement"),
        ("score", "choice", "category", "code", "value"),
    ),
}
_NAMED_AS_JUDGE = re.compile(rf"({'|'.join(_JUDGES)})([\s_.-]+\w+|\d+|[a-z])", re.IGNORECASE)
_NOT_A_JUDGE = re.compile(
    r"(gold|truth|majority|consensus|comments?|notes?|text|unnamed)(\W.*|_.*)?|", re.IGNORECASE
)
_SUMMARIES = {"total", "totals", "sum", "mean", "average"}
_SCIENTIFIC = re.compile(r"-?\d(\.\d+)?[eE][+-]\d\d")  # as numpy's savetxt writes every number
# A comma before three digits may mark thousands, so such a label stays text.
_DECIMAL = re.compile(r"(-?\d+)(?:\.|,(?!\d{3}$))(\d+)")

Judgment = tuple[str, str, str]


def read_ratings(
    path: Path, *, item: str | None = None, judge: str | None = None, label: str | None = None
) -> Ratings:
    """`item`, `judge` and `label` name the columns, where their own names do not tell."""
    table = read_table(path)
    # Files joined end to end repeat their header.
    table = replace(table, rows=tuple(row for row in table.rows if row.cells != table.header))
    if not (item or judge or label) and None not in map(table.find, _NAMES):
        item, judge, label = _NAMES
    found = _column(table, "item", item), _column(table, "judge", judge)
    judgments = list(_judgments(table, *found, _column(table, "label", label)))
    spelling = _spellings(Counter(given for _, _, given in judgments))
    if not any(spelling.values()):
        raise InputError("the table holds no ratings.", path=path)
    return Ratings.from_rows((what, who, spelling[given]) for what, who, given in judgments)


def _column(table: Table, role: str, name: str | None) -> int | None:
    if name:
        return table.column(name)
    for names in _NAMES[role]:
        found = {table.find(name, f"{name} id") for name in names}
        if len(columns := sorted(column for column in found if column is not None)) > 1:
            titles = " or ".join(quoted(table.header[column]) for column in columns)
            raise InputError(f"the {role} may be {titles}. Choose with --{role}.", path=table.path)
        if columns:
            return columns[0]
    return None


def _judgments(
    table: Table, item: int | None, judge: int | None, label: int | None
) -> Iterator[Judgment]:
    if item is not None and judge is not None and label is not None:
        return _long(table, item, judge, label)
    if judge is None and label is None:
        if item is None and not table.header[0]:  # as R and pandas write the names of rows
            item = 0
        if item is not None or all(map(_NAMED_AS_JUDGE.fullmatch, table.header)):
            return _wide(table, item)
    elif judge is not None and item is None and label is None:
        return ((what, who, given) for who, what, given in _wide(table, judge))
    missing = [role for role, at in zip(_NAMES, (item, judge, label), strict=True) if at is None]
    raise _unclear(table, f"no column is clearly the {missing[0]}")


def _long(table: Table, item: int, judge: int, label: int) -> Iterator[Judgment]:
    if len({item, judge, label}) < 3:
        raise InputError("the item, judge and label need a column each.", path=table.path)
    for line, cells in table.rows:
        if cells[item] and cells[judge]:
            yield cells[item], cells[judge], cells[label]
        elif cells[label]:
            raise _no_owner(table, judge if cells[item] else item, line)


def _wide(table: Table, key: int | None) -> Iterator[Judgment]:
    """Each cell, with the name of its row and of its column."""
    lines: dict[str, int] = {}
    columns = _answer_columns(table, key)
    for line, cells in table.rows:
        if not any(cells[column] for column in columns):
            continue
        if key is not None and not cells[key]:
            raise _no_owner(table, key, line)
        name = str(len(lines) + 1) if key is None else cells[key]
        if name.casefold() in _SUMMARIES and line == table.rows[-1].line:
            problem = f"the row {quoted(name)} seems to sum up the others. Remove it, or rename it."
            raise InputError(problem, path=table.path, line=line)
        if lines.setdefault(name, line) != line:
            raise _unclear(table, f"{quoted(name)} is on both line {lines[name]} and line {line}")
        yield from ((name, table.header[column], cells[column]) for column in columns)


def _answer_columns(table: Table, key: int | None) -> list[int]:
    """Those named like "rater 1", or else all. Stops where that could take in or drop a stray."""
    titles = {
        column: title
        for column, title in enumerate(table.header)
        if column != key and not _NOT_A_JUDGE.fullmatch(title)
    }
    if len(titles) < 2:
        raise _unclear(table, "there are fewer than two columns of answers")
    for title in titles.values():
        table.column(title)  # refuses a name that two columns have
    named = [column for column, title in titles.items() if _NAMED_AS_JUDGE.fullmatch(title)]
    chosen = named if len(named) > 1 else list(titles)
    labels = {c: {_plain(row.cells[c]) for row in table.rows} - NO_ANSWER - {""} for c in titles}
    users = Counter(label for column in chosen for label in labels[column])
    for column in sorted(titles.keys() - set(named)):
        # A judge's column mostly uses labels that other judges use too.
        taken = column in chosen
        known = sum(users[label] > taken for label in labels[column])
        if labels[column] and (2 * known >= len(labels[column])) != taken:
            raise _unclear(table, f"{quoted(titles[column])} may or may not hold a judge's answers")
    return chosen


def _spellings(labels: Counter[str]) -> dict[str, str]:
    """One spelling for each label, the commonest. Among numbers, "NA" is no answer: ""."""
    given = [label for label in labels if label and label.casefold() not in NO_ANSWER]
    if given and all(as_number(_plain(label)) is not None for label in given):
        return dict.fromkeys(labels, "") | {label: _plain(label) for label in given}
    commonest: dict[str, str] = {}
    for label in sorted(labels, key=lambda label: (-labels[label], label)):
        commonest.setdefault(_plain(label), label)
    return {label: commonest[_plain(label)] for label in labels}


def _plain(label: str) -> str:
    """Without what saving or typing changes: case, spacing, a decimal comma, a trailing ".0"."""
    label = unicodedata.normalize("NFKC", label)
    if _SCIENTIFIC.fullmatch(label):
        label = str(float(label))
    if number := _DECIMAL.fullmatch(label):
        return f"{number[1]}.{number[2]}" if number[2].strip("0") else number[1]
    return " ".join(label.casefold().split())


def _no_owner(table: Table, column: int, line: int) -> InputError:
    problem = f"there is a label, but {quoted(table.header[column])} is empty. Fill it in."
    return InputError(problem, path=table.path, line=line)


def _unclear(table: Table, why: str) -> InputError:
    return InputError(
        f"the shape of the table is unclear: {why}. The columns are {table.listing()}. "
        "If each row is one judgment, name its columns with --item, --judge and --label. "
        "If each row is an item, name its column with --item alone, and keep beside it only the "
        'judges\' columns, named like "judge ann".',
        path=table.path,
    )
