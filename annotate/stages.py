"""Where a judge stands in a study, and what they may therefore see."""

from enum import StrEnum

from annotate.models import Assignment, Judge, Reveal, Role, State
from causalweb.core.errors import Conflict


class Stage(StrEnum):
    CONSENT = "consent"
    WAITING = "waiting"
    JUDGING = "judging"
    REVIEWING = "reviewing"
    CLOSED = "closed"
    STOPPED = "stopped"


_REFUSALS = {
    Stage.CONSENT: "Consent comes first. Read and accept the study's consent page.",
    Stage.WAITING: "The study is not open at the moment. Try again later.",
    Stage.REVIEWING: "You have seen the systems' scores, so your answers are final.",
    Stage.CLOSED: "The study is closed, and takes no more answers.",
    Stage.STOPPED: "Your part in this study has ended.",
}


def stage_of(judge: Judge) -> Stage:
    study = judge.study
    if judge.excluded:
        return Stage.STOPPED
    if study.reveal == Reveal.END and judge.saw_scores_at:
        return Stage.REVIEWING
    if study.state == State.CLOSED:
        return Stage.CLOSED
    if study.consent and not judge.consented_at:
        return Stage.CONSENT
    return Stage.JUDGING if study.state == State.OPEN else Stage.WAITING


def refusal(stage: Stage) -> Conflict:
    return Conflict(_REFUSALS[stage])


def completion_code(judge: Judge) -> str:
    """Earned by answering until nothing is left, or until the study closes."""
    is_over = judge.finished_at or judge.study.state == State.CLOSED
    return judge.study.completion_code if is_over and judge.answered and not judge.excluded else ""


def shows_scores(assignment: Assignment) -> bool:
    """Never before `saw_scores_at` is stored, since that is what makes later answers not blind."""
    judge = assignment.judge
    if judge.excluded or not judge.saw_scores_at or assignment.task.role == Role.TRAINING:
        return False
    return judge.study.reveal == Reveal.BEFORE or assignment.status == Assignment.Status.ANSWERED
