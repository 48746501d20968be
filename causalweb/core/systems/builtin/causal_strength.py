from causalweb.core.network import Edges
from causalweb.core.network.counts import Floats
from causalweb.core.systems.termwise import TermwiseSystem


class CausalStrength(TermwiseSystem):
    """Equation 7 of Luo et al. 2016."""

    name = "cs"
    title = "Causal strength"
    description = "Adds up necessity and sufficiency, mixed by λ, over the pairs of terms."
    uses_weights = True

    def weigh(self, edges: Edges) -> Floats:
        return edges.strength
