"""One result or several, down to their items."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.core.errors import InputError
from causalweb.datasets.models import Dataset, Split
from causalweb.datasets.queries import free_name
from causalweb.evaluation import actions, charts, deletions, queries, serializers
from causalweb.evaluation.selections import Selection
from causalweb.web.pagination import page_of
from causalweb.web.parameters import parse


@staff_only
def result(request: StaffRequest, result_id: int) -> HttpResponse:
    selection = serializers.parse_selection({**request.GET.dict(), "results": [result_id]})
    [shown] = selection.results
    if request.method == "POST":
        return _send_to_study(request, selection)
    removal = deletions.of_result(shown)
    sweep = charts.sweep(shown) if shown.sweep else None
    return _with_items(request, "result", selection, result=shown, sweep=sweep, removal=removal)


@staff_only
def compare(request: StaffRequest) -> HttpResponse:
    """Too few or too many results lead back to their leaderboard, where they can be ticked anew."""
    if "results" not in request.GET:
        boards = [board for _, board in queries.standings(list(Dataset.objects.all())) if board]
        context = {"boards": boards, "most": serializers.MAX_COMPARED}
        return render(request, "evaluation/compare_none.html", context)
    try:
        parse(serializers.TicksSerializer, request.GET)
    except InputError:
        ticked = request.GET.getlist("results")
        [first] = serializers.parse_selection({"results": ticked[:1]}).results
        board = queries.leaderboard(first.dataset, subset=first.subset)
        return redirect(board.url_with(compare=1, results=ticked))
    selection = serializers.parse_selection(request.GET)
    if request.method == "POST":
        return _send_to_study(request, selection)
    return _with_items(request, "compare", selection, differences=selection.differences())


@staff_only
def item(request: StaffRequest, position: int) -> HttpResponse:
    selection = serializers.parse_selection(request.GET)
    row = selection.explained(position)
    cards = [
        (shown, verdict, zip(row.item.pairs(), found.scores, found.explanations, strict=True))
        for shown, (found, verdict) in zip(selection.results, row.verdicts, strict=True)
    ]
    context = {
        "selection": selection,
        "row": row,
        "cards": cards,
        "previous": max((p for p in selection.positions if p < position), default=None),
        "next": min((p for p in selection.positions if p > position), default=None),
    }
    return render(request, "evaluation/item.html", context)


@require_POST
@staff_only
def delete_result(request: StaffRequest, result_id: int) -> HttpResponse:
    going = queries.results().filter(pk=result_id)
    if not (deleted := going.first()):
        messages.success(request, "The result has been deleted already.")
        return redirect("evaluation:index")
    note = deletions.of_result(deleted).note
    actions.delete_results(going)
    messages.success(request, f"Deleted the result of {deleted}. {note}")
    return redirect(queries.leaderboard(deleted.dataset, subset=deleted.subset))


def _send_to_study(request: StaffRequest, selection: Selection) -> HttpResponse:
    made = selection.save_as(**parse(serializers.NewNameSerializer, request.POST))
    messages.success(request, f"The items are saved as the dataset {made}.")
    network = next((each.network.name for each in selection.results if each.network), "")
    shown = {"network": network, "system": [each.reference for each in selection.results]}
    return redirect(reverse("annotate:create", query={"dataset": made.name, **shown}))


def _with_items(
    request: StaffRequest, template: str, selection: Selection, **context: object
) -> HttpResponse:
    board = queries.Leaderboard(selection.dataset, selection.results[0].subset, selection.results)
    context |= {
        "selection": selection,
        "board": board,
        "page": page_of(request, selection.rows, size=25),
        "held_out": selection.dataset.split == Split.TEST and "show" not in request.GET,
        "name": free_name(f"{selection.dataset}-{selection.show}"),
    }
    return render(request, f"evaluation/{template}.html", context)
