"""How well all the judges agree: raw agreement, Krippendorff's α, Fleiss's κ and the mean κ."""

from dataclasses import dataclass
from enum import StrEnum

import numpy as np

from causalweb.core.stats.bootstrap import FEW_ITEMS, Bootstrap, label_marks, made_up_labels
from causalweb.core.stats.estimate import Estimate, Floats, Z
from causalweb.core.stats.pairs import beyond_chance
from causalweb.core.stats.ratings import Ratings

NO_SHARED_ITEMS = "no shared items"
ONE_LABEL = "every answer is the same, so chance alone explains the agreement"
# The squared distance of a bad miss on a scale, relative to two answers that differ by chance.
BLUNDER = 1.5

# The jackknife finds the bias only if chance would make a pair differ on this many of its items.
ENOUGH_TO_DIFFER = 4


class Level(StrEnum):
    """What labels measure, and so how far apart two different ones are."""

    NOMINAL = "nominal"
    ORDINAL = "ordinal"
    INTERVAL = "interval"


@dataclass(frozen=True)
class Agreement:
    """Each figure's `n` counts the items with two answers or more. Only α depends on `level`."""

    level: Level
    raw: Estimate
    alpha: Estimate
    fleiss_kappa: Estimate
    mean_cohen_kappa: Estimate
    warnings: tuple[str, ...]


def agreement(ratings: Ratings, *, level: Level = Level.NOMINAL, seed: int = 0) -> Agreement:
    level = Level(level)
    distance = disagreement(ratings, level)
    shared = ratings.answers_per_item > 1
    if not shared.any():
        nothing = Estimate.undefined(NO_SHARED_ITEMS)
        return Agreement(level, nothing, nothing, nothing, nothing, _warnings(ratings, level))

    item, label, count = (column[shared[ratings.tallies[0]]] for column in ratings.tallies)
    item = (shared.cumsum() - 1)[item]
    size, agreeing = ratings.answers_per_item[shared], 1 - disagreement(ratings)[shared]
    labels = len(ratings.labels)
    marks = label_marks(item, label, count, labels=labels)
    resampled = Bootstrap(np.bincount(item, count * marks[label]), seed=seed)

    uses, usual = np.bincount(label, count, minlength=labels), size.mean()
    apart, distances = 1 - np.eye(labels), _distances(ratings, level)
    # The most that an item's answers can differ, and how far apart the made-up ones then lie.
    split = min((1 - 1 / max(int((uses > 0).sum()), 2)) * usual / (usual - 1), 1)
    gap = min(BLUNDER * (uses @ distances @ uses) / (uses @ apart @ uses or 1), 1)

    raw = resampled.mean(agreeing, (1 - split, 1))
    shares = resampled.label_totals(item, label, count / size[item], made_up_labels(uses, apart))
    chance = np.vecdot(shares, shares) / shares.sum(axis=1) ** 2
    fleiss = beyond_chance(raw, chance)
    low, high = made_up_labels(uses, distances)
    answers = resampled.label_totals(item, label, count, (usual * low, usual * high))
    # Ranks that come from the items themselves add about one item's distance to the total.
    excess = np.sqrt(distance[shared]).mean() if level is Level.ORDINAL else 0
    observed = resampled.total(size * distance[shared], (usual * split * gap, -usual * excess))
    alpha = 1 - observed / answers.sum(axis=1) / _expected_disagreement(answers, distances)
    fleiss_kappa = resampled.estimate(fleiss, undefined=ONE_LABEL)
    return Agreement(
        level=level,
        raw=resampled.estimate(raw),
        alpha=resampled.estimate(alpha.clip(max=1), undefined=ONE_LABEL),
        fleiss_kappa=fleiss_kappa,
        mean_cohen_kappa=mean_cohen_kappa(ratings, fleiss_kappa),
        warnings=_warnings(ratings, level),
    )


def disagreement(ratings: Ratings, level: Level = Level.NOMINAL) -> Floats:
    """For each item, the mean squared distance between two of its answers; 0 if it has one."""
    item, label, count = ratings.tallies
    size = ratings.answers_per_item
    if (scale := _scale(ratings, level)) is None:
        total = np.bincount(item, count * (size[item] - count))
    else:
        mean = np.bincount(item, count * scale[label]) / size
        total = 2 * size * np.bincount(item, count * (scale[label] - mean[item]) ** 2)
    return total / np.maximum(size * (size - 1), 1)


