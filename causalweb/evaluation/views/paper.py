"""Reproducing the paper."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.datasets.models import Split
from causalweb.evaluation import actions, charts, deletions, serializers
from causalweb.evaluation.paper import reproduction
from causalweb.networks.models import Network
from causalweb.web.parameters import parse


@staff_only
def paper(request: StaffRequest) -> HttpResponse:
    if request.method == "POST":
        options = parse(serializers.ReproductionSerializer, request.POST)
        return redirect(reproduction.start_reproduction(**options, user=request.user))

    context = {
        "networks": Network.objects.all(),
        "questions": reproduction.question_sets().exclude(split=Split.TEST),
        "judgments": reproduction.judged_samples(),
        "windows": sorted(reproduction.window_networks().items()),
        "earlier": reproduction.reproductions().defer("log", "result")[:20],
    }
    return render(request, "evaluation/paper.html", context)


@staff_only
def paper_report(request: StaffRequest, run_id: int) -> HttpResponse:
    shown = reproduction.get_reproduction(run_id)
    sections = [
        (section, section.plot and charts.paper_figure(section.chart_name, section.plot))
        for section in reproduction.sections_of(shown)
    ]
    context = {
        "run": shown,
        "sections": sections,
        "links": reproduction.links_left(shown),
        "removal": deletions.of_reproduction(shown),
    }
    return render(request, "evaluation/reproduction.html", context)


@require_POST
@staff_only
def delete(request: StaffRequest, run_id: int) -> HttpResponse:
    note = ""
    if run := reproduction.reproductions().filter(pk=run_id).first():  # or someone else has
        note = deletions.of_reproduction(run).note
        actions.delete_reproduction(run)
    messages.success(request, f"The reproduction is deleted, with its results. {note}")
    return redirect("evaluation:paper")
