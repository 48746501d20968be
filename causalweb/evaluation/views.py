"""The pages. All are for staff, since results lead to gold labels."""

from collections.abc import Callable
from typing import Any, cast

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.accounts.models import User
from causalweb.core.claims import Relation
from causalweb.core.errors import CausalwebError, InputError
from causalweb.core.items import Kind
from causalweb.core.systems import Prediction
from causalweb.core.systems.answer_columns import SHAPES, match_answers
from causalweb.core.tables import Choices, Match
from causalweb.datasets.models import Dataset, Split
from causalweb.datasets.queries import core_items, find_dataset, get_dataset, tag_counts
from causalweb.evaluation import actions, charts, queries, samples, serializers
from causalweb.evaluation.paper import reproduction
from causalweb.evaluation.selections import Selection
from causalweb.networks.models import Network
from causalweb.runs.models import Run
from causalweb.systems import queries as systems
from causalweb.web import uploads
from causalweb.web.pagination import page_of
from causalweb.web.parameters import parse
from causalweb.web.previews import SHOWN, PreviewPage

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
def start(request: StaffRequest) -> HttpResponse:
    def submit() -> HttpResponse:
        plan = serializers.parse_plan(request.POST)
        return redirect(actions.start_evaluation(plan, user=request.user))

    context = {
        "datasets": Dataset.objects.filter(labelled__gt=0),
        "networks": Network.objects.all(),
        "systems": systems.everywhere(),
    }
    return _form_page(request, "start", context, submit)


@require_POST
@staff_only
def benchmark(request: StaffRequest, key: str) -> HttpResponse:
    return redirect(actions.start_benchmark(key, user=request.user))


@staff_only
def run(request: StaffRequest, run_id: int) -> HttpResponse:
    shown = get_object_or_404(Run, pk=run_id)
    if shown.state != Run.State.DONE:
        return redirect(shown)
    boards = queries.leaderboards(queries.results().filter(run=shown), run=shown.pk)
    charted = [(b, charts.leaderboard(b, f"leaderboard-{n}")) for n, b in enumerate(boards, 1)]
    return render(request, "evaluation/run.html", {"run": shown, "boards": charted})


@require_POST
@staff_only
def delete_run_results(request: StaffRequest, run_id: int) -> HttpResponse:
    actions.delete_results(queries.results().filter(run=run_id))
    messages.success(request, "The run's results are deleted.")
    return redirect("evaluation:index")


@staff_only
def leaderboard(request: StaffRequest, name: str) -> HttpResponse:
    """Its form takes a file of answers."""

    def submit() -> HttpResponse:
        file = request.FILES.get("file")
        if not (file and file.size):
            raise InputError("The file is empty or missing. Choose one that holds answers.")
        return redirect("evaluation:answers", dataset.name, uploads.keep([file]))

    board = serializers.parse_board(name, request.GET)
    dataset = board.dataset
    own = systems.all_uploads().filter(dataset=dataset)  # some of which answer only a subset
    context = {
        "board": board,
        "figure": charts.leaderboard(board),
        "subsets": queries.subsets(dataset),
        "uploads": sorted({*systems.uploads(dataset), *own}, key=str),
    }
    return _form_page(request, "leaderboard", context, submit)


@require_POST
@staff_only
def remove_system(request: StaffRequest, name: str, system_id: int) -> HttpResponse:
    if system := systems.all_uploads().filter(pk=system_id).first():  # or a first click did
        actions.remove_system(system)
    messages.success(request, "The answers are removed, with their results.")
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


@staff_only
def result(request: StaffRequest, result_id: int) -> HttpResponse:
    selection = serializers.parse_selection({**request.GET.dict(), "results": [result_id]})
    [shown] = selection.results
    sweep = charts.sweep(shown) if shown.sweep else None
    return _with_items(request, "result", selection, result=shown, sweep=sweep)


@staff_only
def compare(request: StaffRequest) -> HttpResponse:
    if not request.GET.get("results"):
        messages.error(request, "Tick two or more results on a leaderboard to compare them.")
        return redirect("evaluation:index")
    selection = serializers.parse_selection(request.GET)
    if len(selection.results) == 1:
        return redirect(selection.results[0])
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
    deleted = queries.get_result(result_id)
    actions.delete_results(queries.results().filter(pk=result_id))
    messages.success(request, f"Deleted the result of {deleted}.")
    return redirect(queries.leaderboard(deleted.dataset, subset=deleted.subset))


