from causalweb.core.errors import InputError, quoted
from causalweb.core.network.chains import Chains, find_chains
from causalweb.core.network.floors import Floor
from causalweb.networks.corrections.queries import hidden_edges
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Network
from explorer.queries.words import get_terms


def chains_between(
    network: Network, *, cause: str, effect: str, floor: Floor | None, limit: int
) -> Chains:
    if not cause or not effect:
        raise InputError("Give both cause and effect: the terms that the chains start and end in.")
    cause, effect = get_terms(network, cause=cause, effect=effect)
    if cause == effect:
        raise InputError(f"A chain cannot both start and end in {quoted(cause)}. Give two terms.")
    counts, hidden = counts_of(network), hidden_edges(network)
    return find_chains(counts, cause, effect, floor=floor, limit=limit, hidden=hidden)
