"""What the systems made of a study's items, without running a slow one while a page waits."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
from django.db.models import Q
from numpy.typing import NDArray

from annotate.findings import quick
from annotate.findings.queries import JudgedStudy
from annotate.scores import is_slow
from causalweb.core.stats.columns import Floats


class Scored(NamedTuple):
    """One system's scores, as `JudgedStudy.in_rows` gives them."""

    rows: Floats
    threshold: float | None


def scored_by_system(judged: JudgedStudy) -> dict[str, Scored]:
    """By title: the study's systems, every uploaded one, and slow ones that have been evaluated.

    A score that judges were shown stands before any other.
    """
    shown = _shown(judged)
    found = {
        scorer.title: Scored(scorer.score(judged, lacking), scorer.system.threshold)
        for scorer, lacking in _lacking(judged, shown)
    }
    found |= _evaluated(judged)
    for title, seen in shown.items():
        rest = found.get(title, seen).rows
        found[title] = Scored(np.where(np.isnan(seen.rows), rest, seen.rows), seen.threshold)
    return found


def unscored(judged: JudgedStudy) -> int:
    """How many items `scored_by_system` would have to score, with the system that lacks most."""
    return max((int(lacking.sum()) for _, lacking in _lacking(judged, _shown(judged))), default=0)


def _lacking(
    judged: JudgedStudy, shown: Mapping[str, Scored]
) -> Iterator[tuple[quick.Scorer, NDArray[np.bool_]]]:
    for scorer in quick.scorers(judged.study):
        lacking = scorer.lacking(judged)
        if scorer.title in shown:
            lacking &= np.isnan(shown[scorer.title].rows[:, 0])
        yield scorer, lacking


def _shown(judged: JudgedStudy) -> dict[str, Scored]:
    rows = judged.study.scores.filter(system__in=judged.study.systems).order_by("system")
    by_title: dict[str, dict[str, list[float]]] = {}
    thresholds = {}
    for title, key, scores, threshold in rows.values_list(
        "title", "item__key", "prediction__scores", "prediction__threshold"
    ):
        by_title.setdefault(title, {})[key], thresholds[title] = scores, threshold
    return {
        title: Scored(judged.in_rows(by_key, list(by_key.values())), thresholds[title])
        for title, by_key in by_title.items()
    }


def _evaluated(judged: JudgedStudy) -> dict[str, Scored]:
    """From each slow system's latest result on the dataset, with the study's network."""
    if not (network := judged.study.network):
        return {}
    dataset, found = judged.study.dataset, {}
    results = dataset.results.filter(Q(network=network) | Q(network=None))
    latest = results.filter(subset="").order_by("system", "-pk").distinct("system")
    for result in (result for result in latest if is_slow(result.system)):
        key_at = dict(dataset.items.values_list("position", "key"))
        keys = [key_at[position] for position in result.outcomes.positions.tolist()]
        found[result.title] = Scored(judged.in_rows(keys, result.outcomes.scores), result.threshold)
    return found
