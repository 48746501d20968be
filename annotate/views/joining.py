"""Ways in for people without a personal link. A cookie brings each back to where they were."""

from datetime import timedelta

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from annotate import queries, serializers
from annotate.actions import judges
from annotate.actions.judges import Invitation
from annotate.models import Study
from causalweb.accounts.access import open_to_explorers
from causalweb.core.errors import CausalwebError
from causalweb.web.parameters import parse

COOKIE = "causalweb_judge"
# Our own name for the participant's id, then Prolific's and Mechanical Turk's.
_ID_PARAMETERS = ("participant", "PROLIFIC_PID", "workerId")


@require_POST
@open_to_explorers
def practise(request: HttpRequest, slug: str) -> HttpResponse:
    study = queries.get_practice_study(slug)
    earlier = _remembered(request, study)
    return _enter(earlier if earlier and not earlier.judge.finished_at else judges.admit(study))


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
            return _enter(
                judges.join(study, **parse(serializers.ParticipantSerializer, request.POST))
            )
        except CausalwebError as error:
            problem = str(error)
    context = {"study": study, "earlier": earlier, "participant": participant, "problem": problem}
    return render(request, "annotate/judging/join.html", context)


def _remembered(request: HttpRequest, study: Study) -> Invitation | None:
    token = request.COOKIES.get(COOKIE, "")
    judge = queries.judge_with_token(token)
    return Invitation(judge, token) if judge and judge.study_id == study.pk else None


def _enter(invitation: Invitation) -> HttpResponse:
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
