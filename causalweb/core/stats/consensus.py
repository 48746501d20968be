"""What the judges decided: by counting their votes, or by Dawid and Skene's (1979) model."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from causalweb.core.stats.coefficients import Level, disagreement
from causalweb.core.stats.comparison import Comparison, compare_labels
from causalweb.core.stats.estimate import Estimate, Floats, Ints
from causalweb.core.stats.ratings import Ratings

MAX_FITTED_LABELS = 20
# EM creeps where judges agree little. A round costs judgments times labels, and a fit has this much
# work, within these numbers of rounds.
MAX_WORK = 500_000_000
MIN_ROUNDS, MAX_ROUNDS = 300, 20_000
TOLERANCE = 1e-4
# Keeps the logarithm of an error that a judge never made finite.
PSEUDOCOUNT = 1e-6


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
    votes = []
    for at in order[distance[order] > 0]:
        given = [ratings.labels[position] for position in label[item == at]]
        counts = dict(zip(given, count[item == at].tolist(), strict=True))
        votes.append(_vote(ratings.items[at], counts))
    return tuple(votes)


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
    if not (fit := _fit(judgments, len(ratings.judges), len(labels))):
        reason = "the judges agree too little for the estimates to settle"
        return DawidSkene((), {}, {}, {}, converged=False, reason=reason)
    truth, rates = fit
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
        converged=True,
    )


def _vote(item: str, counts: dict[str, int]) -> Vote:
    top = max(counts.values())
    leaders = [label for label, count in counts.items() if count == top]
    return Vote(item, leaders[0] if len(leaders) == 1 else None, counts)


def _obstacle(ratings: Ratings) -> str | None:
    if len(ratings.labels) > MAX_FITTED_LABELS:
        return f"more than {MAX_FITTED_LABELS} labels, too many to estimate each judge's confusions"
    if ratings.answers_per_item.max(initial=0) < 3:
        return "no item has three judges, and of two who differ there is no telling who is right"
    if len(ratings.labels) == 1:
        return "every answer is the same"
    return None


def _fit(judgments: Ints, judges: int, labels: int) -> tuple[Floats, Floats] | None:
    """Chances by (true label, item), and error rates by (true label, judge, given label).

    None if they have not settled when the rounds run out.
    """
    from scipy.sparse import csr_array  # slow to import, and needed here alone

    item, judge, label = judgments
    shape = judges * labels, item.max() + 1
    given = csr_array((np.ones(len(item)), (judge * labels + label, item)), shape=shape)
    received = given.T.tocsr()
    truth = np.stack([np.bincount(item, label == k) for k in range(labels)]) / np.bincount(item)
    for _ in range(np.clip(MAX_WORK // (len(item) * labels), MIN_ROUNDS, MAX_ROUNDS)):
        rates = np.stack([given @ row for row in truth]).reshape(labels, judges, labels)
        rates += PSEUDOCOUNT
        rates /= rates.sum(axis=2, keepdims=True)
        evidence = np.stack([received @ row.ravel() for row in np.log(rates)])
        evidence += np.log(truth.sum(axis=1, keepdims=True) + PSEUDOCOUNT)
        previous, truth = truth, np.exp(evidence - evidence.max(axis=0))
        truth /= truth.sum(axis=0)
        if abs(truth - previous).max() < TOLERANCE:
            return truth, rates
    return None
