"""Who gave which label to which item."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import Self

import numpy as np

from causalweb.core.errors import InputError, quoted
from causalweb.core.stats.estimate import Floats, Ints
from causalweb.core.stats.pairs import AllPairs, compare_all_pairs

MAX_LABELS = 1001
FEW_LABELS = 10
# What other programs write in place of an answer.
NO_ANSWER = frozenset({"na", "n/a", "#n/a", "<na>", "nan", "null", "-", "."})
_DIGITS = re.compile(r"\d+")


@dataclass(frozen=True, eq=False)
class Ratings:
    """Judgments, kept sparsely and in an order of their own. Make them with `from_rows`.

    `current` has a column for each judgment, sorted by item and then judge, and three rows:
    positions in `items`, `judges` and `labels`. `earlier` holds the answers that these replaced.
    """

    items: tuple[str, ...] = field(repr=False)
    judges: tuple[str, ...] = field(repr=False)
    labels: tuple[str, ...]
    current: Ints = field(repr=False)
    earlier: Ints = field(repr=False)
    missing: int

    @classmethod
    def from_rows(cls, rows: Iterable[tuple[str, str, str | None]]) -> Self:
        """From (item, judge, label) rows, where a label of None or "" is a missing answer.

        Where a judge answers an item more than once, the last answer counts.
        """
        rows = list(rows)
        return cls.from_columns(*([row[i] for row in rows] for i in range(3)))

    @classmethod
    def from_columns(cls, *columns: Sequence[str | None]) -> Self:
        """From the three columns of the rows that `from_rows` takes."""
        missing = columns[2].count(None) + columns[2].count("")
        if missing:
            is_answered = [label not in (None, "") for label in columns[2]]
            columns = tuple(list(compress(column, is_answered)) for column in columns)
        names, codes = zip(*map(_encode, columns), strict=True)
        items, judges, labels = names
        if len(labels) > MAX_LABELS:
            raise InputError(
                f"There are {len(labels):,} different labels, and the limit is {MAX_LABELS:,}. "
                "Check that these are the labels, or round them to fewer digits."
            )
        cell = codes[0] * len(judges) + codes[1]
        order = cell.argsort(kind="stable")
        judgments, is_last = np.stack(codes)[:, order], np.diff(cell[order], append=-1) != 0
        current, earlier = (judgments.compress(keep, axis=1) for keep in (is_last, ~is_last))
        current.flags.writeable = earlier.flags.writeable = False
        return cls(items, judges, labels, current, earlier, missing)

    def __len__(self) -> int:
        return self.current.shape[1]

    @property
    def repeats(self) -> int:
        """How many answers gave way to a later one by the same judge on the same item."""
        return self.earlier.shape[1]

    @property
    def is_fine_scale(self) -> bool:
        """Whether the labels are numbers, and too many for judges to pick the very same one."""
        return len(self.labels) > FEW_LABELS and None not in map(as_number, self.labels)

    def rows(self, *, repeats: bool = False) -> list[tuple[str, str, str]]:
        """The (item, judge, label) of each judgment that counts, after any `repeats`."""
        judgments = np.hstack([self.earlier, self.current]) if repeats else self.current
        return [
            (self.items[item], self.judges[judge], self.labels[label])
            for item, judge, label in zip(*judgments.tolist(), strict=True)
        ]

    @cached_property
    def answers_per_item(self) -> Ints:
        return np.bincount(self.current[0], minlength=len(self.items))

    @cached_property
    def tallies(self) -> tuple[Ints, Ints, Ints]:
        """Columns of item, label, and how many judges gave that label to that item."""
        item, _, label = self.current
        cells, counts = np.unique(item * len(self.labels) + label, return_counts=True)
        return cells // len(self.labels), cells % len(self.labels), counts

    @cached_property
    def all_pairs(self) -> AllPairs:
        return compare_all_pairs(self.current)

    def busiest(self, most: int) -> list[int]:
        """The positions of the judges with the most answers, in the order of their names."""
        return sorted((-np.bincount(self.current[1])).argsort(kind="stable")[:most].tolist())

    def circle(self, most: int, around: str | None = None) -> list[int]:
        """The positions of up to `most` judges who share many items, in the order of their names.

        It grows from the judge `around`, or else from the one with the most answers.
        """
        item, judge, _ = self.current
        chosen = [] if around is None else [self.position(around)]
        if len(self.judges) <= most:
            return list(range(len(self.judges)))
        chosen = chosen or [int(np.bincount(judge).argmax())]
        answers = np.zeros(len(self.items))
        while len(chosen) < most:
            answers[item[judge == chosen[-1]]] += 1
            shared = np.bincount(judge, answers[item])
            shared[chosen] = -1
            chosen.append(int(shared.argmax()))
        return sorted(chosen)

    def position(self, judge: str) -> int:
        if judge not in self.judges:
            raise InputError(f"No judge called {quoted(judge)} has answers among these.")
        return self.judges.index(judge)

    def of_judges(self, *judges: str) -> Self:
        """The answers that count of these judges alone."""
        kept = self.current[:, np.isin(self.current[1], [self.position(name) for name in judges])]
        names, codes = [], []
        for row, known in zip(kept, (self.items, self.judges, self.labels), strict=True):
            used, code = np.unique(row, return_inverse=True)
            names.append(tuple(known[position] for position in used.tolist()))
            codes.append(code)
        return type(self)(names[0], names[1], names[2], np.stack(codes), self.earlier[:, :0], 0)

    def label_values(self) -> Floats:
        """The labels as numbers, for the ordinal and interval levels."""
        values = np.array([as_number(label) for label in self.labels], dtype=np.float64)
        if (words := np.flatnonzero(np.isnan(values))).size:
            raise InputError(
                f"The label {quoted(self.labels[words[0]])} is not a number. The ordinal and "
                "interval levels need numbers: recode the labels, or use the nominal level."
            )
        return values


def as_number(label: str) -> float | None:
    try:
        value = float(label)
    except ValueError:
        return None
    return value if math.isfinite(value) else None


def _encode(column: Sequence[str | None]) -> tuple[tuple[str, ...], Ints]:
    """The distinct names in order, and each cell's position among them."""
    distinct = set(column)
    names = [name for name in distinct if isinstance(name, str)]
    if strays := distinct.difference(names):
        # Were any value let in, 1 and "1" would be two labels and NaN would be an answer.
        raise TypeError(f"Items, judges and labels are strings, not {strays.pop()!r}.")
    names.sort()
    if all(as_number(name) is not None for name in names):
        names.sort(key=float)
    else:  # J2 before J10
        names.sort(key=lambda name: _DIGITS.sub(lambda digits: digits[0].zfill(20), name))
    position: dict[str | None, int] = {name: index for index, name in enumerate(names)}
    return tuple(names), np.fromiter(map(position.__getitem__, column), np.int64, len(column))