def mean_cohen_kappa(ratings: Ratings, fleiss_kappa: Estimate) -> Estimate:
    """The mean of Cohen's κ over pairs of judges, corrected for bias where they share few items.

    A κ on few items comes out too low, and averaging many pairs does not remove that bias.
    Thousands of pairs cannot be resampled, so the interval is that of Fleiss's κ, stretched to the
    jackknife's standard error and widened by the bias that the jackknife finds.
    """
    pairs, n = ratings.all_pairs, fleiss_kappa.n
    if not pairs.kappa.size or fleiss_kappa.value is None or fleiss_kappa.interval is None:
        reason = "no two judges share two items or more, with more than one label among them"
        return Estimate.undefined(reason, n=n)
    if _is_sparse(ratings) and not _can_be_corrected(ratings):
        reason = "some pairs of judges share so few items that it would be biased; report alpha"
        return Estimate.undefined(reason, n=n)
    mean, shifts = float(pairs.kappa.mean()), _kappa_shifts(ratings)
    change = _kappa_correction(ratings)
    # The interval allows for a correction that is off by half, or for all of an uncorrected bias.
    biases = np.sort([change / 2, change * 3 / 2] if change else [0, _jackknife(shifts)])
    reach = np.subtract(fleiss_kappa.interval, fleiss_kappa.value)
    # A pair with few items weighs as much as any, and its noise shows in no item if it agrees.
    uneven = (pairs.shared.mean() / _usually_shared(ratings)) ** 0.5
    reach *= max(2 * Z * (n - 1) ** 0.5 * shifts.std() / np.ptp(reach), uneven)
    low, high = (mean + biases + reach).clip(-1, 1).tolist()
    return Estimate(mean + change, (low, high), n)


def few_items_warning(items: int) -> str:
    return (
        f"Items with two answers or more: only {items}. "
        "Figures on so few are rough, so report each with its interval."
    )


def _scale(ratings: Ratings, level: Level) -> Floats | None:
    """Where each label lies, from 0 to 1. Ordinal distance is interval distance between ranks."""
    if level is Level.NOMINAL:
        return None
    values, position = np.unique(ratings.label_values(), return_inverse=True)
    if level is Level.ORDINAL:
        item, label, count = ratings.tallies
        paired = count * (ratings.answers_per_item[item] > 1)
        answers = np.bincount(position[label], paired, minlength=len(values))
        values = answers.cumsum() - answers / 2
    offsets = values - values[:1]
    return offsets[position] / (offsets.max(initial=0) or 1)


def _distances(ratings: Ratings, level: Level) -> Floats:
    """The squared distance between each two labels."""
    scale = _scale(ratings, level)
    return 1 - np.eye(len(ratings.labels)) if scale is None else (scale[:, None] - scale) ** 2


def _expected_disagreement(answers: Floats, distances: Floats) -> Floats:
    """Between two answers drawn from all items, for each row of label totals; NaN for none."""
    total, n = np.vecdot(answers @ distances, answers), answers.sum(axis=1)
    return np.where(total > 0, total, np.nan) / (n * (n - 1))


def _warnings(ratings: Ratings, level: Level) -> tuple[str, ...]:
    items = int((ratings.answers_per_item > 1).sum())
    warnings = []
    if 0 < items < FEW_ITEMS:
        warnings.append(few_items_warning(items))
    if ratings.repeats:
        warnings.append(
            f"Repeated answers set aside: {ratings.repeats:,}. "
            "Where a judge answered an item more than once, the last answer counts."
        )
    if change := _kappa_correction(ratings):
        warnings.append(
            "Pairs of judges share few items, which biases their kappas. "
            f"The mean Cohen's kappa is corrected for that, by {change:+.3f}."
        )
    if ratings.is_fine_scale:
        advice = "only alpha gives credit for coming close."
        if level is Level.NOMINAL:
            advice = "these figures count only equal ones as agreeing. Use the interval level."
        warnings.append(f"The labels are {len(ratings.labels):,} different numbers, and {advice}")
    return tuple(warnings)


def _kappa_correction(ratings: Ratings) -> float:
    """What is added to the plain mean. It is 0 unless the bias would rival the noise."""
    if not (ratings.all_pairs.kappa.size and _is_sparse(ratings) and _can_be_corrected(ratings)):
        return 0
    mean = ratings.all_pairs.kappa.mean()
    return float(np.clip(_jackknife(_kappa_shifts(ratings)), -1 - mean, 1 - mean))


def _is_sparse(ratings: Ratings) -> bool:
    """Whether the bias rivals the noise: it shrinks with a pair's items, and noise with √items."""
    return bool(_usually_shared(ratings) ** 2 < 2 * (ratings.answers_per_item > 1).sum())


def _can_be_corrected(ratings: Ratings) -> bool:
    """Whether pairs share enough items for the jackknife to remove most of the bias."""
    shares = np.bincount(ratings.current[2]) / len(ratings)
    shared = np.mean(ratings.all_pairs.shared**-2) ** -0.5
    return bool(shared * (1 - shares @ shares) >= ENOUGH_TO_DIFFER)


def _usually_shared(ratings: Ratings) -> float:
    """The harmonic mean of pairs' shared items, since the smallest bring most of the bias."""
    return float(1 / np.mean(1 / ratings.all_pairs.shared))


def _kappa_shifts(ratings: Ratings) -> Floats:
    """How far leaving each item out moves the mean, which is taken as 0 if no κ is left."""
    pairs = ratings.all_pairs
    return np.nan_to_num(pairs.kappa_without[ratings.answers_per_item > 1]) - pairs.kappa.mean()


def _jackknife(shifts: Floats) -> float:
    return float((1 - len(shifts)) * shifts.mean())
