"""Cohen's κ and Scott's π for every two judges who share items, however many judges there are."""

from dataclasses import dataclass

import numpy as np

from causalweb.core.stats.estimate import Floats, Ints

# On a single item, κ can only be 0 or undefined, whatever the judges are like.
MIN_SHARED = 2
# On fewer items than this, a pair's figure is mostly noise.
WELL_SHARED = 10

# About how many numbers are worked on at once.
_GROUP_CELLS = 2**17


@dataclass(frozen=True, eq=False)
class AllPairs:
    """`shared`, `kappa` and `pi` have an entry for each pair whose κ is defined.

    `kappa_without` has one for each item: the mean κ if that item is left out, or NaN.
    """

    shared: Floats
    kappa: Floats
    pi: Floats
    kappa_without: Floats


def beyond_chance(observed: Floats, chance: Floats) -> Floats:
    """The form that κ and π share. It is NaN where chance alone gives full agreement."""
    return (observed - chance) / np.where(chance < 1 - 1e-12, 1 - chance, np.nan)


def kappa_and_pi(n: Floats, hits: Floats, first: Floats, second: Floats) -> tuple[Floats, Floats]:
    """For each row: two judges' shared items, their agreements, and the label counts of each."""
    across, within = np.vecdot(first, second), np.vecdot(first, first) + np.vecdot(second, second)
    return _from_products(n, hits, across, within)


def compare_all_pairs(judgments: Ints) -> AllPairs:
    """κ and π for all pairs of judges. It takes a few judges at a time, to bound the memory."""
    item, judge, label = judgments
    items, judges, labels = (column.max(initial=-1) + 1 for column in judgments)
    # Judgments are sorted by item and then judge, so those of later judges follow directly.
    followers = np.searchsorted(item, item, side="right") - np.arange(len(item)) - 1
    leaders = np.flatnonzero(followers)
    leaders = leaders[judge[leaders].argsort(kind="stable")]
    meetings = np.bincount(judge, followers)
    group = (np.minimum(meetings, judges) * labels + meetings + judges).cumsum() // _GROUP_CELLS
    as_partner = judge * labels**2 + label
    figures, gain, lost = [np.empty((3, 0))], np.zeros(items), np.zeros(items)
    for own in np.split(leaders, np.flatnonzero(np.diff(group[judge[leaders]], prepend=-1)))[1:]:
        counts = followers[own]
        starts = counts.cumsum() - counts
        cells = as_partner[np.repeat(own + 1 - starts, counts) + np.arange(counts.sum())]
        as_leader = (judge[own] - judge[own[0]]) * judges * labels + label[own]
        cells += np.repeat(as_leader * labels, counts)
        merged, position, weight = np.unique(cells, return_inverse=True, return_counts=True)
        found, gains, losses = _within_pairs(merged, weight, labels)
        figures.append(found)
        np.add.at(gain, item[own], np.add.reduceat(gains[position], starts))
        np.add.at(lost, item[own], np.add.reduceat(losses[position], starts))
    shared, kappa, pi = np.hstack(figures)
    left = len(kappa) - lost
    return AllPairs(shared, kappa, pi, (kappa.sum() + gain) / np.where(left, left, np.nan))


def _within_pairs(cells: Ints, weight: Ints, labels: int) -> tuple[Floats, Floats, Floats]:
    """Each pair's figures, from cells of (pair, the first's label, the second's).

    Also, for each cell: what one item fewer in it adds to that κ, and whether it undefines it.
    """
    pair, head = cells // labels**2, cells // labels
    ours, theirs = head - pair * labels, cells - head * labels
    pair, agree = np.unique(pair, return_inverse=True)[1], ours == theirs
    n, hits = np.bincount(pair, weight), np.bincount(pair, weight * agree)
    our_cell, their_cell = pair * labels + ours, pair * labels + theirs
    first, second = (
        np.bincount(cell, weight, minlength=len(n) * labels) for cell in (our_cell, their_cell)
    )
    # Sums over cells, which with many labels are far fewer than the pairs' counts of each label.
    met = second[our_cell]
    across = np.bincount(pair, weight * met)
    within = np.bincount(pair, weight * (first[our_cell] + second[their_cell]))
    kappa, pi = _from_products(n, hits, across, within)
    defined = (n >= MIN_SHARED) & ~np.isnan(kappa)

    # κ = 1 - n · disagreements / (n² - Σ first · second), and an item moves each term by a count.
    room = ((n - 1) ** 2 - across)[pair] - agree + met + first[their_cell]
    stays = (n > MIN_SHARED)[pair] & (room > 0)
    misses = (n - 1)[pair] * ((n - hits - 1)[pair] + agree)
    gains = stays * (1 - misses / np.maximum(room, 1)) - np.where(defined, kappa, 0)[pair]
    return np.stack([n, kappa, pi])[:, defined], gains, 1.0 * (defined[pair] & ~stays)


def _from_products(
    n: Floats, hits: Floats, across: Floats, within: Floats
) -> tuple[Floats, Floats]:
    kappa = beyond_chance(hits / n, across / n**2)
    return kappa, beyond_chance(hits / n, (within + 2 * across) / (2 * n) ** 2)
