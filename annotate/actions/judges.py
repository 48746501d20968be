"""Adding judges, issuing and revoking their links, and excluding them."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cached_property

from django.conf import settings
from django.db import transaction
from django.db.models import Max
from django.urls import reverse
from django.utils import timezone

from annotate import pool, queries, rules
from annotate.actions.studies import lock_settings
from annotate.models import (
    MAX_JUDGE_NAME_LENGTH,
    Assignment,
    Judge,
    Judgment,
    Outcome,
    Study,
    StudyState,
)
from causalweb.accounts.tokens import hashed, new_token
from causalweb.core.errors import Conflict, InputError, about, quoted

MAX_JUDGES_AT_ONCE = 1000
MAX_VISITORS = 500
VISIT = timedelta(days=7)
SHORTEST_VISIT = timedelta(hours=1)


@dataclass(frozen=True)
class JudgeInvitation:
    """A judge with their token, of which only a hash is stored."""

    judge: Judge
    token: str

    @cached_property
    def path(self) -> str:
        return reverse("annotate:judge", args=[self.judge.study.slug, self.token])

    @property
    def link(self) -> str:
        return settings.PUBLIC_URL + self.path


@transaction.atomic
def add_judges(
    study: Study, names: Sequence[str], *, is_model: bool = False
) -> list[JudgeInvitation]:
    """A judge for each name. An empty name gives a judge who goes by their pseudonym alone."""
    rules.check_can_be_judged(study)
    names = [" ".join(name.split()) for name in names]
    with about("names"):
        _check_names(names)
    pool.lock(study.pk)
    if taken := queries.namesake(study, names):
        raise Conflict(
            f"{quoted(taken.name)} has joined this study already, as {taken.pseudonym}. Leave that "
            "name out, and issue them a new link if theirs is lost.",
            field="names",
        )
    last = study.judges.aggregate(last=Max("number", default=0))["last"]
    tokens = [new_token() for _ in names]
    judges = Judge.objects.bulk_create(
        Judge(study=study, number=number, name=name, token_hash=hashed(token), is_model=is_model)
        for number, (name, token) in enumerate(zip(names, tokens, strict=True), last + 1)
    )
    return list(map(JudgeInvitation, judges, tokens))


def name_taken(name: str) -> Conflict:
    return Conflict(
        f"{quoted(name)} has joined this study already. Use the link from that time, "
        "or have the researcher issue a new one."
    )


def give_consent(judge: Judge) -> None:
    if judge.study.consent:
        Judge.objects.filter(pk=judge.pk, consented_at=None).update(consented_at=timezone.now())


def check_is_open(study: Study) -> None:
    if study.state != StudyState.OPEN:
        raise Conflict("This study is not open. Try again later, or ask whoever sent you.")


def admit(study: Study) -> JudgeInvitation:
    """A judge without a name, for a preview or for practice."""
    check_is_open(study)
    return add_judges(study, [""])[0]


@transaction.atomic
def admit_visitor(study: Study) -> JudgeInvitation:
    """A judge of a practice study, who expires with their answers.

    Each arrival deletes those who have expired. If the study is still full, the earliest visitor
    makes way, unless they came within the last `SHORTEST_VISIT`.
    """
    pool.lock(study.pk)
    now, visitors = timezone.now(), study.judges.exclude(expires_at=None).order_by("expires_at")
    delete_judges(study, list(visitors.filter(expires_at__lte=now)[:MAX_VISITORS]))
    if visitors.count() >= MAX_VISITORS:
        if not (earliest := visitors.filter(expires_at__lte=now + VISIT - SHORTEST_VISIT).first()):
            raise Conflict(
                f"This practice study is full: {MAX_VISITORS:,} visitors have started it within "
                "an hour. Try again later."
            )
        delete_judges(study, [earliest])
    invitation = admit(study)
    invitation.judge.expires_at = now + VISIT
    invitation.judge.save(update_fields=["expires_at"])
    return invitation


@transaction.atomic
def issue_link(judge: Judge, *, shown: str | None = None) -> JudgeInvitation:
    """A new link, which takes the place of the judge's last. For `shown`, see `_check_link`."""
    rules.check_can_be_judged(judge.study)
    _check_link(_lock(judge), shown)
    token = new_token()
    Judge.objects.filter(pk=judge.pk).update(token_hash=hashed(token), second_token_hash=None)
    return JudgeInvitation(judge, token)


@transaction.atomic
def revoke_link(judge: Judge, *, shown: str | None = None) -> None:
    """Keep the judge out, and give up the share that is held for them."""
    _check_link(_lock(judge), shown)
    Judge.objects.filter(pk=judge.pk).update(token_hash=None, second_token_hash=None)
    pool.release(judge)


@transaction.atomic
def remove_judge(judge: Judge) -> None:
    """Forget who the judge is. Their judgments stay, under the pseudonym."""
    revoke_link(judge)
    Judge.objects.filter(pk=judge.pk).update(name="", platform_study="", platform_session="")


