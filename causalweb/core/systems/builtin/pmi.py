import numpy as np

from causalweb.core.network import Edges
from causalweb.core.network.counts import Floats, Integers
from causalweb.core.systems.termwise import TermwiseSystem


class PointwiseMutualInformation(TermwiseSystem):
    name = "pmi"
    title = "PMI"
    description = "Averages how far above chance the pairs of terms occur, in bits."

    def weigh(self, edges: Edges) -> Floats:
        # Below chance counts as 0, or a pair that was seen would lose to one that never was.
        return np.log2(edges.p_pair / (edges.p_cause * edges.p_effect)).clip(min=0)

    def divisor(self, causes: Integers, effects: Integers) -> Integers:
        return causes * effects
