"""The quick systems' scores for judged items. They are worked out once, and kept in the cache."""

import inspect
from dataclasses import dataclass
from functools import cached_property
from hashlib import sha256
from itertools import compress
from pathlib import Path
from typing import Any

import numpy as np
from django.core.cache import cache
from django.urls import reverse
from numpy.typing import NDArray

from annotate.findings.queries import FindingsOptions, JudgedStudy, judged_study
from annotate.models import Study
from annotate.queries import get_study
from annotate.scores import is_slow
from causalweb import __version__
from causalweb.core.progress import Progress, silent
from causalweb.core.stats.columns import Floats
from causalweb.core.systems import System, default_weights, predict
from causalweb.evaluation import systems
from causalweb.runs.kinds import RunKind
from causalweb.runs.models import Run

# A page scores this many items itself, in about a second. More are left to a run.
MOST_IN_A_PAGE = 1500

_FORMAT = 1


@dataclass(frozen=True)
class Scorer:
    """`key` changes with anything that the system's scores depend on."""

    title: str
    system: System
    key: str

    @cached_property
    def _known(self) -> tuple[list[str], Floats]:
        return cache.get(self.key, ([], np.empty(0)))

    def lacking(self, judged: JudgedStudy) -> NDArray[np.bool_]:
        return np.isnan(judged.in_rows(*self._known)[:, 0])

    def score(
        self, judged: JudgedStudy, chosen: NDArray[np.bool_], progress: Progress = silent
    ) -> Floats:
        """Score the chosen items, and give their rows among those that were known."""
        keys, scores = self._known
        if new := list(compress(judged.ratings.items, chosen.tolist())):
            found = predict(self.system, [judged.items[key] for key in new], progress=progress)
            keys, scores = keys + new, np.append(scores, [each.scores for each in found])
            cache.set(self.key, (keys, scores))
        return judged.in_rows(keys, scores)


def scorers(study: Study) -> list[Scorer]:
    """The study's own quick systems and the uploaded ones. One that names none gets them all."""
    if not (network := study.network):
        return []
    dataset, found = study.dataset, []
    uploaded = dict(dataset.answer_files.values_list("name", "digest"))
    for info in systems.available(dataset):
        name, weights = info.name, default_weights(dataset.kind)
        if (name in study.systems or name in uploaded or not study.systems) and not is_slow(name):
            system = systems.load(name, network, weights, dataset_id=dataset.pk)
            source = uploaded.get(name) or _edited_at(system)
            key = repr((_FORMAT, __version__, dataset.digest, network.digest, name, source))
            found.append(Scorer(info.title, system, sha256(key.encode()).hexdigest()))
    return found


def _edited_at(system: System) -> int:
    """Someone who is writing a system must not be shown its old scores."""
    return Path(inspect.getfile(type(system))).stat().st_mtime_ns


def _score_all(run: Run, progress: Progress) -> dict[str, Any]:
    study = get_study(run.arguments["study"])
    judged = judged_study(study, FindingsOptions(excluded=True, unknown=True))
    for scorer in scorers(study):
        scorer.score(judged, scorer.lacking(judged), progress)
    return {"study": study.slug, "items": len(judged.ratings.items)}


def _systems_url(run: Run) -> str:
    return reverse("findings:part", args=[run.arguments["study"], "systems"])


SCORING_JUDGED = RunKind(name="score_judged", work=_score_all, result_url=_systems_url)
