"""What the systems made of a study's items, without running a slow one while a page waits."""

from functools import lru_cache

from django.db.models import Q

from annotate.findings.queries import JudgedStudy
from annotate.models import Study
from annotate.scores import is_slow
from causalweb.core.systems import Prediction, System, default_weights, predict
from causalweb.evaluation import systems
from causalweb.networks.models import STARTER, Network
from causalweb.networks.queries import get_network

ByItem = dict[str, Prediction]


def network_of(study: Study) -> Network:
    """Ratings from elsewhere never had one, and are set against `starter`."""
    return study.network or get_network(STARTER)


def predictions_by_system(judged: JudgedStudy) -> dict[str, ByItem]:
    """By title: the study's systems, every uploaded one, and slow ones that have been evaluated.

    A prediction that judges were shown stands before any other.
    """
    shown = _shown(judged)
    if not (judged.study.network or judged.study.is_imported):  # its archive came without it
        return shown
    found = _quick(judged, shown) | _evaluated(judged)
    return {title: found.get(title, {}) | shown.get(title, {}) for title in found | shown}


def _shown(judged: JudgedStudy) -> dict[str, ByItem]:
    rows = judged.study.scores.filter(system__in=judged.study.systems).order_by("system")
    answered = set(judged.ratings.items)
    found: dict[str, ByItem] = {}
    for title, key, scores, threshold in rows.values_list(
        "title", "item__key", "prediction__scores", "prediction__threshold"
    ):
        if key in answered:
            found.setdefault(title, {})[key] = Prediction(tuple(scores), threshold)
    return found


def _quick(judged: JudgedStudy, shown: dict[str, ByItem]) -> dict[str, ByItem]:
    """A study that names no system gets all the quick ones."""
    study, weights, found = judged.study, default_weights(judged.kind), {}
    wanted = {*study.systems, *study.dataset.answer_files.values_list("name", flat=True)}
    for info in systems.available(study.dataset):
        if (info.name in wanted or not study.systems) and not is_slow(info.name):
            rest = [key for key in judged.ratings.items if key not in shown.get(info.title, {})]
            system = systems.load(
                info.name, network_of(study), weights, dataset_id=study.dataset_id
            )
            found[info.title] = _predicted(system, judged, rest)
    return found


def _predicted(system: System, judged: JudgedStudy, keys: list[str]) -> ByItem:
    """An item is scored once, however often the page is read or filtered."""
    known = _remembered(system, judged.study.dataset.digest)
    if new := [key for key in keys if key not in known]:
        known.update(zip(new, predict(system, [judged.items[key] for key in new]), strict=True))
    return {key: known[key] for key in keys}


@lru_cache(maxsize=16)
def _remembered(system: System, dataset_digest: str) -> ByItem:
    # `systems.load` gives the same object only for the same network, weights and answers.
    return {}


def _evaluated(judged: JudgedStudy) -> dict[str, ByItem]:
    """From each slow system's latest result on the dataset, with the study's network."""
    dataset, answered, found = judged.study.dataset, set(judged.ratings.items), {}
    results = dataset.results.filter(Q(network=network_of(judged.study)) | Q(network=None))
    latest = results.filter(subset="").order_by("system", "-pk").distinct("system")
    for result in (result for result in latest if is_slow(result.system)):
        keys = dict(dataset.items.values_list("position", "key"))
        rows = zip(result.outcomes.positions.tolist(), result.outcomes.scores.tolist(), strict=True)
        found[result.title] = {
            keys[position]: Prediction(tuple(scores), result.threshold)
            for position, scores in rows
            if keys[position] in answered
        }
    return found
