"""How a judge gets in, and their home page: consent, the welcome, and how their part ended."""

import secrets
from contextlib import suppress
from dataclasses import replace
from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotate import queries
from annotate.actions import joining, judges, judging
from annotate.actions.judges import JudgeInvitation
from annotate.models import Stage, Study
from annotate.serializers.judges import ParticipantSerializer
from annotate.views.seats import by_link, judge_page
from causalweb.accounts.access import open_to_explorers
from causalweb.core.errors import CausalwebError, Conflict
from causalweb.web.parameters import parse

# Brings a visitor, or someone who joined by the shared link, back to where they were.
COOKIE = "causalweb_judge"


@by_link
def home(request: HttpRequest, seat: JudgeInvitation) -> HttpResponse:
    """What the judge does next. Only a POST begins, since chat programs open links to preview."""
    judge, stage = seat.judge, seat.judge.stage
    if "consent" in request.POST:
        judges.give_consent(judge)
        return redirect(seat.path)
    if stage == Stage.CONSENT:
        return judge_page(request, seat, "consent")
    own_link = seat.link if judge.needs_own_link else ""
    if stage == Stage.JUDGING:
        if not (judge.served or judge.outcome or request.method == "POST"):
            return judge_page(request, seat, "welcome", own_link=own_link)
        if "finish" in request.POST:
            with suppress(Conflict):  # an item has come free since the page was shown
                judging.finish(judge)
        elif "skipped" in request.POST:
            judging.bring_back(judge)
        if served := judging.next_assignment(judge):
            return redirect(f"{seat.path}{served.number}/")
    standing = judging.conclude(judge)
    is_waiting = stage == Stage.WAITING and not standing.outcome
    page = "stopped" if standing.judge.excluded else "waiting" if is_waiting else "done"
    seat = replace(seat, judge=standing.judge)
    return judge_page(request, seat, page, standing=standing, own_link=own_link)


@require_POST
@open_to_explorers
def practise(request: HttpRequest, slug: str) -> HttpResponse:
    study = queries.get_practice_study(slug)
    earlier = _remembered(request, study)
    if earlier and not earlier.judge.finished_at:
        return _enter(earlier)
    return _enter(judges.admit_visitor(study))


@never_cache
def join(request: HttpRequest, slug: str, token: str) -> HttpResponse:
    """A GET leads someone who has joined back in. Only a POST stores anything about a newcomer."""
    study = queries.get_shared_study(slug, token)
    earlier = _remembered(request, study)
    context: dict[str, object] = {"study": study, "earlier": earlier}
    try:
        arrival = joining.Arrival.of(token, request.GET)
        if arrival.name:
            context["platform_id"] = arrival.name
        if invitation := _let_in(request, study, arrival, earlier):
            return _enter(invitation)
    except CausalwebError as error:
        if request.method == "POST" and not isinstance(error, joining.TurnedAway):
            raise  # the form stays, and can be sent again
        return render(request, "annotate/judging/turned_away.html", {**context, "problem": error})
    context["visit"] = request.POST.get("visit") or secrets.token_hex(16)
    return render(request, "annotate/judging/join.html", context)


def _let_in(
    request: HttpRequest, study: Study, arrival: joining.Arrival, earlier: JudgeInvitation | None
) -> JudgeInvitation | None:
    """The way in for someone who has joined or is joining, or None if they need the form."""
    sent = parse(ParticipantSerializer, request.POST) if request.method == "POST" else None
    if sent:
        visit = request.POST.get("visit", "")
        arrival = joining.Arrival.of(arrival.token, request.GET, sent["participant"], visit)
    if earlier and arrival.name and earlier.judge.name.casefold() == arrival.name.casefold():
        return earlier
    if sent:
        return joining.join(study, arrival, consent=sent["consent"])[0]
    return joining.arrive(study, arrival)


def _remembered(request: HttpRequest, study: Study) -> JudgeInvitation | None:
    token = request.COOKIES.get(COOKIE, "")
    judge = queries.judge_with_token(token)
    return JudgeInvitation(judge, token) if judge and judge.study_id == study.pk else None


def _enter(invitation: JudgeInvitation) -> HttpResponse:
    response = redirect(invitation.path)
    response.set_cookie(
        COOKIE,
        invitation.token,
        max_age=timedelta(days=30),
        path=invitation.judge.study.get_absolute_url(),
        secure=settings.SESSION_COOKIE_SECURE,
        httponly=True,
        samesite="Lax",
    )
    return response
