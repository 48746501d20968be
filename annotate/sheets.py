"""All that a judge is shown of an assignment: the item, the questions and revealed scores."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from statistics import median
from typing import Any

from django.utils.functional import cached_property
from django.utils.text import get_text_list

from annotate.models import Assignment, Judge, Judgment, Question, ShownSystem, TaskRole
from annotate.questions import filled
from annotate.scores import shown_scores
from causalweb.core.items import DirectionItem, Kind
from causalweb.core.systems import Explanation, Prediction, TermPair
from causalweb.systems.models import System


class ScoreOutcome(StrEnum):
    PICK = "pick"
    TIE = "tie"
    NO_EVIDENCE = "no-evidence"
    SCORE_ONLY = "score-only"


@dataclass(frozen=True)
class Choice:
    """An `AnswerOption`, worded for one item."""

    value: str
    text: str
    key: str
    cause: str
    effect: str


@dataclass(frozen=True)
class AskedQuestion:
    """A question as it is put about one item, with the judge's answer. Its widget gets this."""

    question: Question
    item: Mapping[str, Any]
    order: Sequence[str]
    answer: str | None

    @property
    def prompt(self) -> str:
        return filled(self.question.prompt, self.item)

    @property
    def heading(self) -> list[str]:
        """The prompt in three pieces. The middle one is "cause", "effect" or empty."""
        return [filled(piece, self.item) for piece in self.question.prompt.partition("{asks_for}")]

    @cached_property
    def choices(self) -> list[Choice]:
        item, options = self.item, {each.value: each for each in self.question.scheme.options}
        return [
            Choice(o.value, o.wording(item), o.key, filled(o.cause, item), filled(o.effect, item))
            for o in (options[value] for value in self.order)
        ]


@dataclass(frozen=True)
class Alternative:
    """A system's score for one answer."""

    value: str
    score: float
    pairs: tuple[TermPair, ...]
    note: str


@dataclass(frozen=True)
class SystemVerdict:
    """What one system made of an item. Its alternatives are in the order of the choices."""

    system: str
    title: str
    outcome: ScoreOutcome
    answer: str | None
    alternatives: list[Alternative]
    configured: System


@dataclass(frozen=True)
class Sheet:
    """An assignment as its judge sees it. `scores` is None until they are revealed."""

    assignment: Assignment
    judgment: Judgment | None
    scores: list[SystemVerdict] | None

    @property
    def item(self) -> dict[str, Any]:
        content = self.assignment.task.item.content
        if self.assignment.judge.study.show_sentence:
            return content
        return {part: text for part, text in content.items() if part not in ("sentence", "spans")}

    @property
    def pieces(self) -> tuple[tuple[str, str | None], ...]:
        """The sentence, if one is shown, cut at its marked segments."""
        item = self.assignment.task.item.to_core()
        return item.pieces() if isinstance(item, DirectionItem) and "sentence" in self.item else ()

    @cached_property
    def first(self) -> AskedQuestion:
        question = self.assignment.judge.study.question
        answer = self.judgment.answer if self.judgment else None
        return AskedQuestion(question, self.item, self.assignment.order, answer)

    @cached_property
    def details(self) -> list[AskedQuestion]:
        given = self.judgment.details if self.judgment else {}
        return [
            AskedQuestion(question, self.item, question.scheme.values, given.get(question.name))
            for question in self.assignment.judge.study.follow_ups
        ]

    @property
    def needs_saving(self) -> bool:
        """Whether the judge fills in a form and saves it, where otherwise one press answers."""
        return bool(self.details) or not self.first.question.scheme.answers_at_once

    @cached_property
    def kind(self) -> Kind:
        return self.assignment.task.item.to_core().kind

    @property
    def is_training(self) -> bool:
        return self.assignment.task.role == TaskRole.TRAINING

    @property
    def expected(self) -> str | None:
        """The feedback on a training answer, and the only gold label that a judge ever sees."""
        return self.assignment.task.item.label if self.is_training and self.judgment else None


def sheet_of(assignment: Assignment, judgment: Judgment | None) -> Sheet:
    return _sheets(assignment.judge, [(assignment, judgment)])[0]


def sheets_of(judge: Judge, assignments: Sequence[Assignment]) -> list[Sheet]:
    given = judge.judgments.filter(is_current=True, task__in=[a.task_id for a in assignments])
    by_task = {judgment.task_id: judgment for judgment in given}
    return _sheets(judge, [(each, by_task.get(each.task_id)) for each in assignments])


def _sheets(judge: Judge, rows: Sequence[tuple[Assignment, Judgment | None]]) -> list[Sheet]:
    revealed = [assignment.task for assignment, _ in rows if assignment.shows_scores]
    found = shown_scores(judge.study, revealed) if revealed else {}
    sheets = []
    for assignment, judgment in rows:
        shown = found.get(assignment.task.item_id)
        verdicts = (
            None if shown is None else [_verdict(*each, assignment) for each in shown.values()]
        )
        sheets.append(Sheet(assignment, judgment, verdicts))
    return sheets


