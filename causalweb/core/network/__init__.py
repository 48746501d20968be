"""A network of cause -> effect terms: its counts, their strength and its files."""

from causalweb.core.network.counts import Counts, Marginals, Role, TermRow, Vocabulary, pair_counts
from causalweb.core.network.formats import read_network, write_network
from causalweb.core.network.memory import Network, merge_networks
from causalweb.core.network.strength import Edge, Edges, Weights, find_edge, neighbours

__all__ = [
    "Counts",
    "Edge",
    "Edges",
    "Marginals",
    "Network",
    "Role",
    "TermRow",
    "Vocabulary",
    "Weights",
    "find_edge",
    "merge_networks",
    "neighbours",
    "pair_counts",
    "read_network",
    "write_network",
]
