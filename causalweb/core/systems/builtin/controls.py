"""Controls: what can be scored with no knowledge of what causes what."""

import math
from collections import Counter
from collections.abc import Sequence
from statistics import fmean
from typing import cast

import numpy as np

from causalweb.core.items import AnyItem, ChoiceItem, Kind
from causalweb.core.network.counts import Floats
from causalweb.core.systems.protocol import (
    Explanation,
    ItemSystem,
    Resources,
    Scores,
    System,
    TextPair,
    scores_for,
)


class Chance(ItemSystem):
    """What a coin earns on average. Tossing it would only add noise to every comparison."""

    name = "chance"
    title = "Chance"
    description = "Ties on every item, and so earns the half point that a guess would."
    uses_network = False
    is_control = True

    def score_items(self, items: Sequence[AnyItem]) -> list[Scores]:
        return [(0.5,) * len(item.pairs()) for item in items]


class MajorityClass(ItemSystem):
    name = "majority"
    title = "Majority class"
    description = (
        "Always gives the commonest gold label of the very items that it is scored on: "
        "the best that one fixed answer can do."
    )
    uses_network = False
    is_control = True
    reads_labels = True
    threshold = 0.0

    def score_items(self, items: Sequence[AnyItem]) -> list[Scores]:
        labels = Counter(item.label for item in items)
        return [scores_for(max(item.kind.answers, key=labels.__getitem__)) for item in items]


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
        counts = _role_counts(self.resources, text)
        return fmean([math.log1p(both[role == "effect"]) for both in counts] or [0])


class RolePrior(System):
    name = "role-prior"
    title = "Role prior"
    description = "Knows how often each term is a cause rather than an effect, but no edge."
    is_control = True

    def score(self, pairs: Sequence[TextPair]) -> Floats:
        return np.array(
            [_score(self._share(cause), self._share(effect)) for cause, effect in pairs]
        )

    def explain(self, pairs: Sequence[TextPair]) -> list[Explanation]:
        return [Explanation(note=" ".join(map(self._in_words, pair)).strip()) for pair in pairs]

    def _share(self, text: str) -> float | None:
        """How much of its terms' evidence is as a cause. One added to each role keeps it off 0."""
        counts = _role_counts(self.resources, text)
        shares = [(causes + 1) / (causes + effects + 2) for causes, effects in counts]
        return fmean(shares) if shares else None

    def _in_words(self, text: str) -> str:
        share = self._share(text)
        return "" if share is None else f"“{text}” is on the cause side {share:.0%} of the time."


def _score(cause: float | None, effect: float | None) -> float:
    if cause is None and effect is None:
        return 0.0
    return ((cause or 0.5) + 1 - (effect or 0.5)) / 2


def _role_counts(resources: Resources, text: str) -> list[tuple[int, int]]:
    """For each of the text's terms that the network has, its counts as a cause and as an effect."""
    vocabulary, totals = resources.counts.vocabulary, resources.counts.marginals
    ids = [vocabulary.id(term) for term in resources.lexicon.terms(text) if term in vocabulary]
    return [(int(totals.causes[term]), int(totals.effects[term])) for term in ids]
