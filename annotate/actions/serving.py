"""Giving a judge their next item."""

from datetime import timedelta

from django.db import transaction
from django.db.models import Q
from django.utils import timezone

from annotate.assigning import choice, pool
from annotate.models import Assignment, Judge, Reveal, Role, Task
from annotate.stages import Stage, refusal, stage_of

Status = Assignment.Status

_KEPT = ["served", "cursor", "partners", "saw_scores_at", "finished_at"]


def locked(judge: Judge) -> Judge:
    """The judge and their study as they stand, now that nobody else can change either."""
    pool.lock(judge.study_id)
    return Judge.objects.select_related("study").get(pk=judge.pk)


@transaction.atomic
def next_assignment(judge: Judge) -> Assignment | None:
    """What the judge has yet to answer, else something new, else None. Asking again is harmless."""
    judge = locked(judge)
    stage = stage_of(judge)
    if stage in (Stage.CONSENT, Stage.WAITING):
        raise refusal(stage)
    if stage != Stage.JUDGING:
        return None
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
    """The judge's own lease, renewed. Others' leases that have run out go back to the pool."""
    study, now = judge.study, timezone.now()
    wanted = Q(judge=judge)
    if study.per_item is not None:
        since = now - timedelta(minutes=study.lease_minutes)
        wanted |= Q(served_at__lt=since, task__role=Role.ITEM)
    leases = study.assignments.filter(wanted, status=Status.LEASED)
    tasks = dict(leases.values_list("judge_id", "task_id"))
    own = tasks.pop(judge.pk, None)
    if tasks:
        leases.exclude(judge=judge).update(status=Status.LAPSED)
        pool.settle(study, tasks.values())
        judge.refresh_from_db(fields=["cursor"])
    if own is None:
        return None
    leases.filter(judge=judge).update(served_at=now)
    return judge.assignments.select_related("task__item").get(task=own)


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
    study = judge.study
    task = Task.objects.select_related("item").get(pk=task_id)
    if lapsed := judge.assignments.filter(task=task).first():
        lapsed.task, lapsed.status, lapsed.served_at = task, Status.LEASED, timezone.now()
        lapsed.save(update_fields=["status", "served_at"])
        return lapsed
    order = list(study.asks.options)
    if study.shuffle_options and study.asks.shuffled:
        order = choice.shuffled(order, study.seed, judge.number, task.item.key)
    judge.served += 1
    return Assignment.objects.create(
        study=study, judge=judge, task=task, number=judge.served, order=order
    )
