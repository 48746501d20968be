"""How much of their work a judge has done, and what outcome that earns. Nothing here writes."""

from dataclasses import dataclass

from django.db.models import Q
from django.utils import timezone
from django.utils.functional import cached_property

from annotate import pool
from annotate.models import Assignment, Ending, Judge, Outcome, Stage, Study, StudyState, TaskRole

Status = Assignment.Status


def skips_allowed(given: int) -> int:
    """Two, or a tenth of a long study, but at most a third of a short one."""
    return min(max(2, given // 10), given // 3)


def has_slot(study: Study) -> bool:
    """Whether `max_judges` allows one more. Someone who never answered counts only while held."""
    if study.max_judges is None:
        return True
    counts = Q(answered__gt=0) | Q(checked__gt=0) | Q(held_until__gt=timezone.now())
    return study.participants.filter(counts, excluded=False).count() < study.max_judges


@dataclass(frozen=True)
class Work:
    """The items and checks that a judge has been given.

    Where there are checks, a skip only puts off: it counts as an answer does in choosing what comes
    next, and comes back at the end. So what follows a skip is the same for a check and an item.
    """

    judge: Judge

    @cached_property
    def unanswered(self) -> list[Assignment]:
        judge = self.judge
        if judge.served <= judge.study.training + judge.done:  # as it is after most answers
            return []
        found = judge.assignments.exclude(status=Status.ANSWERED).select_related("task")
        return list(found.exclude(task__role=TaskRole.TRAINING).order_by("number"))

    @cached_property
    def skipped(self) -> list[Assignment]:
        return [each for each in self.unanswered if each.status == Status.SKIPPED or each.is_back]

    @property
    def skipped_checks(self) -> int:
        return sum(each.task.role == TaskRole.CHECK for each in self.skipped)

    @property
    def items_seen(self) -> int:
        return self.judge.answered + len(self.skipped) - self.skipped_checks

    @property
    def items(self) -> int:
        """Those that count towards the cap."""
        return self.items_seen if self.judge.study.checks else self.judge.answered

    @property
    def checks(self) -> int:
        return self.judge.checked + self.skipped_checks

    @property
    def is_below_cap(self) -> bool:
        cap = self.judge.study.cap
        return cap is None or self.items < cap

    @property
    def missing(self) -> int:
        """Items of their share that they have not been given."""
        share = self.judge.share or 0
        return max(min(share, self.judge.study.cap or share) - self.items_seen, 0)

    @property
    def comes_back(self) -> Assignment | None:
        """The first of those that they skipped and are to see again."""
        due = (each for each in self.skipped if each.comes_back)
        return next(due, None) if self.judge.study.checks or self.is_below_cap else None

    @property
    def has_item_left(self) -> bool:
        judge = self.judge
        if not self.is_below_cap:
            return False
        if judge.takes_places:
            return bool(judge.reserved) or pool.has_place(judge)
        return self.items_seen < judge.study.size

    @property
    def goes_on(self) -> bool:
        """Whether they hold something, or could be given something."""
        holds = any(each.status == Status.LEASED for each in self.unanswered)
        has_check_left = self.items and self.checks < self.judge.study.checks
        return bool(holds or has_check_left or self.comes_back or self.has_item_left)

    @property
    def lacking(self) -> int:
        """The fewest answers that would make the work enough."""
        judge, study = self.judge, self.judge.study
        given = judge.done + len(self.skipped) + self.missing
        if study.cap and not study.checks:  # other items stand in for the skipped
            given = min(given, study.cap)
        by_count = given - skips_allowed(given) - judge.done
        return max(by_count, self.skipped_checks, 0 if judge.answered else 1)


@dataclass(frozen=True)
class Standing:
    """A judge's outcome, or what stands between them and one. All empty while they have items.

    `to_answer` counts the skipped items that they must still answer. `may_finish` says that they
    have done enough, and need not wait for an item that `may_come_free`.
    """

    judge: Judge
    outcome: str = ""
    to_answer: int = 0
    may_come_free: bool = False
    may_finish: bool = False

    @property
    def ending(self) -> Ending:
        return self.judge.study.ending(self.outcome)

    @property
    def completion_code(self) -> str:
        return self.ending.code if self.outcome == Outcome.FINISHED else ""

    @property
    def may_compare(self) -> bool:
        """Seeing the scores makes answers final, which must not cost anybody their code."""
        is_idle = self.to_answer or self.may_come_free
        return bool(self.outcome or (is_idle and not self.judge.study.has_codes))


def standing_of(judge: Judge) -> Standing:
    if outcome := _settled(judge):
        return Standing(judge, outcome)
    if (stage := judge.stage) in (Stage.CONSENT, Stage.WAITING):
        return Standing(judge)
    work = Work(judge)
    if stage != Stage.JUDGING:
        is_enough = judge.answered and not (work.lacking or work.goes_on)
        return Standing(judge, Outcome.FINISHED if is_enough else Outcome.ENDED)
    if has_lost_slot(judge):
        return Standing(judge, Outcome.FULL)
    return Standing(judge) if work.goes_on else _with_nothing_left(work)


def outcome_of(judge: Judge) -> str:
    """For staff's lists: what the judge was last told, or will be told of the study's close."""
    if judge.study.state == StudyState.CLOSED:
        return standing_of(judge).outcome
    return _settled(judge) or judge.outcome


def has_lost_slot(judge: Judge) -> bool:
    """Whether others have filled the study while this participant stayed away unstarted."""
    is_away = judge.is_participant and not (judge.done or judge.held_until)
    return is_away and not has_slot(judge.study)


def _settled(judge: Judge) -> str:
    if judge.has_final_outcome:
        return judge.outcome
    if judge.excluded:
        return Outcome.STOPPED
    # An archive of release 0.1.0 has the time alone.
    has_finished = judge.outcome == Outcome.FINISHED or (judge.finished_at and judge.answered)
    return Outcome.FINISHED if has_finished else ""


def _with_nothing_left(work: Work) -> Standing:
    judge, study, lacking = work.judge, work.judge.study, work.lacking
    if 0 < lacking <= len(work.skipped):
        # A smaller number would say how many of them are checks.
        return Standing(judge, to_answer=len(work.skipped) if study.checks else lacking)
    has_had_share = study.cap and judge.share and not work.missing
    if work.is_below_cap and judge.takes_places and not has_had_share and pool.is_pending(judge):
        return Standing(judge, may_come_free=True, may_finish=not lacking)
    if not lacking:
        return Standing(judge, Outcome.FINISHED)
    return Standing(judge, Outcome.ENDED if judge.done else Outcome.FULL)
