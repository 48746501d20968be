"""All that a judge is shown of an assignment: the item, the questions and revealed scores."""

import json
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from operator import attrgetter
from typing import Any

from django.utils.functional import cached_property
from django.utils.text import get_text_list

from annotate.entries import Entries, entries_of, given_to
from annotate.models import (
    Assignment,
    Judge,
    Judgment,
    Question,
    ShownSystem,
    Stage,
    Study,
    TaskRole,
)
from annotate.questions import AnswerOption, filled, parts_quoted
from annotate.questions.scale import Scale
from annotate.questions.single import Single
from annotate.questions.slider import Slider
from annotate.questions.span import Spans
from annotate.scores import ItemScores, shown_scores
from causalweb.core.claims.claim import Relation
from causalweb.core.errors import InputError
from causalweb.core.items import DirectionItem, Kind
from causalweb.core.systems import Explanation, Prediction, TermPair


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
    """A question as it is put about one item, with what the judge entered. Its widget gets this."""

    question: Question
    sheet: "Sheet"

    @property
    def item(self) -> Mapping[str, Any]:
        return self.sheet.item

    @property
    def prompt(self) -> str:
        return filled(self.question.prompt, self.item)

    @property
    def worded(self) -> str:
        """The prompt, with the cause and the effect that the first answer names."""
        first = self.sheet.first
        for choice in first.choices:
            if choice.cause and choice.value == first.answer:
                return self.prompt.replace("[cause]", choice.cause).replace(
                    "[effect]", choice.effect
                )
        return self.prompt

    @property
    def heading(self) -> list[str]:
        """The prompt in three pieces. The middle one is "cause", "effect" or empty."""
        return [filled(piece, self.item) for piece in self.question.prompt.partition("{asks_for}")]

    @cached_property
    def choices(self) -> list[AnswerOption]:
        """In the assignment's order, unless that is of other options than the question has."""
        scheme, order = self.question.scheme, self.sheet.assignment.order
        if self.question.position or sorted(order) != sorted(scheme.values):
            order = scheme.values
        options = {each.value: each for each in scheme.options}
        return [options[value].about(self.item) for value in order]

    @property
    def bounds(self) -> dict[str, float]:
        """A slider's ends and step, or a scale's ends."""
        match scheme := self.question.scheme:
            case Slider():
                return {"min": scheme.min, "max": scheme.max, "step": scheme.step}
            case Scale():
                low, high = int(scheme.values[0]), int(scheme.values[-1])
                is_gapless = high - low + 1 == len(scheme.values)
                return {"min": low, "max": high, **({"step": 1} if is_gapless else {})}
        return {}

    @property
    def stored(self) -> str | None:
        """The judgment's answer to a question after the first."""
        judgment = self.sheet.judgment
        return judgment.details.get(self.question.name) if judgment else None

    @property
    def has_digits(self) -> bool:
        """Whether each point of a scale has its own digit. The key 1 must never begin a 10."""
        return all(len(value) == 1 for value in self.question.scheme.values)

    @property
    def values(self) -> Sequence[str]:
        return self.sheet.entries.get(self.question.field, ())

    @property
    def value(self) -> str:
        return self.values[-1] if self.values else ""

    @cached_property
    def answer(self) -> str | None:
        """What was entered as it would be stored, if it is an answer."""
        given = given_to(self.question, self.sheet.entries)
        try:
            return self.question.scheme.clean(given, "", self.sheet.content)
        except InputError:
            return None

    @property
    def in_words(self) -> str:
        return self.question.scheme.in_words(self.answer, self.item) if self.answer else ""

    @cached_property
    def is_asked(self) -> bool:
        if not (condition := self.question.scheme.depends_on):
            return True
        return any(
            each.is_asked
            and each.answer
            and condition.holds(each.question.scheme.chosen(each.answer))
            for each in self.sheet.questions
            if each.question.name == condition.question
            and each.question.position < self.question.position
        )

    @property
    def condition(self) -> dict[str, Any] | None:
        condition = self.question.scheme.depends_on
        return asdict(condition) if condition else None

    @property
    def text_to_mark(self) -> str:
        """As JSON, since HTML would change its line ends and so the offsets."""
        return json.dumps(self.sheet.text)

    @property
    def quoted_parts(self) -> list[str]:
        texts = (self.question.prompt, *(each.text for each in self.question.scheme.options))
        return [part for text in texts for part in parts_quoted(text)]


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
        """In the order in which the sheet shows them."""
        answers, order = self.sheet.kind.answers, list(self.sheet.alternatives)
        reasons = self.prediction.explanations or [Explanation()] * len(self.prediction.scores)
        found = [
            Alternative(value, score, why.pairs, why.note)
            for value, score, why in zip(answers, self.prediction.scores, reasons, strict=False)
        ]
        return sorted(found, key=lambda each: order.index(each.value))

    @property
    def pick(self) -> str:
        """Its answer in words, if it has one."""
        return self.sheet.alternatives.get(self.answer or "", "")

    @property
    def agrees(self) -> bool | None:
        """None without a pick, and beside an answer that no system gives, such as "not causal"."""
        yours = self.sheet.graded_answer
        return self.answer == yours if self.answer and yours else None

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
    """An assignment as its judge sees it. `revealed` is None until the scores are.

    Its form shows `sent` if that is given, or else the draft, or else the judgment.
    """

    assignment: Assignment
    judgment: Judgment | None
    revealed: ItemScores | None
    sent: Entries | None = None

    @property
    def study(self) -> Study:
        return self.assignment.judge.study

    @cached_property
    def scores(self) -> list[SystemVerdict] | None:
        if self.revealed is None:
            return None
        return [SystemVerdict(self, *each) for each in self.revealed.values()]

    @property
    def answer(self) -> str | None:
        return self.judgment.answer if self.judgment else None

    @property
    def graded_answer(self) -> str | None:
        """The answer, if a system could give it too. A scale's "1" is not alternative 1."""
        is_graded = (
            self.study.question.scheme.graded and self.item.get("relation") != Relation.PREVENTS
        )
        return self.answer if is_graded and self.answer in self.kind.answers else None

    @cached_property
    def entries(self) -> Entries:
        if self.sent is not None:
            return self.sent
        answered = entries_of(self.study, self.judgment)
        return {field: self.assignment.draft.get(field, each) for field, each in answered.items()}

    @property
    def is_as_answered(self) -> bool:
        return bool(self.judgment) and self.entries == entries_of(self.study, self.judgment)

    @property
    def as_answered(self) -> "Sheet":
        """The sheet without its draft."""
        return replace(self, sent=entries_of(self.study, self.judgment))

    @property
    def content(self) -> dict[str, Any]:
        return self.assignment.task.item.content

    @cached_property
    def item(self) -> dict[str, Any]:
        hidden = () if self.study.show_sentence else ("sentence", "spans")
        return {part: text for part, text in self.content.items() if part not in hidden}

    @property
    def link(self) -> str:
        """What stands between the two sides of a pair item. An arrow would misstate "prevents"."""
        return Relation(self.item["relation"]).verb if "relation" in self.item else "→"

    @property
    def text(self) -> str:
        return Spans.text_of(self.content)

    @property
    def pieces(self) -> tuple[tuple[str, str | None], ...]:
        """The premise or the sentence, cut at its segments unless the judge is to mark their own.

        A first question that marks the text shows it itself.
        """
        marking = [isinstance(each.question.scheme, Spans) for each in self.questions]
        if marking[0] or not (text := Spans.text_of(self.item)):
            return ()
        item = self.assignment.task.item.to_core()
        return (
            item.pieces()
            if isinstance(item, DirectionItem) and not any(marking)
            else ((text, None),)
        )

    @property
    def lists_parts(self) -> bool:
        """Whether the item's two parts stand above the questions.

        Alternatives and segments do unless a question that is always asked quotes them. Nothing
        does where judges only mark the text, since it would tell them what to mark.
        """
        if all(isinstance(each.question.scheme, Spans) for each in self.questions):
            return False
        always = (each for each in self.questions if not each.question.scheme.depends_on)
        return not {"first", "second"} <= {part for each in always for part in each.quoted_parts}

    @cached_property
    def alternatives(self) -> dict[str, str]:
        """The two answers that a system can give, in words, and in the order of the options."""
        texts = {
            Kind.CHOICE: ("{first}", "{second}"),
            Kind.DIRECTION: ("{first} → {second}", "{second} → {first}"),
            Kind.PAIR: ("Yes", "No"),
        }[self.kind]
        found = {a: filled(t, self.item) for a, t in zip(self.kind.answers, texts, strict=True)}
        shown = [each.value for each in self.first.choices if each.value in found]
        return (
            {a: found[a] for a in (*shown, *found)} if self.study.question.scheme.graded else found
        )

    @cached_property
    def questions(self) -> list[AskedQuestion]:
        return [AskedQuestion(each, self) for each in (self.study.question, *self.study.follow_ups)]

    @property
    def first(self) -> AskedQuestion:
        return self.questions[0]

    # The API gives the first question's facts beside the item's.
    question = property(attrgetter("first.question"))
    bounds = property(attrgetter("first.bounds"))
    choices = property(attrgetter("first.choices"))

    @property
    def details(self) -> list[AskedQuestion]:
        return self.questions[1:]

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

    @property
    def expected_in_words(self) -> str:
        return self.study.question.scheme.in_words(self.expected or "", self.item)

    @property
    def yours(self) -> str:
        """The judge's answer in words, without the gloss that a pair item's option may have."""
        scheme = self.study.question.scheme
        text = scheme.in_words(self.answer, self.item) if self.answer else ""
        return (
            text.partition(":")[0]
            if self.kind == Kind.PAIR and isinstance(scheme, Single)
            else text
        )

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


def may_answer(judge: Judge) -> bool:
    return judge.stage in (Stage.JUDGING, Stage.WAITING)


def drafts_of(judge: Judge) -> list[Assignment]:
    """The items with a draft that the judge can still finish."""
    return list(judge.assignments.exclude(draft={}).order_by("number")) if may_answer(judge) else []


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
