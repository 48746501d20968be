"""The judge's pages, and the ways in without a personal link.

They are plain forms. judging.js adds keyboard shortcuts, and resends what got no reply.
"""

from collections.abc import Callable
from dataclasses import replace
from datetime import timedelta
from functools import wraps
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_POST

from annotate import queries, serializers
from annotate.actions import judges, judging
from annotate.actions.judges import JudgeInvitation
from annotate.models import Assignment, Reveal, Stage, Study, TaskRole
from annotate.sheets import sheet_of, sheets_of, side_by_side, tallies
from causalweb.accounts.access import open_to_explorers
from causalweb.core.errors import CausalwebError, Conflict, NotFound
from causalweb.web.pagination import page_of
from causalweb.web.parameters import parse

View = Callable[..., HttpResponse]

# Brings a visitor, or someone who joined by the shared link, back to where they were.
COOKIE = "causalweb_judge"
# Our own name for the participant's id, then Prolific's and Mechanical Turk's.
_ID_PARAMETERS = ("participant", "PROLIFIC_PID", "workerId")


def by_link(view: View) -> View:
    """Find the judge by the token in the address. Another site lacks it, so CSRF needs no check."""

    @csrf_exempt
    @never_cache
    @wraps(view)
    def guard(request: HttpRequest, slug: str, token: str, **kwargs: Any) -> HttpResponse:
        judge = queries.judge_with_token(token)
        if not judge or judge.study.slug != slug:
            raise NotFound(queries.DEAD_LINK)
        seat = JudgeInvitation(judge, token)
        if judge.stage in (Stage.STOPPED, Stage.CONSENT) and request.path != seat.path:
            return redirect(seat.path)
        return view(request, seat, **kwargs)

    return guard


@by_link
def home(request: HttpRequest, seat: JudgeInvitation) -> HttpResponse:
    """What the judge does next. Only a POST begins, since chat programs open links to preview."""
    judge, stage = seat.judge, seat.judge.stage
    if "consent" in request.POST:
        judges.give_consent(judge)
        return redirect(seat.path)
    if stage == Stage.JUDGING:
        if not (judge.served or judge.finished_at or request.method == "POST"):
            return _page(request, seat, "welcome")
        if served := judging.next_assignment(judge):
            return redirect(f"{seat.path}{served.number}/")
        judge.refresh_from_db()
    if stage in (Stage.CONSENT, Stage.WAITING, Stage.STOPPED):
        return _page(request, seat, stage.value)
    return _page(request, seat, "done", code=judge.completion_code)


@by_link
def assignment(request: HttpRequest, seat: JudgeInvitation, number: int) -> HttpResponse:
    try:
        served = queries.get_assignment(seat.judge, number=number)
    except NotFound:
        return redirect(seat.path)
    if request.method != "POST":
        return _sheet(request, seat, served)
    try:
        return _go_to(request, seat, _act(request, seat, served))
    except CausalwebError as error:
        served = queries.get_assignment(seat.judge, number=number)
        is_stale = isinstance(error, judging.StaleAnswer)
        response = _sheet(request, seat, served, problem=str(error), is_stale=is_stale)
        response.status_code = 409 if isinstance(error, Conflict) else 400
        return response


@by_link
def review(request: HttpRequest, seat: JudgeInvitation) -> HttpResponse:
    judge = seat.judge
    if request.method == "POST":
        judging.reveal_scores(judge)
        return redirect(request.path)
    served = queries.assignments_of(judge).exclude(task__role=TaskRole.TRAINING)
    sheets = sheets_of(judge, list(served))
    disputed = [sheet for sheet in sheets if sheet.is_disputed]
    page = page_of(request, disputed if disputed and "differs" in request.GET else sheets, size=100)
    return _page(request, seat, "review", page=page, disputed=disputed, tallies=tallies(sheets))


