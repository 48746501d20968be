"""Reads: studies, judges and judgments, and how far a study has come."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property
from itertools import count
from statistics import median
from typing import NamedTuple
from urllib.parse import urlsplit

from django.conf import settings
from django.db.models import Aggregate, Count, F, FloatField, Max, OuterRef, Q, QuerySet, Subquery
from django.db.models.functions import Coalesce
from django.urls import reverse
from django.utils import timezone

from annotate import pool, standings
from annotate.models import (
    Assignment,
    Ending,
    Judge,
    Judgment,
    Outcome,
    Question,
    Study,
    StudyState,
    Task,
    TaskRole,
)
from causalweb.accounts.tokens import hashed
from causalweb.core.errors import NotFound, quoted
from causalweb.datasets.models import Item
from causalweb.runs.models import Run

DEAD_LINK = "This link does not work. It may be cut short, expired or revoked: ask its sender."

# The one definition of the judgments that count, for progress, findings and exports alike.
# A filter of the findings lets excluded judges back in, so that part has its own name.
WANTED = Q(task__role=TaskRole.ITEM, surplus=False, judge__is_model=False)
COUNTS = WANTED & Q(is_current=True, judge__excluded=False)


def studies() -> QuerySet[Study]:
    """Every study but the copies that previews use."""
    return Study.objects.filter(preview_of=None).select_related("dataset", "network")


def get_study(slug: str) -> Study:
    if study := studies().filter(slug=slug).first():
        return study
    names = ", ".join(studies().values_list("slug", flat=True)[:20]) or "none"
    raise NotFound(f"There is no study called {quoted(slug)}. The studies are: {names}.")


def get_shared_study(slug: str, token: str) -> Study:
    if study := studies().filter(slug=slug, shared_token_hash=hashed(token)).first():
        return study
    raise NotFound(DEAD_LINK)


def get_practice_study(slug: str) -> Study:
    if study := practice_studies().filter(slug=slug).first():
        return study
    raise NotFound(f"No practice study called {quoted(slug)} is open.")


def practice_studies() -> QuerySet[Study]:
    return studies().filter(is_practice=True, state=StudyState.OPEN).order_by("pk")


def get_question(study: Study, name: str = "") -> Question:
    """One that the study asks. With no name, the first."""
    asked = {each.name: each for each in (study.question, *study.follow_ups)}
    if found := asked.get(name or study.question.name):
        return found
    raise NotFound(
        f"The study has no question {quoted(name)}. It has {', '.join(asked)}.", field="question"
    )


def all_judgments(study: Study) -> QuerySet[Judgment]:
    """With earlier revisions, training and checks."""
    return Judgment.objects.filter(judge__study=study)


def has_answers(study: Study) -> bool:
    return all_judgments(study).exists()


def page_of_study(run: Run, page: str, *more: str) -> str:
    """The address of a page of the study that a run scores, or "" if that has been deleted."""
    slug = run.arguments["study"]
    return reverse(page, args=[slug, *more]) if studies().filter(slug=slug).exists() else ""


def get_judge(study: Study, number: int) -> Judge:
    if judge := study.judges.filter(number=number).first():
        return judge
    raise NotFound(f"The study has no judge number {number}.")


def namesake(study: Study, names: Sequence[str]) -> Judge | None:
    """A judge with one of these names, in any case. Postgres folds only what its locale has."""
    if wanted := {name.casefold() for name in names if name}:
        for pk, name in study.judges.values_list("pk", "name"):
            if name.casefold() in wanted:
                return study.judges.get(pk=pk)
    return None


def judge_with_token(token: str) -> Judge | None:
    judge = pool.judge_by_hash(hashed(token))
    return None if judge and judge.expires_at and judge.expires_at <= timezone.now() else judge


def assignments_of(judge: Judge) -> QuerySet[Assignment]:
    """What the judge may look back on, which is nothing once they are stopped."""
    found = judge.assignments.select_related("task__item").order_by("number")
    return found.none() if judge.excluded else found


def get_assignment(judge: Judge, **lookup: int) -> Assignment:
    """One of the judge's own assignments, by `id` or by `number`."""
    if assignment := pool.find_assignment(judge, *lookup.popitem()):
        return assignment
    raise NotFound("You have no such assignment. Ask for your next item.")


def current_judgment(assignment: Assignment) -> Judgment | None:
    if assignment.status != Assignment.Status.ANSWERED:
        return None
    return Judgment.objects.get(task=assignment.task_id, judge=assignment.judge_id, is_current=True)


def current_judgments(study: Study) -> QuerySet[Judgment]:
    """Each judge's present answer to each item, whether it counts or not."""
    return Judgment.objects.filter(task__study=study, task__role=TaskRole.ITEM, is_current=True)


def counted_judgments(study: Study) -> QuerySet[Judgment]:
    """Those that count, without the expert's: they fill places, but are reported apart."""
    return Judgment.objects.filter(COUNTS, task__study=study, judge__is_expert=False)


class JudgmentCounts(NamedTuple):
    judges: int
    items: int
    judgments: int
    not_blind: int


def judgment_counts(study: Study, *, blind: bool = False) -> JudgmentCounts:
    """Of its `counted_judgments`, or of just the `blind` ones."""
    judgments = counted_judgments(study)
    found = (judgments.filter(blind=True) if blind else judgments).aggregate(
        judges=Count("judge", distinct=True),
        items=Count("task", distinct=True),
        judgments=Count("pk"),
        not_blind=Count("pk", filter=Q(blind=False)),
    )
    return JudgmentCounts(**found)


