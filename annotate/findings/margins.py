"""How far each system leans toward one answer, item by item."""

from dataclasses import dataclass
from itertools import compress

import numpy as np

from annotate.findings.predictions import Scored, scored_by_system
from annotate.findings.queries import JudgedStudy
from causalweb.core.stats.columns import Floats
from causalweb.core.systems.prediction import TIE_TOLERANCE


@dataclass(frozen=True)
class Margins:
    """By item: above 0 for the kind's first answer, below for its second, and 0 for a tie.

    `matched` says that the system had no threshold of its own.
    """

    by_item: dict[str, float]
    matched: bool = False


def margins_by_system(judged: JudgedStudy) -> dict[str, Margins]:
    found = {title: _margins(judged, scored) for title, scored in scored_by_system(judged).items()}
    return {title: margins for title, margins in found.items() if margins.by_item}


def _margins(judged: JudgedStudy, scored: Scored) -> Margins:
    if not (is_scored := ~np.isnan(scored.rows[:, 0])).any():
        return Margins({})
    keys = compress(judged.ratings.items, is_scored.tolist())
    first, *others = scored.rows[is_scored].T
    is_matched = not others and scored.threshold is None
    if others:
        margins = first - others[0]
        margins[abs(margins) <= TIE_TOLERANCE * np.maximum(abs(first), abs(others[0]))] = 0
    else:
        margins = first - (_matched_threshold(judged, first) if is_matched else scored.threshold)
    return Margins(dict(zip(keys, margins.tolist(), strict=True)), is_matched)


def _matched_threshold(judged: JudgedStudy, scores: Floats) -> float:
    """Lets the system say yes as often as the judges did. It sees no item's own answers."""
    labels = judged.ratings.labels
    yes = np.mean(judged.ratings.current[2] == labels.index("yes")) if "yes" in labels else 0
    return float(np.quantile(scores, 1 - yes))
