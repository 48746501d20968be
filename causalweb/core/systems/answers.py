"""A model that ran elsewhere, and whose answers come as a file."""

import math
import re
from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from pathlib import Path

from causalweb.core.errors import InputError, quoted
from causalweb.core.files import ending, read_lines
from causalweb.core.items import AnyItem, Kind
from causalweb.core.items.labels import label_spellings, read_label
from causalweb.core.systems.protocol import ItemSystem, Scores, scores_for
from causalweb.core.tables import Row, Table, read_table

_ID = ("id", "item", "item id", "key", "idx", "index")
_ANSWER = ("answer", "prediction", "predicted", "pred", "choice", "label")
_TWO_SCORES = (("score1", "first score"), ("score2", "second score"))
_OFFICIAL = re.compile(r"\s*(\S+?)[\s,;|]+([01])[\s,;|]+([01])[\s,;|]*")
_LISTED = 20


class Answers(ItemSystem):
    """Scores by item id."""

    description = "A model's answers, from a file."
    uses_network = False

    def __init__(self, name: str, scores: Mapping[str, Scores], threshold: float | None) -> None:
        self.name = self.title = name
        self.scores, self.threshold = scores, threshold

    def score_items(self, items: Sequence[AnyItem]) -> list[Scores]:
        if missing := [item.key for item in items if item.key not in self.scores]:
            raise InputError(f"{self.name} has no answer for the ids {_listed(missing)}.")
        return [self.scores[item.key] for item in items]


def read_answers(
    path: Path, items: Sequence[AnyItem], *, optional: Collection[str] = ()
) -> Answers:
    """Read COPA's official format, or a table of ids with scores or with answers.

    Each item must be answered once. The `optional` ids may be answered too.
    """
    kind, table = items[0].kind, _official(path) or read_table(path)
    if (ids := table.find(*_ID)) is None:
        raise _unreadable(table, kind)
    _check_ids(path, [row.cells[ids] for row in table.rows], items, optional)
    wanted = [("score",)] if kind is Kind.PAIR else _TWO_SCORES
    columns = [found for names in wanted if (found := table.find(*names)) is not None]
    if len(columns) == len(wanted):
        scores = {r.cells[ids]: tuple(_number(table, r, c) for c in columns) for r in table.rows}
        return Answers(path.stem, scores, None)
    answers = _answers(table, kind)
    scores = {row.cells[ids]: scores_for(a) for row, a in zip(table.rows, answers, strict=True)}
    return Answers(path.stem, scores, 0.0 if kind is Kind.PAIR else None)


def _official(path: Path) -> Table | None:
    """Lines such as `501 0 1`, with no header: an id, and a 1 for the alternative chosen."""
    if ending(path) == ".xlsx":
        return None
    rows = []
    for number, line in read_lines(path):
        if found := _OFFICIAL.fullmatch(line.replace('"', "")):
            rows.append(Row(number, found.groups()))
        elif line.strip(" \t\n,;"):
            if not rows:
                return None
            problem = f"expected an id and 1 0 or 0 1, but found {quoted(line.strip())}."
            raise InputError(problem, path=path, line=number)
    return Table(path, ("id", "score1", "score2"), tuple(rows)) if rows else None


def _answers(table: Table, kind: Kind) -> list[str]:
    if (column := table.find(*_ANSWER)) is None:
        raise _unreadable(table, kind)
    spellings = label_spellings(table, kind, {"label": column, "first": -1})
    answers = []
    for line, cells in table.rows:
        try:
            answer = read_label({"label": cells[column]}, spellings)
        except InputError:
            answer = None
        if answer is None:
            problem = f"the answer is {quoted(cells[column])}. Write {' or '.join(kind.answers)}."
            raise InputError(problem, path=table.path, line=line)
        answers.append(answer)
    return answers


def _number(table: Table, row: Row, column: int) -> float:
    try:
        number = float(row.cells[column].replace(",", ".").replace("−", "-"))
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        problem = f"the score {quoted(row.cells[column])} is no number. Write 0 for no evidence."
        raise InputError(problem, path=table.path, line=row.line)
    return number


def _check_ids(
    path: Path, given: list[str], items: Sequence[AnyItem], optional: Collection[str]
) -> None:
    times, known = Counter(given), {*optional, *(item.key for item in items)}
    faults = {
        "Missing": [item.key for item in items if item.key not in times],
        "Repeated": [key for key in times if times[key] > 1],
        "Unknown": [key for key in times if key not in known],
    }
    if found := [f"{fault} ids: {_listed(keys)}." for fault, keys in faults.items() if keys]:
        problem = f"it must answer each item once. {' '.join(found)} Is it meant for this dataset?"
        raise InputError(problem, path=path)


def _listed(keys: Sequence[str]) -> str:
    more = f" and {len(keys) - _LISTED:,} more" if len(keys) > _LISTED else ""
    return ", ".join(map(quoted, keys[:_LISTED])) + more


def _unreadable(table: Table, kind: Kind) -> InputError:
    scores = "score" if kind is Kind.PAIR else "score1 and score2"
    problem = (
        f"answers to {kind} items need the column id, and either {scores} or answer. "
        f"The columns are {table.listing()}."
    )
    return InputError(problem, path=table.path)
