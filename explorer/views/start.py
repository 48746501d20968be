"""The start page, and the search."""

import re

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render

from causalweb.accounts.access import open_to_explorers
from causalweb.core.network.search import find_term
from causalweb.networks.counts import counts_of
from causalweb.networks.models import STARTER
from causalweb.networks.queries import visible_to
from explorer import parameters
from explorer.pages import Visit, network_page
from explorer.queries import examples, words


@open_to_explorers
def index(request: HttpRequest) -> HttpResponseBase:
    names = list(visible_to(request.user).values_list("name", flat=True))
    if not names:
        return render(request, "explorer/no_network.html")
    return start(request, STARTER if STARTER in names else names[0])


@network_page
def start(visit: Visit) -> HttpResponse:
    example_terms, example_edges = examples.to_look_up(visit.network)
    context = {"terms": example_terms, "edges": example_edges}
    return visit.render("start", {**context, "is_starter": visit.network.name == STARTER})


@network_page
def search(visit: Visit) -> HttpResponse:
    """Go to a term, or with "rain -> flood" to an edge."""
    typed = visit.asked(parameters.Search)["q"]
    if not typed:
        return redirect("explorer:network", visit.network.name)
    ends = re.fullmatch(r"(.+?)\s*(?:-+>|→)\s*(.+)", typed)
    if ends and not find_term(counts_of(visit.network), typed):  # a term may hold an arrow
        cause, effect = words.get_terms(visit.network, cause=ends[1], effect=ends[2])
        return redirect(visit.links.edge(cause, effect))
    return redirect(visit.links.term(words.get_term(visit.network, typed)))
