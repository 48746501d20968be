"""The routes of word pairs, and of someone's own text."""

from typing import Any, cast

from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from causalweb.accounts.models import User
from causalweb.core.errors import InputError
from causalweb.core.network import Role, Weights
from causalweb.core.network.search import find_term, look_up
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Network
from causalweb.networks.queries import network_for
from causalweb.runs.api import RunSerializer, accepted
from causalweb.systems.trials import start_trial
from causalweb.web.parameters import parse
from explorer import parameters
from explorer.api import replies
from explorer.api.route import route
from explorer.queries import edges, terms, texts
from explorer.queries.edges import chains_between
from explorer.queries.pairs import dataset_for, rank_pairs


@route(parameters.SearchParameters, replies.LookupReply)
def search(request: Request, network: Network, q: str, limit: int) -> object:
    """The terms that a word may stand for. Without `q`, the commonest terms."""
    found = look_up(counts_of(network), q, limit=limit)
    results = terms.suggestions(network, found)
    return {**vars(found), "reason": found.reason, "results": results}


@route(parameters.NeighbourParameters, replies.NeighbourListReply)
def causes(request: Request, network: Network, term: str, **asked: Any) -> object:
    """A term's causes. Any inflection or letter case finds the term."""
    return terms.side_of(network, terms.get_term(network, term), Role.CAUSE, **asked)


@route(parameters.NeighbourParameters, replies.NeighbourListReply)
def effects(request: Request, network: Network, term: str, **asked: Any) -> object:
    """A term's effects. Any inflection or letter case finds the term."""
    return terms.side_of(network, terms.get_term(network, term), Role.EFFECT, **asked)


@route(parameters.ComparisonParameters, replies.ComparedListReply)
def compare(request: Request, network: Network, term: str, other: str, **asked: Any) -> object:
    """A term's leading causes and effects in either of two networks, with their rank in both."""
    if not other:
        raise InputError("Give other: the name of the network to compare with.")
    both, term = (network, network_for(request.user, other)), terms.get_term(network, term)
    return {
        "term": term,
        "other_term": find_term(counts_of(both[1]), term),
        "results": [row for role in Role for row in terms.compare(both, term, role, **asked).rows],
    }


@route(parameters.WeightParameters, replies.BothWaysReply)
def edge(request: Request, network: Network, cause: str, effect: str, weights: Weights) -> object:
    """An edge and its reverse. Two terms that were never paired have a count of 0."""
    cause, effect = terms.get_terms(network, cause=cause, effect=effect)
    reverse = edges.workings(network, effect, cause, weights=weights)
    return {**vars(edges.workings(network, cause, effect, weights=weights)), "reverse": reverse}


@route(parameters.NearestParameters, replies.NearEdgeListReply)
def nearest(request: Request, network: Network, cause: str, effect: str, limit: int) -> object:
    """The edges that were seen between terms like these two. The likeness is inferred by a model.

    The first call has the network prepared. Until that is done, `waiting` says why none is listed.
    """
    cause, effect = terms.get_terms(network, cause=cause, effect=effect)
    return edges.nearest(network, cause, effect, for_staff=request.user.is_staff, limit=limit)


@route(parameters.StatementListParameters, replies.StoredStatementListReply)
def statements(
    request: Request, network: Network, stance: str, q: str, limit: int, offset: int, **ends: str
) -> object:
    """The statements behind an edge, shortest first, or those that deny or ask it."""
    cause, effect = terms.get_terms(network, **ends)
    listed = edges.listed_statements(network, cause, effect, stance=stance, q=q)
    return {
        "count": listed.count(),
        "statement_share": network.statement_share,
        "results": listed[offset : offset + limit],
    }


@route(parameters.RankingListParameters, replies.RankedPairListReply)
def pairs(request: Request, network: Network, rank: str, dataset: str, **asked: Any) -> object:
    """The pairs that lean furthest towards necessity, or towards sufficiency."""
    ranking = rank_pairs(network, dataset=dataset_for(request.user, dataset), **asked)
    return {"floor": ranking.floor, "pos": ranking.pos, "results": ranking.lists[rank]}


@route(parameters.ChainParameters, replies.ChainListReply)
def chains(request: Request, network: Network, **asked: Any) -> object:
    """The strongest paths of one, two and three links: up to `limit` of each length."""
    return chains_between(network, **asked)


@route(parameters.TextParameters, replies.ScoresReply, post=True)
def scores(request: Request, network: Network, weights: Weights, **asked: Any) -> object:
    """Every system's score for two texts, or for a premise and two alternatives."""
    item = parameters.item_of(asked)
    verdicts = texts.scores_of(network, item, weights)
    summary = texts.summary(network, item, weights)
    return {**vars(texts.gaps(network, item)), "summary": summary, "results": verdicts}


@route(parameters.ExplanationParameters, replies.TermPairListReply, post=True)
def explanation(
    request: Request, network: Network, weights: Weights, system: str, **asked: Any
) -> object:
    """The pairs of terms behind one system's scores. `limit` applies to each alternative."""
    wanted = slice(asked["offset"], asked["offset"] + asked["limit"])
    item = parameters.item_of(asked)
    parts = texts.explain(network, item, weights, system)
    return {
        **vars(texts.gaps(network, item)),
        "counts": [part.size for part in parts],
        "totals": [part.scores.sum() for part in parts],
        "has_more": any(part.size > wanted.stop for part in parts),
        "results": [
            {**vars(pair), "alternative": number}
            for number, part in enumerate(parts, 1)
            for pair in part.pairs(wanted)
        ],
    }


@extend_schema(
    request=parameters.SlowTextParameters, responses={202: RunSerializer}, tags=["explorer"]
)
@api_view(["POST"])
def slow_scores(request: Request, network: str) -> Response:
    """Queue texts for a slow system. The run's `result` has `scores` and `explanations`."""
    user, asked = cast(User, request.user), parse(parameters.SlowTextParameters, request.data)
    system, weights, item = asked["system"], asked["weights"], parameters.item_of(asked)
    return accepted(start_trial(system, network_for(user, network), item, weights, user=user))


@route(parameters.ParagraphParameters, replies.ExtractedStatementListReply, post=True)
def extract(request: Request, network: Network, **asked: Any) -> object:
    """The statements that a harvest would take from a text. Nothing is stored."""
    found, dropped = texts.extract(**asked)
    return {"dropped": dropped, "results": found}
