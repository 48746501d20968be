"""The pages of a concept and of a link."""

from django.http import HttpResponse

from explorer.pages import Visit, network_page
from explorer.queries.concepts import Aspect, get_concept, list_of
from explorer.queries.links import link_between


@network_page
def concept(visit: Visit, concept: str) -> HttpResponse:
    concept = get_concept(visit.claims, concept)
    lists = {aspect.name: list_of(visit.claims, concept, aspect, limit=8) for aspect in Aspect}
    return visit.render("concept", {"concept": concept, "lists": lists})


@network_page
def link(visit: Visit, cause: str, effect: str) -> HttpResponse:
    ends = (get_concept(visit.claims, end) for end in (cause, effect))
    return visit.render("link", {"link": link_between(visit.claims, *ends)})


@network_page
def evidence(visit: Visit, cause: str, effect: str) -> HttpResponse:
    """What a row opens to."""
    ends = (get_concept(visit.claims, end) for end in (cause, effect))
    return visit.render("_evidence", {"link": link_between(visit.claims, *ends)})
