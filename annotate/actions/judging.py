"""What a judge does: take the next item, answer, skip, finish, and ask for the scores."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from annotate import draws, pool, queries, rules
from annotate.actions.joining import hold_share
from annotate.actions.judges import exclude
from annotate.models import (
    Assignment,
    Judge,
    Judgment,
    Outcome,
    Reveal,
    Stage,
    Study,
    Task,
    TaskRole,
)
from annotate.standings import Standing, Work, has_lost_slot, standing_of
from causalweb.core.errors import Conflict, NotFound, quoted

Status = Assignment.Status

MAX_REVISIONS = 20

# What answering and serving change in a judge.
_PROGRESS = [
    *("served", "answered", "checked", "cursor", "partners", "share", "reserved", "held_until"),
    *("saw_scores_at", "finished_at", "outcome"),
]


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
    """Give the item's place to another judge. The judge can still go back and answer it.

    In a study with checks, whatever is skipped comes back once at the end.
    """
    judge = locked(judge)
    served = queries.get_assignment(judge, id=assignment)
    _check_may_answer(judge)
    if served.status == Status.ANSWERED:
        raise Conflict("This item has your answer already. You can change it, but not skip it.")
    if served.task.role == TaskRole.TRAINING:
        raise Conflict("Training cannot be skipped. Give your best answer: it counts for nothing.")
    if served.status == Status.SKIPPED:
        return
    served.status = Status.SKIPPED
    served.comes_back = judge.study.checks > 0 and served.comes_back is None
    served.save(update_fields=["status", "comes_back"])
    _unreserve(served)
    pool.settle(judge.study, [served.task_id])


@transaction.atomic
def bring_back(judge: Judge) -> None:
    """Have all that the judge skipped put to them again."""
    locked(judge).assignments.filter(status=Status.SKIPPED).update(comes_back=True)


@transaction.atomic
def conclude(judge: Judge) -> Standing:
    """Where the judge stands. An outcome is recorded, since they are about to be told of it."""
    return _conclude(locked(judge))


@transaction.atomic
def finish(judge: Judge) -> Standing:
    """End the part of a judge who has done enough, without waiting for items that others hold."""
    standing = conclude(judge)
    if standing.outcome:
        return standing
    if not standing.may_finish:
        raise Conflict("You have items left to answer, so you cannot finish yet.")
    return _record(Standing(standing.judge, Outcome.FINISHED))


@transaction.atomic
def reveal_scores(judge: Judge) -> None:
    """Open the scores of a study that reveals them at the end. The judge's answers become final."""
    judge = locked(judge)
    if judge.excluded:
        raise Stage.STOPPED.refusal()
    if judge.study.reveal != Reveal.END:
        raise Conflict("This study does not reveal scores at the end.")
    if not standing_of(judge).may_compare:
        raise Conflict("The scores are revealed when you have no items left.")
    judge.saw_scores_at = judge.saw_scores_at or timezone.now()
    judge.save(update_fields=["saw_scores_at"])
    _conclude(judge)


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
    if has_lost_slot(judge):
        raise Conflict("The study has filled up while you were away, and has no place for you.")
    # Where there are checks, a skipped item has counted towards the cap already.
    if served.status == Status.SKIPPED and study.cap is not None and not study.checks:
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
    _unreserve(served)
    _claim_place(served)
    if judge.held_until:
        judge.held_until = judgment.created_at + timedelta(minutes=study.lease_minutes)
    elif judge.is_participant and not judge.outcome:  # it ran out, perhaps over the instructions
        hold_share(judge, minutes=study.lease_minutes)


def _unreserve(served: Assignment) -> None:
    """A lapsed item may have been set aside for its judge again, who has dealt with it since."""
    if served.task_id in served.judge.reserved:
        served.judge.reserved.remove(served.task_id)
        served.judge.save(update_fields=["reserved"])


def _claim_place(served: Assignment) -> None:
    """Take a place in an item in which the judge holds none, if one is free."""
    judge, task = served.judge, served.task
    if task.role == TaskRole.ITEM and judge.takes_places and judge.pk not in task.holders:
        pool.settle(judge.study, [task.pk])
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
            "Your last answer counts."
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