def with_counts(found: QuerySet[Study]) -> QuerySet[Study]:
    """With `judge_count` and `answer_count`, for a list."""
    own = Judgment.objects.filter(COUNTS, task__study=OuterRef("pk")).values("task__study")
    answers = Coalesce(Subquery(own.annotate(count=Count("pk")).values("count")), 0)
    people = Count("judges", filter=Q(judges__is_model=False))
    counted = found.annotate(judge_count=people, answer_count=answers)
    return counted.order_by("is_practice", "-pk")


def free_slug(stem: str) -> str:
    """A name to suggest for a new study."""
    taken = set(Study.objects.filter(slug__startswith=stem[:70]).values_list("slug", flat=True))
    return next(slug for n in count(1) if (slug := f"{stem[:70]}-{n}") not in taken)


_SKIPPED = Q(status=Assignment.Status.SKIPPED)
NOTED = _SKIPPED | Q(flagged=True) | ~Q(comment="")


class Median(Aggregate):
    name = "Median"
    template = "percentile_cont(0.5) WITHIN GROUP (ORDER BY %(expressions)s)"
    output_field = FloatField()


@dataclass(frozen=True)
class Totals:
    """A study's progress. `wanted` and `complete` are None where every judge gets every item."""

    answers: int
    wanted: int | None
    complete: int | None
    median_seconds: float | None
    flagged: int


@dataclass(frozen=True)
class JudgeProgress:
    judge: Judge
    skipped: int
    failed_checks: int
    median_seconds: float | None
    last_answer_at: datetime | None

    @cached_property
    def ending(self) -> Ending:
        return self.judge.study.ending(standings.outcome_of(self.judge))

    @property
    def status(self) -> str:
        if self.judge.excluded:
            return "excluded"
        if self.ending.outcome == Outcome.FINISHED:
            return "finished"
        return "started" if self.judge.served or self.last_answer_at else "invited"


@dataclass(frozen=True)
class ItemProgress:
    """An item's answers that count, and as `notes` its skips, flags and comments."""

    item: Item
    role: str
    answers: list[Judgment]
    notes: list[Assignment]

    @property
    def median_seconds(self) -> float | None:
        times = [each.seconds for each in self.answers if each.seconds is not None]
        return median(times) if times else None


def totals(study: Study) -> Totals:
    counted = Judgment.objects.filter(COUNTS, task__study=study)
    figures = counted.aggregate(answers=Count("pk"), median_seconds=Median("seconds"))
    flagged = study.assignments.filter(flagged=True).values("task").distinct().count()
    if study.per_item is None:
        return Totals(wanted=None, complete=None, flagged=flagged, **figures)
    complete = counted.values("task").annotate(n=Count("pk")).filter(n__gte=study.per_item).count()
    return Totals(wanted=study.size * study.per_item, complete=complete, flagged=flagged, **figures)


def by_judge(judges: Sequence[Judge]) -> list[JudgeProgress]:
    given = Judgment.objects.filter(judge__in=judges).values_list("judge")
    times = dict(given.filter(task__role=TaskRole.ITEM, revision=1).annotate(Median("seconds")))
    last = dict(given.annotate(Max("created_at")))
    checks = given.filter(is_current=True, task__role=TaskRole.CHECK)
    failed = dict(checks.exclude(answer=F("task__item__label")).annotate(Count("pk")))
    served = Assignment.objects.filter(_SKIPPED, judge__in=judges).values_list("judge")
    skipped = dict(served.annotate(Count("pk")))
    return [
        JudgeProgress(j, skipped.get(j.pk, 0), failed.get(j.pk, 0), times.get(j.pk), last.get(j.pk))
        for j in judges
    ]


def has_notes(study: Study) -> bool:
    """Whether a judge has left anything but an answer: a skip, a flag, a comment or a draft."""
    return study.assignments.filter(NOTED | ~Q(draft={})).exists()


def item_tasks(study: Study, *, noted: bool = False) -> QuerySet[Task]:
    """The study's items in order, or all that was skipped, flagged or commented on, in any role."""
    found = study.tasks.select_related("item")
    if not noted:
        return found.filter(role=TaskRole.ITEM).order_by("position")
    found = found.filter(pk__in=study.assignments.filter(NOTED).values("task"))
    return found.alias(is_gold=~Q(role=TaskRole.ITEM)).order_by("is_gold", "-role", "position")


def by_item(tasks: Sequence[Task]) -> list[ItemProgress]:
    rows = {task.pk: ItemProgress(task.item, task.role, [], []) for task in tasks}
    answers = Judgment.objects.filter(COUNTS, task__in=rows).select_related("judge")
    for judgment in answers.order_by("judge__number"):
        rows[judgment.task_id].answers.append(judgment)
    notes = Assignment.objects.filter(NOTED, task__in=rows).select_related("judge")
    for assignment in notes.order_by("judge__number"):
        rows[assignment.task_id].notes.append(assignment)
    return list(rows.values())


def warnings(study: Study) -> list[str]:
    """What could spoil the study, though it is allowed."""
    if not study.network and study.shown_systems:
        return [
            "The study's network is not in this installation. The scores of the judged items are "
            "kept. To have the network too, import it, and then the study's archive again."
        ]
    if study.is_practice or study.state == StudyState.CLOSED:
        return []
    judges = study.people.filter(excluded=False).count()
    if study.max_judges and study.per_item:
        most = study.max_judges * min(study.cap or study.size, study.size)
        if most < (wanted := study.size * study.per_item):
            return [
                f"The study wants {wanted:,} answers, but {study.max_judges:,} participants can "
                f"give {most:,} at most."
            ]
    if 0 < judges < (study.per_item or 0) and not study.shared_token_hash:
        return [f"Each item wants {study.per_item} answers, but only {judges} can judge it."]
    return []


def links_are_local() -> bool:
    return urlsplit(settings.PUBLIC_URL).hostname in ("localhost", "127.0.0.1", "::1")
