"""The pages: the start and the search, those of claims, those of word pairs, and trying a text."""

import re
from dataclasses import dataclass
from functools import partial

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import HttpResponseClientRefresh

from causalweb.accounts.access import StaffRequest, open_to_explorers, staff_only
from causalweb.core.claims.lists import is_a_people
from causalweb.core.errors import InputError
from causalweb.core.network import Role
from causalweb.core.network.ranking import Figure
from causalweb.core.network.search import find_term, look_up
from causalweb.core.systems.registry import system_class
from causalweb.core.text import Stance
from causalweb.networks.bulk import NOTABLE_EDGES
from causalweb.networks.claims import UnknownConcept
from causalweb.networks.corrections.queries import about_concept, about_edge, about_link
from causalweb.networks.counts import counts_of
from causalweb.networks.models import STARTER, Network
from causalweb.networks.queries import network_for, visible_to
from causalweb.runs.queries import worker_is_up
from causalweb.systems import trials as slow
from causalweb.systems.withholding import ScoresWithheld
from causalweb.web.pagination import page_of
from causalweb.web.parameters import parse
from causalweb.web.refusals import show_refusal
from explorer import charts, parameters
from explorer.limits import MAX_ROWS, MAX_ROWS_BESIDE
from explorer.pages import Visit, claims_page, network_page
from explorer.queries import concepts, edges, examples, links, pairs, terms, texts
from explorer.queries.assessments import judges_on
from explorer.queries.concepts import Aspect
from explorer.queries.search import SearchQuestion, alternatives, read_question
from explorer.queries.verdicts import quadrants

_SOURCES_OF_A_ROW = 3
_STATEMENTS_A_PAGE = 20
_STATEMENTS_APART = 3
_FIGURES = {"figures": [figure.value for figure in Figure]}


@dataclass(frozen=True)
class ShownList:
    """The first `rows` of a list. The address has the list's length under its `name`."""

    name: str
    rows: list
    has_more: bool


def first_network(request: HttpRequest) -> Network | None:
    """The one that the explorer opens with."""
    networks = visible_to(request.user)
    return networks.filter(name=STARTER).first() or networks.first()


@open_to_explorers
def index(request: HttpRequest) -> HttpResponseBase:
    if not (network := first_network(request)):
        return render(request, "explorer/no_network.html")
    return start(request, network.name)


@open_to_explorers
def explore(request: HttpRequest) -> HttpResponseBase:
    """The way in for staff, whose first page is another."""
    network = first_network(request)
    return redirect("explorer:network", network.name) if network else index(request)


def _start(visit: Visit) -> HttpResponse:
    if not visit.network.claims:
        return _start_of_words(visit)
    return visit.render("start", {"questions": examples.to_ask(visit.claims)})


start = network_page(_start)


@network_page
def search(visit: Visit) -> HttpResponse:
    """Go to the page that answers a phrase or a question, in the view that it was asked in."""
    asked = visit.asked(parameters.SearchPageParameters)
    if not asked["q"]:
        return _start_of_words(visit) if asked["view"] == "words" else _start(visit)
    among_claims = visit.network.claims and asked["view"] == "claims"
    return redirect((_among_claims if among_claims else _among_words)(visit, asked["q"]))


