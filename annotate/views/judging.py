"""The judge's pages. They work as plain forms, and judging.js adds keys and patience."""

from collections.abc import Callable
from dataclasses import replace
from functools import wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.csrf import csrf_exempt

from annotate import queries, serializers, stages
from annotate.actions import judges, judging, scoring, serving
from annotate.actions.judges import Invitation
from annotate.comparing import Comparison
from annotate.models import Assignment, Reveal, Role
from annotate.questions import DETAIL_OPTIONS
from annotate.sheets import sheet_of, sheets_of
from annotate.stages import Stage, stage_of
from annotate.tallies import tallies
from causalweb.core.errors import CausalwebError, Conflict, NotFound
from causalweb.core.items import Kind
from causalweb.web.pagination import page_of
from causalweb.web.parameters import parser

View = Callable[..., HttpResponse]

_parse_answer = parser(serializers.AnswerSerializer)
_parse_note = parser(serializers.NoteSerializer)


def by_link(view: View) -> View:
    """The token in the address is all the proof there is, so no other site can forge a form."""

    @csrf_exempt
    @never_cache
    @wraps(view)
    def guard(request: HttpRequest, slug: str, token: str, **kwargs: Any) -> HttpResponse:
        judge = queries.judge_with_token(token)
        if not judge or judge.study.slug != slug:
            raise NotFound(queries.DEAD_LINK)
        seat = Invitation(judge, token)
        if stage_of(judge) in (Stage.STOPPED, Stage.CONSENT) and request.path != seat.path:
            return redirect(seat.path)
        return view(request, seat, **kwargs)

    return guard


@by_link
def home(request: HttpRequest, seat: Invitation) -> HttpResponse:
    """Whatever comes next. Only a POST begins, since chat programs open links to preview them."""
    judge, stage = seat.judge, stage_of(seat.judge)
    if "consent" in request.POST:
        judges.give_consent(judge)
        return redirect(seat.path)
    if stage == Stage.JUDGING:
        if not (judge.served or judge.finished_at or request.method == "POST"):
            return _page(request, seat, "welcome")
        if served := serving.next_assignment(judge):
            return redirect(f"{seat.path}{served.number}/")
        judge.refresh_from_db()
    if stage in (Stage.CONSENT, Stage.WAITING, Stage.STOPPED):
        return _page(request, seat, stage.value)
    return _page(request, seat, "done", code=stages.completion_code(judge))


@by_link
def assignment(request: HttpRequest, seat: Invitation, number: int) -> HttpResponse:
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
def review(request: HttpRequest, seat: Invitation) -> HttpResponse:
    judge = seat.judge
    if request.method == "POST":
        judging.reveal_scores(judge)
        return redirect(request.path)
    served = queries.assignments_of(judge).exclude(task__role=Role.TRAINING)
    compared = list(map(Comparison, sheets_of(judge, list(served))))
    disputed = [each for each in compared if each.is_disputed]
    page = page_of(
        request, disputed if disputed and "differs" in request.GET else compared, size=100
    )
    return _page(request, seat, "review", page=page, disputed=disputed, tallies=tallies(compared))


def _act(request: HttpRequest, seat: Invitation, served: Assignment) -> Assignment | str:
    """Do what the pressed button asks, and give the item or the address to go to."""
    judge, wish = seat.judge, request.POST.get("do", "answer")
    if request.POST.get("assignment") != str(served.pk):
        raise Conflict("The study has changed since that page was shown. Here is your item now.")
    _keep_note(request, served)
    is_revisit = served.number < judge.served and served.status != Assignment.Status.LEASED
    match wish:
        case "back":
            return f"{seat.path}{max(served.number - 1, 1)}/"
        case "review":
            return f"{seat.path}review/"
        case "skip":
            judging.skip(judge, served.pk)
        case "answer":
            stays = served.task.role == Role.TRAINING or judge.study.reveal == Reveal.AFTER
            answer = _parse_answer(request.POST)
            answer["with_next"] = not (stays or is_revisit)
            receipt = judging.submit(judge, **answer)
            if stays:
                return receipt.assignment
            if not is_revisit:
                return receipt.following or seat.path
    if is_revisit:
        return f"{seat.path}{served.number + 1}/"
    try:
        return serving.next_assignment(judge) or seat.path
    except Conflict:  # the study has been paused, which the judge's home page explains
        return seat.path


def _go_to(request: HttpRequest, seat: Invitation, goal: Assignment | str) -> HttpResponse:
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
    sent, seen = _parse_note(request.POST), request.POST
    shown = {"flagged": "was_flagged" in seen, "comment": seen.get("old_comment", "")}
    if edited := {name: sent[name] for name in shown if sent[name] != shown[name]}:
        note = {"flagged": served.flagged, "comment": served.comment, **edited}
        judging.leave_note(served.judge, served.pk, **note)


def _sheet(request: HttpRequest, seat: Invitation, served: Assignment, **more: Any) -> HttpResponse:
    study, sheet = seat.judge.study, sheet_of(served, queries.current_judgment(served))
    others = scoring.sample_scores(study) if sheet.scores and study.asks.kind == Kind.PAIR else {}
    is_final = stage_of(seat.judge) in (Stage.REVIEWING, Stage.CLOSED) or sheet.expected
    context = {
        "sheet": sheet,
        "compared": Comparison(sheet, others),
        "detail_options": DETAIL_OPTIONS,
        "is_final": is_final,
        # Not while answers can be given, or the page would invite a judge to look them up.
        "links_edges": (study.is_practice or is_final) and study.is_explorable,
    }
    return _page(request, seat, "sheet", **context, **more)


def _page(request: HttpRequest, seat: Invitation, name: str, **context: Any) -> HttpResponse:
    judge, study = seat.judge, seat.judge.study
    context |= {
        "home": seat.path,
        "judge": judge,
        "study": study,
        "done": judge.answered + judge.checked,
        "most": min(study.size, study.cap or study.size) + study.checks,
    }
    return render(request, f"annotate/judging/{name}.html", context)
