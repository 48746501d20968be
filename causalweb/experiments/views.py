from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from rest_framework.fields import empty

from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.core.errors import CausalwebError
from causalweb.core.experiments.features import COMBINED
from causalweb.core.items import Kind
from causalweb.datasets.models import Dataset
from causalweb.experiments import actions, charts, downloads, queries, serializers
from causalweb.experiments.models import VerbCount
from causalweb.experiments.running import EXPERIMENTS
from causalweb.web.paging import page_of
from causalweb.web.parsing import parse, posted


@staff_only
def index(request: StaffRequest) -> HttpResponse:
    context = {
        "counts": VerbCount.objects.only("name", "created_at"),
        "trainings": queries.trainings(),
    }
    return render(request, "experiments/index.html", context)


@staff_only
def start(request: StaffRequest, key: str) -> HttpResponse:
    experiment, refusal = EXPERIMENTS[key], ""
    if request.method == "POST":
        try:
            options = parse(experiment.serializer, posted(request))
            return redirect(experiment.start(**options, user=request.user))
        except CausalwebError as error:
            refusal = str(error)
    fields = experiment.serializer().fields
    defaults = {name: field.default for name, field in fields.items() if field.default is not empty}
    context = {
        "experiment": experiment,
        "entered": defaults | request.POST.dict(),
        "refusal": refusal,
        "max_upload_mb": settings.MAX_UPLOAD_MB,
        "question_sets": Dataset.objects.filter(kind=Kind.CHOICE, labelled__gt=0),
    }
    template = f"experiments/start_{experiment.name}.html"
    return render(request, template, context, status=400 if refusal else 200)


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
    }
    if request.GET.get("against"):
        against = parse(serializers.AgainstSerializer, request.GET)
        context["overlap"] = queries.overlap_of(count, **against)
        context["against"] = queries.get_count(against["against"])
    return render(request, "experiments/verb_count.html", context)


@staff_only
def verb_pairs_csv(request: StaffRequest, count_id: int) -> FileResponse:
    count, asked = queries.get_count(count_id), parse(serializers.PairFilterSerializer, request.GET)
    return downloads.pairs_table(count, queries.pairs_of(count, **asked))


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
    count = queries.get_count(count_id)
    count.delete()
    messages.success(request, f"Deleted the verb pairs of {count}.")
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
    return downloads.trials_table(queries.get_training(name))


@require_POST
@staff_only
def use_training(request: StaffRequest, name: str) -> HttpResponse:
    actions.use_training(trained := queries.get_training(name))
    return redirect(trained)


def _pieces(example: dict[str, Any]) -> Iterator[tuple[str, str]]:
    """The sentence as each verb with the text before it, and then the rest with no verb."""
    sentence, done = example["sentence"], 0
    for start, end in example["spans"]:
        yield sentence[done:start], sentence[start:end]
        done = end
    yield sentence[done:], ""
