"""Which column of a table plays which role. Exactly one reading fits, or the user is asked."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Self

from causalweb.core.errors import InputError, Unclear, listed, quoted
from causalweb.core.tables.account import Account
from causalweb.core.tables.table import Table


@dataclass(frozen=True)
class ColumnRole:
    """Something that a reader needs from a table, such as the judge.

    A column called `name` or one of `titles` may play it. Only if there is none, so may one of
    the `vague` titles. A role for `many` takes any number of columns.
    """

    name: str
    titles: tuple[str, ...] = ()
    vague: tuple[str, ...] = ()
    needed: bool = True
    many: bool = False
    caption: str = ""

    def candidates(self, table: Table, taken: Iterable[int] = ()) -> list[int]:
        tiers = table.called(self.name, *self.titles), table.called(*self.vague)
        return next(filter(None, (sorted(set(tier) - set(taken)) for tier in tiers)), [])


@dataclass(frozen=True)
class Shape:
    """One way to read a table: what a row is, and the roles of its columns."""

    name: str
    caption: str
    roles: tuple[ColumnRole, ...]


@dataclass(frozen=True, kw_only=True)
class Choices:
    """What a user has said about a table. In `columns`, "" says that no column has the role.

    `count_from` is the number that stands for the first answer, and `na` says whether "NA" among
    words is "missing" or a "label".
    """

    columns: Mapping[str, str | Sequence[str]] = field(default_factory=dict)
    shape: str = ""
    sheet: str = ""
    count_from: int | None = None
    na: str = ""

    def titles(self, role: str) -> list[str]:
        chosen = self.columns.get(role, ())
        return list(filter(None, [chosen] if isinstance(chosen, str) else chosen))


@dataclass(frozen=True)
class Match:
    """The columns that were `found` for each role, and a question for each choice in doubt.

    `lacking` are the needed roles with no candidate at all. `settings` has the other choices that
    bear on this table, as they were made or worked out.
    """

    table: Table
    shapes: tuple[Shape, ...]
    shape: Shape
    found: Mapping[str, tuple[int, ...]]
    doubts: Mapping[str, str]
    lacking: tuple[str, ...]
    settings: Mapping[str, int | str | None] = field(default_factory=dict)

    def column(self, role: str) -> int | None:
        return next(iter(self.found.get(role, ())), None)

    @property
    def columns(self) -> dict[str, int]:
        """The column of each role that has one."""
        return {role: columns[0] for role, columns in self.found.items() if columns}

    @property
    def unread(self) -> list[int]:
        read = {column for columns in self.found.values() for column in columns}
        return [column for column in range(len(self.table.header)) if column not in read]

    def without(self, role: str) -> Self:
        return replace(self, found={**self.found, role: ()})

    def asking(self, choice: str, question: str) -> Self:
        return replace(self, doubts={choice: question, **self.doubts})

    def setting(self, choice: str, value: int | str | None) -> Self:
        return replace(self, settings={**self.settings, choice: value})

    def check(self) -> None:
        """Raise `Unclear` with the first open question, if there is one."""
        for choice, question in self.doubts.items():
            raise Unclear(question, choice=choice, path=self.table.path)

    def account(self, left_out: Mapping[str, int] | None = None) -> Account:
        titles, count_from = self.table.titles, self.settings.get("count_from")
        return Account(
            format=self.table.format,
            sheet=self.table.sheet or None,
            columns={
                role.name: [titles[c] for c in columns] if role.many else titles[columns[0]]
                for role in self.shape.roles
                if (columns := self.found.get(role.name))
            },
            unread_columns=[titles[column] for column in self.unread],
            count_from=None if count_from is None else int(count_from),
            left_out={**self.table.left_out, **(left_out or {})},
        )


def titles_of(*shapes: Shape) -> set[str]:
    """Every title that names a role."""
    roles = (role for shape in shapes for role in shape.roles)
    return {title for role in roles for title in (role.name, *role.titles, *role.vague)}


def chosen_columns(table: Table, choices: Choices) -> dict[str, tuple[int, ...]]:
    titles = {role: choices.titles(role) for role in choices.columns}
    return {role: tuple(dict.fromkeys(map(table.column, titles[role]))) for role in titles}


def match_columns(
    table: Table,
    shapes: Sequence[Shape],
    choices: Choices,
    *,
    likely: Sequence[Shape] = (),
    hints: Mapping[str, Sequence[int]] | None = None,
) -> Match:
    """Give each role its chosen column, or else its one candidate.

    `likely` are the shapes that the table may have, if not all. `hints` are a role's candidates,
    where a reader knows better than their titles.
    """
    chosen = chosen_columns(table, choices)
    options = _shapes_to_try(shapes, likely, choices.shape, [r for r in chosen if chosen[r]])
    matches = [_match(table, tuple(shapes), shape, chosen, hints or {}) for shape in options]
    whole = [match for match in matches if not match.lacking]
    if len(whole) > 1:
        readings = "; or ".join(match.shape.caption for match in whole)
        return whole[0].asking("shape", f"a row may be {readings}. Choose which.")
    return min(matches, key=lambda match: (len(match.lacking), -len(match.columns)))


def _shapes_to_try(
    shapes: Sequence[Shape], likely: Sequence[Shape], name: str, roles: Sequence[str]
) -> list[Shape]:
    """The shapes that agree with what was chosen, and of those the likely ones if there are any."""
    named = [shape for shape in shapes if name in ("", shape.name)]
    if not named:
        raise InputError(f"The shape is {quoted(name)}, not {listed(s.name for s in shapes)}.")
    fitting = [shape for shape in named if {role.name for role in shape.roles} >= set(roles)]
    if not fitting:
        offered = "; or ".join(", ".join(role.name for role in shape.roles) for shape in named)
        raise InputError(f"No table has the roles {listed(roles)}. The roles are {offered}.")
    return [shape for shape in fitting if shape in likely] or fitting


def _match(
    table: Table,
    shapes: tuple[Shape, ...],
    shape: Shape,
    chosen: Mapping[str, tuple[int, ...]],
    hints: Mapping[str, Sequence[int]],
) -> Match:
    taken = [column for columns in chosen.values() for column in columns]
    found, doubts, lacking = {}, {}, []
    for role in shape.roles:
        if (columns := chosen.get(role.name)) is None:
            hinted = [column for column in hints.get(role.name, ()) if column not in taken]
            columns = tuple(hinted if role.name in hints else role.candidates(table, taken))
        if role.needed and not columns:
            lacking.append(role.name)
        elif len(columns) > 1 and not role.many:
            titles = listed((table.titles[column] for column in columns), last="or")
            doubts[role.name] = f"the {role.name} may be {titles}. Choose one."
        else:
            found[role.name] = columns
    if shared := [column for column in taken if taken.count(column) > 1]:
        first, *others = (role for role in chosen if shared[0] in chosen[role])
        doubts[others[0]] = (
            f"{quoted(table.titles[shared[0]])} cannot be both {first} and {others[0]}. "
            "Choose a column for each."
        )
    question = (
        f"it is unclear which column is for {listed(lacking, last='and')}. "
        f"Choose from {listed(table.titles)}."
    )
    doubts = dict.fromkeys(lacking, question) | doubts
    return Match(table, shapes, shape, found, doubts, tuple(lacking))