def _with_items(
    request: StaffRequest, template: str, selection: Selection, **context: object
) -> HttpResponse:
    """The page's form sends the selected items to a new study."""

    def submit() -> HttpResponse:
        made = selection.save_as(request.POST.get("name", ""))
        network = next((each.network.name for each in selection.results if each.network), "")
        shown = {"network": network, "system": [each.reference for each in selection.results]}
        return redirect(reverse("annotate:create", query={"dataset": made.name, **shown}))

    board = queries.Leaderboard(selection.dataset, selection.results[0].subset, selection.results)
    context |= {
        "selection": selection,
        "board": board,
        "page": page_of(request, selection.rows, size=25),
        "held_out": selection.dataset.split == Split.TEST and "show" not in request.GET,
    }
    return _form_page(request, template, context, submit)


@staff_only
def disagreements(request: StaffRequest) -> HttpResponse:
    def submit() -> HttpResponse:
        options = parse(serializers.DisagreementsSerializer, request.POST)
        return redirect(samples.start_disagreements(**options, user=request.user))

    datasets = Dataset.objects.all()
    dataset = find_dataset(request.GET.get("dataset", "")) or datasets.first()
    context = {
        "datasets": datasets,
        "dataset": dataset,
        "networks": Network.objects.all(),
        "systems": systems.available(dataset) if dataset else [],
    }
    return _form_page(request, "disagreements", context, submit)


@staff_only
def sample_edges(request: StaffRequest) -> HttpResponse:
    def submit() -> HttpResponse:
        options = parse(serializers.EdgeSampleSerializer, request.POST)
        return redirect(samples.start_edge_sample(**options, user=request.user))

    return _form_page(request, "sample_edges", {"networks": Network.objects.all()}, submit)


@staff_only
def sample_claims(request: StaffRequest) -> HttpResponse:
    def submit() -> HttpResponse:
        options = parse(serializers.ClaimSampleSerializer, request.POST)
        return redirect(samples.start_claim_sample(**options, user=request.user))

    context = {
        "networks": Network.objects.filter(claim_sentences__gt=0),
        "without": Network.objects.filter(claim_sentences=0),
        "relations": list(Relation),
    }
    return _form_page(request, "sample_claims", context, submit)


@staff_only
def sample_directions(request: StaffRequest) -> HttpResponse:
    def submit() -> HttpResponse:
        options = parse(serializers.DirectionSampleSerializer, request.POST)
        made = samples.direction_sample(**options)
        query = {"dataset": made.name, "preset": "commonsense", "network": options["network"].name}
        return redirect(reverse("annotate:create", query=query))

    context = {
        "datasets": Dataset.objects.filter(kind=Kind.DIRECTION, labelled__gt=0).order_by("-size"),
        "networks": Network.objects.all(),
    }
    return _form_page(request, "sample_directions", context, submit)


@staff_only
def paper(request: StaffRequest) -> HttpResponse:
    def submit() -> HttpResponse:
        options = parse(serializers.ReproductionSerializer, request.POST)
        return redirect(reproduction.start_reproduction(**options, user=request.user))

    context = {
        "networks": Network.objects.all(),
        "questions": reproduction.question_sets().exclude(split=Split.TEST),
        "judgments": reproduction.judged_samples(),
        "windows": sorted(reproduction.window_networks().items()),
        "earlier": reproduction.reproductions().defer("log", "result")[:20],
    }
    return _form_page(request, "paper", context, submit)


@staff_only
def paper_report(request: StaffRequest, run_id: int) -> HttpResponse:
    shown = reproduction.get_reproduction(run_id)
    sections = [
        (section, section.plot and charts.paper_figure(section.chart_name, section.plot))
        for section in reproduction.sections_of(shown)
    ]
    return render(request, "evaluation/reproduction.html", {"run": shown, "sections": sections})


def _form_page(
    request: HttpRequest, template: str, context: dict[str, Any], submit: Callable[[], HttpResponse]
) -> HttpResponse:
    """Show a form, or submit it. If it is refused, it comes back as filled in, with the reason."""
    refusal = ""
    if request.method == "POST":
        try:
            return submit()
        except CausalwebError as error:
            refusal = str(error)
    entered = request.POST or request.GET
    context = {"entered": entered, "ticked": dict(entered.lists()), "refusal": refusal, **context}
    return render(request, f"evaluation/{template}.html", context, status=400 if refusal else 200)
