"""Boosted one-level trees over features that are present or absent."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

MOST_ROUNDS = 2000

_PATIENCE = 100
_LEAST_EXAMPLES_A_FEATURE = 3
_PARAMETERS = {"objective": "binary:logistic", "max_depth": 1, "eta": 0.5, "nthread": 1}

Example = tuple[Collection[str], bool]


@dataclass(frozen=True)
class Stumps:
    """A one-level tree asks after one feature, so all of them add up to a weight for each.

    The log odds of yes are `bias` and the weights of the features that are present.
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


def boost(training: Sequence[Example], development: Sequence[Example]) -> Stumps:
    """Keep the number of rounds that gives the lowest log loss on the development examples."""
    import xgboost  # slow to load, and seldom needed

    seen = Counter(name for features, _ in training for name in features)
    names = sorted(name for name, count in seen.items() if count >= _LEAST_EXAMPLES_A_FEATURE)
    if not names:
        return Stumps(0.0, {}, 0)
    columns = {name: column for column, name in enumerate(names)}

    def matrix(examples: Sequence[Example]) -> xgboost.DMatrix:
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
