"""Which columns of a wide table hold answers. Both a column's title and its cells must fit."""

import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from enum import IntEnum
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from causalweb.core.errors import listed
from causalweb.core.ratings.spellings import is_answer, plain_label
from causalweb.core.stats.ratings import FEW_LABELS, as_number
from causalweb.core.tables import Match, Table
from causalweb.core.tables.table import words_of
from causalweb.core.text import default_lexicon
from causalweb.core.text.wordlists import GIVEN_NAMES, word_set

JUDGE_WORDS = (
    *("judge", "rater", "annotator", "coder", "worker"),
    *("observer", "labeler", "labeller", "reviewer"),
)
LABEL_WORDS = ("label", "rating", "response", "answer", "annotation", "judgment", "judgement")

_ITEM_WORDS = word_set("q qid question item sentence pair stimulus example trial")
# Columns so titled are never a judge's, even though they hold labels.
_REFERENCE_WORDS = word_set("gold truth majority consensus adjudicated adjudication unnamed")
_REMARK_WORDS = word_set("comment comments note notes feedback")
_RESPONDENT_WORDS = word_set("agree consent participate age gender you your")
# Where the dictionary would mislead: names that are also words, and words that it lacks.
_NAMES = GIVEN_NAMES | word_set("""
    amber art bill carol chen dawn don drew eve faith fay gene grace guy heather holly iris ivy jay
    joy june kit lily mark nick pat raj ray rob robin rose ruby sue victor wang wei
""")
_UNLISTED = word_set("""
    acc adj agg all avg cond conf dataset diff email gt id idx maj max med n no nr num pred ref rt
    sd std stdev timestamp url var vs y
""")

# On fewer rows, odd figures are as likely to be chance as a sign of misreading.
_ENOUGH_ROWS = 20
_MOST_NAMES = 30

Codes = NDArray[np.int64]


class Likeness(IntEnum):
    """How much a title is like a judge's."""

    SERIES = 1  # "student 1", but also "seconds 1"
    NAME = 2  # "Ann", "J1"
    ROLE = 3  # "Rater 1", "label_ann"


class Family(NamedTuple):
    """What the titles of several columns have in common."""

    likeness: Likeness
    words: tuple[str, ...]


def family_of(title: str) -> Family | None:
    """The family of a column's title, or None for an ordinary word such as "Final"."""
    words = words_of(re.sub(rf"(?i)^({'|'.join(JUDGE_WORDS)})([a-z])$", r"\1 \2", title))
    roles = tuple(word for word in words if word in (*JUDGE_WORDS, *LABEL_WORDS))
    rest = ["0" if word.isdigit() else word for word in words if word not in roles]
    if "@" in title:
        return Family(Likeness.NAME, ())
    # A word after the number says what the column holds of that judge, as in "rater1_ms".
    if rest and "0" not in rest[:-1] and _is_name(rest):
        if roles:
            return Family(Likeness.ROLE, roles)
        return Family(Likeness.NAME, tuple(rest) if "0" in rest else ())
    return Family(Likeness.SERIES, (*roles, *rest)) if "0" in rest else None


def is_titled_judge(title: str) -> bool:
    family = family_of(title) if re.search("|".join(JUDGE_WORDS), title.casefold()) else None
    return bool(family and family.likeness is Likeness.ROLE)


def is_numbered_item(title: str) -> bool:
    """Such as "Q1" or "item_12"."""
    words = words_of(title)
    return not _ITEM_WORDS.isdisjoint(words) and any(map(str.isdigit, words))


def is_set_aside(title: str) -> bool:
    """Whether the title is that of gold labels, a verdict on the answers, or remarks."""
    words = words_of(title)
    return 0 < len(words) <= 3 and words[0] in _REFERENCE_WORDS | _REMARK_WORDS


def is_remark(title: str) -> bool:
    return not _REMARK_WORDS.isdisjoint(words_of(title)[-1:])


def about_respondent(questions: Sequence[str]) -> set[str]:
    """The few of a survey's questions that may ask about whoever answers, and not about an item."""
    personal = [text for text in questions if not _RESPONDENT_WORDS.isdisjoint(words_of(text))]
    return set(personal) if len(personal) < len(questions) / 2 else set()


def _is_name(words: Sequence[str]) -> bool:
    """Whether the words look like a person's name. A surname may be any word."""
    return not _is_ordinary(words[0]) and (len(words[0]) > 2 or not any(map(_is_ordinary, words)))


def _is_ordinary(word: str) -> bool:
    if word in _UNLISTED:
        return True
    return len(word) > 2 and word not in _NAMES and bool(default_lexicon().terms(word))


