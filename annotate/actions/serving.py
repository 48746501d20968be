"""Giving a judge their next item."""

from django.db import transaction
from django.utils import timezone

from annotate import rows
from annotate.assigning import choice, pool
from annotate.models import Assignment, Judge, Reveal, Role, Study, Task
from annotate.stages import Stage, refusal, stage_of
from annotate.statements import run

Status = Assignment.Status

_KEPT = ["served", "cursor", "partners", "saw_scores_at", "finished_at"]


def locked(judge: Judge) -> Judge:
    """The judge and their study as they stand, now that nobody else can change either."""
    return rows.JUDGE.get(pool.locking(judge.study_id), id=judge.pk)


@transaction.atomic
def next_assignment(judge: Judge) -> Assignment | None:
    """What the judge has yet to answer, else something new, else None. Asking again is harmless."""
    judge = locked(judge)
    if (stage := stage_of(judge)) in (Stage.CONSENT, Stage.WAITING):
        raise refusal(stage)
    return serve(judge)


def serve(judge: Judge) -> Assignment | None:
    """`next_assignment` for a judge who is `locked` already. One who may not judge gets None."""
    if stage_of(judge) != Stage.JUDGING:
        return None
    now = timezone.now()
    held = pool.review_leases(judge)
    if not (assignment := rows.ASSIGNMENT.get(id=held) if held else _new(judge)):
        judge.finished_at = judge.finished_at or now
        judge.save(update_fields=_KEPT)
        return None
    assignment.judge, assignment.status, assignment.served_at = judge, Status.LEASED, now
    judge.finished_at = None
    if judge.study.reveal == Reveal.BEFORE and assignment.task.role != Role.TRAINING:
        judge.saw_scores_at = judge.saw_scores_at or now
    if assignment.pk:
        run(rows.change(judge, *_KEPT), rows.change(assignment, "status", "served_at"))
    else:
        rows.create(assignment, rows.change(judge, *_KEPT))
    return assignment


def _new(judge: Judge) -> Assignment | None:
    study = judge.study
    if judge.served < study.training:
        return _assign(judge, _task_at(study, Role.TRAINING, judge.served))
    seeds = study.seed, judge.number
    is_due = choice.check_is_due(judge.answered, judge.checked, study.check_every, *seeds)
    task = (is_due and _next_check(judge)) or _next_item(judge)
    # Checks that are left come last, so that all who judged can be held to one standard.
    if not task and judge.answered:
        task = _next_check(judge)
    return _assign(judge, task) if task else None


def _next_check(judge: Judge) -> Task | None:
    study = judge.study
    if judge.checked >= study.checks:
        return None
    unseen = study.tasks.filter(role=Role.CHECK).exclude(assignments__judge=judge)
    order = choice.shuffled(unseen.values_list("position", flat=True), study.seed, judge.number)
    return _task_at(study, Role.CHECK, order[0]) if order else None


def _next_item(judge: Judge) -> Task | None:
    study = judge.study
    if study.cap is not None and judge.answered >= study.cap:
        return None
    if study.per_item is not None:
        return pool.take_place(judge)
    if (position := judge.cursor) >= study.size:
        return None
    if study.shuffle_items:
        position = choice.nth_position(position, study.size, study.seed, judge.number)
    judge.cursor += 1
    return _task_at(study, Role.ITEM, position)


def _task_at(study: Study, role: Role, position: int) -> Task:
    return rows.TASK.get(study_id=study.pk, role=role.value, position=position)


def _assign(judge: Judge, task: Task) -> Assignment:
    """The caller saves it, and the judge."""
    if lapsed := rows.ASSIGNMENT.first(task_id=task.pk, judge_id=judge.pk):
        return lapsed
    study = judge.study
    order = list(study.asks.options)
    if study.shuffle_options and study.asks.shuffled:
        order = choice.shuffled(order, study.seed, judge.number, task.item.key)
    judge.served += 1
    return Assignment(study=study, judge=judge, task=task, number=judge.served, order=order)
