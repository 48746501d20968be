"""What the systems made of a study's judged items. A page reads the store, and writes nothing."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from annotate import scores
from annotate.findings.queries import FindingsOptions, JudgedStudy, judged_study
from annotate.models import ShownSystem, Study
from annotate.queries import get_study, page_of_study
from causalweb.core.errors import CausalwebError
from causalweb.core.progress import Progress
from causalweb.core.stats.estimate import Floats
from causalweb.evaluation.queries import evaluated_systems
from causalweb.runs.kinds import RunKind
from causalweb.runs.models import Run
from causalweb.systems.predictions import count_lacking, digests_of, predictions, stored
from causalweb.systems.queries import available, uploads

# A page has a quick system score this many items itself. More are left to a run.
MOST_IN_A_PAGE = 1500


class Scored(NamedTuple):
    """One system's scores, with a row for each of the `keys` of the items that it answers."""

    keys: list[str]
    rows: Floats
    threshold: float | None


def scored_by_system(judged: JudgedStudy) -> dict[str, Scored]:
    """By a title that no two of them share."""
    items = [judged.items[key] for key in judged.ratings.items]
    found: dict[str, Scored] = {}
    digests, listed = digests_of(items), []
    for shown, titles in _compared(judged.study):
        if (identity := (shown.system.configuration, shown.threshold)) in listed:
            continue
        system, known = shown.system, stored(shown.system, digests)
        if len(known) < len(digests) and not (system.is_slow or system.is_uploaded):
            with suppress(CausalwebError):  # its network or its package is gone
                known = dict(zip(digests, predictions(system, items, keep=False), strict=True))
        if not known:
            continue
        listed.append(identity)
        title = next((t for t in titles if t not in found), f"{titles[-1]} [{len(found) + 1}]")
        own = {item.key: known[d] for item, d in zip(items, digests, strict=True) if d in known}
        threshold = next(iter(own.values())).at(shown.threshold).threshold
        found[title] = Scored(list(own), np.array([p.scores for p in own.values()]), threshold)
    return found


def unscored(judged: JudgedStudy) -> int:
    """How many items `scored_by_system` would have to score, with the system that lacks most."""
    wanted = digests_of(judged.items.values())
    return max((count_lacking(shown.system, wanted) for shown in _quick(judged.study)), default=0)


def _compared(study: Study) -> Iterator[tuple[ShownSystem, list[str]]]:
    """The study's systems, every uploaded one and the slow ones that have been evaluated, each with
    the titles that it could go by. A study that names no system gets all the quick ones.
    """
    first = {shown.name: shown for shown in reversed(study.shown_systems)}
    for shown in reversed(first.values()):
        yield shown, [shown.title + (" (as shown)" if shown.system.is_removed else "")]
    # These stand in where a system of the study has changed before it gave any score.
    quick = [offer.name for offer in available(study.dataset) if not offer.is_scored_ahead]
    names = [name for name in quick if name in study.systems or not study.systems]
    yield from ((shown, [shown.title]) for shown in scores.usable(study, names).values())
    for system in uploads(study.dataset):
        yield ShownSystem(system=system), [system.title]
    for result in evaluated_systems(study.dataset, study.network) if study.network else ():
        if result.system.is_slow:
            yield ShownSystem.of_result(result), [result.title, result.label]


def _quick(study: Study) -> list[ShownSystem]:
    found: dict[object, ShownSystem] = {}
    for shown, _ in _compared(study):
        if shown.system.network and shown.system.implementation and not shown.system.is_slow:
            found.setdefault(repr(shown.system.configuration), shown)
    return list(found.values())


def _score_all(run: Run, progress: Progress) -> dict[str, Any]:
    study = get_study(run.arguments["study"])
    items = list(judged_study(study, FindingsOptions(excluded=True, unknown=True)).items.values())
    for shown in _quick(study):
        predictions(shown.system, items, progress=progress)
    return {"study": study.slug, "items": len(items)}


def _systems_url(run: Run) -> str:
    return page_of_study(run, "findings:part", "systems")


SCORING_JUDGED = RunKind(
    name="score_judged", work=_score_all, result_url=_systems_url, is_resumable=True
)
