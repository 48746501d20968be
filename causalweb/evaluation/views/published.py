"""A published leaderboard, which anyone may read, and the page on which staff publish it."""

from collections.abc import Iterable
from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.core.errors import Conflict
from causalweb.core.items import Kind
from causalweb.datasets.queries import get_dataset
from causalweb.evaluation import charts, publishing, queries, serializers
from causalweb.evaluation.models import PublishedBoard, PublishedRow
from causalweb.web.parameters import parse


@require_safe
@never_cache
def leaderboard(request: HttpRequest, name: str) -> HttpResponse:
    """One that is not published is not told from one that does not exist."""
    if not (found := publishing.published_board(name, request.GET.get("subset", ""))):
        raise Http404
    return render(request, "evaluation/published.html", _public(found, found.rows.all()))


@staff_only
def publish(request: StaffRequest, name: str) -> HttpResponse:
    """Shows what the public would get. Its form publishes that, or withdraws what they have."""
    asked = parse(serializers.WholeBoardSerializer, request.GET)
    board = queries.leaderboard(get_dataset(name), **asked)
    if request.method == "POST":
        if "withdraw" in request.POST:
            publishing.withdraw(board.dataset, subset=board.subset)
            messages.success(request, "The leaderboard is withdrawn.")
        else:
            publishing.publish(board)
            messages.success(request, "The leaderboard is published.")
        return redirect(request.get_full_path())

    published = publishing.published_board(board.dataset.name, board.subset)
    context: dict[str, Any] = {
        "source": board,
        "published": published,
        "address": published and publishing.public_address(published),
    }
    try:
        made = publishing.draft(board)
        context |= {"left_out": made.left_out, **_public(made.board, made.rows)}
    except Conflict as error:  # the page says why in place of the button
        context["refusal"] = str(error)
    return render(request, "evaluation/publish.html", context)


def _public(published: PublishedBoard, rows: Iterable[PublishedRow]) -> dict[str, Any]:
    """All that the public page's templates are given."""
    dataset, title, tables = published.dataset, str(published), publishing.tables_in(rows)
    about = ("credit", "licence", "split", "model_labelled")
    whole = tables.pop(0, [])
    return {
        "board": {
            "title": title,
            "by_auc": dataset.kind == Kind.PAIR,
            "times_run": published.times_run,
            "dataset": {name: getattr(dataset, name) for name in about},
        },
        "published_at": published.published_at,
        "whole": whole,
        "figure": charts.leaderboard(whole, title) if len(whole) > 1 else None,
        "samples": list(tables.values()),
        "has_people": bool(tables) or any(row.is_people for row in whole),
        "has_other_counts": len({row.figures.n for row in whole}) > 1,
    }
