"""All that a judge is shown of an assignment. Pages and the API show nothing else."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any

from annotate.actions.scoring import shown_scores
from annotate.models import Assignment, Judge, Judgment, Role, Score
from annotate.questions import DETAILS
from annotate.stages import shows_scores
from causalweb.core.items import DirectionItem, Kind
from causalweb.core.systems import Explanation, Prediction, TermPair


class Outcome(StrEnum):
    PICK = "pick"
    TIE = "tie"
    NO_EVIDENCE = "no-evidence"
    SCORE_ONLY = "score-only"


@dataclass(frozen=True)
class Choice:
    value: str
    text: str


@dataclass(frozen=True)
class Alternative:
    """A system's score for one answer."""

    value: str
    score: float
    pairs: tuple[TermPair, ...]
    note: str


@dataclass(frozen=True)
class Verdict:
    """What one system made of an item. Its alternatives are in the order of the choices."""

    system: str
    title: str
    outcome: Outcome
    answer: str | None
    alternatives: list[Alternative]


@dataclass(frozen=True)
class Sheet:
    """`scores` is None until they are revealed."""

    assignment: Assignment
    judgment: Judgment | None
    scores: list[Verdict] | None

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

    @property
    def prompt(self) -> str:
        return self.assignment.judge.study.asks.prompt.format_map(self.item)

    @property
    def choices(self) -> list[Choice]:
        options = self.assignment.judge.study.asks.options
        return [Choice(v, options[v].format_map(self.item)) for v in self.assignment.order]

    @property
    def details(self) -> list[Choice]:
        return [Choice(name, DETAILS[name]) for name in self.assignment.judge.study.details]

    @property
    def is_training(self) -> bool:
        return self.assignment.task.role == Role.TRAINING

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
    revealed = [assignment.task for assignment, _ in rows if shows_scores(assignment)]
    found = shown_scores(judge.study, revealed) if revealed else {}
    sheets = []
    for assignment, judgment in rows:
        shown = found.get(assignment.task.item_id)
        verdicts = None if shown is None else [_verdict(score, assignment) for score in shown]
        sheets.append(Sheet(assignment, judgment, verdicts))
    return sheets


def _verdict(score: Score, assignment: Assignment) -> Verdict:
    prediction, kind = Prediction.from_json(score.prediction), assignment.judge.study.asks.kind
    reasons = prediction.explanations or [Explanation()] * len(prediction.scores)
    alternatives = [
        Alternative(value, points, why.pairs, why.note)
        for value, points, why in zip(kind.answers, prediction.scores, reasons, strict=False)
    ]
    if kind != Kind.PAIR:
        alternatives.sort(key=lambda each: assignment.order.index(each.value))
    if not prediction.covered:
        return Verdict(score.system, score.title, Outcome.NO_EVIDENCE, None, alternatives)
    undecided = Outcome.TIE if prediction.tied else Outcome.SCORE_ONLY
    outcome = Outcome.PICK if prediction.answer else undecided
    return Verdict(score.system, score.title, outcome, prediction.answer, alternatives)
