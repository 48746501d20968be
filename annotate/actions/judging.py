"""What a judge does: take the next item, answer, skip, and ask for the scores."""

from collections.abc import Mapping
from dataclasses import dataclass

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from annotate import draws, pool, queries, rules
from annotate.actions.judges import exclude
from annotate.models import (
    Assignment,
    Judge,
    Judgment,
    Reveal,
    Stage,
    Study,
    StudyState,
    Task,
    TaskRole,
)
from causalweb.core.errors import Conflict, NotFound, quoted

Status = Assignment.Status

MAX_REVISIONS = 20

# What answering and serving change in a judge.
_PROGRESS = ["served", "answered", "checked", "cursor", "partners", "saw_scores_at", "finished_at"]


class StaleAnswer(Conflict):
    """The answer was sent without knowing of the one that is stored."""


@dataclass(frozen=True)
class Receipt:
    """A stored answer. `following` is the judge's next assignment, if that was asked for."""

    assignment: Assignment
    judgment: Judgment
    is_new: bool
    following: Assignment | None


@transaction.atomic
def next_assignment(judge: Judge) -> Assignment | None:
    """The item that the judge holds, or else a new one, or else None. Asking twice is harmless."""
    judge = locked(judge)
    if (stage := judge.stage) in (Stage.CONSENT, Stage.WAITING):
        raise stage.refusal()
    assignment = _serve(judge)
    judge.save(update_fields=_PROGRESS)
    return assignment


@transaction.atomic
def submit(
    judge: Judge,
    assignment: int,
    answer: object,
    *,
    details: Mapping[str, object] | None = None,
    revision: int | None = None,
    seconds: float | None = None,
    via: str = "",
    with_next: bool = False,
) -> Receipt:
    """Store an answer. Changing one takes its current `revision`; repeating it stores nothing.

    `with_next` serves the judge's next item as well, while the study is still locked.
    """
    judge = locked(judge)
    served = queries.get_assignment(judge, id=assignment)
    answer, details = rules.clean_answers(served.task, judge.study, answer, details or {})
    judgment = current = queries.current_judgment(served)
    if not judgment or (judgment.answer, judgment.details) != (answer, details):
        judgment = Judgment(task=served.task, judge=judge, answer=answer, details=details)
        judgment.blind, judgment.seconds, judgment.via = judge.is_blind, seconds, via
        _check_may_answer(judge)
        if current:
            _revise(current, judgment, revision)
        else:
            _answer(served, judgment)
        if served.task.role == TaskRole.CHECK:
            _stop_if_inattentive(judge)
    if served.draft:
        served.draft = {}
        served.save(update_fields=["draft"])
    following = _serve(judge) if with_next else None
    judge.save(update_fields=_PROGRESS)
    return Receipt(served, judgment, is_new=judgment is not current, following=following)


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


@transaction.atomic
def reveal_scores(judge: Judge) -> None:
    """Open the scores of a study that reveals them at the end. The judge's answers become final."""
    judge = locked(judge)
    if judge.excluded:
        raise Stage.STOPPED.refusal()
    if judge.study.reveal != Reveal.END:
        raise Conflict("This study does not reveal scores at the end.")
    if not (judge.finished_at or judge.study.state == StudyState.CLOSED):
        raise Conflict("The scores are revealed when you have no items left.")
    judge.saw_scores_at = judge.saw_scores_at or timezone.now()
    judge.save(update_fields=["saw_scores_at"])


def locked(judge: Judge) -> Judge:
    if not (fresh := pool.locked_judge(judge)):  # an expired visitor, or a replaced preview
        raise NotFound(queries.DEAD_LINK)
    return fresh


def _check_may_answer(judge: Judge) -> None:
    # A pause must not cost a judge the answer that they were giving when it began.
    if (stage := judge.stage) not in (Stage.JUDGING, Stage.WAITING):
        raise stage.refusal()


def _answer(served: Assignment, judgment: Judgment) -> None:
    judge, task, study = served.judge, served.task, served.judge.study
    if task.role == TaskRole.ITEM and served.status == Status.SKIPPED and study.cap is not None:
        held = judge.assignments.filter(status=Status.LEASED, task__role=TaskRole.ITEM).count()
        if judge.answered + held >= study.cap:
            raise Conflict(f"A judge may answer {study.cap:,} items, and you have had yours.")
    if judgment.seconds is None and served.status == Status.LEASED:
        judgment.seconds = round((judgment.created_at - served.served_at).total_seconds(), 3)
    served.status = Status.ANSWERED
    judge.answered += task.role == TaskRole.ITEM
    judge.checked += task.role == TaskRole.CHECK
    if study.reveal == Reveal.AFTER and task.role != TaskRole.TRAINING:
        judge.saw_scores_at = judge.saw_scores_at or judgment.created_at
    judgment.save()
    served.save(update_fields=["status"])
    if task.role == TaskRole.ITEM and study.per_item and judge.pk not in task.holders:
        pool.settle(study, [task.pk])
        judge.refresh_from_db(fields=["cursor"])


