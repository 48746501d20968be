"""Where a system stands among people."""

from collections.abc import Mapping
from dataclasses import dataclass
from enum import StrEnum
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from causalweb.core.stats.bootstrap import FEW_ITEMS, Bootstrap
from causalweb.core.stats.coefficients import disagreement
from causalweb.core.stats.comparison import Comparison, compare
from causalweb.core.stats.confusion import confusion
from causalweb.core.stats.estimate import Estimate, Floats, Ints, columns
from causalweb.core.stats.pairs import WELL_SHARED, kappa_and_pi
from causalweb.core.stats.performance import rank_correlation
from causalweb.core.stats.ratings import Ratings

# A system is called level with people only once a shortfall of this size is ruled out.
SHORTFALL = 0.1


class Parity(StrEnum):
    """How a system's agreement with the judges compares with theirs among themselves."""

    BELOW = "below"
    LEVEL = "level"
    ABOVE = "above"
    TOO_FEW = "too_few"

    def about(self, system: str) -> str:
        return _SENTENCES[self].format(system)


_SENTENCES = {
    Parity.BELOW: "{} agrees with the judges less than they agree with each other.",
    Parity.LEVEL: (
        "{} agrees with the judges about as well as they agree with each other: "
        f"any shortfall is under {SHORTFALL * 100:.0f} points."
    ),
    Parity.ABOVE: "{} agrees with the judges more than they agree with each other.",
    Parity.TOO_FEW: "There are too few items to tell whether {} judges like a person.",
}


@dataclass(frozen=True)
class HumanRange:
    """Scott's π between two people, over the `pairs` that share enough items."""

    pairs: int
    lowest: float
    highest: float
    mean: float
    deviation: float | None


@dataclass(frozen=True)
class Standing:
    """One system beside the judges, on the items that it scored; it tied on `ties` of them.

    `difference` is the system's raw agreement with the remaining judges minus that of the judge
    left out, and decides the `verdict`. `scott_pi` is the system's mean π with a judge, and
    `range_probability` the chance of a π so low between two people (Grivaz 2012, §3.5).
    `margin_correlation` ranks the size of the system's margin against that of the vote, and
    `confusion` counts all judgments by (the system's label, the judge's).
    """

    verdict: Parity
    difference: Estimate
    with_judges: Mapping[str, Comparison]
    confusion: Mapping[tuple[str, str], float]
    pi_by_judge: tuple[float, ...]
    scott_pi: Estimate
    human_range: HumanRange | None
    range_probability: Estimate
    margin_correlation: Estimate
    ties: int


def among_people(
    ratings: Ratings,
    margins: Mapping[str, float],
    *,
    positive: str,
    negative: str,
    most: int = 10,
    seed: int = 0,
) -> Standing:
    """Places a system that answers `positive` where an item's margin is above 0, else `negative`.

    A margin of 0 is a tie, which is half an answer for each label. Items without a margin are
    left out, for people too. `with_judges` has the `most` judges with the most answers.
    """
    if positive == negative:
        raise ValueError(f"A system chooses between two labels, but both are {positive!r}.")
    if not all(map(margins.__contains__, ratings.items)):
        ratings = Ratings.from_rows(row for row in ratings.rows() if row[0] in margins)
    [margin] = columns([margins[item] for item in ratings.items])
    labels = list(dict.fromkeys([*ratings.labels, positive, negative]))
    yes, no = labels.index(positive), labels.index(negative)
    item, judge, label = ratings.current
    halves = np.where([margin > 0, margin >= 0], yes, no)[:, item]

    size, shared = ratings.answers_per_item, ratings.answers_per_item > 1
    # Averaged over who is left out, the system meets every judge and a judge meets every other.
    with_system = np.bincount(item, (halves == label).mean(axis=0)) / size
    difference = _difference((with_system - 1 + disagreement(ratings))[shared], size[shared], seed)
    vote = np.bincount(item, 1.0 * (label == yes) - (label == no)) / size
    people = ratings.all_pairs.pi[ratings.all_pairs.shared >= WELL_SHARED]
    pi_by_judge = _pi_by_judge(halves, judge, label, len(labels))
    pi = _mean_pi(pi_by_judge)
    busiest = {j: np.flatnonzero(judge == j) for j in ratings.busiest(most)}
    return Standing(
        verdict=_verdict(difference),
        difference=difference,
        with_judges={
            ratings.judges[j]: compare(halves[:, own], label[own], labels, seed=seed)
            for j, own in busiest.items()
        },
        confusion=confusion(halves, label, labels),
        pi_by_judge=tuple(pi_by_judge.tolist()),
        scott_pi=pi,
        human_range=_human_range(people),
        range_probability=pi if pi.value is None else range_probability(people, pi.value),
        margin_correlation=rank_correlation(abs(margin[shared]), abs(vote[shared])),
        ties=int((margin == 0).sum()),
    )


def range_probability(people: ArrayLike, system: float) -> Estimate:
    """The chance of an agreement as low as `system`, by a normal fitted to people's pairs."""
    [pairs] = columns(people)
    if len(pairs) < 3:
        reason = f"it needs three judges or more, in three pairs that share {WELL_SHARED} items"
        return Estimate.undefined(reason, n=len(pairs))
    if np.ptp(pairs) < 1e-9:
        return Estimate.undefined("every pair of judges agrees equally well", n=len(pairs))
    return Estimate(NormalDist(pairs.mean(), pairs.std(ddof=1)).cdf(system), None, len(pairs))


def _difference(leads: Floats, answers: Ints, seed: int) -> Estimate:
    if not leads.size:
        return Estimate.undefined("no item has two judges and an answer from the system")
    resampled, usual = Bootstrap(leads, seed=seed), answers.mean()
    # At worst a system stands alone against all. At best it sides with half of a scattered vote.
    return resampled.estimate(resampled.mean(leads, (-1, usual / (usual - 1) / 4)))


def _verdict(difference: Estimate) -> Parity:
    if difference.interval is None or difference.n < FEW_ITEMS:
        return Parity.TOO_FEW
    low, high = difference.interval
    if high < 0:
        return Parity.BELOW
    if low > 0:
        return Parity.ABOVE
    return Parity.LEVEL if low > -SHORTFALL else Parity.TOO_FEW


def _pi_by_judge(halves: Ints, judge: Ints, label: Ints, labels: int) -> Floats:
    """Scott's π between the system and each judge who has enough answers."""
    answers = np.bincount(judge)
    first, second, theirs = (
        np.bincount(judge * labels + given, minlength=len(answers) * labels).reshape(-1, labels)
        for given in (*halves, label)
    )
    hits = np.bincount(judge, (halves == label).mean(axis=0))
    _, pi = kappa_and_pi(answers, hits, (first + second) / 2, theirs)
    return pi[(answers >= WELL_SHARED) & ~np.isnan(pi)]


def _mean_pi(pi: Floats) -> Estimate:
    if not pi.size:
        return Estimate.undefined(
            f"no judge shares {WELL_SHARED} items with the system, with more than one label"
        )
    return Estimate(float(pi.mean()), None, len(pi))


def _human_range(pi: Floats) -> HumanRange | None:
    if not pi.size:
        return None
    deviation = float(pi.std(ddof=1)) if len(pi) > 1 else None
    return HumanRange(len(pi), float(pi.min()), float(pi.max()), float(pi.mean()), deviation)