@transaction.atomic
def issue_shared_link(study: Study, *, shown: str | None = None) -> str:
    """One link by which anybody can join, in place of the last. For `shown`, see `_check_link`."""
    rules.check_can_be_judged(study)
    _check_link(lock_settings(study), shown)
    token = new_token()
    Study.objects.filter(pk=study.pk).update(shared_token_hash=hashed(token))
    return settings.PUBLIC_URL + reverse("annotate:join", args=[study.slug, token])


@transaction.atomic
def revoke_shared_link(study: Study, *, shown: str | None = None) -> None:
    """Those who have joined keep their own links."""
    _check_link(lock_settings(study), shown)
    Study.objects.filter(pk=study.pk).update(shared_token_hash="")


@transaction.atomic
def mark_expert(judge: Judge, *, is_expert: bool) -> None:
    """A study has at most one expert, against whom the others' majority is measured."""
    stored = _lock(judge)
    if is_expert:
        if stored.is_model:
            raise Conflict("A model cannot be the expert. Mark this judge as a person first.")
        judge.study.judges.filter(is_expert=True).update(is_expert=False)
    Judge.objects.filter(pk=judge.pk).update(is_expert=is_expert)


@transaction.atomic
def mark_model(judge: Judge, *, is_model: bool) -> None:
    """A model's answers take no places. A person's take those that are free, or are surplus."""
    _lock(judge)
    changes: dict[str, object] = {"is_model": is_model}
    if is_model:
        pool.release(judge)
        changes |= {"is_expert": False, "share": None}
    if judge.study.per_item is not None:
        changes["cursor"] = 0
    Judge.objects.filter(pk=judge.pk).update(**changes)
    _settle_items(judge)


@transaction.atomic
def exclude(judge: Judge, reason: str) -> None:
    """Stop the judge and reopen their places. Their judgments are kept."""
    if not reason.strip():
        raise InputError(
            "Give a reason for the exclusion: it is reported with the results.", field="reason"
        )
    _set_excluded(judge, excluded=True, reason=reason.strip())


@transaction.atomic
def restore(judge: Judge) -> None:
    """Count the judge again, and let one who was turned away or ended early go on.

    Answers whose places others have taken meanwhile become surplus.
    """
    _set_excluded(judge, excluded=False, reason="")
    Judge.objects.filter(pk=judge.pk).exclude(outcome=Outcome.FINISHED).update(outcome="")


def delete_judges(study: Study, judges: Sequence[Judge]) -> None:
    """With all that they did. The caller has the study's lock, and no share is held for them."""
    if not judges:
        return
    served = Assignment.objects.filter(judge__in=judges)
    tasks = set(served.values_list("task", flat=True))
    Judgment.objects.filter(judge__in=judges).delete()
    served.delete()
    Judge.objects.filter(pk__in=[judge.pk for judge in judges]).delete()
    pool.settle(study, tasks)


def _check_link(owner: Study | Judge, shown: str | None) -> None:
    """`shown` is the `link_mark` on the user's page. A later link may be in someone's hands."""
    if shown is not None and owner.link_mark not in ("", shown):
        link = f"A link for {owner}" if isinstance(owner, Judge) else "A shared link"
        raise Conflict(
            f"{link} has been made since this page was loaded, and it still works. To replace or "
            "revoke that one, reload the page."
        )


def _lock(judge: Judge) -> Judge:
    """Take the study's lock, and give the judge as they are stored."""
    pool.lock(judge.study_id)
    judge.study.refresh_from_db(fields=["per_item"])
    return queries.get_judge(judge.study, judge.number)


def _set_excluded(judge: Judge, *, excluded: bool, reason: str) -> None:
    _lock(judge)
    judge.excluded, judge.exclusion_reason = excluded, reason
    judge.save(update_fields=["excluded", "exclusion_reason"])
    if excluded:
        pool.release(judge)
    _settle_items(judge)


def _settle_items(judge: Judge) -> None:
    pool.settle(judge.study, judge.assignments.values_list("task", flat=True))


def _check_names(names: Sequence[str]) -> None:
    if not names:
        raise InputError("Give at least one name.")
    if len(names) > MAX_JUDGES_AT_ONCE:
        raise InputError(f"Give up to {MAX_JUDGES_AT_ONCE:,} names at once, not {len(names):,}.")
    counts = Counter(name.casefold() for name in names)
    for name in filter(None, names):
        if (times := counts[name.casefold()]) > 1:
            raise InputError(f"{quoted(name)} is named {times} times. Each judge needs a name.")
        if len(name) > MAX_JUDGE_NAME_LENGTH or "\0" in name:
            limit = f"Use text of up to {MAX_JUDGE_NAME_LENGTH} characters."
            raise InputError(f"{quoted(name)} cannot be a judge's name. {limit}")