def _revise(current: Judgment, judgment: Judgment, revision: int | None) -> None:
    if judgment.task.role == TaskRole.TRAINING:
        raise Conflict("A training answer cannot be changed once its feedback has been shown.")
    if revision != current.revision:
        raise StaleAnswer(
            f"This item has another answer already: {quoted(current.answer)}. "
            f"To replace it, send its revision, {current.revision}."
        )
    if current.revision >= MAX_REVISIONS:
        raise Conflict(
            f"An answer can have {MAX_REVISIONS} revisions, so this one cannot change again. "
            f"It stays {quoted(current.answer)}."
        )
    current.is_current = False
    current.save(update_fields=["is_current"])
    judgment.revision, judgment.surplus = current.revision + 1, current.surplus
    judgment.save()


def _stop_if_inattentive(judge: Judge) -> None:
    if (limit := judge.study.stop_after) is None:
        return
    checks = judge.judgments.filter(is_current=True, task__role=TaskRole.CHECK)
    # Only a failure just now stops a judge, so one whom staff restored is not stopped for old ones.
    failed = checks.exclude(answer=F("task__item__label"))
    if failed.count() >= limit and failed.contains(checks.latest("pk")):
        exclude(judge, f"Failed {failed.count()} of {checks.count()} attention checks.")


def _serve(judge: Judge) -> Assignment | None:
    """The next item of a locked judge, whom the caller saves. One who may not judge gets None."""
    if judge.stage != Stage.JUDGING:
        return None
    now = timezone.now()
    held = pool.review_leases(judge)
    if not (
        assignment := queries.get_assignment(judge, id=held) if held else _new_assignment(judge)
    ):
        judge.finished_at = judge.finished_at or now
        return None
    assignment.judge, assignment.status, assignment.served_at = judge, Status.LEASED, now
    judge.finished_at = None
    if judge.study.reveal == Reveal.BEFORE and assignment.task.role != TaskRole.TRAINING:
        judge.saw_scores_at = judge.saw_scores_at or now
    assignment.save()
    return assignment


def _new_assignment(judge: Judge) -> Assignment | None:
    study = judge.study
    if judge.served < study.training:
        return _assign(judge, _task_at(study, TaskRole.TRAINING, judge.served))
    seeds = study.seed, judge.number
    is_due = draws.check_is_due(judge.answered, judge.checked, study.check_every, *seeds)
    task = (is_due and _next_check(judge)) or _next_item(judge)
    # Checks that are left come last, so that all who judged can be held to one standard.
    if not task and judge.answered:
        task = _next_check(judge)
    return _assign(judge, task) if task else None


def _next_check(judge: Judge) -> Task | None:
    study = judge.study
    if judge.checked >= study.checks:
        return None
    unseen = study.tasks.filter(role=TaskRole.CHECK).exclude(assignments__judge=judge)
    order = draws.shuffled(unseen.values_list("position", flat=True), study.seed, judge.number)
    return _task_at(study, TaskRole.CHECK, order[0]) if order else None


def _next_item(judge: Judge) -> Task | None:
    study = judge.study
    if study.cap is not None and judge.answered >= study.cap:
        return None
    if study.per_item is not None:
        return pool.take_place(judge)
    if (position := judge.cursor) >= study.size:
        return None
    if study.shuffle_items:
        position = draws.nth_position(position, study.size, study.seed, judge.number)
    judge.cursor += 1
    return _task_at(study, TaskRole.ITEM, position)


def _task_at(study: Study, role: TaskRole, position: int) -> Task:
    return study.tasks.select_related("item").get(role=role, position=position)


def _assign(judge: Judge, task: Task) -> Assignment:
    """A new assignment, or the judge's lapsed one of this task. The caller saves it."""
    if lapsed := pool.find_assignment(judge, "task_id", task.pk):
        return lapsed
    study, scheme = judge.study, judge.study.question.scheme
    order = scheme.values
    if study.shuffle_options and scheme.shuffled:
        order = draws.shuffled(order, study.seed, judge.number, task.item.key)
    judge.served += 1
    return Assignment(study=study, judge=judge, task=task, number=judge.served, order=order)