def with_answer_columns(match: Match, *, shape_is_sure: bool) -> Match:
    """Narrow the match's many columns to those that hold answers, and ask where that is unclear."""
    table, (key, many) = match.table, match.shape.roles
    keys = {*match.found.get(key.name, ()), *key.candidates(table)}
    if not table.header[0]:  # the rows' numbers, as R and pandas write them
        keys.add(0)
    header, offered = table.header, match.found.get(many.name, ())
    cells = _Cells(table, [c for c in offered if not (c in keys or is_set_aside(header[c]))])
    by_item = many.name == "judges"
    kept, unsure = _judges(cells) if by_item else _items(cells)
    either = sorted(kept + unsure)
    is_titled = any(is_titled_judge(table.header[column]) for column in kept)
    match = replace(match, found={**match.found, many.name: tuple(kept)})
    if by_item and not is_titled and cells.are_counts(either):
        question = (
            f"{cells.names(either)} may be judges, or count how many judges gave each label. "
            "Counts cannot be read, since they do not say who gave which: give a row for each "
            "judgment. Otherwise choose the judges."
        )
        return match.without(many.name).asking(many.name, question)
    if not (shape_is_sure or is_titled) and cells.seem_turned(kept, by_item=by_item):
        question = (
            f"a row seems to be {match.shape.caption}, but the answers agree far better if rows "
            "and columns change places. Choose what a row is."
        )
        return match.asking("shape", question)
    if unsure or len(kept) < 2:
        why = f"{cells.names(unsure)} may or may not" if unsure else "few columns seem to"
        choose = f"Choose the {many.name} from {listed(table.titles)}, or remove other columns."
        return match.asking(many.name, f"{why} hold answers. {choose}")
    return match


class _Cells:
    """The labels in some of a table's columns. A missing answer is ""."""

    def __init__(self, table: Table, columns: Sequence[int]) -> None:
        plain = cache(lambda cell: plain_label(cell) if is_answer(cell) else "")
        self.table = table
        self.labels = {column: list(map(plain, table.cells(column))) for column in columns}
        self._used = {column: Counter(filter(None, own)) for column, own in self.labels.items()}

    def names(self, columns: Sequence[int]) -> str:
        return listed((self.table.titles[column] for column in columns), last="and")

    def is_empty(self, column: int) -> bool:
        return not self._used[column]

    def fitting(self, others: Sequence[int]) -> set[int]:
        """The columns most of whose answers one of the others gives too, or comes near."""
        users = Counter(label for other in others for label in self._used[other])
        spans = {other: span for other in others if (span := self._span(other))}
        lows, highs = (
            sorted((span[end], other) for other, span in spans.items()) for end in (0, 1)
        )
        found = set()
        for column, used in self._used.items():
            low = next((number for number, other in lows if other != column), np.inf)
            high = next((number for number, other in reversed(highs) if other != column), -np.inf)
            slack, own = max(1, (high - low) / 2), int(column in others)
            known = sum(
                count
                for label, count in used.items()
                if users[label] > own or low - slack <= _number(label) <= high + slack
            )
            if used and 2 * known >= used.total():
                found.add(column)
        return found

    def are_counts(self, columns: Sequence[int]) -> bool:
        """Whether the columns count votes, which vary inversely where judges' answers agree."""
        if len(columns) < 2 or not all(n.isdecimal() for c in columns for n in self._used[c]):
            return False
        counts = np.array([[float(n or 0) for n in self.labels[c]] for c in columns])
        sums, share = counts.sum(axis=0), 1 if counts.shape[1] >= _ENOUGH_ROWS else 0.25
        are_votes = counts.min() == 0 and sums.min() >= 1 and sums.mean() >= 2
        return bool(are_votes and sums.var() < share * counts.var(axis=1).sum())

    def seem_turned(self, columns: Sequence[int], *, by_item: bool) -> bool:
        """Whether each judge is far more alike over items than each item is over judges."""
        if len(columns) < 2 or len(columns) * len(self.table.rows) < 3 * _ENOUGH_ROWS:
            return False
        codes = self._codes(columns)
        judges, items = (codes, codes.T) if by_item else (codes.T, codes)
        return _alike(judges) > _alike(items) + 0.1

    def strangers(self, columns: Sequence[int]) -> list[int]:
        """Those that agree with none of the others beyond chance, though some others do agree."""
        if not 2 < len(columns) <= _MOST_NAMES or len(self.table.rows) < _ENOUGH_ROWS:
            return []
        codes = dict(zip(columns, self._codes(columns), strict=True))
        best: dict[int, float] = {}
        for pair in combinations(columns, 2):
            first, second = (codes[column] for column in pair)
            if (shared := (first >= 0) & (second >= 0)).sum() >= _ENOUGH_ROWS:
                excess = _beyond_chance(first[shared], second[shared])
                best |= {column: max(excess, best.get(column, -1)) for column in pair}
        top = max(best.values(), default=0)
        return [column for column in best if top > 0.15 and best[column] < top / 4]

    def verdicts(self, columns: Sequence[int]) -> list[int]:
        """Those that never stand alone against the others, though each of the others often does."""
        if not 2 < len(columns) <= _MOST_NAMES:
            return []
        codes, alone = self._codes(columns), []
        for place, own in enumerate(codes):
            others = np.delete(codes, place, axis=0)
            are_united = (others == others[0]).all(axis=0) & (others[0] >= 0)
            alone.append(int((are_united & (own >= 0) & (own != others[0])).sum()))
        least, following, *_ = sorted(alone)
        return [columns[alone.index(0)]] if least == 0 and following >= 5 else []

    def _span(self, column: int) -> tuple[float, float] | None:
        numbers = [n for label in self._used[column] if (n := as_number(label)) is not None]
        return (min(numbers), max(numbers)) if numbers else None

    def _codes(self, columns: Sequence[int]) -> Codes:
        """A line of numbers for each column, with -1 for no answer. A fine scale is cut in four."""
        labels = list({label for column in columns for label in self._used[column]})
        groups = np.arange(len(labels))
        if len(labels) > FEW_LABELS and not np.isnan(numbers := list(map(_number, labels))).any():
            groups = np.searchsorted(np.quantile(numbers, [0.25, 0.5, 0.75]), numbers)
        code = {"": -1, **dict(zip(labels, groups.tolist(), strict=True))}
        return np.array([[code[label] for label in self.labels[column]] for column in columns])


