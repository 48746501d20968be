"""A judge's answers beside the systems', laid out for the judge's pages."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from annotate.sheets import Alternative, Choice, Outcome, Sheet, Verdict
from causalweb.core.items import Kind


@dataclass(frozen=True)
class Column:
    """`agrees` is None unless both the judge and the system have picked an answer."""

    verdict: Verdict
    pick: str
    agrees: bool | None


@dataclass(frozen=True)
class Row:
    """One scored answer, with each system's score for it and whether the system picked it."""

    text: str
    is_yours: bool
    cells: list[tuple[Alternative, bool]]


@dataclass
class Tally:
    title: str
    agreed: int = 0
    differed: int = 0
    ties: int = 0
    no_evidence: int = 0

    @property
    def picks(self) -> int:
        return self.agreed + self.differed


@dataclass(frozen=True)
class Comparison:
    sheet: Sheet

    @property
    def answer(self) -> str | None:
        return self.sheet.judgment.answer if self.sheet.judgment else None

    @property
    def yours(self) -> str:
        return self.texts.get(self.answer, "")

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
    def rows(self) -> list[Row]:
        verdicts, item = self.sheet.scores or [], self.sheet.item
        scored = self.sheet.choices[:2]
        if self.sheet.assignment.judge.study.asks.kind == Kind.PAIR:
            scored = [Choice("yes", f"{item['cause']} → {item['effect']}")]
        return [
            Row(
                choice.text,
                choice.value == self.answer,
                [(each.alternatives[n], each.answer == choice.value) for each in verdicts],
            )
            for n, choice in enumerate(scored)
        ]

    def _column(self, verdict: Verdict) -> Column:
        # "Yes, a cause" is no answer to a question such as "necessary or sufficient?".
        if verdict.answer is None or verdict.answer not in self.texts:
            return Column(verdict, (verdict.answer or "").capitalize(), None)
        agrees = None if self.answer is None else verdict.answer == self.answer
        return Column(verdict, self.texts[verdict.answer], agrees)


def tallies(comparisons: Iterable[Comparison]) -> dict[str, Tally]:
    """By system, how it stood to the judge over all the items that they answered."""
    found: dict[str, Tally] = {}
    for column in (column for each in comparisons if each.answer for column in each.columns):
        verdict = column.verdict
        tally = found.setdefault(verdict.system, Tally(verdict.title))
        tally.agreed += column.agrees is True
        tally.differed += column.agrees is False
        tally.ties += verdict.outcome == Outcome.TIE
        tally.no_evidence += verdict.outcome == Outcome.NO_EVIDENCE
    return found
