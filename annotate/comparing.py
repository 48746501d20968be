"""A judge's answer beside the systems', laid out for the judge's pages."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from django.utils.text import get_text_list

from annotate.sheets import Alternative, Choice, Outcome, Sheet, Verdict
from causalweb.core.items import Kind
from causalweb.core.systems import system_classes

_WITHOUT_A_PICK = {
    Outcome.TIE: "gave both answers the same score",
    Outcome.NO_EVIDENCE: "found no evidence",
    Outcome.SCORE_ONLY: "found some evidence",
}


@dataclass(frozen=True)
class Column:
    """`agrees` is None unless the system has a pick, and could have given the judge's answer."""

    verdict: Verdict
    pick: str
    agrees: bool | None

    @property
    def finding(self) -> str:
        if self.agrees:
            return "agreed with you"
        return _WITHOUT_A_PICK.get(self.verdict.outcome) or f"picked “{self.pick.rstrip('.')}”"

    @property
    def scores(self) -> list[float]:
        return sorted((each.score for each in self.verdict.alternatives), reverse=True)

    @property
    def description(self) -> str:
        system = system_classes().get(self.verdict.system)
        return system.description if system else ""


@dataclass(frozen=True)
class Cell:
    """`share` is of the system's higher score, or else of the items to which it gave less."""

    scored: Alternative
    pick: str
    share: float


@dataclass(frozen=True)
class Row:
    text: str
    is_yours: bool
    cells: list[Cell]


@dataclass(frozen=True)
class Comparison:
    """A pair item has one score, which means little alone: `others` has each system's for more."""

    sheet: Sheet
    others: Mapping[str, Sequence[float]] = field(default_factory=dict)

    @property
    def kind(self) -> Kind:
        return self.sheet.assignment.judge.study.asks.kind

    @property
    def answer(self) -> str | None:
        return self.sheet.judgment.answer if self.sheet.judgment else None

    @property
    def yours(self) -> str:
        """The judge's answer, without the gloss that a pair item's option may have."""
        text = self.texts.get(self.answer, "")
        return text.partition(":")[0] if self.kind == Kind.PAIR else text

    @property
    def expected(self) -> str:
        return self.texts.get(self.sheet.expected, "")

    @cached_property
    def texts(self) -> dict[str | None, str]:
        return {choice.value: choice.text for choice in self.sheet.choices}

    @cached_property
    def columns(self) -> list[Column]:
        return [self._column(verdict) for verdict in self.sheet.scores or ()]

    @property
    def is_disputed(self) -> bool:
        return any(column.agrees is False for column in self.columns)

    @property
    def summary(self) -> str:
        titles = defaultdict(list)
        for column in self.columns:
            titles[column.finding].append(column.verdict.title)
        if len(titles) == 1 and (count := len(self.columns)) > 1:
            return f"{'Both' if count == 2 else f'All {count}'} systems {next(iter(titles))}."
        return " ".join(f"{get_text_list(who, 'and')} {what}." for what, who in titles.items())

    @property
    def rows(self) -> list[Row]:
        if self.kind == Kind.PAIR:
            text = "{cause} → {effect}".format_map(self.sheet.item)
            return [Row(text, False, [self._among_others(column) for column in self.columns])]
        return [self._row(n, choice) for n, choice in enumerate(self.sheet.choices[:2])]

    def _row(self, n: int, choice: Choice) -> Row:
        cells = []
        for verdict in self.sheet.scores or ():
            scored, highest = verdict.alternatives[n], max(a.score for a in verdict.alternatives)
            share = scored.score / highest if scored.score > 0 else 0
            cells.append(Cell(scored, "Its pick" if verdict.answer == choice.value else "", share))
        return Row(choice.text, choice.value == self.answer, cells)

    def _among_others(self, column: Column) -> Cell:
        [scored], others = column.verdict.alternatives, self.others.get(column.verdict.system, ())
        lower = sum(score < scored.score for score in others) if scored.score else 0
        return Cell(scored, column.pick and f"Its pick: {column.pick}", lower / max(len(others), 1))

    def _column(self, verdict: Verdict) -> Column:
        # No system can answer "not causal", nor "necessary".
        is_comparable = verdict.answer and self.answer in self.kind.answers
        pick = self.texts.get(verdict.answer) or (verdict.answer or "").capitalize()
        return Column(verdict, pick, verdict.answer == self.answer if is_comparable else None)
