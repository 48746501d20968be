"""The forms that draw a sample for judges."""

from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.core.claims import Relation
from causalweb.core.items import Kind
from causalweb.datasets.models import Dataset
from causalweb.datasets.queries import find_dataset, free_name
from causalweb.evaluation import samples, serializers
from causalweb.networks.models import Network
from causalweb.systems import queries as systems
from causalweb.web.parameters import parse


@staff_only
def disagreements(request: StaffRequest) -> HttpResponse:
    if request.method == "POST":
        options = parse(serializers.DisagreementsSerializer, request.POST)
        return redirect(samples.start_disagreements(**options, user=request.user))

    datasets = Dataset.objects.all()
    dataset = find_dataset((request.POST or request.GET).get("dataset", "")) or datasets.first()
    context = {
        "datasets": datasets,
        "dataset": dataset,
        "systems": systems.available(dataset) if dataset else [],
    }
    return _form(request, "disagreements", "disputed", context)


@staff_only
def sample_edges(request: StaffRequest) -> HttpResponse:
    if request.method == "POST":
        options = parse(serializers.EdgeSampleSerializer, request.POST)
        return redirect(samples.start_edge_sample(**options, user=request.user))

    return _form(request, "sample_edges", "edge-sample", {})


@staff_only
def sample_claims(request: StaffRequest) -> HttpResponse:
    if request.method == "POST":
        options = parse(serializers.ClaimSampleSerializer, request.POST)
        return redirect(samples.start_claim_sample(**options, user=request.user))

    context = {
        "networks": Network.objects.filter(claim_sentences__gt=0),
        "without": Network.objects.filter(claim_sentences=0),
        "relations": list(Relation),
    }
    return _form(request, "sample_claims", "claim-sample", context)


@staff_only
def sample_directions(request: StaffRequest) -> HttpResponse:
    if request.method == "POST":
        options = parse(serializers.DirectionSampleSerializer, request.POST)
        made = samples.direction_sample(**options)
        messages.success(request, f"The sample is saved as the dataset {made}.")
        query = {"dataset": made.name, "preset": "commonsense", "network": options["network"].name}
        return redirect(reverse("annotate:create", query=query))

    datasets = Dataset.objects.filter(kind=Kind.DIRECTION, labelled__gt=0).order_by("-size")
    return _form(request, "sample_directions", "direction-sample", {"datasets": datasets})


def _form(request: StaffRequest, template: str, name: str, context: dict[str, Any]) -> HttpResponse:
    context = {"networks": Network.objects.all(), "name": free_name(name), **context}
    return render(request, f"evaluation/{template}.html", context)
