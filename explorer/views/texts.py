"""Try a text."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.core.systems.registry import system_class
from causalweb.networks.counts import counts_of
from causalweb.networks.queries import network_for
from causalweb.runs.queries import worker_is_up
from causalweb.systems import trials as slow
from causalweb.web.parameters import parse
from explorer import charts, parameters
from explorer.pages import Visit, network_page
from explorer.queries import texts
from explorer.queries.links import link_named


@network_page
def try_text(visit: Visit) -> HttpResponse:
    network, asked = visit.network, visit.asked(parameters.TryParameters)
    context = {**asked, "is_choice": "premise" in visit.request.GET}
    weights, system = asked["weights"], asked["system"]
    if any(asked[name] for name in parameters.TEXTS):
        item = parameters.item_of(asked)
        trials = slow.trials(network, item, weights, with_runs=visit.request.user.is_staff)
        context["trials"] = trials
        context["is_working"] = any(trial.run and trial.run.is_active for trial in trials)
        if visit.request.headers.get("HX-Trigger") == "models" and not context["is_working"]:
            return HttpResponseClientRefresh()  # the reasons lie outside the part that polls
        context["worker_is_up"] = context["is_working"] and worker_is_up()
        context["system"], explanations = texts.reasons(network, item, weights, system, trials)
        context["system_title"] = system_class(context["system"]).title
        heat_maps = charts.heat_maps(explanations, counts_of(network).vocabulary, visit.addresses)
        context["summary"] = texts.summary(network, item, weights)
        context["link"] = link_named(network, asked["cause"], asked["effect"])
        context["verdicts"] = texts.scores_of(network, item, weights)
        context["gaps"] = texts.gaps(network, item)
        context["parts"] = list(zip(item.pairs(), explanations, heat_maps, strict=True))
    return visit.render("try", context)


@require_POST
@staff_only
def start_trial(request: StaffRequest, network: str) -> HttpResponse:
    """Queue the text of the page's address for the slow system that the form names."""
    found, asked = network_for(request.user, network), parse(parameters.TextParameters, request.GET)
    item, query = parameters.item_of(asked), request.GET.copy()
    if name := request.POST.get("system"):
        slow.start_trial(name, found, item, asked["weights"], user=request.user)
        query["system"] = name
    return redirect(reverse("explorer:try", args=[network], query=query, fragment="models"))


@network_page
def extract(visit: Visit) -> HttpResponse:
    asked = visit.asked(parameters.ParagraphParameters)
    statements, dropped = texts.extract(**asked)
    context = {"statements": statements, "dropped": dropped, "cue_sets": parameters.CUE_SETS}
    vocabulary = counts_of(visit.network).vocabulary
    return visit.render("extract", {**asked, **context, "vocabulary": vocabulary})
