from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar, Protocol

from causalweb.core.network import Counts, Weights
from causalweb.core.network.counts import Floats
from causalweb.core.text import Lexicon

TextPair = tuple[str, str]


@dataclass(frozen=True, kw_only=True)
class Resources:
    """What a system may read."""

    counts: Counts
    lexicon: Lexicon


@dataclass(frozen=True)
class TermPair:
    """An edge behind a score, and how much of that score it gave."""

    cause: str
    effect: str
    count: int
    score: float


@dataclass(frozen=True)
class Explanation:
    """The terms of both texts, and the edges between them with the largest score first."""

    cause_terms: tuple[str, ...]
    effect_terms: tuple[str, ...]
    pairs: tuple[TermPair, ...]


class System(Protocol):
    name: ClassVar[str]
    title: ClassVar[str]
    description: ClassVar[str]

    def __init__(self, resources: Resources, weights: Weights) -> None: ...

    def score(self, pairs: Sequence[TextPair]) -> Floats:
        """A score for each (cause text, effect text). 0 means no evidence."""

    def explain(self, pairs: Sequence[TextPair]) -> list[Explanation]: ...
