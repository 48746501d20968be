"""Trying a slow system on someone's text, or an added model on a few items.

The worker does the scoring, so no page ever waits for a model.
"""

from dataclasses import asdict, dataclass, replace
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from causalweb.accounts.models import User
from causalweb.core.errors import InputError, NotFound, quoted
from causalweb.core.items import AnyItem, Kind, item_from_json
from causalweb.core.network import Weights
from causalweb.core.progress import Progress
from causalweb.core.systems import Prediction
from causalweb.core.systems.registry import slow_text_systems
from causalweb.core.systems.replies import Exchange
from causalweb.datasets.models import Dataset, Split
from causalweb.datasets.queries import core_items, get_dataset
from causalweb.networks.models import Network
from causalweb.networks.term_spaces import is_prepared
from causalweb.runs.actions import enqueue
from causalweb.runs.kinds import RunKind
from causalweb.runs.models import Run
from causalweb.runs.once import enqueue_once
from causalweb.systems import chats, predictions
from causalweb.systems.models import ChatModel, System
from causalweb.systems.queries import configure, configure_chat, find_chat_model, get_chat_model

TRIED_ITEMS = 3


@dataclass(frozen=True)
class Trial:
    """A slow system, with its prediction for a text and its latest run on it, if it has them."""

    system: str
    title: str
    description: str
    missing: str
    run: Run | None = None
    prediction: Prediction | None = None


def trials(network: Network, item: AnyItem, weights: Weights, *, with_runs: bool) -> list[Trial]:
    found = []
    for name, each in slow_text_systems().items():
        trial = Trial(name, each.title, each.description, each.missing())
        if with_runs and not trial.missing and (network.edges or not each.uses_network):
            system = _system(name, network, weights)
            run = _runs(arguments=_arguments(system, network, item)).first()
            [known] = predictions.known_predictions(system, [item], explained=True)
            trial = replace(trial, run=run, prediction=known)
        found.append(trial)
    return found


def start_trial(name: str, network: Network, item: AnyItem, weights: Weights, *, user: User) -> Run:
    """Queue the text for a system, unless a run has scored it or is about to."""
    if not (chosen := slow_text_systems().get(name)):
        names = ", ".join(slow_text_systems())
        raise InputError(f"{quoted(name)} is no slow system. Choose from {names}.")
    system = _system(name, network, weights)
    arguments = _arguments(system, network, item)
    if (run := _runs(arguments=arguments).first()) and (run.is_active or run.result):
        return run
    is_ready = system.pk and (is_prepared(network) or not chosen.needs_space)
    title = f"Try a text with {name}"
    return enqueue(TRY if is_ready else TRY_FIRST, title, arguments, uses=[network], user=user)


def chat_trial(added: ChatModel, dataset: Dataset) -> list[Exchange]:
    """What the model has replied to the dataset's first items, under the prompt that it has now."""
    return chats.stored_exchanges(configure_chat(added, Kind(dataset.kind)), _tried(dataset))


def start_chat_trial(added: ChatModel, dataset: Dataset, *, user: User) -> Run:
    if dataset.split == Split.TEST:
        raise InputError(f"{dataset} is a test set, so no prompt may be tuned on it.")
    kind = TRY_CHAT if added.endpoint else TRY_LOCAL_CHAT
    arguments = {"model": added.name, "dataset": dataset.name}
    return enqueue_once(
        kind, f"Try {added} on {dataset}", arguments, uses=[added, dataset], user=user
    )


def _tried(dataset: Dataset) -> list[AnyItem]:
    return list(core_items(dataset.items.filter(position__lt=TRIED_ITEMS)))


def _try_chat(run: Run, progress: Progress) -> dict[str, Any]:
    added, dataset = get_chat_model(run.arguments["model"]), get_dataset(run.arguments["dataset"])
    system = configure_chat(added, Kind(dataset.kind))
    found = predictions.predictions(system, _tried(dataset), progress=progress)
    return {"answers": [each.answer for each in found]}


def _chat_url(run: Run) -> str:
    """The model's page has both its form and what it replied."""
    if not find_chat_model(run.arguments["model"]):
        return ""
    query = {"dataset": run.arguments["dataset"]}
    return reverse("evaluation:chat_model", args=[run.arguments["model"]], query=query)


def _system(name: str, network: Network, weights: Weights) -> System:
    return configure(name, network, weights, scope="texts")


def _runs(**conditions: Any) -> QuerySet[Run]:
    return Run.objects.filter(kind__in=[TRY.name, TRY_FIRST.name], **conditions)


def _arguments(system: System, network: Network, item: AnyItem) -> dict[str, Any]:
    return {
        "system": system.name,
        "digest": system.digest,
        "network": network.pk,
        "item": item.to_json(),
        "weights": asdict(system.weights) if "lambda" in system.settings else {},
    }


def _as_asked(run: Run) -> tuple[Network, System]:
    asked = run.arguments
    if not (network := Network.objects.filter(pk=asked["network"]).first()):
        raise NotFound("The network has been deleted.")
    system = _system(asked["system"], network, Weights(**asked["weights"]))
    if system.digest != asked.get("digest"):
        raise InputError("The worker has other models or code than the site had. Ask on the page.")
    return network, system


def _work(run: Run, progress: Progress) -> dict[str, Any]:
    """The result repeats the stored prediction, for a script that follows the run."""
    network, system = _as_asked(run)
    progress("Loading the model")
    item = item_from_json(run.arguments["item"])
    [found] = predictions.predictions(system, [item], explained=True, progress=progress)
    return {"network": network.name, "answer": found.answer, **asdict(found)}


def _page_url(run: Run) -> str:
    """The page has both the form and the scores."""
    if not (network := Network.objects.filter(pk=run.arguments["network"]).first()):
        return ""
    query = {**item_from_json(run.arguments["item"]).content(), "system": run.arguments["system"]}
    query |= {name.rstrip("_"): value for name, value in run.arguments["weights"].items()}
    return reverse("explorer:try", args=[network.name], query=query)


TRY = RunKind(
    name="try_text",
    work=_work,
    result_url=_page_url,
    form_url=_page_url,
    check=_as_asked,
    is_resumable=True,
)
# A system's first text may have to fetch a model or prepare a network, which takes minutes.
TRY_FIRST = replace(TRY, name="try_text_first", is_long=True)
TRY_CHAT = RunKind(
    name="try_chat", work=_try_chat, result_url=_chat_url, form_url=_chat_url, is_resumable=True
)
TRY_LOCAL_CHAT = replace(TRY_CHAT, name="try_local_chat", is_long=True)
