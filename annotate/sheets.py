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
from annotate.questions import AnswerOption, filled
from annotate.scores import ItemScores, sample_scores, shown_scores
from causalweb.core.items import DirectionItem, Kind
from causalweb.core.systems import Explanation, Prediction, TermPair
from causalweb.systems.models import System


class ScoreOutcome(StrEnum):
    PICK = "pick"
    TIE = "tie"
    NO_EVIDENCE = "no-evidence"
    SCORE_ONLY = "score-only"


_WITHOUT_A_PICK = {
    ScoreOutcome.TIE: "gave both answers the same score",
    ScoreOutcome.NO_EVIDENCE: "found no evidence",
    ScoreOutcome.SCORE_ONLY: "found some evidence",
}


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
    def choices(self) -> list[AnswerOption]:
        options = {each.value: each for each in self.question.scheme.options}
        return [options[value].about(self.item) for value in self.order]


@dataclass(frozen=True)
class Alternative:
    """A system's score for one answer."""

    value: str
    score: float
    pairs: tuple[TermPair, ...]
    note: str


@dataclass(frozen=True)
class SystemVerdict:
    """What one system made of the item on a sheet."""

    sheet: "Sheet"
    shown: ShownSystem
    prediction: Prediction

    @property
    def answer(self) -> str | None:
        return self.prediction.answer if self.prediction.covered else None

    @property
    def outcome(self) -> ScoreOutcome:
        if not self.prediction.covered:
            return ScoreOutcome.NO_EVIDENCE
        if self.answer:
            return ScoreOutcome.PICK
        return ScoreOutcome.TIE if self.prediction.tied else ScoreOutcome.SCORE_ONLY

    @cached_property
    def alternatives(self) -> list[Alternative]:
        """In the order of the choices."""
        answers, order = self.sheet.kind.answers, self.sheet.assignment.order
        reasons = self.prediction.explanations or [Explanation()] * len(self.prediction.scores)
        found = [
            Alternative(value, score, why.pairs, why.note)
            for value, score, why in zip(answers, self.prediction.scores, reasons, strict=False)
        ]
        if set(answers) <= set(order):
            found.sort(key=lambda each: order.index(each.value))
        return found

    @property
    def pick(self) -> str:
        """Its answer in words, if it has one."""
        return self.sheet.texts.get(self.answer) or (self.answer or "").capitalize()

    @property
    def agrees(self) -> bool | None:
        """None without a pick, and beside an answer that no system gives, such as "not causal"."""
        yours = self.sheet.answer
        return self.answer == yours if self.answer and yours in self.sheet.kind.answers else None

    @property
    def finding(self) -> str:
        if self.agrees:
            return "agreed with you"
        return _WITHOUT_A_PICK.get(self.outcome) or f"picked “{self.pick.rstrip('.')}”"

    @property
    def scores(self) -> list[float]:
        return sorted(self.prediction.scores, reverse=True)

    @property
    def description(self) -> str:
        system = self.shown.system.implementation
        return system.description if system else ""


@dataclass(frozen=True)
class Sheet:
    """An assignment as its judge sees it. `revealed` is None until the scores are."""

    assignment: Assignment
    judgment: Judgment | None
    revealed: ItemScores | None

    @cached_property
    def scores(self) -> list[SystemVerdict] | None:
        if self.revealed is None:
            return None
        return [SystemVerdict(self, *each) for each in self.revealed.values()]

    @property
    def answer(self) -> str | None:
        return self.judgment.answer if self.judgment else None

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
        return AskedQuestion(question, self.item, self.assignment.order, self.answer)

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

    @cached_property
    def texts(self) -> dict[str | None, str]:
        return {choice.value: choice.text for choice in self.first.choices}

    @property
    def yours(self) -> str:
        """The judge's answer in words, without the gloss that a pair item's option may have."""
        text = self.texts.get(self.answer, "")
        return text.partition(":")[0] if self.kind == Kind.PAIR else text

    @property
    def is_disputed(self) -> bool:
        return any(verdict.agrees is False for verdict in self.scores or ())

    @property
    def summary(self) -> str:
        verdicts, titles = self.scores or [], defaultdict(list)
        for verdict in verdicts:
            titles[verdict.finding].append(verdict.shown.title)
        if len(titles) == 1 and (count := len(verdicts)) > 1:
            return f"{'Both' if count == 2 else f'All {count}'} systems {next(iter(titles))}."
        return " ".join(f"{get_text_list(who, 'and')} {what}." for what, who in titles.items())


def sheet_of(assignment: Assignment, judgment: Judgment | None) -> Sheet:
    return _sheets(assignment.judge, [(assignment, judgment)])[0]


def sheets_of(judge: Judge, assignments: Sequence[Assignment]) -> list[Sheet]:
    given = judge.judgments.filter(is_current=True, task__in=[a.task_id for a in assignments])
    by_task = {judgment.task_id: judgment for judgment in given}
    return _sheets(judge, [(each, by_task.get(each.task_id)) for each in assignments])


def _sheets(judge: Judge, rows: Sequence[tuple[Assignment, Judgment | None]]) -> list[Sheet]:
    revealed = [assignment.task for assignment, _ in rows if assignment.shows_scores]
    found = shown_scores(judge.study, revealed) if revealed else {}
    return [Sheet(served, given, found.get(served.task.item_id)) for served, given in rows]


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


def side_by_side(sheet: Sheet) -> list[ScoreRow]:
    """The table of scores: a row for each alternative, and a cell for each system."""
    if not sheet.scores:
        return []
    if sheet.kind == Kind.PAIR:
        sample = sample_scores(sheet.assignment.judge.study)
        cells = [_among_others(each, sample.get(each.shown.name, ())) for each in sheet.scores]
        return [ScoreRow("{cause} → {effect}".format_map(sheet.item), False, cells)]
    return [
        ScoreRow(choice.text, choice.value == sheet.answer, [_cell(v, n) for v in sheet.scores])
        for n, choice in enumerate(sheet.first.choices[:2])
    ]


def _cell(verdict: SystemVerdict, n: int) -> ScoreCell:
    scored = verdict.alternatives[n]
    share = scored.score / verdict.scores[0] if scored.score > 0 else 0
    pick = "Its pick" if verdict.answer == scored.value else ""
    return ScoreCell(scored, pick, share, verdict.shown.system)


def _among_others(verdict: SystemVerdict, others: Sequence[float]) -> ScoreCell:
    [scored] = verdict.alternatives
    lower = sum(score < scored.score for score in others) if scored.score else 0
    pick = verdict.pick and f"Its pick: {verdict.pick}"
    return ScoreCell(scored, pick, lower / max(len(others), 1), verdict.shown.system)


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


def tallies(sheets: Iterable[Sheet]) -> list[SystemTally]:
    found: dict[str, SystemTally] = {}
    for sheet in (each for each in sheets if each.answer):
        for verdict in sheet.scores or ():
            tally = found.setdefault(verdict.shown.name, SystemTally(verdict.shown.title))
            tally.agreed += verdict.agrees is True
            tally.differed += verdict.agrees is False
            tally.ties += verdict.outcome == ScoreOutcome.TIE
            tally.no_evidence += verdict.outcome == ScoreOutcome.NO_EVIDENCE
            if sheet.kind == Kind.PAIR:
                tally.scores[sheet.yours].append(verdict.scores[0])
    return list(found.values())
