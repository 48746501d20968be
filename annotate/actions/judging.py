"""What a judge does: answer, skip, comment, and ask for the scores."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from annotate import queries, rows
from annotate.actions.judges import exclude
from annotate.actions.serving import locked, serve
from annotate.assigning import pool
from annotate.models import Assignment, Judge, Judgment, Reveal, Role, State
from annotate.questions import check_answer
from annotate.stages import Stage, refusal, stage_of
from causalweb.core.errors import Conflict, quoted

Status = Assignment.Status


class StaleAnswer(Conflict):
    """The answer was sent without knowing of the one that is stored."""


@dataclass(frozen=True)
class Receipt:
    assignment: Assignment
    judgment: Judgment
    is_new: bool
    following: Assignment | None


@transaction.atomic
def submit(
    judge: Judge,
    assignment: int,
    answer: str,
    *,
    details: Mapping[str, str] | None = None,
    revision: int | None = None,
    seconds: float | None = None,
    with_next: bool = False,
) -> Receipt:
    """Store an answer. Changing one takes its current `revision`; repeating it stores nothing.

    `with_next` serves the judge's next item as well, in the same turn at the study's lock.
    """
    judge, details = locked(judge), dict(details or {})
    served = queries.get_assignment(judge, id=assignment)
    check_answer(judge.study.asks, judge.study.details, answer, details)
    current = queries.current_judgment(served)
    if current and (current.answer, current.details) == (answer, details):
        return Receipt(served, current, is_new=False, following=serve(judge) if with_next else None)
    _check_may_answer(judge)
    if seconds is None and served.status == Status.LEASED:
        seconds = round((timezone.now() - served.served_at).total_seconds(), 3)
    judgment = Judgment(task=served.task, judge=judge, answer=answer, details=details)
    judgment.blind, judgment.seconds = judge.saw_scores_at is None, seconds
    if current:
        _revise(current, judgment, revision)
    else:
        _answer(served, judgment)
    if served.task.role == Role.CHECK:
        _stop_if_inattentive(judge)
    return Receipt(served, judgment, is_new=True, following=serve(judge) if with_next else None)


@transaction.atomic
def skip(judge: Judge, assignment: int) -> None:
    """Give the item's place to another judge. The judge can still go back and answer it."""
    judge = locked(judge)
    served = queries.get_assignment(judge, id=assignment)
    _check_may_answer(judge)
    if served.status == Status.ANSWERED:
        raise Conflict("This item has your answer already. You can change it, but not skip it.")
    served.status = Status.SKIPPED
    served.save(update_fields=["status"])
    pool.settle(judge.study, [served.task_id])


def leave_note(judge: Judge, assignment: int, *, flagged: bool, comment: str) -> None:
    """A flag and a comment are no part of the answer, so they need no revision."""
    if (stage := stage_of(judge)) in (Stage.CLOSED, Stage.STOPPED):
        raise refusal(stage)
    served = queries.get_assignment(judge, id=assignment)
    served.flagged, served.comment = flagged, comment
    served.save(update_fields=["flagged", "comment"])


@transaction.atomic
def reveal_scores(judge: Judge) -> None:
    """Open the scores of a study that reveals them at the end. The judge's answers become final."""
    judge = locked(judge)
    if judge.excluded:
        raise refusal(Stage.STOPPED)
    if judge.study.reveal != Reveal.END:
        raise Conflict("This study does not reveal scores at the end.")
    if not (judge.finished_at or judge.study.state == State.CLOSED):
        raise Conflict("The scores are revealed when you have no items left.")
    judge.saw_scores_at = judge.saw_scores_at or timezone.now()
    judge.save(update_fields=["saw_scores_at"])


def _check_may_answer(judge: Judge) -> None:
    # A pause must not cost a judge the answer that they were giving when it began.
    if (stage := stage_of(judge)) not in (Stage.JUDGING, Stage.WAITING):
        raise refusal(stage)


def _answer(served: Assignment, judgment: Judgment) -> None:
    judge, task, study = served.judge, served.task, served.judge.study
    if task.role == Role.ITEM and served.status == Status.SKIPPED and study.cap is not None:
        held = judge.assignments.filter(status=Status.LEASED, task__role=Role.ITEM).count()
        if judge.answered + held >= study.cap:
            raise Conflict(f"A judge may answer {study.cap:,} items, and you have had yours.")
    served.status = Status.ANSWERED
    judge.answered += task.role == Role.ITEM
    judge.checked += task.role == Role.CHECK
    if study.reveal == Reveal.AFTER and task.role != Role.TRAINING:
        judge.saw_scores_at = judge.saw_scores_at or judgment.created_at
    counted = rows.change(judge, "answered", "checked", "saw_scores_at")
    rows.create(judgment, rows.change(served, "status"), counted)
    if task.role == Role.ITEM and study.per_item and judge.pk not in task.holders:
        pool.settle(study, [task.pk])
        judge.refresh_from_db(fields=["cursor"])


def _revise(current: Judgment, judgment: Judgment, revision: int | None) -> None:
    if judgment.task.role == Role.TRAINING:
        raise Conflict("A training answer cannot be changed once its feedback has been shown.")
    if revision != current.revision:
        raise StaleAnswer(
            f"This item has another answer already: {quoted(current.answer)}. "
            f"To replace it, send its revision, {current.revision}."
        )
    current.is_current = False
    current.save(update_fields=["is_current"])
    judgment.revision, judgment.surplus = current.revision + 1, current.surplus
    judgment.save()


def _stop_if_inattentive(judge: Judge) -> None:
    if (limit := judge.study.stop_after) is None:
        return
    checks = judge.judgments.filter(is_current=True, task__role=Role.CHECK)
    # Only a failure just now stops a judge, so one whom staff restored is not stopped for old ones.
    failed = checks.exclude(answer=F("task__item__label"))
    if failed.count() >= limit and failed.contains(checks.latest("pk")):
        exclude(judge, f"Failed {failed.count()} of {checks.count()} attention checks.")
