"""Cohen's κ and Scott's π for every two judges who share items, however many judges there are."""

from dataclasses import dataclass

import numpy as np

from causalweb.core.stats.columns import Floats, Ints

# On a single item, κ can only be 0 or undefined, whatever the judges are like.
MIN_SHARED = 2
# On fewer items than this, a pair's figure is mostly noise.
WELL_SHARED = 10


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
    return (
        beyond_chance(hits / n, across / n**2),
        beyond_chance(hits / n, (within + 2 * across) / (2 * n) ** 2),
    )


def compare_all_pairs(judgments: Ints) -> AllPairs:
    """Takes one judge at a time against all later ones, so only the results grow with the pairs."""
    item, judge, label = judgments
    items, labels = item.max(initial=-1) + 1, label.max(initial=-1) + 1
    # Judgments are sorted by item and then judge, so those of later judges follow directly.
    followers = np.searchsorted(item, item, side="right") - np.arange(len(item)) - 1
    leaders = np.flatnonzero(followers)
    leaders = leaders[judge[leaders].argsort(kind="stable")]
    as_partner = judge * labels**2 + label
    figures, gain, lost = [np.empty((3, 0))], np.zeros(items), np.zeros(items)
    for own in np.split(leaders, np.flatnonzero(np.diff(judge[leaders], prepend=-1)))[1:]:
        counts = followers[own]
        starts = counts.cumsum() - counts
        cells = as_partner[np.repeat(own + 1 - starts, counts) + np.arange(counts.sum())]
        cells += np.repeat(label[own] * labels, counts)
        merged, weight, position = _merge(cells)
        found, gains, losses = _against_partners(merged, weight, labels)
        figures.append(found)
        gain[item[own]] += np.add.reduceat(gains[position], starts)
        if losses.any():
            lost[item[own]] += np.add.reduceat(losses[position], starts)
    shared, kappa, pi = np.hstack(figures)
    left = len(kappa) - lost
    return AllPairs(shared, kappa, pi, (kappa.sum() + gain) / np.where(left, left, np.nan))


def _merge(cells: Ints) -> tuple[Ints, Ints, Ints | slice]:
    """Equal cells as one, with their count and the way back, where few cells differ."""
    if cells.max() > len(cells):
        return cells, np.ones_like(cells), slice(None)
    counts = np.bincount(cells)
    merged = np.flatnonzero(counts)
    return merged, counts[merged], _renumbered(cells, counts)


def _against_partners(cells: Ints, weight: Ints, labels: int) -> tuple[Floats, Floats, Ints]:
    """One judge's figures with each partner, from cells of (partner, our label, their label).

    Also, for each cell: what one item fewer in it adds to that κ, and whether it undefines it.
    """
    partner, ours, theirs = np.unravel_index(cells, (cells.max() // labels**2 + 1, labels, labels))
    partner, agree = _renumbered(partner, np.bincount(partner)), ours == theirs
    n, hits = np.bincount(partner, weight), np.bincount(partner, weight * agree)
    our_cell, their_cell = partner * labels + ours, partner * labels + theirs
    first, second = (
        np.bincount(cell, weight, minlength=len(n) * labels).reshape(-1, labels)
        for cell in (our_cell, their_cell)
    )
    kappa, pi = kappa_and_pi(n, hits, first, second)
    defined = (n >= MIN_SHARED) & ~np.isnan(kappa)

    # κ = 1 - n · disagreements / (n² - Σ first · second), and an item moves each term by a count.
    room = ((n - 1) ** 2 - np.vecdot(first, second))[partner] - agree
    room += second.take(our_cell) + first.take(their_cell)
    stays = (n > MIN_SHARED)[partner] & (room > 0)
    misses = (n - 1)[partner] * ((n - hits - 1)[partner] + agree)
    gains = stays * (1 - misses / np.maximum(room, 1)) - np.where(defined, kappa, 0)[partner]
    return np.stack([n, kappa, pi])[:, defined], gains, 1 * (defined[partner] & ~stays)


def _renumbered(codes: Ints, counts: Ints) -> Ints:
    """The codes with their gaps closed, without sorting them."""
    return ((counts > 0).cumsum() - 1)[codes]