def _verdict(shown: ShownSystem, prediction: Prediction, assignment: Assignment) -> SystemVerdict:
    kind = assignment.task.item.to_core().kind
    reasons = prediction.explanations or [Explanation()] * len(prediction.scores)
    alternatives = [
        Alternative(value, points, why.pairs, why.note)
        for value, points, why in zip(kind.answers, prediction.scores, reasons, strict=False)
    ]
    if set(kind.answers) <= set(assignment.order):
        alternatives.sort(key=lambda each: assignment.order.index(each.value))
    answer = prediction.answer if prediction.covered else None
    outcome = ScoreOutcome.TIE if prediction.tied else ScoreOutcome.SCORE_ONLY
    if answer or not prediction.covered:
        outcome = ScoreOutcome.PICK if answer else ScoreOutcome.NO_EVIDENCE
    return SystemVerdict(shown.name, shown.title, outcome, answer, alternatives, shown.system)


_WITHOUT_A_PICK = {
    ScoreOutcome.TIE: "gave both answers the same score",
    ScoreOutcome.NO_EVIDENCE: "found no evidence",
    ScoreOutcome.SCORE_ONLY: "found some evidence",
}


@dataclass(frozen=True)
class ScoreColumn:
    """One system's column beside the judge's answer.

    `agrees` is None unless the system has a pick, and could have given the judge's answer.
    """

    verdict: SystemVerdict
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
        system = self.verdict.configured.implementation
        return system.description if system else ""


@dataclass(frozen=True)
class ScoreCell:
    """One system's score for one answer, with the length of its bar as `share`.

    That is the share of the system's higher score, or for a pair item of the items that got less.
    """

    scored: Alternative
    pick: str
    share: float
    system: System


@dataclass(frozen=True)
class ScoreRow:
    text: str
    is_yours: bool
    cells: list[ScoreCell]


@dataclass(frozen=True)
class SideBySide:
    """A judge's answer beside the systems' scores, laid out as a table.

    A pair item has one score, which is ranked among `others`: each system's scores of other items.
    """

    sheet: Sheet
    others: Mapping[str, Sequence[float]] = field(default_factory=dict)

    @property
    def kind(self) -> Kind:
        return self.sheet.kind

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
        return {choice.value: choice.text for choice in self.sheet.first.choices}

    @cached_property
    def columns(self) -> list[ScoreColumn]:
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
    def rows(self) -> list[ScoreRow]:
        if self.kind == Kind.PAIR:
            text = "{cause} → {effect}".format_map(self.sheet.item)
            return [ScoreRow(text, False, [self._among_others(column) for column in self.columns])]
        return [self._row(n, choice) for n, choice in enumerate(self.sheet.first.choices[:2])]

    def _row(self, n: int, choice: Choice) -> ScoreRow:
        cells = []
        for verdict in self.sheet.scores or ():
            scored, highest = verdict.alternatives[n], max(a.score for a in verdict.alternatives)
            share = scored.score / highest if scored.score > 0 else 0
            pick = "Its pick" if verdict.answer == choice.value else ""
            cells.append(ScoreCell(scored, pick, share, verdict.configured))
        return ScoreRow(choice.text, choice.value == self.answer, cells)

    def _among_others(self, column: ScoreColumn) -> ScoreCell:
        [scored], others = column.verdict.alternatives, self.others.get(column.verdict.system, ())
        lower = sum(score < scored.score for score in others) if scored.score else 0
        pick = column.pick and f"Its pick: {column.pick}"
        return ScoreCell(scored, pick, lower / max(len(others), 1), column.verdict.configured)

    def _column(self, verdict: SystemVerdict) -> ScoreColumn:
        # No system can answer "not causal", nor "necessary".
        is_comparable = verdict.answer and self.answer in self.kind.answers
        pick = self.texts.get(verdict.answer) or (verdict.answer or "").capitalize()
        return ScoreColumn(verdict, pick, verdict.answer == self.answer if is_comparable else None)


@dataclass
class SystemTally:
    """How often a system agreed with a judge, over all the items that the judge answered.

    For pair items, `scores` has the system's scores under each answer that the judge gave.
    """

    title: str
    agreed: int = 0
    differed: int = 0
    ties: int = 0
    no_evidence: int = 0
    scores: dict[str, list[float]] = field(default_factory=lambda: defaultdict(list))

    @property
    def picks(self) -> int:
        return self.agreed + self.differed

    @property
    def medians(self) -> list[tuple[str, int, float]]:
        """Each answer, how often the judge gave it, and the system's median score there."""
        return [(a, len(found), median(found)) for a, found in sorted(self.scores.items())][::-1]


def tallies(comparisons: Iterable[SideBySide]) -> list[SystemTally]:
    found: dict[str, SystemTally] = {}
    for each in comparisons:
        for column in each.columns if each.answer else ():
            verdict = column.verdict
            tally = found.setdefault(verdict.system, SystemTally(verdict.title))
            tally.agreed += column.agrees is True
            tally.differed += column.agrees is False
            tally.ties += verdict.outcome == ScoreOutcome.TIE
            tally.no_evidence += verdict.outcome == ScoreOutcome.NO_EVIDENCE
            if each.kind == Kind.PAIR:
                tally.scores[each.yours].append(verdict.alternatives[0].score)
    return list(found.values())
