"""The pages on which a judge answers an item, and looks back on their answers.

They are plain forms. judging.js adds keyboard shortcuts, saves a form while it is filled in, and
resends what got no reply.
"""

from dataclasses import replace
from typing import Any

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import redirect

from annotate import queries
from annotate.actions import judging
from annotate.actions.judges import JudgeInvitation
from annotate.comparisons import side_by_side, tallies
from annotate.entries import Edit, completed, note_entries, text_fields
from annotate.models import Assignment, Judge, Reveal, Stage, TaskRole
from annotate.sheets import may_answer, sheet_of, sheets_of
from annotate.standings import has_lost_slot, standing_of
from annotate.views.item_form import ItemForm
from annotate.views.seats import by_link, judge_page
from causalweb.core.errors import CausalwebError, Conflict, NotFound
from causalweb.web.pagination import page_of
from causalweb.web.refusals import show_refusal

Status = Assignment.Status


@by_link
def assignment(request: HttpRequest, seat: JudgeInvitation, number: int) -> HttpResponse:
    try:
        served = queries.get_assignment(seat.judge, number=number)
    except NotFound:
        return redirect(seat.path)
    if _is_cut_short(served):
        return redirect(seat.path)
    if request.method != "POST":
        return _sheet(request, seat, served)
    wish, form = request.POST.get("do", "answer"), None
    try:
        form = ItemForm.posted(request, served)
        if wish == "save":
            return _saved(form.keep())
        return _go_to(request, seat, _act(seat, form, wish))
    except CausalwebError as error:
        if wish == "save":
            response: HttpResponse = JsonResponse({"detail": str(error)})
        else:
            served = queries.get_assignment(seat.judge, number=number)
            response = _sheet(request, seat, served, error, form.edit if form else None)
        response.status_code = 409 if isinstance(error, Conflict) else 400
        return response


@by_link
def review(request: HttpRequest, seat: JudgeInvitation) -> HttpResponse:
    judge = seat.judge
    if request.method == "POST":
        if "confirmed" not in request.POST:
            return redirect(f"{seat.path}review/?final")
        try:
            judging.reveal_scores(judge)
        except Conflict as error:  # the study has changed since they were asked
            show_refusal(request, error)
        else:
            return redirect(request.path)
    elif "final" in request.GET and _has_scores_waiting(judge):
        return judge_page(request, seat, "final")
    served = queries.assignments_of(judge).exclude(task__role=TaskRole.TRAINING)
    sheets = sheets_of(judge, list(served))
    disputed = [sheet for sheet in sheets if sheet.is_disputed]
    page = page_of(request, disputed if disputed and "differs" in request.GET else sheets, size=100)
    return judge_page(
        request, seat, "review", page=page, disputed=disputed, tallies=tallies(sheets)
    )


def _has_scores_waiting(judge: Judge) -> bool:
    is_hidden = judge.study.reveal == Reveal.END and not judge.saw_scores_at
    return is_hidden and standing_of(judge).may_compare


def _is_cut_short(served: Assignment) -> bool:
    """Whether their part has ended with this item in hand. Their home page has their code."""
    judge, is_in_hand = served.judge, served.status in (Status.LEASED, Status.LAPSED)
    return is_in_hand and (judge.stage == Stage.CLOSED or has_lost_slot(judge))


def _act(seat: JudgeInvitation, form: ItemForm, wish: str) -> Assignment | str | None:
    """Do what the pressed button asks, and give the item or the address to go to, if any."""
    judge, served = seat.judge, form.served
    try:
        form.keep_note()
    except CausalwebError:  # a comment must not cost the answer that came with it
        (form.submit if wish == "answer" else form.leave)()
        raise
    is_revisit = served.number < judge.served and served.status != Status.LEASED
    if wish == "answer":
        stays = served.task.role == TaskRole.TRAINING or judge.study.reveal == Reveal.AFTER
        receipt = form.submit(with_next=not (stays or is_revisit))
        if stays:
            return receipt.assignment
        if not is_revisit:
            return receipt.following or seat.path
    else:
        form.leave()
    match wish:
        case "leave":  # by the browser's Back or Forward, which has its own goal
            return None
        case "back":
            return f"{seat.path}{max(served.number - 1, 1)}/"
        case "review":
            return f"{seat.path}review/"
        case "skip":
            judging.skip(judge, served.pk)
    if is_revisit:
        return f"{seat.path}{served.number + 1}/"
    try:
        return judging.next_assignment(judge) or seat.path
    except Conflict:  # the study has been paused, which the judge's home page explains
        return seat.path


def _go_to(
    request: HttpRequest, seat: JudgeInvitation, goal: Assignment | str | None
) -> HttpResponse:
    """A redirect, unless judging.js asks for the item's page at once and so saves a trip."""
    if goal is None:
        return HttpResponse(status=204)
    if isinstance(goal, str):
        return redirect(goal)
    path = f"{seat.path}{goal.number}/"
    if request.headers.get("Prefer") != "return=representation" or goal.judge.excluded:
        return redirect(path)
    response = _sheet(request, replace(seat, judge=goal.judge), goal)
    response["Content-Location"] = path
    return response


def _saved(kept: Assignment) -> HttpResponse:
    """The reply to a save. Its texts may include what was written in another tab."""
    drafted = [field for field in text_fields(kept.judge.study) if field in kept.draft]
    texts = {"comment": kept.comment, **{field: "".join(kept.draft[field]) for field in drafted}}
    return JsonResponse({"saved": _what_is_saved(kept), "texts": texts})


def _what_is_saved(served: Assignment) -> str:
    is_answered, has_note = served.status == Status.ANSWERED, served.flagged or served.comment
    if served.draft and may_answer(served.judge):
        standing = "Your earlier answer still counts" if is_answered else "It is not an answer yet"
        return f"Draft saved. {standing}."
    if is_answered:
        return "Answer and note saved." if has_note else "Answer saved."
    return "Note saved." if has_note else ""


def _sheet(
    request: HttpRequest,
    seat: JudgeInvitation,
    served: Assignment,
    problem: CausalwebError | None = None,
    refused: Edit | None = None,
) -> HttpResponse:
    """The item's page. After a refusal it keeps what was entered, unless that can never count."""
    study, sheet = seat.judge.study, sheet_of(served, queries.current_judgment(served))
    is_final = seat.judge.stage in (Stage.REVIEWING, Stage.CLOSED) or sheet.expected
    has_form = sheet.needs_saving and not is_final
    shown = {**note_entries(served), **(sheet.entries if has_form else {})}
    context: dict[str, Any] = {"problem": problem, "shown": shown, "note": shown}
    if not has_form:
        sheet = sheet.as_answered
    if refused and seat.judge.stage != Stage.CLOSED:
        context["note"] = shown | {f: v for f, v in refused.entries.items() if refused.changes(f)}
        if isinstance(problem, judging.StaleAnswer):
            context["rival"] = replace(sheet, sent=refused.answers)
            context["may_replace"] = not is_final and completed(refused.answers, served)
            context["note"] = shown  # it was saved before the answer was refused
        elif has_form:
            sheet = replace(sheet, sent=refused.answers)
    context |= {
        "sheet": sheet,
        "saved": "" if problem else _what_is_saved(served),
        "rows": side_by_side(sheet),
        "is_final": is_final,
        # Not while answers can be given, or the page would invite a judge to look them up.
        "links_edges": (study.is_practice or is_final) and study.is_explorable,
    }
    return judge_page(request, seat, "sheet", **context)
