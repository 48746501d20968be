"""Leaderboards, and the answers that are uploaded to them."""

from typing import Any, cast

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.accounts.models import User
from causalweb.core.errors import InputError
from causalweb.core.systems import Prediction
from causalweb.core.systems.answer_columns import SHAPES, match_answers
from causalweb.core.tables import Choices, Match
from causalweb.datasets.models import Dataset, Split
from causalweb.datasets.queries import core_items, get_dataset, tag_counts
from causalweb.evaluation import actions, charts, deletions, publishing, queries, serializers
from causalweb.runs.models import Run
from causalweb.systems import queries as systems
from causalweb.web import uploads
from causalweb.web.pagination import page_of
from causalweb.web.parameters import parse
from causalweb.web.previews import SHOWN, PreviewPage
from causalweb.web.refusals import show_refusal

_LISTED_TAGS = 200


@staff_only
def index(request: StaffRequest) -> HttpResponse:
    page = page_of(request, Dataset.objects.all())
    context = {
        "page": page,
        "standings": queries.standings(list(page)),
        "benchmarks": queries.benchmarks_to_get(),
    }
    return render(request, "evaluation/index.html", context)


@staff_only
def run(request: StaffRequest, run_id: int) -> HttpResponse:
    shown = get_object_or_404(Run, pk=run_id)
    if shown.state != Run.State.DONE:
        return redirect(shown)
    boards = queries.leaderboards(queries.results().filter(run=shown), run=shown.pk)
    charted = [
        (board, charts.leaderboard(board.rows, board.title, f"leaderboard-{number}"))
        for number, board in enumerate(boards, 1)
    ]
    context = {"run": shown, "boards": charted, "removal": deletions.of_results(shown)}
    return render(request, "evaluation/run.html", context)


@require_POST
@staff_only
def delete_run_results(request: StaffRequest, run_id: int) -> HttpResponse:
    ended = get_object_or_404(Run, pk=run_id)
    note = deletions.of_results(ended).note
    actions.delete_results(ended.results.all())
    messages.success(request, f"The run's results are deleted. {note}")
    return redirect("evaluation:index")


@staff_only
def leaderboard(request: StaffRequest, name: str) -> HttpResponse:
    """One of its forms takes a file of answers, and the other the results to compare."""
    board, status = serializers.parse_board(name, request.GET), 200
    if request.method == "POST":
        file = parse(serializers.AnswerFileSerializer, request.FILES)["file"]
        return redirect("evaluation:answers", board.dataset.name, uploads.keep([file]))
    if "compare" in request.GET:
        try:
            ticked = parse(serializers.TicksSerializer, request.GET)
            return redirect(reverse("evaluation:compare", query=ticked))
        except InputError as error:  # if it rose, the page would come back without its ticks
            show_refusal(request, error)
            status = 400

    dataset = board.dataset
    own = systems.all_uploads().filter(dataset=dataset)  # some of which answer only a subset
    added = sorted({*systems.uploads(dataset), *own}, key=str)
    context = {
        "board": board,
        "figure": charts.leaderboard(board.tables[0].rows, board.title),
        "has_seen_scores": any(jury.not_blind for jury in board.juries),
        "published": publishing.published_board(dataset.name, board.subset),
        "subsets": queries.subsets(dataset),
        "uploads": [(system, deletions.of_answers(system)) for system in added],
    }
    return render(request, "evaluation/leaderboard.html", context, status=status)


@require_POST
@staff_only
def remove_system(request: StaffRequest, name: str, system_id: int) -> HttpResponse:
    note = ""
    if system := systems.all_uploads().filter(pk=system_id).first():  # or someone else has
        note = deletions.of_answers(system).note
        actions.remove_system(system)
    messages.success(request, f"The answers are removed, with their results. {note}")
    return redirect("evaluation:leaderboard", name)


class AnswersPreview(PreviewPage):
    """It shows no accuracy: a test set counts its runs, and a preview is none."""

    template, shapes = "evaluation/answers.html", SHAPES

    @property
    def dataset(self) -> Dataset:
        return get_dataset(self.kwargs["name"])

    def context(self) -> dict[str, Any]:
        dataset = self.dataset
        tags = list(tag_counts(dataset))[:_LISTED_TAGS]
        return {"dataset": dataset, "tags": tags, "held_out": dataset.split == Split.TEST}

    def match(self, choices: Choices) -> Match:
        return match_answers(self.paths[0], list(core_items(self.dataset.items.all())), choices)

    def read(self, match: Match | None, choices: Choices) -> dict[str, Any]:
        subset = self.form.get("subset", "")
        read = actions.read_answer_file(self.dataset, self.paths[0], choices, subset=subset)
        scores, threshold = read.system.scores, read.system.threshold
        predictions = [(key, Prediction(scores[key], threshold)) for key in scores]
        return {
            "account": read.account,
            "copies_gold": read.copies_gold,
            "count": len(predictions),
            "covered": sum(found.covered for _, found in predictions),
            "predictions": predictions[:SHOWN],
        }

    def submit(self, choices: Choices) -> HttpResponse:
        details = parse(serializers.AnswerDetailsSerializer, self.form)
        user = cast(User, self.request.user)
        added = actions.add_upload(self.dataset, self.key, choices, user=user, **details)
        if added.run:
            return redirect(added.run)
        messages.success(self.request, f"{added.system} is now a system that judges can be shown.")
        return redirect("evaluation:leaderboard", self.dataset.name)
