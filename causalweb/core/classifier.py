"""The classifier of "because" against "but" (Grivaz 2012, §4.5): its features and its trees."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import product
from typing import Self

import numpy as np
from scipy import sparse

from causalweb.core.errors import InputError
from causalweb.core.items import AnyItem
from causalweb.core.text import Status, default_lexicon

# Pairs grow as the square of a text's length.
MOST_WORDS = 30

MOST_ROUNDS = 2000

_PATIENCE = 100
_LEAST_EXAMPLES_A_FEATURE = 3
_PARAMETERS = {"objective": "binary:logistic", "max_depth": 1, "eta": 0.5, "nthread": 1}

Labelled = tuple[Collection[str], bool]

LEAST_OF_EACH = 100
TRAINING, DEVELOPMENT, HELD_OUT = PARTS = "training", "development", "held-out"


@dataclass(frozen=True)
class FeatureSet:
    """Runs of up to `longest` content words in each clause, and perhaps `pairs` across the two.

    With `hypernyms`, each word that has one gives way to it.
    """

    name: str
    longest: int = 0
    pairs: bool = False
    hypernyms: Mapping[str, str] = field(default_factory=dict)

    def of(self, causes: list[str], effects: list[str]) -> set[str]:
        causes, effects = ([self.hypernyms.get(w, w) for w in side] for side in (causes, effects))
        features = {
            f"{role}: {' '.join(words[start : start + length])}"
            for role, words in (("cause", causes), ("effect", effects))
            for length in range(1, self.longest + 1)
            for start in range(len(words) - length + 1)
        }
        if self.pairs:
            features.update(map(" → ".join, product(causes, effects)))
        return features


COMBINED = FeatureSet("word 3-grams and pairs", longest=3, pairs=True)


def feature_sets(unit: str, hypernyms: Mapping[str, str]) -> list[FeatureSet]:
    """The thesis's four, over words or over hypernyms."""
    grams = [FeatureSet(f"{unit} {n}-grams", longest=n, hypernyms=hypernyms) for n in (1, 2, 3)]
    return [*grams, FeatureSet(f"{unit} pairs", pairs=True, hypernyms=hypernyms)]


def content_words(text: str) -> list[str]:
    """The lexicon's terms in order, so that scoring a text takes no parser."""
    words = default_lexicon().words(text)
    return [word.lemma for word in words if word.status is Status.TERM][:MOST_WORDS]


@dataclass(frozen=True)
class Stumps:
    """Boosted one-level trees. Each tests one feature, so they add up to a weight for each.

    The log odds of yes are `bias` plus the weights of the features that are present.
    """

    bias: float
    weights: Mapping[str, float]
    rounds: int

    def reasons(self, features: Iterable[str]) -> list[tuple[str, float]]:
        """Those of the features that have a weight, the heaviest first."""
        known = [(name, self.weights[name]) for name in features if name in self.weights]
        return sorted(known, key=lambda reason: (-abs(reason[1]), reason[0]))

    def score(self, features: Iterable[str]) -> float:
        return sum(weight for _, weight in self.reasons(features))


def boost(training: Sequence[Labelled], development: Sequence[Labelled]) -> Stumps:
    """Keep the number of rounds that gives the lowest log loss on the development examples."""
    try:
        import xgboost  # slow to load, and seldom needed
    except ValueError as error:  # its own error, for a library that does not load
        raise InputError(
            "The classifier needs XGBoost, which cannot load OpenMP. "
            "On macOS, install that with: brew install libomp"
        ) from error

    seen = Counter(name for features, _ in training for name in features)
    names = sorted(name for name, count in seen.items() if count >= _LEAST_EXAMPLES_A_FEATURE)
    if not names:
        return Stumps(0.0, {}, 0)
    columns = {name: column for column, name in enumerate(names)}

    def matrix(examples: Sequence[Labelled]) -> xgboost.DMatrix:
        rows = [sorted(columns[name] for name in own if name in columns) for own, _ in examples]
        cells = np.array([column for row in rows for column in row], dtype=np.int32)
        arrays = np.ones(len(cells), np.float32), cells, np.cumsum([0, *map(len, rows)])
        table = sparse.csr_matrix(arrays, shape=(len(rows), len(names)))
        return xgboost.DMatrix(table, label=[label for _, label in examples], nthread=1)

    booster = xgboost.train(
        _PARAMETERS,
        matrix(training),
        MOST_ROUNDS,
        evals=[(matrix(development), "development")],
        early_stopping_rounds=_PATIENCE,
        verbose_eval=False,
    )
    booster = booster[: (rounds := booster.best_iteration + 1)]
    used = [names[int(column.removeprefix("f"))] for column in booster.get_score()]
    alone = matrix([((), False), *(([name], False) for name in used)])
    bias, *margins = booster.predict(alone, output_margin=True).tolist()
    return Stumps(bias, {n: m - bias for n, m in zip(used, margins, strict=True)}, rounds)


def part_at(position: int) -> str:
    """The part that an example belongs to: a tenth is held out, and a tenth is for development.

    Examples alternate between yes and no, and go in pairs so that each part is balanced.
    """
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

    def seen_as(self, features: FeatureSet, part: str) -> list[Labelled]:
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
