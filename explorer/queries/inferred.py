"""For an edge that was never seen, the nearest edges that were."""

from collections.abc import Sequence
from dataclasses import dataclass

from causalweb.core.pretrained import missing_extra
from causalweb.core.pretrained.nearest import NearEdge, nearest_edges
from causalweb.core.text.peoples import names_a_people
from causalweb.networks.corrections.queries import hidden_edges
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Network
from causalweb.networks.runs import start_preparing
from causalweb.networks.term_spaces import is_prepared, prepare
from causalweb.runs.models import Run
from explorer.limits import NEAREST_EDGES


@dataclass(frozen=True)
class Inferred:
    """`waiting` says why there can be no results yet, and `run` is the one to wait for."""

    results: Sequence[NearEdge] = ()
    waiting: str = ""
    run: Run | None = None


def nearest(
    network: Network, cause: str, effect: str, *, for_staff: bool, limit: int = NEAREST_EDGES
) -> Inferred:
    """No model is loaded for this: both terms' vectors were stored by the preparation."""
    if is_prepared(network):
        near = nearest_edges(counts_of(network), prepare(network), cause, effect)
        hidden = hidden_edges(network)
        listable = [
            e
            for e in near
            if (e.cause, e.effect) not in hidden
            and not any(map(names_a_people, {e.cause, e.effect} - {cause, effect}))
        ]
        return Inferred(listable[:limit])
    if missing := missing_extra():
        unable = "This site cannot look for similar terms."
        return Inferred(waiting=f"{unable} {missing}" if for_staff else unable)
    run = start_preparing(network)
    state = "is being prepared" if run.is_active else "could not be prepared"
    return Inferred(waiting=f"This network {state} for finding similar terms.", run=run)
