from collections.abc import Sequence

from causalweb.core.items import AnyItem
from causalweb.core.systems.protocol import ItemSystem, Scores


class Chance(ItemSystem):
    """What a coin earns on average. Tossing it would only add noise to every comparison."""

    name = "chance"
    title = "Chance"
    description = "Ties on every item, and so earns the half point that a guess would."
    uses_network = False
    is_control = True

    def score_items(self, items: Sequence[AnyItem]) -> list[Scores]:
        return [(0.5,) * len(item.pairs()) for item in items]
