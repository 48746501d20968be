"""Giving a judge their next item."""

from django.db import transaction
from django.utils import timezone

from annotate import lookups
from annotate.assigning import choice, pool
from annotate.models import Assignment, Judge, Reveal, Role
from annotate.stages import Stage, refusal, stage_of

Status = Assignment.Status

_KEPT = ["served", "cursor", "partners", "saw_scores_at", "finished_at"]


def locked(judge: Judge) -> Judge:
    """The judge and their study as they stand, now that nobody else can change either."""
    pool.lock(judge.study_id)
    return lookups.JUDGE.get(id=judge.pk)


@transaction.atomic
def next_assignment(judge: Judge) -> Assignment | None:
    """What the judge has yet to answer, else something new, else None. Asking again is harmless."""
    judge = locked(judge)
    stage = stage_of(judge)
    if stage in (Stage.CONSENT, Stage.WAITING):
        raise refusal(stage)
    if stage != Stage.JUDGING:
        return None
    if pool.reclaim(judge):
        judge.refresh_from_db(fields=["cursor"])
    assignment = _held(judge) or _new(judge)
    now = timezone.now()
    judge.finished_at = None if assignment else judge.finished_at or now
    if assignment:
        assignment.judge = judge
        if judge.study.reveal == Reveal.BEFORE and assignment.task.role != Role.TRAINING:
            judge.saw_scores_at = judge.saw_scores_at or now
    judge.save(update_fields=_KEPT)
    return assignment


def _held(judge: Judge) -> Assignment | None:
    own = {"study_id": judge.study_id, "judge_id": judge.pk}
    lease = lookups.ASSIGNMENT.first(**own, status=Status.LEASED.value)
    return lease and _renewed(lease)


def _renewed(assignment: Assignment) -> Assignment:
    assignment.status, assignment.served_at = Status.LEASED, timezone.now()
    assignment.save(update_fields=["status", "served_at"])
    return assignment


def _new(judge: Judge) -> Assignment | None:
    study = judge.study
    if judge.served < study.training:
        return _assign(judge, study.tasks.get(role=Role.TRAINING, position=judge.served).pk)
    seeds = study.seed, judge.number
    is_due = choice.check_is_due(judge.answered, judge.checked, study.check_every, *seeds)
    task_id = (is_due and _next_check(judge)) or _next_item(judge)
    # Checks that are left come last, so that all who judged can be held to one standard.
    task_id = task_id or (judge.answered and _next_check(judge))
    return _assign(judge, task_id) if task_id else None


def _next_check(judge: Judge) -> int | None:
    if judge.checked >= judge.study.checks:
        return None
    unseen = judge.study.tasks.filter(role=Role.CHECK).exclude(assignments__judge=judge)
    ids = dict(unseen.values_list("position", "pk"))
    return next((ids[n] for n in choice.shuffled(ids, judge.study.seed, judge.number)), None)


def _next_item(judge: Judge) -> int | None:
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
    return study.tasks.values_list("pk", flat=True).get(role=Role.ITEM, position=position)


def _assign(judge: Judge, task_id: int) -> Assignment:
    if lapsed := lookups.ASSIGNMENT.first(task_id=task_id, judge_id=judge.pk):
        return _renewed(lapsed)
    study, task = judge.study, lookups.TASK.get(id=task_id)
    order = list(study.asks.options)
    if study.shuffle_options and study.asks.shuffled:
        order = choice.shuffled(order, study.seed, judge.number, task.item.key)
    judge.served += 1
    return Assignment.objects.create(
        study=study, judge=judge, task=task, number=judge.served, order=order
    )
