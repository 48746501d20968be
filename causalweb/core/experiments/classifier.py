"""The classifier of "because" against "but", and the parts that its examples are dealt into."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

from causalweb.core.errors import InputError
from causalweb.core.experiments.boosting import Example, Stumps, boost
from causalweb.core.experiments.features import FeatureSet, content_words
from causalweb.core.items import AnyItem

LEAST_OF_EACH = 100
TRAINING, DEVELOPMENT, HELD_OUT = PARTS = "training", "development", "held-out"


def part_at(position: int) -> str:
    """A tenth is held out and a tenth is for development. Neighbours, a yes and a no, stay so."""
    return {0: HELD_OUT, 1: DEVELOPMENT}.get(position // 2 % 10, TRAINING)


@dataclass(frozen=True)
class Examples:
    """For each part, the content words of each item's cause and effect, and if it is a yes."""

    parts: dict[str, list[tuple[list[str], list[str], bool]]]

    @classmethod
    def of(cls, items: Sequence[AnyItem]) -> Self:
        yes, no = (sum(item.label == label for item in items) for label in ("yes", "no"))
        if min(yes, no) < LEAST_OF_EACH:
            raise InputError(
                f"The classifier needs {LEAST_OF_EACH} pair items labelled yes and as many "
                f"labelled no to train on, but has {yes:,} and {no:,}."
            )
        examples = cls({part: [] for part in PARTS})
        for position, item in enumerate(items):
            causes, effects = map(content_words, item.pairs()[0])
            examples.parts[part_at(position)].append((causes, effects, item.label == "yes"))
        return examples

    def seen_as(self, features: FeatureSet, part: str) -> list[Example]:
        return [(features.of(causes, effects), yes) for causes, effects, yes in self.parts[part]]


@dataclass(frozen=True)
class Classifier:
    features: FeatureSet
    stumps: Stumps

    @classmethod
    def train(cls, features: FeatureSet, examples: Examples) -> Self:
        parts = (examples.seen_as(features, part) for part in (TRAINING, DEVELOPMENT))
        return cls(features, boost(*parts))

    def reasons(self, cause: str, effect: str) -> list[tuple[str, float]]:
        return self.stumps.reasons(self.features.of(content_words(cause), content_words(effect)))

    def score(self, cause: str, effect: str) -> float:
        """How far the words raise the log odds of "`effect`, because `cause`" against "but"."""
        return sum(weight for _, weight in self.reasons(cause, effect))
