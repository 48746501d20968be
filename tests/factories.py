"""Small networks written out by hand."""

from scipy import sparse

from causalweb.core.network import Network

WEATHER = {
    ("rain", "flood"): 6,
    ("rain", "mud"): 3,
    ("storm", "flood"): 2,
    ("storm", "damage"): 5,
    ("flood", "damage"): 3,
    ("flood", "rain"): 1,
}


def network_of(edges=WEATHER, *, groups=None):
    """A network from {(cause, effect): count}; `groups` maps names to more such dicts."""
    terms = list(dict.fromkeys(term for pair in edges for term in pair))

    def matrix(counts):
        ids = [[terms.index(pair[side]) for pair in counts] for side in (0, 1)]
        return sparse.coo_array((list(counts.values()), ids), shape=(len(terms),) * 2)

    layers = {name: matrix(counts) for name, counts in (groups or {}).items()}
    return Network.from_matrices(terms, counts=matrix(edges), groups=layers)


def edges_of(network, matrix=None):
    """The inverse of `network_of`."""
    terms = network.vocabulary
    cells = (network.counts if matrix is None else matrix).todok()
    return {(terms[cause], terms[effect]): int(n) for (cause, effect), n in cells.items()}