def _conclude(judge: Judge) -> Standing:
    return _record(standing_of(judge))


def _record(standing: Standing) -> Standing:
    judge, outcome = standing.judge, standing.outcome
    # Being stopped is the exclusion itself, which staff can undo.
    if outcome not in (judge.outcome, Outcome.STOPPED):
        judge.outcome = outcome
        judge.finished_at = (
            (judge.finished_at or timezone.now()) if outcome == Outcome.FINISHED else None
        )
        judge.save(update_fields=["outcome", "finished_at"])
    if outcome and judge.held_until:
        pool.release(judge)
    return standing


def _serve(judge: Judge) -> Assignment | None:
    """The next item of a locked judge, whom the caller saves. One who may not judge gets None."""
    if judge.stage != Stage.JUDGING or judge.has_final_outcome:
        return None
    if not (assignment := _held_or_new(judge)):
        _conclude(judge)
        return None
    now = timezone.now()
    assignment.judge, assignment.status, assignment.served_at = judge, Status.LEASED, now
    judge.finished_at, judge.outcome = None, ""
    if judge.study.reveal == Reveal.BEFORE and assignment.task.role != TaskRole.TRAINING:
        judge.saw_scores_at = judge.saw_scores_at or now
    assignment.save()
    if assignment.is_back:
        _claim_place(assignment)
    return assignment


def _held_or_new(judge: Judge) -> Assignment | None:
    held = pool.review_leases(judge)
    if has_lost_slot(judge):
        return None
    if judge.is_participant and not judge.held_until:
        # Without an answer it is theirs only until someone else asks, or reloading would keep it.
        hold_share(judge, minutes=judge.study.lease_minutes if judge.done else 0)
    return queries.get_assignment(judge, id=held) if held else _new_assignment(Work(judge))


def _new_assignment(work: Work) -> Assignment | None:
    judge, study = work.judge, work.judge.study
    if judge.served < study.training:
        # Nobody is trained for nothing.
        task = _task_at(study, TaskRole.TRAINING, judge.served) if work.has_item_left else None
    else:
        seeds = study.seed, judge.number
        is_due = draws.check_is_due(work.items, work.checks, study.check_every, *seeds)
        task = (is_due and _next_check(work)) or _next_item(work)
        # Checks that are left come last, so that all who judged can be held to one standard.
        if not task and work.items:
            task = _next_check(work)
    return _assign(judge, task) if task else work.comes_back


def _next_check(work: Work) -> Task | None:
    judge, study = work.judge, work.judge.study
    if work.checks >= study.checks:
        return None
    unseen = study.tasks.filter(role=TaskRole.CHECK).exclude(assignments__judge=judge)
    order = draws.shuffled(unseen.values_list("position", flat=True), study.seed, judge.number)
    return _task_at(study, TaskRole.CHECK, order[0]) if order else None


def _next_item(work: Work) -> Task | None:
    judge, study = work.judge, work.judge.study
    if not work.is_below_cap:
        return None
    if judge.takes_places:
        return pool.take_place(judge)
    if study.per_item is not None:
        return _next_for_model(judge)
    if (position := judge.cursor) >= study.size:
        return None
    if study.shuffle_items:
        position = draws.nth_position(position, study.size, study.seed, judge.number)
    judge.cursor += 1
    return _task_at(study, TaskRole.ITEM, position)


def _next_for_model(judge: Judge) -> Task | None:
    """Every item in turn, however many people have answered it."""
    had = judge.assignments.exclude(status=Status.LAPSED).values("task")
    left = queries.item_tasks(judge.study).filter(position__gte=judge.cursor).exclude(pk__in=had)
    if task := left.first():
        judge.cursor = task.position
    return task


def _task_at(study: Study, role: TaskRole, position: int) -> Task:
    return study.tasks.select_related("item").get(role=role, position=position)


def _assign(judge: Judge, task: Task) -> Assignment:
    """A new assignment, or the judge's lapsed one of this task. The caller saves it."""
    if lapsed := pool.find_assignment(judge, "task_id", task.pk):
        return lapsed
    study, order = judge.study, judge.study.order_for(judge, task)
    judge.served += 1
    return Assignment(study=study, judge=judge, task=task, number=judge.served, order=order)
