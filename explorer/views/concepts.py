"""The pages of claims: a concept, a link, and the lists of verdicts."""

from dataclasses import dataclass

from django.http import HttpResponse

from causalweb.core.claims.lists import is_a_people
from causalweb.networks.claims import UnknownConcept
from causalweb.networks.corrections.queries import about_concept, about_link
from explorer import parameters
from explorer.limits import MAX_ROWS_BESIDE
from explorer.pages import Visit, claims_page
from explorer.queries import concepts, links
from explorer.queries.concepts import Aspect
from explorer.queries.search import SearchQuestion, alternatives
from explorer.queries.verdicts import quadrants

_SOURCES_OF_A_ROW = 3


@dataclass(frozen=True)
class ShownList:
    """The first `rows` of a list. The address has the list's length under its `name`."""

    name: str
    rows: list
    has_more: bool


@claims_page
def concept(visit: Visit, concept: str) -> HttpResponse:
    claims, lengths = visit.claims, visit.asked(parameters.ConceptPageParameters)
    concept, lists = claims.concept(concept), {}
    # Of several long lists, the one that the address names last was lengthened last, and stays so.
    long = [name for name in visit.request.GET if lengths.get(name, 0) > MAX_ROWS_BESIDE]
    lengths |= dict.fromkeys(long[:-1], MAX_ROWS_BESIDE)
    for aspect in Aspect:
        listed = concepts.list_of(claims, concept, aspect, limit=lengths[aspect.name])
        lists[aspect.name] = ShownList(aspect.name, listed.results, listed.has_more)
    context = {
        "concept": concept,
        "lists": lists,
        "corrections": about_concept(claims, concept),
        "is_a_people": is_a_people(concept),
        "broader": concepts.broader_than(concept),
    }
    return visit.render("concept", context)


@claims_page
def link(visit: Visit, cause: str, effect: str) -> HttpResponse:
    claims, asked = visit.claims, visit.asked(parameters.LinkPageParameters)
    cause, effect = claims.concept(cause), claims.concept(effect)
    link, text = links.link_between(claims, cause, effect), asked["q"]
    context = {
        "link": link,
        "evidence": links.evidence_of(claims, cause, effect, text) if text else link.evidence,
        "corrections": about_link(claims, cause, effect),
        "reverse": links.evidence_of(claims, effect, cause),
        "edge": links.edge_for(visit.network, cause, effect),
    }
    return visit.render("link", asked | context)


@claims_page
def evidence(visit: Visit, cause: str, effect: str) -> HttpResponse:
    """The fragment that an opened row loads: its link in brief, with the row's relation first."""
    claims, asked = visit.claims, visit.asked(parameters.EvidenceParameters)
    link = links.link_between(claims, claims.concept(cause), claims.concept(effect))
    parts = sorted(link.evidence, key=lambda part: part.relation != asked["relation"])
    context = {"link": link, "parts": parts, "limit": _SOURCES_OF_A_ROW}
    return visit.render("_evidence", asked | context)


@claims_page
def verdicts(visit: Visit) -> HttpResponse:
    claims, lengths = visit.claims, visit.asked(parameters.VerdictsPageParameters)
    typed = lengths.pop("concept")
    try:
        concept = typed and claims.concept(typed)
    except UnknownConcept as unknown:
        near = alternatives(claims, SearchQuestion.about(typed))
        context = {"concept": typed, "unknown": unknown, "alternatives": near}
        return visit.render("verdicts", context, status=404)
    lists = [
        ShownList(name, rulings[: lengths[name]], len(rulings) > lengths[name])
        for name, rulings in quadrants(claims, concept).items()
    ]
    return visit.render("verdicts", {"concept": concept, "lists": lists})
