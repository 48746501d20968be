"""The pages on which a judge answers an item, and looks back on their answers.

They are plain forms. judging.js adds keyboard shortcuts, and resends what got no reply.
"""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from annotate import queries
from annotate.actions import judging, notes
from annotate.actions.judges import JudgeInvitation
from annotate.comparisons import side_by_side, tallies
from annotate.models import Assignment, Judgment, Reveal, Stage, Study, TaskRole
from annotate.serializers.judging import AnswerFormSerializer, NoteSerializer
from annotate.sheets import sheet_of, sheets_of
from annotate.views.seats import by_link, judge_page
from causalweb.core.errors import CausalwebError, Conflict, NotFound
from causalweb.web.pagination import page_of
from causalweb.web.parameters import parse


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
    return judge_page(
        request, seat, "review", page=page, disputed=disputed, tallies=tallies(sheets)
    )


def _act(request: HttpRequest, seat: JudgeInvitation, served: Assignment) -> Assignment | str:
    """Do what the pressed button asks, and give the item or the address to go to."""
    judge, wish = seat.judge, request.POST.get("do", "answer")
    if request.POST.get("assignment") != str(served.pk):
        raise Conflict("The study has changed since that page was shown. Here is your item now.")
    try:
        _keep_note(request, served)
    except notes.TooManyComments:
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
    return parse(AnswerFormSerializer, form) | {
        "via": Judgment.Via.PAGE,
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
    sent, seen = parse(NoteSerializer, request.POST), request.POST
    shown = {"flagged": "was_flagged" in seen, "comment": seen.get("old_comment", "")}
    if edited := {name: sent[name] for name in shown if sent[name] != shown[name]}:
        note = {"flagged": served.flagged, "comment": served.comment, **edited}
        notes.leave_note(served.judge, served.pk, **note)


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
    return judge_page(request, seat, "sheet", **context, **more)
