"""Joining a study by its shared link, coming back by it, and the share held for a participant."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import timedelta
from typing import Self

from django.db import transaction
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.crypto import salted_hmac

from annotate import pool, queries, standings
from annotate.actions import judges
from annotate.actions.judges import JudgeInvitation
from annotate.models import MAX_JUDGE_NAME_LENGTH, Judge, Outcome, Stage, Study, StudyState
from causalweb.accounts.tokens import hashed
from causalweb.core.errors import Conflict, InputError, about, quoted

MAX_PARTICIPANTS = 10_000
# Of those who have answered nothing, this many may be held for, and this many more are remembered.
MAX_UNSTARTED = 1000
FIRST_LEASE_MINUTES = 5

# What Prolific and Mechanical Turk call each id. Any other platform can send `participant`.
PARTICIPANT_PARAMETERS = ("PROLIFIC_PID", "workerId", "participant")
STUDY_PARAMETERS = ("STUDY_ID", "hitId")
SESSION_PARAMETERS = ("SESSION_ID", "assignmentId")
_TURK_PREVIEW = "ASSIGNMENT_ID_NOT_AVAILABLE"
_PLACEHOLDER = re.compile(
    r".*\{.*\}.*|%\w+%|\[+%?\w+%?\]+|<\w+>|\$\w+|(PROLIFIC_P|STUDY_|SESSION_)ID", re.IGNORECASE
)


class TurnedAway(Conflict):
    """Someone cannot take part, and has an outcome to take back to their platform."""

    def __init__(self, message: str, study: Study, outcome: Outcome) -> None:
        super().__init__(message)
        self.ending = study.ending(outcome)


@dataclass(frozen=True)
class Arrival:
    """Someone at the shared link, whose last part is `token`.

    A name or an id can be known or guessed, so only a session id proves who comes back. Without
    one, `visit`, a random value of the form, tells a second click on it from another person.
    """

    token: str
    name: str
    origin: Judge.Origin
    platform_study: str = ""
    platform_session: str = ""
    visit: str = ""

    @classmethod
    def of(cls, token: str, link: Mapping[str, object], typed: str = "", visit: str = "") -> Self:
        """An id among the link's parameters goes before a name that was typed."""
        name, study, session = (
            _checked(next(filter(None, map(link.get, names)), ""))
            for names in (PARTICIPANT_PARAMETERS, STUDY_PARAMETERS, SESSION_PARAMETERS)
        )
        if name:
            return cls(token, name, Judge.Origin.PLATFORM, study, session, "" if session else visit)
        with about("participant"):
            return cls(token, _checked(typed), Judge.Origin.TYPED, study, session, visit)


@transaction.atomic
def arrive(study: Study, arrival: Arrival) -> JudgeInvitation | None:
    """The way back in for someone who has joined, or None for someone new who may join.

    Nothing about a newcomer is stored, and doing it twice is harmless: a link preview may do it.
    """
    pool.lock(study.pk)
    study.refresh_from_db()
    if namesake := queries.namesake(study, [arrival.name]):
        return _resume(namesake, arrival)
    if study.state == StudyState.CLOSED:
        raise TurnedAway("This study is closed, and takes nobody new.", study, Outcome.FULL)
    judges.check_is_open(study)
    pool.reclaim(study)
    if not _has_room(study):
        message = "This study is full: it has all the participants that it needs at the moment."
        raise TurnedAway(message, study, Outcome.FULL)
    return None


@transaction.atomic
def join(study: Study, arrival: Arrival, *, consent: bool) -> tuple[JudgeInvitation, bool]:
    """Their judge, and whether it is new. Nothing about them is stored without consent."""
    if earlier := arrive(study, arrival):
        return earlier, False
    if not arrival.name:
        raise InputError("Give your name or your participant id.", field="participant")
    if study.consent and not consent:
        raise Stage.CONSENT.refusal()
    gone = _unstarted(study).filter(held_until=None, excluded=False).order_by("-number")
    judges.delete_judges(study, list(gone[MAX_UNSTARTED:]))
    [invitation] = judges.add_judges(study, [arrival.name])
    judge, now = invitation.judge, timezone.now()
    judge.origin, judge.consented_at = arrival.origin, now if study.consent else None
    judge.platform_study, judge.platform_session = arrival.platform_study, arrival.platform_session
    judge.second_token_hash = hashed(_second_token(judge, arrival))
    hold_share(judge, minutes=min(FIRST_LEASE_MINUTES, study.lease_minutes))
    judge.save()
    return invitation, True


def hold_share(judge: Judge, *, minutes: int) -> None:
    """Hold what a participant has left of their share. The caller has the lock, and saves them."""
    judge.held_until = timezone.now() + timedelta(minutes=minutes)
    if not judge.takes_places:
        return
    work = standings.Work(judge)
    if work.items_seen:
        pool.reserve(judge, work.missing)
    else:
        pool.reserve(judge, judge.study.share)
        judge.share = len(judge.reserved) or judge.share


def _has_room(study: Study) -> bool:
    return (
        standings.has_slot(study)
        and (study.per_item is None or study.tasks.filter(free__gt=0).exists())
        and study.participants.count() < MAX_PARTICIPANTS
        and _unstarted(study).exclude(held_until=None).count() < MAX_UNSTARTED
    )


def _unstarted(study: Study) -> QuerySet[Judge]:
    return study.participants.filter(answered=0, judgments=None)


def _resume(judge: Judge, arrival: Arrival) -> JudgeInvitation:
    token = _second_token(judge, arrival)
    if judge.is_known_by_session:
        is_same = judge.platform_session.casefold() == arrival.platform_session.casefold()
    else:
        is_same = bool(arrival.visit) and hashed(token) == judge.second_token_hash
    if not (is_same and judge.origin == arrival.origin and judge.has_link):
        raise _name_taken(arrival)
    if judge.excluded:
        outcome = Outcome(standings.standing_of(judge).outcome)
        raise TurnedAway(str(Stage.STOPPED.refusal()), judge.study, outcome)
    if judge.second_token_hash != hashed(token):  # either link has been replaced
        judge.second_token_hash = hashed(token)
        judge.save(update_fields=["second_token_hash"])
    return JudgeInvitation(judge, token)


def _name_taken(arrival: Arrival) -> Conflict:
    if arrival.origin == Judge.Origin.PLATFORM:
        return judges.name_taken(arrival.name)
    return Conflict(
        f"{quoted(arrival.name)} has joined this study already. If that is you, open the link that "
        "you were given then. If not, add something to your name, such as an initial.",
        field="participant",
    )


def _second_token(judge: Judge, arrival: Arrival) -> str:
    """The same for each browser that comes back, so that none of them shuts another out."""
    parts = arrival.token, judge.token_hash, arrival.visit
    digest = salted_hmac("annotate.second_token", repr(parts), algorithm="sha256").hexdigest()
    prefix, _, digits = arrival.token.partition("_")  # by which the logs know to leave it out
    return f"{prefix}_{digest[: len(digits)]}"


def _checked(given: object) -> str:
    value = " ".join(str(given).split())
    if len(value) > MAX_JUDGE_NAME_LENGTH or "\0" in value:
        limit = f"text of up to {MAX_JUDGE_NAME_LENGTH} characters"
        raise InputError(f"{quoted(value)} cannot be a name or an id, which is {limit}.")
    if value == _TURK_PREVIEW:
        raise InputError("This is only a preview. Accept the HIT, and then open its link again.")
    if _PLACEHOLDER.fullmatch(value):
        raise InputError(
            f"{quoted(value)} is a placeholder, where the platform should have put an id. "
            "Open the study from the platform's own page."
        )
    return value
