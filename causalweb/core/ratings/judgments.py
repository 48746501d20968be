"""From a table whose columns are matched to its judgments."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from causalweb.core.errors import InputError, Unclear, listed, located, quoted
from causalweb.core.ratings.columns import BY_ITEM, LONG, match_ratings
from causalweb.core.ratings.spellings import is_answer, label_spellings, name_spellings
from causalweb.core.stats import Level, Ratings
from causalweb.core.stats.ratings import FEW_LABELS, as_number
from causalweb.core.tables import Account, Choices, Match, Table
from causalweb.core.tables.values import ERROR, is_summary

# With fewer items than this, it can be chance that no two share a label.
_SEVERAL_ITEMS = 4
_LAST_ROWS = 3


class Judgment(NamedTuple):
    item: str
    judge: str
    label: str


@dataclass(frozen=True)
class RatingsRead:
    ratings: Ratings
    account: Account

    @property
    def level(self) -> Level:
        """The default level of measurement: interval for a fine scale, and otherwise nominal."""
        return Level.INTERVAL if self.ratings.is_fine_scale else Level.NOMINAL


def read_ratings(
    path: Path,
    *,
    item: str | None = None,
    judge: str | None = None,
    label: str | None = None,
    judges: Sequence[str] = (),
    items: Sequence[str] = (),
    rows: str = "",
    na: str = "",
    sheet: str = "",
) -> Ratings:
    """The options settle what the table leaves unclear, as those of `causalweb agreement` do."""
    named = {"item": item, "judge": judge, "label": label, "judges": judges, "items": items}
    columns = {role: titles for role, titles in named.items() if titles}
    choices = Choices(columns=columns, shape=rows, na=na, sheet=sheet)
    return ratings_in(match_ratings(path, choices)).ratings


def ratings_in(match: Match) -> RatingsRead:
    match.check()
    path = match.table.path
    rows = list(_long(match) if match.shape.name == LONG.name else _wide(match))
    given = Counter(row.label for row in rows)
    with located(path):
        labels = label_spellings(given, na_is_missing=match.settings.get("na") == "missing")
        rows = [Judgment(item, judge, labels[label]) for item, judge, label in rows]
        rows = _with_one_spelling(rows)
        _check_shared_labels(rows)
    if not any(labels.values()):
        raise InputError("the table holds no ratings.", path=path)
    errors = sum(count for label, count in given.items() if ERROR.fullmatch(label))
    left_out = {"a spreadsheet's error in place of an answer": errors} if errors else {}
    return RatingsRead(Ratings.from_rows(rows), match.account(left_out))


def _long(match: Match) -> Iterator[Judgment]:
    table = match.table
    item, judge, label = (match.columns[role] for role in ("item", "judge", "label"))
    if table.header[label] in table.cells(label) and table.header[judge] in table.cells(judge):
        problem = "the first row is a judgment. Add a row above it that names the columns."
        raise InputError(problem, path=table.path, line=table.header_line)
    for line, cells in table.rows:
        if cells[item] and cells[judge]:
            yield Judgment(cells[item], cells[judge], cells[label])
        elif cells[label]:
            raise _no_owner(table, judge if cells[item] else item, line)


def _wide(match: Match) -> Iterator[Judgment]:
    """Each cell, with the name of its row and of its column."""
    table, by_item = match.table, match.shape.name == BY_ITEM.name
    role, many = ("item", "judges") if by_item else ("judge", "items")
    key, columns = match.column(role), match.found[many]
    _check_last_rows(table, key or 0, columns)
    lines: dict[str, int] = {}
    for line, cells in table.rows:
        if not any(cells[column] for column in columns):
            continue
        if key is not None and not cells[key]:
            raise _no_owner(table, key, line)
        name = str(len(lines) + 1) if key is None else cells[key]
        if lines.setdefault(name, line) != line:
            problem = (
                f"the {role} {quoted(name)} is on both line {lines[name]} and line {line}. "
                "Choose what a row is, and the columns that tell the rows apart."
            )
            raise Unclear(problem, choice="shape", path=table.path)
        for column in columns:
            names = (name, table.titles[column]) if by_item else (table.titles[column], name)
            yield Judgment(*names, cells[column])


def _check_last_rows(table: Table, key: int, columns: Sequence[int]) -> None:
    """Refuse a row of totals, which is known by its name or by having none of the usual labels."""
    above = table.rows[:-_LAST_ROWS]
    usual = {row.cells[column] for row in above for column in columns} - {""}
    are_few = len(above) >= 5 * FEW_LABELS and len(usual) <= FEW_LABELS
    for line, cells in table.rows[-_LAST_ROWS:]:
        own = set(filter(is_answer, (cells[column] for column in columns)))
        if own and (is_summary(cells[key]) or (are_few and own.isdisjoint(usual))):
            problem = (
                f"the row {quoted(cells[key])} seems to sum up the others. "
                "Remove it, or move it up if it is an answer."
            )
            raise InputError(problem, path=table.path, line=line)


def _with_one_spelling(rows: Sequence[Judgment]) -> list[Judgment]:
    """Join the spellings of a judge or an item, unless both occur with the same item or judge."""
    answered = [row for row in rows if row.label]
    judges, met = name_spellings((row.judge, row.item) for row in answered)
    if met:
        raise InputError(
            f"the judges {listed(met[0], last='and')} rated the same item, and may be one person "
            "or two. Spell them alike, or rename one."
        )
    items, _ = name_spellings((row.item, judges[row.judge]) for row in answered)
    return [Judgment(items.get(i, i), judges.get(j, j), label) for i, j, label in rows]


def _check_shared_labels(rows: Sequence[Judgment]) -> None:
    """Refuse labels that no two items share, which would make chance agreement look impossible."""
    items = defaultdict(set)
    for item, _, label in rows:
        if label:
            items[label].add(item)
    are_own = all(len(own) == 1 and as_number(label) is None for label, own in items.items())
    if are_own and len(set().union(*items.values())) >= _SEVERAL_ITEMS:
        raise InputError(
            f"no two items share a label, as with {listed(items, most=3)}. If these are the "
            "options' own texts, give each option's number instead."
        )


def _no_owner(table: Table, column: int, line: int) -> InputError:
    problem = f"there is a label, but {quoted(table.titles[column])} is empty. Fill it in."
    return InputError(problem, path=table.path, line=line)
