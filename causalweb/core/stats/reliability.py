"""Dawid and Skene's (1979) consensus, which weighs each judge by their estimated errors."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from causalweb.core.stats.columns import Floats, Ints
from causalweb.core.stats.estimate import Estimate
from causalweb.core.stats.ratings import Ratings

MAX_LABELS = 20
MAX_ROUNDS = 300
TOLERANCE = 1e-4
# Keeps the logarithm of an error that a judge never made finite.
PSEUDOCOUNT = 1e-6


@dataclass(frozen=True, slots=True)
class Inferred:
    """An item's chance of truly having each label. `label` is the likeliest, None on a tie."""

    item: str
    label: str | None
    chances: Mapping[str, float]


@dataclass(frozen=True)
class DawidSkene:
    """`reliability` is the estimated share of each judge's answers that are right.

    `error_rates[judge][true, given]` is the chance that the judge answers `given` when the truth
    is `true`. Where the model cannot be fitted, `reason` says why and the rest is empty.
    """

    items: tuple[Inferred, ...]
    prevalence: Mapping[str, float]
    reliability: Mapping[str, Estimate]
    error_rates: Mapping[str, Mapping[tuple[str, str], float]]
    converged: bool
    reason: str | None = None


def dawid_skene(ratings: Ratings) -> DawidSkene:
    """Fits by EM from the vote shares. As in the paper, a judge's repeated answers all count."""
    if reason := _obstacle(ratings):
        return DawidSkene((), {}, {}, {}, converged=False, reason=reason)
    judgments, labels = np.hstack([ratings.earlier, ratings.current]), ratings.labels
    truth, rates, converged = _fit(judgments, len(ratings.judges), len(labels))
    item, judge, label = judgments
    answers, right = np.bincount(judge).tolist(), np.bincount(judge, truth[label, item]).tolist()
    tied = (truth > truth.max(axis=0) - 1e-9).sum(axis=0) > 1
    best = np.array([*labels, None])[np.where(tied, -1, truth.argmax(axis=0))].tolist()
    chances = (dict(zip(labels, row, strict=True)) for row in truth.T.tolist())
    cells = [(true, given) for true in labels for given in labels]
    return DawidSkene(
        items=tuple(map(Inferred, ratings.items, best, chances)),
        prevalence=dict(zip(labels, truth.mean(axis=1).tolist(), strict=True)),
        reliability={
            name: Estimate(hits / n, None, n)
            for name, hits, n in zip(ratings.judges, right, answers, strict=True)
        },
        error_rates={
            name: dict(zip(cells, rates[:, j].ravel().tolist(), strict=True))
            for j, name in enumerate(ratings.judges)
        },
        converged=converged,
    )


def _obstacle(ratings: Ratings) -> str | None:
    if len(ratings.labels) > MAX_LABELS:
        return f"more than {MAX_LABELS} labels, too many to estimate each judge's confusions"
    if ratings.answers_per_item.max(initial=0) < 3:
        return "no item has three judges, and of two who differ there is no telling who is right"
    if len(ratings.labels) == 1:
        return "every answer is the same"
    return None


def _fit(judgments: Ints, judges: int, labels: int) -> tuple[Floats, Floats, bool]:
    """Chances by (true label, item), and error rates by (true label, judge, given label)."""
    from scipy.sparse import csr_array  # slow to import, and needed here alone

    item, judge, label = judgments
    shape = judges * labels, item.max() + 1
    given = csr_array((np.ones(len(item)), (judge * labels + label, item)), shape=shape)
    received = given.T.tocsr()
    truth = np.stack([np.bincount(item, label == k) for k in range(labels)]) / np.bincount(item)
    for _ in range(MAX_ROUNDS):
        rates = np.stack([given @ row for row in truth]).reshape(labels, judges, labels)
        rates += PSEUDOCOUNT
        rates /= rates.sum(axis=2, keepdims=True)
        evidence = np.stack([received @ row.ravel() for row in np.log(rates)])
        evidence += np.log(truth.sum(axis=1, keepdims=True) + PSEUDOCOUNT)
        previous, truth = truth, np.exp(evidence - evidence.max(axis=0))
        truth /= truth.sum(axis=0)
        if abs(truth - previous).max() < TOLERANCE:
            return truth, rates, True
    return truth, rates, False