def _judges(cells: _Cells) -> tuple[list[int], list[int]]:
    """The family of titles that is most like judges', and the columns that are in doubt."""
    header = cells.table.header
    families: dict[Family, list[int]] = defaultdict(list)
    for column in cells.labels:
        if (family := family_of(header[column])) and header.count(header[column]) == 1:
            families[family].append(column)
    rivals = [
        family
        for family, columns in families.items()
        if len(columns) > 1
        and (family.likeness is Likeness.ROLE or not cells.fitting(columns).isdisjoint(columns))
    ]
    best = max((family.likeness for family in rivals), default=None)
    if len(rivals := [family for family in rivals if family.likeness == best]) != 1:
        tied = sorted(column for family in rivals for column in families[family])
        return [], tied or sorted(cells.fitting(list(cells.labels)))
    columns, fitting = families[rivals[0]], cells.fitting(families[rivals[0]])
    odd = [column for column in columns if not (column in fitting or cells.is_empty(column))]
    if best is Likeness.ROLE and len(cells.table.rows) < _ENOUGH_ROWS:
        odd = []
    elif best is Likeness.NAME and not odd:
        odd = cells.strangers(columns) or cells.verdicts(columns)
    return [c for c in columns if c not in odd], sorted({*odd, *fitting - set(columns)})


def _items(cells: _Cells) -> tuple[list[int], list[int]]:
    """The columns that are items, and those in doubt. A title such as Q1 is not enough."""
    header = cells.table.header
    numbered = [column for column in cells.labels if is_numbered_item(header[column])]
    columns = numbered if len(numbered) > 1 else list(cells.labels)
    fitting = cells.fitting(columns)
    personal = about_respondent([header[column] for column in fitting])
    kept = [c for c in columns if c in fitting and header[c] not in personal]
    return kept, sorted(fitting - set(kept))


def _number(label: str) -> float:
    return np.nan if (number := as_number(label)) is None else number


def _alike(lines: Codes) -> float:
    """The share of pairs of answers within a line that are equal."""
    line, place = np.nonzero(lines >= 0)
    _, same = np.unique(line * (lines.max() + 1) + lines[line, place], return_counts=True)
    given = np.bincount(line)
    return float((same * (same - 1)).sum() / max(1, (given * (given - 1)).sum()))


def _beyond_chance(first: Codes, second: Codes) -> float:
    size = max(first.max(), second.max()) + 1
    chance = np.bincount(first, minlength=size) @ np.bincount(second, minlength=size)
    return float((first == second).mean() - chance / len(first) ** 2)
