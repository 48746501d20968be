from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from rest_framework.fields import empty

from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.accounts.models import User
from causalweb.core.classifier import COMBINED
from causalweb.core.errors import about
from causalweb.core.items import Kind
from causalweb.core.stats import Estimate, why_undefined
from causalweb.datasets.models import Dataset
from causalweb.experiments import actions, charts, queries, serializers
from causalweb.experiments.models import VerbCount, VerbPair
from causalweb.experiments.runs import EXPERIMENTS
from causalweb.networks.serializers import FilesSerializer
from causalweb.networks.views import TextPreview, to_preview
from causalweb.runs.deletions import deletion_of
from causalweb.runs.models import Run
from causalweb.web.downloads import table_download
from causalweb.web.pagination import page_of
from causalweb.web.parameters import parse

_TESTS = ("held_out", "questions")


@staff_only
def index(request: StaffRequest) -> HttpResponse:
    context = {
        "counts": VerbCount.objects.only("name", "created_at"),
        "trainings": queries.trainings(),
    }
    return render(request, "experiments/index.html", context)


@staff_only
def start(request: StaffRequest, key: str) -> HttpResponse:
    experiment = EXPERIMENTS[key]
    if request.method == "POST":
        return to_preview(request, f"experiments:{experiment.name}", FilesSerializer)
    context = {
        "frame": "experiments/start.html",
        "experiment": experiment,
        "max_upload_mb": settings.MAX_UPLOAD_MB,
    }
    return render(request, f"experiments/start_{experiment.name}.html", context)


class ExperimentPreview(TextPreview):
    def setup(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().setup(request, *args, **kwargs)
        self.experiment = EXPERIMENTS[kwargs["experiment"]]
        self.template = f"experiments/start_{self.experiment.name}.html"

    def context(self) -> dict[str, Any]:
        fields = self.experiment.page_serializer().fields
        defaults = {name: f.default for name, f in fields.items() if f.default is not empty}
        return {
            "frame": "experiments/preview.html",
            "experiment": self.experiment,
            "start_url": reverse(f"experiments:{self.experiment.name}"),
            "entered": defaults | self.form.dict(),
            "question_sets": Dataset.objects.filter(kind=Kind.CHOICE, labelled__gt=0),
        }

    def start(self, reading: dict[str, Any], user: User) -> Run:
        options = parse(self.experiment.page_serializer, self.request.POST)
        return self.experiment.start(self.key, user=user, **options, **reading)


@staff_only
def verb_count(request: StaffRequest, count_id: int) -> HttpResponse:
    count, asked = queries.get_count(count_id), parse(serializers.PairFilterSerializer, request.GET)
    pairs = queries.pairs_of(count, **asked).defer("examples")
    commonest = pairs.filter(causal__gt=0).order_by("-causal", "position")[: charts.MOST_POINTS]
    context = {
        "count": count,
        "verb": asked["verb"],
        "min_count": count.min_count if asked["min_count"] is None else asked["min_count"],
        "page": page_of(request, pairs, size=25),
        "trend": queries.trend_of(count, asked["min_count"]),
        "curves": charts.curves(count),
        "scatter": charts.q_by_count(count, list(commonest)),
        "others": VerbCount.objects.exclude(pk=count.pk).only("name"),
        "deletion": deletion_of(count),
    }
    if request.GET.get("against"):
        against = parse(serializers.AgainstSerializer, request.GET)
        with about("against"):
            context["overlap"] = queries.overlap_of(count, **against)
            context["against"] = queries.get_count(against["against"])
    return render(request, "experiments/verb_count.html", context)


@staff_only
def verb_pairs_csv(request: StaffRequest, count_id: int) -> FileResponse:
    count, asked = queries.get_count(count_id), parse(serializers.PairFilterSerializer, request.GET)
    pairs = queries.pairs_of(count, **asked).values(*serializers.PAIR_COLUMNS)
    rows = ([*p.values(), f"q: {VerbPair.NO_Q}" if p["q"] is None else None] for p in pairs)
    header = [*serializers.PAIR_COLUMNS, "reasons"]
    return table_download(f"verb-pairs-{count.pk}.csv", header, rows)


@staff_only
def verb_pair(request: StaffRequest, count_id: int, position: int) -> HttpResponse:
    count = queries.get_count(count_id)
    pair = queries.get_pair(count, position)
    context = {
        "count": count,
        "pair": pair,
        "rest": {
            side: getattr(count, side)["sentences"] - getattr(pair, side) for side in pair.examples
        },
        "examples": {
            side: [(list(_pieces(example)), example["source"]) for example in examples]
            for side, examples in pair.examples.items()
        },
    }
    return render(request, "experiments/verb_pair.html", context)


@require_POST
@staff_only
def delete_verb_count(request: StaffRequest, count_id: int) -> HttpResponse:
    if count := VerbCount.objects.filter(pk=count_id).first():  # or another tab has deleted it
        actions.delete_count(count)
    messages.success(request, f"Deleted the verb pairs of {count or 'that text'}.")
    return redirect("experiments:index")


@staff_only
def training(request: StaffRequest, name: str) -> HttpResponse:
    trained = queries.get_training(name)
    context = {
        "training": trained,
        "chart": charts.trials(trained),
        "system": next(trial for trial in trained.trials if trial["features"] == COMBINED.name),
        "lacks_wordnet": any(trial["held_out"]["value"] is None for trial in trained.trials),
    }
    return render(request, "experiments/training.html", context)


@staff_only
def training_csv(request: StaffRequest, name: str) -> FileResponse:
    figures = [f"{test}{part}" for test in _TESTS for part in ("", "_low", "_high", "_n")]
    header = ["features", "rounds", *figures, "covered", "ties", "reasons"]
    rows = map(_trial_row, queries.get_training(name).trials)
    return table_download(f"{name}-feature-sets.csv", header, rows)


@require_POST
@staff_only
def use_training(request: StaffRequest, name: str) -> HttpResponse:
    actions.use_training(trained := queries.get_training(name))
    messages.success(request, f"The system “Because or but” learns from {trained}.")
    return redirect(trained)


def _pieces(example: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """The sentence as each verb with the text before it, and then the rest with no verb."""
    sentence, done = example["sentence"], 0
    for start, end in example["spans"]:
        yield sentence[done:start], sentence[start:end]
        done = end
    yield sentence[done:], ""


def _trial_row(trial: dict[str, Any]) -> list[object]:
    """A trial's cells. What was not tried is left empty, so that its 0 is not read as a result."""
    tried, asked = (trial[test]["value"] is not None for test in _TESTS)
    return [
        trial["features"],
        trial["rounds"] if tried else None,
        *(cell for test in _TESTS for cell in _cells(trial[test])),
        *((trial["covered"], trial["ties"]) if asked else (None, None)),
        why_undefined({test: Estimate(**trial[test]) for test in _TESTS}),
    ]


def _cells(figure: dict[str, Any]) -> list[float | None]:
    n = None if figure["value"] is None else figure["n"]
    return [figure["value"], *(figure["interval"] or (None, None)), n]
