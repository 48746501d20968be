from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from causalweb.core.network.counts import Floats
from causalweb.core.network.strength import DEFAULT_WEIGHTS
from causalweb.core.systems.builtin.generalised import Evidence, Generalised
from causalweb.core.systems.builtin.pretrained import LanguageModelSystem, PretrainedSystem
from causalweb.core.systems.builtin.term_pairs import CausalStrength
from causalweb.core.systems.protocol import Explanation, TextPair


class Part(NamedTuple):
    """It adds `weight` times its distance from `usual`, its mean over the development pairs."""

    title: str
    weight: float
    usual: float


# From `python benchmarks/systems.py fit`, with a network of 2.8 million edges: see docs/systems.md.
SIMILARITY, NETWORK, LM, STRENGTH = PARTS = (
    Part("similarity", 3.18, 0.412),
    Part("generalised edges and roles", 2.65, 0.0824),
    Part("language model", 0.175, -1.06),
    Part("causal strength", 0.523, 0.248),
)


class Combined(PretrainedSystem):
    name = "combined"
    title = "Combined"
    description = "A fitted mix of the language model, similarity and both kinds of strength."
    needs_space = True
    runs = ("encoder", "lm")

    def score(self, pairs: Sequence[TextPair]) -> Floats:
        return _weighted(self.parts(pairs)[0]).sum(axis=1)

    def explain(self, pairs: Sequence[TextPair]) -> list[Explanation]:
        parts, evidence = self.parts(pairs)
        return [
            Explanation(*found.terms, found.leading_edges(NETWORK.weight), _in_words(adds))
            for found, adds in zip(evidence, _weighted(parts), strict=True)
        ]

    def parts(self, pairs: Sequence[TextPair]) -> tuple[Floats, list[Evidence]]:
        """A row for each pair, with a column for each of `PARTS`, and the edges behind it."""
        # The weights were fitted to word pairs alone.
        given = replace(self.resources, claims=None), DEFAULT_WEIGHTS
        evidence = list(Generalised(*given).evidence(pairs))
        columns = (
            [found.similarity for found in evidence],
            [found.from_network for found in evidence],
            LanguageModelSystem(*given).score(pairs),
            np.log1p(CausalStrength(*given).score(pairs)),
        )
        return np.column_stack(columns), evidence


def _weighted(parts: Floats) -> Floats:
    return (parts - [part.usual for part in PARTS]) * [part.weight for part in PARTS]


def _in_words(adds: Floats) -> str:
    shares = abs(adds) / abs(adds).sum()
    listed = (f"{PARTS[k].title} {adds[k]:+.2f} ({shares[k]:.0%})" for k in np.argsort(-shares))
    return f"What each part adds to a usual pair's score of 0, and its share: {', '.join(listed)}."
