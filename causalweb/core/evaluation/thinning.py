from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np

from causalweb.core.network import Network


def thinned(
    network: Network, shares: Iterable[float], *, seed: int
) -> Iterator[tuple[float, Network]]:
    """The network with each count kept at each share's chance, from the largest share down.

    Each is drawn from the one before, as a smaller corpus would be part of a larger one.
    """
    random, kept = np.random.RandomState(seed), 1.0
    for share in sorted(shares, reverse=True):
        counts = network.counts.copy()
        counts.data = random.binomial(counts.data, share / kept)
        counts.eliminate_zeros()
        network, kept = replace(network, counts=counts, groups={}), share
        yield share, network
