import math
from collections.abc import Sequence
from statistics import fmean
from typing import cast

from causalweb.core.items import AnyItem, ChoiceItem, Kind
from causalweb.core.systems.protocol import ItemSystem, Scores
from causalweb.core.systems.termwise import role_counts


class AlternativesAlone(ItemSystem):
    name = "no-premise"
    title = "Without the premise"
    description = "Picks the alternative whose terms are commoner in the role that is asked for."
    kinds = frozenset({Kind.CHOICE})
    is_control = True

    def score_items(self, items: Sequence[AnyItem]) -> list[Scores]:
        return [
            (self._score(item.first, item.asks_for), self._score(item.second, item.asks_for))
            for item in cast(Sequence[ChoiceItem], items)
        ]

    def _score(self, text: str, role: str) -> float:
        counts = role_counts(self.resources, text)
        return fmean([math.log1p(both[role == "effect"]) for both in counts] or [0])
