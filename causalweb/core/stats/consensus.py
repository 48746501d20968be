"""What the judges decided, by counting their votes."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from causalweb.core.stats.coefficients import Level, disagreement
from causalweb.core.stats.columns import Floats
from causalweb.core.stats.comparison import Comparison, compare_labels
from causalweb.core.stats.ratings import Ratings


@dataclass(frozen=True, slots=True)
class Vote:
    """One item's answers, counted by label. `label` has the most, and is None on a tie."""

    item: str
    label: str | None
    counts: Mapping[str, int]


@dataclass(frozen=True)
class Majority:
    votes: tuple[Vote, ...]
    ties: int


@dataclass(frozen=True)
class ExpertComparison:
    """The majority (first) against the expert (second), leaving out the `ties` tied items.

    `dissent` has the items on which they differ, with the widest lead over the expert first.
    """

    comparison: Comparison
    ties: int
    dissent: tuple[Vote, ...]


def majority(ratings: Ratings) -> Majority:
    counts: list[dict[str, int]] = [{} for _ in ratings.items]
    for at, given, times in zip(*(column.tolist() for column in ratings.tallies), strict=True):
        counts[at][ratings.labels[given]] = times
    votes = tuple(map(_vote, ratings.items, counts))
    return Majority(votes, sum(vote.label is None for vote in votes))


def averages(ratings: Ratings) -> tuple[Floats, Floats]:
    """Each item's mean rating, and the standard deviation of its ratings: NaN if it has one."""
    item, _, label = ratings.current
    values, size = ratings.label_values()[label], ratings.answers_per_item
    means = np.bincount(item, values) / size
    squares = np.bincount(item, (values - means[item]) ** 2)
    return means, np.sqrt(squares / np.where(size > 1, size - 1, np.nan))


def most_disputed(
    ratings: Ratings, *, level: Level = Level.NOMINAL, most: int = 20
) -> tuple[Vote, ...]:
    """The items whose answers lie furthest apart; of equals, those with more answers first."""
    distance = disagreement(ratings, Level(level)).round(12)
    order = np.lexsort([-ratings.answers_per_item, -distance])[:most]
    item, label, count = ratings.tallies
    return tuple(
        _vote(
            ratings.items[i],
            {
                ratings.labels[label[at]]: int(count[at])
                for at in range(*item.searchsorted([i, i + 1]))
            },
        )
        for i in order[distance[order] > 0]
    )


def against_expert(
    ratings: Ratings, expert: Mapping[str, str], *, seed: int = 0
) -> ExpertComparison:
    """`expert` maps items to an expert's labels. Other items are left out."""
    votes = [vote for vote in majority(ratings).votes if vote.item in expert]
    decided = {vote.item: vote.label for vote in votes if vote.label is not None}
    dissent = [vote for vote in votes if vote.label not in (None, expert[vote.item])]
    dissent.sort(key=lambda v: v.counts.get(expert[v.item], 0) - max(v.counts.values()))
    comparison = compare_labels(decided, expert, seed=seed)
    return ExpertComparison(comparison, len(votes) - len(decided), tuple(dissent))


def _vote(item: str, counts: dict[str, int]) -> Vote:
    top = max(counts.values())
    leaders = [label for label, count in counts.items() if count == top]
    return Vote(item, leaders[0] if len(leaders) == 1 else None, counts)
