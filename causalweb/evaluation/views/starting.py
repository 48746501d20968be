"""The form that starts an evaluation, and a benchmark in one click."""

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.core.errors import InputError
from causalweb.datasets.models import Dataset, Split
from causalweb.evaluation import actions, queries, serializers
from causalweb.networks.models import Network
from causalweb.systems import queries as systems


@staff_only
def start(request: StaffRequest) -> HttpResponse:
    """A run that would call an endpoint starts only once its number of calls has been seen."""
    calls: dict[str, int] = {}
    if request.method == "POST":
        if "offers_networks" in request.POST and "networks" not in request.POST:
            raise InputError("Choose at least one network.", field="networks")
        plan = serializers.parse_plan(request.POST).checked()
        if run := actions.evaluation_under_way(plan):
            messages.info(request, "This very run is under way already, so no other was started.")
            return redirect(run)
        calls = plan.calls()
        if not calls or request.POST.get("calls") == str(sum(calls.values())):
            return redirect(actions.start_evaluation(plan, user=request.user))

    labelled = Dataset.objects.filter(labelled__gt=0)
    context = {
        "datasets": [(d, d.split == Split.TEST and queries.times_run(d)) for d in labelled],
        "networks": Network.objects.all(),
        "systems": systems.everywhere(),
        "calls": calls.items(),
        "total": sum(calls.values()),
    }
    return render(request, "evaluation/start.html", context)


@require_POST
@staff_only
def benchmark(request: StaffRequest, key: str) -> HttpResponse:
    return redirect(actions.start_benchmark(key, user=request.user))
