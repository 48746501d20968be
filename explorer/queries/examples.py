"""The examples on the start pages: everyday ones where a network has them, else its commonest."""

from causalweb.core.network import find_edge
from causalweb.core.network.floors import without_edges, without_peoples
from causalweb.networks.claims import StoredClaims
from causalweb.networks.corrections.queries import hidden_edges
from causalweb.networks.counts import counts_of
from causalweb.networks.models import STARTER, Network
from explorer.queries.search import SearchQuestion, completions, read_question

# What these give was read in `starter`. In another network they could give anything.
_QUESTIONS = (
    "heart attack",
    "what causes famine",
    "what prevents infection",
    "what does deforestation cause",
    "does smoking cause cancer",
    "is oxygen necessary for fire",
)
_TERMS = ("flooding", "earthquake", "accident", "famine", "stroke", "infection")
_EDGES = (("rain", "flooding"), ("virus", "infection"), ("smoking", "cancer"))
_CHAINS = (("smoking", "death"), ("earthquake", "flood"), ("sugar", "blindness"))


def to_ask(claims: StoredClaims) -> list[str]:
    if claims.network.name == STARTER:
        return [q for q in _QUESTIONS if all(map(claims.find, read_question(q).phrases))]
    commonest = completions(claims, SearchQuestion.about(""), limit=len(_QUESTIONS))
    return [found.text for found in commonest]


def to_look_up(network: Network) -> dict[str, object]:
    counts, hidden = counts_of(network), hidden_edges(network)
    notable = without_peoples(without_edges(counts.notable, hidden))
    best = [(edge.cause, edge.effect) for edge in notable[: len(_TERMS)]]
    terms = [term for term in _TERMS if term in counts.vocabulary] + [end for _, end in best]
    edges = [edge for edge in _EDGES if find_edge(counts, *edge).count and edge not in hidden]
    return {
        "terms": list(dict.fromkeys(terms))[: len(_TERMS)],
        "edges": list(dict.fromkeys(edges + best))[: len(_EDGES)],
    }


def to_chain(network: Network) -> list[tuple[str, str]]:
    vocabulary = counts_of(network).vocabulary
    return [ends for ends in _CHAINS if all(term in vocabulary for term in ends)]
