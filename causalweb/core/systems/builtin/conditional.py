"""The two baselines of the paper's Table 4."""

from causalweb.core.network import Edges
from causalweb.core.network.counts import Floats
from causalweb.core.systems.termwise import TermwiseSystem


class EffectGivenCause(TermwiseSystem):
    name = "p-effect"
    title = "p(effect | cause)"
    description = "Adds up, over the pairs of terms, the effect's share of what the cause leads to."

    def weigh(self, edges: Edges) -> Floats:
        return edges.p_pair / edges.p_cause


class CauseGivenEffect(TermwiseSystem):
    name = "p-cause"
    title = "p(cause | effect)"
    description = "Adds up, over the pairs of terms, the cause's share of what leads to the effect."

    def weigh(self, edges: Edges) -> Floats:
        return edges.p_pair / edges.p_effect
