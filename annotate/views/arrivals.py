"""How a judge gets in, and their home page: consent, the welcome, and how their part ended."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotate import queries
from annotate.actions import judges, judging
from annotate.actions.judges import JudgeInvitation
from annotate.models import Stage, Study
from annotate.serializers.judges import ParticipantSerializer
from annotate.views.seats import by_link, judge_page
from causalweb.accounts.access import open_to_explorers
from causalweb.core.errors import CausalwebError
from causalweb.web.parameters import parse

# Brings a visitor, or someone who joined by the shared link, back to where they were.
COOKIE = "causalweb_judge"
# Our own name for the participant's id, then Prolific's and Mechanical Turk's.
_ID_PARAMETERS = ("participant", "PROLIFIC_PID", "workerId")


@by_link
def home(request: HttpRequest, seat: JudgeInvitation) -> HttpResponse:
    """What the judge does next. Only a POST begins, since chat programs open links to preview."""
    judge, stage = seat.judge, seat.judge.stage
    if "consent" in request.POST:
        judges.give_consent(judge)
        return redirect(seat.path)
    if stage == Stage.JUDGING:
        if not (judge.served or judge.finished_at or request.method == "POST"):
            return judge_page(request, seat, "welcome")
        if served := judging.next_assignment(judge):
            return redirect(f"{seat.path}{served.number}/")
        judge.refresh_from_db()
    if stage in (Stage.CONSENT, Stage.WAITING, Stage.STOPPED):
        return judge_page(request, seat, stage.value)
    return judge_page(request, seat, "done", code=judge.completion_code)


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
    study = queries.get_shared_study(slug, token)
    earlier = _remembered(request, study)
    from_link = next(filter(None, map(request.GET.get, _ID_PARAMETERS)), "")
    participant, problem = request.POST.get("participant", from_link).strip(), ""
    if earlier and participant and earlier.judge.name == participant:
        return _enter(earlier)
    if request.method == "POST":
        try:
            return _enter(judges.join(study, **parse(ParticipantSerializer, request.POST)))
        except CausalwebError as error:
            problem = str(error)
    context = {"study": study, "earlier": earlier, "participant": participant, "problem": problem}
    return render(request, "annotate/judging/join.html", context)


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
