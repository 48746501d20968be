"""The pairs to rank by their lean: a network's, one term's or a dataset's."""

from dataclasses import dataclass, replace

import numpy as np
from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import PermissionDenied
from django.db.models import QuerySet
from numpy.typing import NDArray

from causalweb.accounts.models import User
from causalweb.core.errors import InputError, quoted
from causalweb.core.items import Kind
from causalweb.core.network import Edge, Edges, Role, Weights, neighbours, pair_counts
from causalweb.core.network.counts import Integers
from causalweb.core.network.floors import Floor, floored, without_edges, without_peoples
from causalweb.core.network.ranking import Lean, leaning, one_way
from causalweb.core.network.search import find_term
from causalweb.core.text.wordnet import wordnet
from causalweb.datasets.models import Dataset
from causalweb.datasets.queries import core_items, get_dataset
from causalweb.networks.cache import kept
from causalweb.networks.corrections.queries import hidden_edges
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Network
from causalweb.systems.withholding import Withheld
from explorer.limits import MAX_ROWS
from explorer.queries.terms import get_term

# A fitted floor leaves about this many pairs of a whole network, or of one term. It does not
# depend on the limit, so a longer list begins with the shorter one.
_BEST_OF_NETWORK = 300
_BEST_OF_TERM = 40


@dataclass(frozen=True)
class LeaningEdge(Edge):
    """An edge in the list of one lean."""

    lean: Lean

    @property
    def ratio(self) -> float:
        """The figure that it leans towards over the other, by which its list is ordered."""
        if self.lean is Lean.NECESSARY:
            return self.necessity / self.sufficiency
        return self.sufficiency / self.necessity


@dataclass(frozen=True)
class Ranking:
    """`edges` are all that passed the floor and the filters; `lists` holds the top of each lean.

    `longer` names the lists that a higher limit would extend.
    """

    floor: Floor
    pos: str
    per_term: int
    edges: Edges
    lists: dict[str, list[LeaningEdge]]
    longer: set[str]


def rank_pairs(
    network: Network,
    *,
    withheld: Withheld,
    dataset: Dataset | None,
    term: str,
    pos: str,
    weights: Weights,
    floor: Floor | None,
    two_way: bool,
    limit: int,
    per_term: int | None = None,
) -> Ranking:
    term = term and get_term(network, term)
    pool = without_edges(_pool(network, dataset, term), hidden_edges(network))
    pool = withheld.without(network, pool)
    edges = replace(pool if floor else without_peoples(pool, term), weights=weights)
    # Nouns, as in the paper's table: other words are mostly fragments of a phrase.
    if not (pos or term or dataset) and _both(edges, network, "noun").sum() > _BEST_OF_NETWORK:
        pos = "noun"
    if (pos := pos or "any") != "any":
        edges = edges[_both(edges, network, pos)]
    floor, edges = floored(edges, floor, keep=_BEST_OF_TERM if term else _BEST_OF_NETWORK)
    if not two_way and not dataset:  # people have already said which way a dataset's pairs run
        edges = one_way(edges, among=pool)
    per_term = per_term or (MAX_ROWS if term else 1)
    reach = min(limit + 1, MAX_ROWS)
    tops = {lean: leaning(edges, lean, limit=reach, per_term=per_term) for lean in Lean}
    lists = {
        lean.value: [LeaningEdge(**vars(edge), lean=lean) for edge in top[:limit]]
        for lean, top in tops.items()
    }
    longer = {lean.value for lean, top in tops.items() if len(top) > limit}
    return Ranking(floor, pos, per_term, edges, lists, longer)


def dataset_for(user: User | AnonymousUser, name: str) -> Dataset | None:
    if name and not user.is_staff:
        raise PermissionDenied(
            "Ranking a dataset's pairs shows its gold labels, so it is for staff."
        )
    return get_dataset(name) if name else None


def datasets_with_pairs() -> QuerySet[Dataset]:
    return Dataset.objects.exclude(kind=Kind.CHOICE).filter(labelled__gt=0)


def _pool(network: Network, dataset: Dataset | None, term: str) -> Edges:
    """Only pairs seen more often than chance gives: the lean of any other means nothing."""
    counts = counts_of(network)
    if dataset:
        edges = Edges(counts, *_causal_pairs(network, dataset))
        if term:
            term_id = counts.vocabulary.id(term)
            edges = edges[(edges.causes == term_id) | (edges.effects == term_id)]
    elif term:
        out, into = (neighbours(counts, term, role) for role in Role)
        causes, effects, found = np.hstack([(e.causes, e.effects, e.counts) for e in (out, into)])
        edges = Edges(counts, causes, effects, found)
    else:
        return counts.notable
    return edges[(edges.g2 > 0) & (edges.causes != edges.effects)]


@kept()
def _causal_pairs(network: Network, dataset: Dataset) -> Integers:
    """The edges that the gold labels call causal, as three rows: causes, effects and counts."""
    if dataset.kind == Kind.CHOICE:
        raise InputError(
            f"The items of {quoted(dataset.name)} are choices between sentences, not pairs of "
            "terms. Choose a dataset of direction or pair items.",
            field="dataset",
        )
    counts = counts_of(network)
    causal = core_items(dataset.items.filter(label__in=["1", "2", "yes"]))
    texts = {item.pairs()[item.label == "2"] for item in causal}
    terms = ((find_term(counts, cause), find_term(counts, effect)) for cause, effect in texts)
    ids = sorted({(counts.vocabulary.id(c), counts.vocabulary.id(e)) for c, e in terms if c and e})
    causes, effects = np.array(ids, dtype=np.int64).reshape(-1, 2).T
    found = pair_counts(counts, causes, effects)
    return np.array([causes, effects, found])[:, found > 0]


def _both(edges: Edges, network: Network, part_of_speech: str) -> NDArray[np.bool_]:
    listed = _listed_as(network, part_of_speech)
    return listed[edges.causes] & listed[edges.effects]


@kept()
def _listed_as(network: Network, part_of_speech: str) -> NDArray[np.bool_]:
    """WordNet also lists "high" and "aged" as nouns, but in a text they seldom are."""
    unless = {"adjective"} if part_of_speech == "noun" else set()
    listed = map(wordnet().parts_of_speech, counts_of(network).vocabulary)
    return np.array([part_of_speech in parts and not parts & unless for parts in listed], bool)
