"""Which labels are taken for which, in tables small enough to read."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from causalweb.core.stats.estimate import Ints
from causalweb.core.stats.ratings import FEW_LABELS, Ratings

BANDS = 5
REST = "(all others)"


def confusion(first: Ints, second: Ints, labels: Sequence[str]) -> dict[tuple[str, str], float]:
    """Counts by (first's label, second's label), from the columns that `compare` takes."""
    cells, counts = np.unique(first * len(labels) + second, return_counts=True)
    return {
        (labels[cell // len(labels)], labels[cell % len(labels)]): count / len(first)
        for cell, count in zip(cells.tolist(), counts.tolist(), strict=True)
    }


def label_groups(ratings: Ratings) -> dict[str, str]:
    """Each label's group: itself if there are few, else a band of the scale or the rare rest."""
    if ratings.is_fine_scale:
        values = ratings.label_values()
        edges = np.linspace(values.min(), values.max(), BANDS + 1)
        names = [f"{low:g} to <{high:g}" for low, high in pairwise(edges)]
        names[-1] = names[-1].replace("<", "")
        bands = np.digitize(values, edges[1:-1])
        return {label: names[band] for label, band in zip(ratings.labels, bands, strict=True)}
    uses = np.bincount(ratings.current[2], minlength=len(ratings.labels))
    rare = {ratings.labels[label] for label in (-uses).argsort(kind="stable")[FEW_LABELS:]}
    common = {label: label for label in ratings.labels if label not in rare}
    return common | dict.fromkeys(sorted(rare), REST)


def answer_pairs(ratings: Ratings, groups: dict[str, str]) -> dict[tuple[str, str], int]:
    """Over every two judges of an item, in both orders: how often they chose each two groups."""
    names = list(dict.fromkeys(groups.values()))
    group = np.array([names.index(groups[label]) for label in ratings.labels], dtype=np.int64)
    item, _, label = ratings.current
    counts: Ints = np.zeros((len(ratings.items), len(names)), dtype=np.int64)
    np.add.at(counts, (item, group[label]), 1)
    pairs = (counts.T @ counts - np.diag(counts.sum(axis=0))).tolist()
    return {(a, b): pairs[i][j] for i, a in enumerate(names) for j, b in enumerate(names)}
