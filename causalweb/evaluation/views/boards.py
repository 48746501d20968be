"""Starting runs, and their leaderboards."""

from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.http import require_POST

from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.core.errors import InputError
from causalweb.datasets.models import Dataset
from causalweb.datasets.queries import get_dataset
from causalweb.evaluation import actions, charts, downloads, queries, serializers, systems
from causalweb.evaluation.views.forms import form_page
from causalweb.networks.models import Network
from causalweb.runs.models import Run
from causalweb.web import uploads
from causalweb.web.pagination import page_of
from causalweb.web.parameters import parse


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
    return form_page(request, "start", context, submit)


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

    dataset = get_dataset(name)
    board = queries.leaderboard(dataset, **parse(serializers.BoardSerializer, request.GET))
    context = {
        "board": board,
        "figure": charts.leaderboard(board),
        "subsets": queries.subsets(dataset),
        "files": dataset.answer_files.defer("scores"),
    }
    return form_page(request, "leaderboard", context, submit)


@staff_only
def download(request: StaffRequest, name: str, ending: str) -> FileResponse:
    options = parse(serializers.BoardSerializer, request.GET)
    return downloads.leaderboard_download(queries.leaderboard(get_dataset(name), **options), ending)
