"""Between two terms: their edge and its statements, the edges nearest to it, and chains."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from django.db.models import Count, QuerySet
from django.db.models.functions import Length

from causalweb.core.errors import InputError, quoted
from causalweb.core.network import Edge, Edges, Role, Weights, find_edge
from causalweb.core.network.chains import Chains, find_chains
from causalweb.core.network.floors import Floor
from causalweb.core.pretrained import missing_extra
from causalweb.core.pretrained.space import NearEdge, nearest_edges
from causalweb.core.text import Stance
from causalweb.core.text.peoples import names_a_people
from causalweb.networks.corrections.queries import hidden_edges
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Network, Statement
from causalweb.networks.queries import statements_of
from causalweb.networks.runs import start_preparing
from causalweb.networks.term_spaces import is_prepared, prepare
from causalweb.runs.models import Run
from causalweb.systems.withholding import Withheld
from explorer.limits import MAX_COUNTED_TOTAL, NEAREST_EDGES
from explorer.queries.terms import get_terms


@dataclass(frozen=True)
class Workings(Edge):
    """An edge with all that its formulas take. `g2` is None if it was never seen."""

    cause_total: int
    effect_total: int
    total: int
    p_pair: float
    p_cause: float
    p_effect: float
    g2: float | None
    groups: dict[str, int]

    @property
    def expected(self) -> float:
        """The count that chance would give."""
        return self.cause_total * self.effect_total / self.total


def workings(network: Network, cause: str, effect: str, *, weights: Weights) -> Workings:
    counts = counts_of(network)
    edge, marginals = find_edge(counts, cause, effect, weights), counts.marginals
    cause_id, effect_id = counts.vocabulary.id(cause), counts.vocabulary.id(effect)
    alone = Edges(counts, np.array([cause_id]), np.array([effect_id]), np.array([edge.count]))
    return Workings(
        **vars(edge),
        cause_total=int(marginals.causes[cause_id]),
        effect_total=int(marginals.effects[effect_id]),
        total=marginals.total,
        p_pair=alone.p_pair.item(),
        p_cause=alone.p_cause.item(),
        p_effect=alone.p_effect.item(),
        g2=alone.g2.item() if edge.count else None,
        groups=counts.by_group(cause, effect) if edge.count and network.groups else {},
    )


def ends_of(network: Network, withheld: Withheld, *, cause: str, effect: str) -> list[str]:
    """The two terms of an edge that the visitor may see."""
    ends = get_terms(network, cause=cause, effect=effect)
    withheld.check_edge(network, *ends)
    return ends


def counted_stances(network: Network) -> list[Stance]:
    """The stances whose statements make up the network's counts."""
    return list(Stance) if network.recipe.get("count_unasserted") else [Stance.ASSERTED]


def listed_statements(
    network: Network, cause: str, effect: str, *, stance: str, q: str
) -> QuerySet[Statement]:
    """Shortest first, since those read most clearly. "asserted" gives all that were counted."""
    stances = counted_stances(network) if stance == Stance.ASSERTED else [stance]
    found = _holding(network, cause, effect, q).filter(stance__in=stances)
    return found.order_by(Length("sentence"), "pk").defer("cause_terms", "effect_terms")


def stance_counts(network: Network, cause: str, effect: str, *, q: str) -> dict[str, int]:
    found = _holding(network, cause, effect, q).order_by()
    return dict(found.values_list("stance").annotate(Count("pk")))


def statements_naming(network: Network, edge: Workings) -> dict[str, int] | None:
    """How many counted statements name the edge's cause as a cause, and its effect as an effect.

    None unless the network stores them all, and they are few enough to count.
    """
    if network.statement_share < 1 or max(edge.cause_total, edge.effect_total) > MAX_COUNTED_TOTAL:
        return None
    counted = network.statement_set.filter(stance__in=counted_stances(network))
    term_id = counts_of(network).vocabulary.id
    return {
        role: counted.filter(**{f"{role}_terms__contains": [term_id(getattr(edge, role))]}).count()
        for role in Role
    }


def _holding(network: Network, cause: str, effect: str, text: str) -> QuerySet[Statement]:
    found = statements_of(network, cause, effect)
    return found.filter(sentence__icontains=text) if text else found


@dataclass(frozen=True)
class NearEdges:
    """Seen edges like an unseen one. `waiting` says why there are none yet, until `run` ends."""

    results: Sequence[NearEdge] = ()
    waiting: str = ""
    run: Run | None = None


def nearest(
    network: Network,
    cause: str,
    effect: str,
    *,
    withheld: Withheld,
    for_staff: bool,
    limit: int = NEAREST_EDGES,
) -> NearEdges:
    """It loads no model, but reads the stored vectors. Without those, it queues their run."""
    if is_prepared(network):
        near = nearest_edges(counts_of(network), prepare(network), cause, effect)
        hidden = hidden_edges(network)
        listable = [
            e
            for e in near
            if (e.cause, e.effect) not in hidden
            and not withheld.has_edge(network, e.cause, e.effect)
            and not any(map(names_a_people, {e.cause, e.effect} - {cause, effect}))
        ]
        return NearEdges(listable[:limit])
    if missing := missing_extra():
        unable = "This site cannot look for similar terms."
        return NearEdges(waiting=f"{unable} {missing}" if for_staff else unable)
    run = start_preparing(network)
    state = "is being prepared" if run.is_active else "could not be prepared"
    return NearEdges(waiting=f"This network {state} for finding similar terms.", run=run)


def chains_between(
    network: Network,
    *,
    withheld: Withheld,
    cause: str,
    effect: str,
    floor: Floor | None,
    limit: int,
) -> Chains:
    if not cause or not effect:
        raise InputError("Give both cause and effect: the terms that the chains start and end in.")
    cause, effect = get_terms(network, cause=cause, effect=effect)
    if cause == effect:
        raise InputError(
            f"A chain cannot both start and end in {quoted(cause)}. Give two terms.", field="effect"
        )
    counts, hidden = counts_of(network), hidden_edges(network)
    found = find_chains(counts, cause, effect, floor=floor, limit=limit, hidden=hidden)
    shown = [
        chain
        for chain in found.results
        if not any(withheld.has_edge(network, link.cause, link.effect) for link in chain.links)
    ]
    return replace(found, results=shown)
