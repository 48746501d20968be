"""The paper's view: terms, edges, their ranking and chains."""

from functools import partial

from django.http import HttpResponse

from causalweb.core.network import Role
from causalweb.core.network.ranking import Figure
from causalweb.core.network.search import look_up
from causalweb.core.text import Stance
from causalweb.networks.bulk import NOTABLE_EDGES
from causalweb.networks.corrections.queries import about_edge
from causalweb.networks.counts import counts_of
from causalweb.networks.queries import network_for
from causalweb.web.pagination import page_of
from explorer import charts, parameters
from explorer.limits import MAX_ROWS
from explorer.pages import Visit, network_page
from explorer.queries import edges, examples, pairs, terms
from explorer.queries.edges import chains_between
from explorer.queries.links import link_named
from explorer.queries.pairs import dataset_for

_STATEMENTS_A_PAGE = 20
_STATEMENTS_APART = 3
_FIGURES = {"figures": [figure.value for figure in Figure]}


@network_page
def term(visit: Visit, term: str) -> HttpResponse:
    asked, term = visit.asked(parameters.NeighbourParameters), terms.get_term(visit.network, term)
    sides = [terms.side_of(visit.network, term, role, **asked) for role in Role]
    context = {**asked, "term": term, "sides": sides, **_FIGURES}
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
        context["sides"] = {role: terms.compare(both, term, role, **asked) for role in Role}
    return visit.render("compare", context)


@network_page
def edge(visit: Visit, cause: str, effect: str) -> HttpResponse:
    network, weights = visit.network, visit.asked(parameters.WeightParameters)["weights"]
    cause, effect = terms.get_terms(network, cause=cause, effect=effect)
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
        context["inferred"] = edges.nearest(network, cause, effect, for_staff=for_staff)
    if network.statement_share:
        context |= _statements(visit, cause, effect)
    else:
        context["link"] = link_named(network, cause, effect)
    return visit.render("edge", context)


@network_page
def ranking(visit: Visit) -> HttpResponse:
    asked, user = visit.asked(parameters.RankingParameters), visit.request.user
    asked["dataset"] = dataset_for(user, asked["dataset"])
    context = {**asked, "parts_of_speech": parameters.PARTS_OF_SPEECH, "notable": NOTABLE_EDGES}
    if user.is_staff:
        context["datasets"] = pairs.datasets_with_pairs().values_list("name", flat=True)
    try:
        context["ranking"] = ranking = pairs.rank_pairs(visit.network, **asked)
    except terms.UnknownTerm as unknown:
        return visit.render("ranking", {**context, "unknown": unknown}, status=404)
    if len(ranking.edges):
        context["map"] = charts.ranking_scatter(ranking, visit.addresses)
    return visit.render("ranking", context)


@network_page
def chains(visit: Visit) -> HttpResponse:
    asked = visit.asked(parameters.ChainParameters)
    if not (asked["cause"] and asked["effect"]):
        return visit.render("chains", {**asked, "examples": examples.to_chain(visit.network)})
    try:
        return visit.render("chains", {**asked, "chains": chains_between(visit.network, **asked)})
    except terms.UnknownTerm as unknown:
        return visit.render("chains", {**asked, "unknown": unknown}, status=404)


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
