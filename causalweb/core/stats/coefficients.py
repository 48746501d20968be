"""How well all the judges agree: raw agreement, Krippendorff's α, Fleiss's κ and the mean κ."""

from dataclasses import dataclass, replace
from enum import StrEnum

import numpy as np

from causalweb.core.errors import quoted
from causalweb.core.stats.bootstrap import FEW_ITEMS, Bootstrap, label_marks
from causalweb.core.stats.columns import Floats
from causalweb.core.stats.estimate import Estimate
from causalweb.core.stats.pairs import WELL_SHARED, beyond_chance
from causalweb.core.stats.ratings import NO_ANSWER, Ratings

NO_SHARED_ITEMS = "no shared items"
ONE_LABEL = "every answer is the same, so chance alone explains the agreement"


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

    raw = resampled.mean(agreeing)
    shares = resampled.label_totals(item, label, count / size[item], labels=labels)
    fleiss = beyond_chance(raw, np.vecdot(shares, shares) / shares.sum(axis=1) ** 2)
    answers = resampled.label_totals(item, label, count, labels=labels)
    observed = resampled.total(size * distance[shared]) / answers.sum(axis=1)
    alpha = 1 - observed / _expected_disagreement(answers, _scale(ratings, level))
    return Agreement(
        level=level,
        raw=resampled.estimate(raw),
        alpha=resampled.estimate(alpha, undefined=ONE_LABEL),
        fleiss_kappa=resampled.estimate(fleiss, undefined=ONE_LABEL),
        mean_cohen_kappa=_mean_cohen_kappa(ratings, seed),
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


def _expected_disagreement(answers: Floats, scale: Floats | None) -> Floats:
    """Between two answers drawn from all items, for each row of label totals; NaN for none."""
    distances = 1 - np.eye(answers.shape[1]) if scale is None else (scale[:, None] - scale) ** 2
    total, n = np.vecdot(answers @ distances, answers), answers.sum(axis=1)
    return np.where(total > 0, total, np.nan) / (n * (n - 1))


def _mean_cohen_kappa(ratings: Ratings, seed: int) -> Estimate:
    """Resamples each item's pull on the mean, since thousands of pairs cannot be redone."""
    pairs, shared = ratings.all_pairs, ratings.answers_per_item > 1
    n = int(shared.sum())
    if not pairs.kappa.size:
        reason = "no two judges share two items or more, with more than one label among them"
        return Estimate.undefined(reason, n=n)
    mean, without = float(pairs.kappa.mean()), pairs.kappa_without[shared]
    if np.isnan(without).any():
        return Estimate(mean, None, n, "the figure rests on a single item")
    pull = without.mean() - without
    resampled = Bootstrap(pull, seed=seed)
    return replace(resampled.estimate((mean + resampled.total(pull)).clip(-1, 1)), value=mean)


def _warnings(ratings: Ratings, level: Level) -> tuple[str, ...]:
    items, shared = int((ratings.answers_per_item > 1).sum()), ratings.all_pairs.shared
    sparse = items >= WELL_SHARED and shared.size and np.median(shared) < WELL_SHARED
    warnings = []
    if 0 < items < FEW_ITEMS:
        warnings.append(
            f"Items with two answers or more: only {items}. "
            "Intervals on so few items are too narrow."
        )
    if ratings.repeats:
        warnings.append(
            f"Repeated answers set aside: {ratings.repeats:,}. "
            "Where a judge answered an item more than once, the last answer counts."
        )
    if gaps := [label for label in ratings.labels if label.casefold() in NO_ANSWER]:
        warnings.append(
            f"{quoted(gaps[0])} counts as a label. If it means no answer, empty those cells."
        )
    if sparse:
        warnings.append(
            f"Most pairs of judges share fewer than {WELL_SHARED} items, "
            "which biases Cohen's kappa. Report alpha instead."
        )
    if ratings.is_fine_scale:
        warnings.append(
            f"The labels are {len(ratings.labels):,} different numbers, and "
            + (
                "these figures count only equal ones as agreeing. Use the interval level."
                if level is Level.NOMINAL
                else "only alpha gives credit for coming close."
            )
        )
    return tuple(warnings)