def _act(request: HttpRequest, seat: JudgeInvitation, served: Assignment) -> Assignment | str:
    """Do what the pressed button asks, and give the item or the address to go to."""
    judge, wish = seat.judge, request.POST.get("do", "answer")
    if request.POST.get("assignment") != str(served.pk):
        raise Conflict("The study has changed since that page was shown. Here is your item now.")
    try:
        _keep_note(request, served)
    except judging.TooManyComments:
        if wish == "answer":  # a comment must not cost the answer that came with it
            judging.submit(judge, **_posted_answer(request, judge.study))
        raise
    is_revisit = served.number < judge.served and served.status != Assignment.Status.LEASED
    match wish:
        case "back":
            return f"{seat.path}{max(served.number - 1, 1)}/"
        case "review":
            return f"{seat.path}review/"
        case "skip":
            judging.skip(judge, served.pk)
        case "answer":
            stays = served.task.role == TaskRole.TRAINING or judge.study.reveal == Reveal.AFTER
            answer = _posted_answer(request, judge.study)
            answer["with_next"] = not (stays or is_revisit)
            receipt = judging.submit(judge, **answer)
            if stays:
                return receipt.assignment
            if not is_revisit:
                return receipt.following or seat.path
    if is_revisit:
        return f"{seat.path}{served.number + 1}/"
    try:
        return judging.next_assignment(judge) or seat.path
    except Conflict:  # the study has been paused, which the judge's home page explains
        return seat.path


def _posted_answer(request: HttpRequest, study: Study) -> dict[str, Any]:
    """The arguments of `judging.submit`, from the form."""
    first, form = study.question, request.POST
    return parse(serializers.AnswerFormSerializer, form) | {
        "answer": first.scheme.posted(form, first.field),
        "details": {q.name: q.scheme.posted(form, q.field) for q in study.follow_ups},
    }


def _go_to(request: HttpRequest, seat: JudgeInvitation, goal: Assignment | str) -> HttpResponse:
    """A redirect, unless judging.js asks for the item's page at once and so saves a trip."""
    if isinstance(goal, str):
        return redirect(goal)
    path = f"{seat.path}{goal.number}/"
    if request.headers.get("Prefer") != "return=representation" or goal.judge.excluded:
        return redirect(path)
    response = _sheet(request, replace(seat, judge=goal.judge), goal)
    response["Content-Location"] = path
    return response


def _keep_note(request: HttpRequest, served: Assignment) -> None:
    """Only what was edited on this page is written, so a stale tab wipes out no later note."""
    sent, seen = parse(serializers.NoteSerializer, request.POST), request.POST
    shown = {"flagged": "was_flagged" in seen, "comment": seen.get("old_comment", "")}
    if edited := {name: sent[name] for name in shown if sent[name] != shown[name]}:
        note = {"flagged": served.flagged, "comment": served.comment, **edited}
        judging.leave_note(served.judge, served.pk, **note)


def _sheet(
    request: HttpRequest, seat: JudgeInvitation, served: Assignment, **more: Any
) -> HttpResponse:
    study, sheet = seat.judge.study, sheet_of(served, queries.current_judgment(served))
    is_final = seat.judge.stage in (Stage.REVIEWING, Stage.CLOSED) or sheet.expected
    context = {
        "sheet": sheet,
        "rows": side_by_side(sheet),
        "is_final": is_final,
        # Not while answers can be given, or the page would invite a judge to look them up.
        "links_edges": (study.is_practice or is_final) and study.is_explorable,
    }
    return _page(request, seat, "sheet", **context, **more)


def _page(request: HttpRequest, seat: JudgeInvitation, name: str, **context: Any) -> HttpResponse:
    judge, study = seat.judge, seat.judge.study
    context |= {
        "home": seat.path,
        "judge": judge,
        "study": study,
        "done": judge.answered + judge.checked,
        "most": min(study.size, study.cap or study.size) + study.checks,
    }
    return render(request, f"annotate/judging/{name}.html", context)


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
            return _enter(
                judges.join(study, **parse(serializers.ParticipantSerializer, request.POST))
            )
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
