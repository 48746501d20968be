"""The start pages, and the search."""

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
from explorer.queries import examples, terms
from explorer.queries.search import SearchQuestion, read_question


@open_to_explorers
def index(request: HttpRequest) -> HttpResponseBase:
    names = list(visible_to(request.user).values_list("name", flat=True))
    if not names:
        return render(request, "explorer/no_network.html")
    return start(request, STARTER if STARTER in names else names[0])


@network_page
def start(visit: Visit) -> HttpResponse:
    if not visit.network.claims:
        return _start_of_words(visit)
    context = {
        "questions": examples.to_ask(visit.claims),
        "is_starter": visit.network.name == STARTER,
    }
    return visit.render("start", context)


@network_page
def search(visit: Visit) -> HttpResponse:
    """Go to the page that answers a phrase or a question, in the view that it was asked in."""
    asked = visit.asked(parameters.SearchPageParameters)
    if not asked["q"]:
        return redirect("explorer:network", visit.network.name)
    among_claims = visit.network.claims and asked["view"] == "claims"
    return redirect((_among_claims if among_claims else _among_words)(visit, asked["q"]))


def _start_of_words(visit: Visit) -> HttpResponse:
    words, edges = examples.to_look_up(visit.network)
    context = {"terms": words, "edges": edges, "is_starter": visit.network.name == STARTER}
    return visit.render("start_of_words", context)


start_of_words = network_page(_start_of_words)


def _among_claims(visit: Visit, typed: str) -> str:
    claims, question = visit.claims, read_question(typed)
    if len(question.phrases) > 1 and not re.search("->|→", typed) and claims.find(typed):
        question = SearchQuestion.about(typed)  # "special needs education" asks nothing
    concepts = [claims.concept(phrase) for phrase in question.phrases]
    if len(concepts) > 1:
        return visit.addresses.link(*concepts)
    return visit.addresses.concept(*concepts) + (question.aspect and f"#{question.aspect}")


def _among_words(visit: Visit, typed: str) -> str:
    is_a_term = find_term(counts_of(visit.network), typed)  # which may hold an arrow, or "causes"
    match [typed] if is_a_term else read_question(typed).phrases:
        case [cause, effect]:
            return visit.addresses.edge(*terms.get_terms(visit.network, cause=cause, effect=effect))
        case phrases:
            return visit.addresses.term(terms.get_term(visit.network, phrases[0]))