def _start_of_words(visit: Visit) -> HttpResponse:
    return visit.render("start_of_words", examples.to_look_up(visit.network))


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
    edge = links.edge_for(visit.network, cause, effect)
    is_withheld = edge and visit.withheld.has_edge(visit.network, edge.cause, edge.effect)
    context = {
        "link": link,
        "evidence": links.evidence_of(claims, cause, effect, text) if text else link.evidence,
        "corrections": about_link(claims, cause, effect),
        "judges": judges_on(visit.request.user, claims, link),
        "reverse": links.evidence_of(claims, effect, cause),
        "edge": None if is_withheld else edge,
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


@network_page
def term(visit: Visit, term: str) -> HttpResponse:
    asked, term = visit.asked(parameters.NeighbourParameters), terms.get_term(visit.network, term)
    sides = [
        terms.side_of(visit.network, term, role, withheld=visit.withheld, **asked) for role in Role
    ]
    context = {**asked, "term": term, "sides": sides, **_FIGURES}
    context["is_shortened"] = visit.withheld.shortens_lists(visit.network, term)
    context["see_also"] = terms.see_also(visit.network, term)
    if any(side.results for side in sides):
        context["scatter"] = charts.term_scatter(sides, visit.addresses)
    return visit.render("term", context)


@network_page
def compare(visit: Visit, term: str) -> HttpResponse:
    asked, term = visit.asked(parameters.ComparisonParameters), terms.get_term(visit.network, term)
    context = {**asked, "term": term, **_FIGURES}
    if name := asked.pop("other") or next(iter(visit.other_networks), ""):
        both = visit.network, network_for(visit.request.user, name)
        context["other"], context["there"] = both[1], look_up(counts_of(both[1]), term)
        asked["withheld"] = visit.withheld
        context["sides"] = {role: terms.compare(both, term, role, **asked) for role in Role}
        context["is_shortened"] = visit.withheld.shortens_lists(visit.network, term)
    return visit.render("compare", context)


@network_page
def edge(visit: Visit, cause: str, effect: str) -> HttpResponse:
    network, weights = visit.network, visit.asked(parameters.WeightParameters)["weights"]
    cause, effect = edges.ends_of(network, visit.withheld, cause=cause, effect=effect)
    edge = edges.workings(network, cause, effect, weights=weights)
    context = {
        "edge": edge,
        "reverse": edges.workings(network, effect, cause, weights=weights),
        "corrections": about_edge(network, cause, effect),
        "weights": weights,
        "rest": 1 - weights.lambda_,
        "naming": edges.statements_naming(network, edge) if edge.count else None,
    }
    if not edge.count and cause != effect:
        for_staff = visit.request.user.is_staff
        context["inferred"] = edges.nearest(
            network, cause, effect, withheld=visit.withheld, for_staff=for_staff
        )
    if network.statement_share:
        context |= _statements(visit, cause, effect)
    else:
        context["link"] = links.link_named(network, cause, effect)
    return visit.render("edge", context)


@network_page
def ranking(visit: Visit) -> HttpResponse:
    asked, user = visit.asked(parameters.RankingParameters), visit.request.user
    asked["dataset"] = pairs.dataset_for(user, asked["dataset"])
    context = {**asked, "parts_of_speech": parameters.PARTS_OF_SPEECH, "notable": NOTABLE_EDGES}
    if user.is_staff:
        context["datasets"] = pairs.datasets_with_pairs().values_list("name", flat=True)
    try:
        context["ranking"] = ranking = pairs.rank_pairs(
            visit.network, withheld=visit.withheld, **asked
        )
    except terms.UnknownTerm as unknown:
        return visit.render("ranking", {**context, "unknown": unknown}, status=404)
    context["is_shortened"] = visit.withheld.shortens_lists(visit.network)
    if len(ranking.edges):
        context["map"] = charts.ranking_scatter(ranking, visit.addresses)
    return visit.render("ranking", context)


@network_page
def chains(visit: Visit) -> HttpResponse:
    asked = visit.asked(parameters.ChainParameters)
    if not (asked["cause"] and asked["effect"]):
        return visit.render("chains", {**asked, "examples": examples.to_chain(visit.network)})
    try:
        found = edges.chains_between(visit.network, withheld=visit.withheld, **asked)
    except terms.UnknownTerm as unknown:
        return visit.render("chains", {**asked, "unknown": unknown}, status=404)
    is_shortened = visit.withheld.shortens_lists(visit.network)
    return visit.render("chains", {**asked, "chains": found, "is_shortened": is_shortened})


def _statements(visit: Visit, cause: str, effect: str) -> dict[str, object]:
    """A page of the statements of one stance, and the first few of those that were not counted."""
    asked = visit.asked(parameters.StatementParameters)
    listed = partial(edges.listed_statements, visit.network, cause, effect, q=asked["q"])
    numbers = edges.stance_counts(visit.network, cause, effect, q=asked["q"])
    apart = [
        (stance, number, listed(stance=stance)[:_STATEMENTS_APART])
        for stance, number in sorted(numbers.items(), reverse=True)
        if stance not in (asked["stance"], Stance.ASSERTED)
    ]
    page = page_of(visit.request, listed(stance=asked["stance"]), size=_STATEMENTS_A_PAGE)
    # A download has a limit, so it holds the stretch of statements that this page lies in.
    offset = (page.number - 1) * _STATEMENTS_A_PAGE // MAX_ROWS * MAX_ROWS
    stretch = range(offset, min(offset + MAX_ROWS, page.paginator.count))
    return {**asked, "page": page, "apart": apart, "stretch": stretch}


@network_page
def try_text(visit: Visit) -> HttpResponse:
    network, asked = visit.network, visit.asked(parameters.TryParameters)
    context = {**asked, "is_choice": "premise" in visit.request.GET}
    weights, system = asked["weights"], asked["system"]
    if any(asked[name] for name in parameters.TEXTS):
        try:
            item = parameters.item_of(asked)
            visit.withheld.check_item(network, item)
        except InputError as error:  # without the text at fault, the rest would be refused too
            show_refusal(visit.request, error)
            return visit.render("try", context, status=400)
        except ScoresWithheld as withheld:
            return visit.render("try", {**context, "withheld": withheld}, status=403)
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
        context["link"] = links.link_named(network, asked["cause"], asked["effect"])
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
