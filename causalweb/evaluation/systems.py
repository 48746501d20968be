"""The systems that a dataset can use, whatever their origin, and their predictions."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from django.db.models import QuerySet

from causalweb.core.errors import CausalwebError, InputError, NotFound, quoted
from causalweb.core.network import Weights
from causalweb.core.progress import Progress, silent
from causalweb.core.systems import (
    Prediction,
    Resources,
    System,
    create_system,
    default_weights,
    predict,
    system_classes,
)
from causalweb.core.systems.answers import Answers
from causalweb.datasets.models import Dataset, Item
from causalweb.datasets.queries import core_items, find_dataset
from causalweb.evaluation.models import AnswerFile
from causalweb.networks.models import Network
from causalweb.networks.queries import check_word_pairs, resources_of
from causalweb.networks.term_spaces import prepare


@dataclass(frozen=True, kw_only=True)
class SystemInfo:
    """`missing` says why the system cannot run, if it cannot."""

    name: str
    title: str
    description: str
    is_control: bool = False
    is_slow: bool = False
    reads_labels: bool = False
    missing: str = ""


def available(dataset: Dataset) -> list[SystemInfo]:
    """The systems that can answer the dataset's items, and whose answers a judge may see."""
    return [info for info in offered(dataset) if not (info.missing or info.reads_labels)]


def offered(dataset: Dataset, *, subset: str = "") -> list[SystemInfo]:
    """Every system for the dataset's kind of item, with the controls last."""
    known = [
        _describe(system, dataset)
        for system in system_classes().values()
        if dataset.kind in system.kinds
    ]
    return _with_uploaded(known, dataset.answer_files.filter(subset__in=["", subset]))


def everywhere() -> list[SystemInfo]:
    """Every system that some dataset may be able to use."""
    known = [_describe(system, None) for system in system_classes().values()]
    return _with_uploaded(known, AnswerFile.objects.distinct("name"))


def predictions(name: str, network: Network, items: Sequence[Item]) -> list[Prediction]:
    """A system's explained prediction for each of these items of one dataset, at the default λ."""
    if not items:
        return []
    asked = [item.to_core() for item in items]
    system = load(name, network, default_weights(asked[0].kind), dataset_id=items[0].dataset_id)
    if system.reads_labels:
        raise InputError(f"The system {name} reads gold labels, so it is for evaluations only.")
    return predict(system, asked, explain=True)


def load(
    name: str,
    network: Network,
    weights: Weights,
    *,
    dataset_id: int | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> System:
    """The system of this name. Given a dataset, its answer files are systems too.

    A network that is not yet prepared for the system is prepared here and now.
    """
    if system := system_classes().get(name):
        training = training_set(system)
        if missing := _missing(system, training):
            raise InputError(f"The system {name} cannot run. {missing}")
        if system.uses_network:
            check_word_pairs(network)
        resources = resources_of(network)
        if system.needs_space:
            resources = replace(resources, space=prepare(network, progress))
        return _created(name, resources, weights, seed, training)
    files = AnswerFile.objects.filter(dataset=dataset_id).defer("scores")
    if file := files.filter(name=name).first():
        return _answers(file, file.digest)
    names = ", ".join([*system_classes(), *files.values_list("name", flat=True)])
    raise NotFound(f"No system is called {quoted(name)}. Choose from {names}.")


def refusal(name: str, dataset: Dataset, *, subset: str = "") -> CausalwebError:
    """Why no system of this name can answer the dataset."""
    infos = {info.name: info for info in offered(dataset, subset=subset)}
    if name in infos:
        return InputError(f"The system {name} cannot answer {dataset}. {infos[name].missing}")
    if name in system_classes():
        return InputError(f"The system {name} does not answer {dataset.kind} items.")
    if file := dataset.answer_files.filter(name=name).first():
        return InputError(f"{name} answers only the subset {quoted(file.subset)} of {dataset}.")
    return NotFound(f"No system is called {quoted(name)}. Choose from {', '.join(infos)}.")


def training_set(system: type[System] | System) -> Dataset | None:
    return find_dataset(system.learns_from) if system.learns_from else None


def _with_uploaded(known: list[SystemInfo], files: QuerySet[AnswerFile]) -> list[SystemInfo]:
    uploaded = [
        SystemInfo(name=name, title=name, description=description or Answers.description)
        for name, description in files.values_list("name", "description")
    ]
    return sorted([*known, *uploaded], key=lambda info: info.is_control)


def _describe(system: type[System], dataset: Dataset | None) -> SystemInfo:
    training = training_set(system)
    is_its_own = training and dataset and training.digest == dataset.digest
    return SystemInfo(
        name=system.name,
        title=system.title,
        description=system.description,
        is_control=system.is_control,
        is_slow=system.is_slow,
        reads_labels=system.reads_labels,
        missing="It is built from these very items." if is_its_own else _missing(system, training),
    )


def _missing(system: type[System], training: Dataset | None) -> str:
    if system.learns_from and not training:
        return f"It is built from the dataset {system.learns_from}. {system.training_hint}"
    return system.missing()


# Systems are kept, since one may take seconds to read its items or load its model.
@lru_cache(maxsize=64)
def _created(
    name: str, resources: Resources, weights: Weights, seed: int, training: Dataset | None
) -> System:
    items = tuple(core_items(training.items.exclude(label=None))) if training else ()
    return create_system(name, replace(resources, training=items, seed=seed), weights)


@lru_cache(maxsize=16)
def _answers(file: AnswerFile, digest: str) -> Answers:
    # The digest guards against an id that a restored database uses again.
    scores = {key: tuple(values) for key, values in file.scores.items()}
    return Answers(file.name, scores, file.threshold)
