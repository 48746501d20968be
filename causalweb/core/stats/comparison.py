"""Two judges side by side. Either may be a system, an expert or the majority."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from causalweb.core.stats.bootstrap import Bootstrap, label_marks, made_up_labels
from causalweb.core.stats.coefficients import NO_SHARED_ITEMS, ONE_LABEL
from causalweb.core.stats.confusion import confusion
from causalweb.core.stats.estimate import Estimate, Ints
from causalweb.core.stats.pairs import MIN_SHARED, kappa_and_pi
from causalweb.core.stats.ratings import Ratings


@dataclass(frozen=True)
class Comparison:
    """`confusion` counts the shared items by (first's label, second's label), without zeros."""

    raw: Estimate
    cohen_kappa: Estimate
    scott_pi: Estimate
    confusion: Mapping[tuple[str, str], float]


def pairwise(
    ratings: Ratings, *, most: int = 10, around: str | None = None, seed: int = 0
) -> dict[tuple[str, str], Comparison]:
    """Every two of `ratings.circle(most, around)`, keyed by their names in order."""
    item, judge, label = ratings.current
    answers = {j: (item[judge == j], label[judge == j]) for j in ratings.circle(most, around)}
    table = {}
    for a, b in combinations(answers, 2):
        (our_items, ours), (their_items, theirs) = answers[a], answers[b]
        _, here, there = np.intersect1d(our_items, their_items, return_indices=True)
        names = ratings.judges[a], ratings.judges[b]
        table[names] = compare(ours[None, here], theirs[there], ratings.labels, seed=seed)
    return table


def compare_labels(
    first: Mapping[str, str], second: Mapping[str, str], *, seed: int = 0
) -> Comparison:
    """Two sets of labels by item, on the items that both have."""
    both = [(label, second[item]) for item, label in first.items() if item in second]
    labels = sorted({label for pair in both for label in pair})
    position = {label: index for index, label in enumerate(labels)}
    ours, theirs = (np.array([position[pair[i]] for pair in both], np.int64) for i in (0, 1))
    return compare(ours[None], theirs, labels, seed=seed)


def compare(first: Ints, second: Ints, labels: Sequence[str], *, seed: int) -> Comparison:
    """From positions in `labels`, with a column for each shared item.

    `first` has one row for a person. For a system it has two, each worth half an answer, which
    differ where the system ties.
    """
    parts, n = first.shape
    if not n:
        nothing = Estimate.undefined(NO_SHARED_ITEMS)
        return Comparison(nothing, nothing, nothing, {})
    item, size, hits = np.arange(n), len(labels), (first == second).mean(axis=0)
    resampled = _bootstrap(first, second, size, seed)
    uses = np.bincount(first.ravel(), minlength=size) / parts + np.bincount(second, minlength=size)
    ends = made_up_labels(uses, 1 - np.eye(size))
    ours = resampled.label_totals(
        np.tile(item, parts), first.ravel(), np.full(first.size, 1 / parts), ends
    )
    theirs = resampled.label_totals(item, second, np.ones(n), ends)
    items, agreements = resampled.total(np.ones(n), (1, 1)), resampled.total(hits, (0, 1))
    kappa, pi = (
        resampled.estimate(figures, undefined=ONE_LABEL)
        if n >= MIN_SHARED
        else Estimate.undefined("only one shared item", n=n)
        for figures in kappa_and_pi(items, agreements, ours, theirs)
    )
    raw = resampled.estimate(agreements / items)
    return Comparison(raw, kappa, pi, confusion(first, second, labels))


def _bootstrap(first: Ints, second: Ints, labels: int, seed: int) -> Bootstrap:
    """A bootstrap that is the same whichever of the two judges comes first."""
    rows = np.vstack([first, second])
    sides = first[0], second[first[0] == second], second
    uses = np.transpose([np.bincount(side, minlength=labels) for side in sides])
    if sorted(uses.tolist()) > sorted(uses[:, ::-1].tolist()):
        rows = rows[::-1]
    item = np.tile(np.arange(len(second)), len(rows))
    weight = np.repeat(np.sqrt(np.arange(len(rows)) + 2), len(second))
    marks = label_marks(item, rows.ravel(), weight, labels=labels)
    return Bootstrap(np.bincount(item, weight * marks[rows.ravel()]), seed=seed)
