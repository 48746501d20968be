"""Slow systems on someone's own text. The worker scores it, so no page ever waits for a model."""

from dataclasses import asdict, dataclass
from typing import Any

from django.db.models import QuerySet
from django.urls import reverse

from causalweb.accounts.models import User
from causalweb.core.errors import InputError, NotFound, quoted
from causalweb.core.items import AnyItem, item_from_json
from causalweb.core.network import Weights
from causalweb.core.progress import Progress
from causalweb.core.systems import Prediction, System, predict
from causalweb.core.systems.registry import slow_text_systems
from causalweb.evaluation import systems
from causalweb.networks.models import Network
from causalweb.networks.term_spaces import chosen_models, is_prepared
from causalweb.runs.actions import enqueue
from causalweb.runs.kinds import RunKind
from causalweb.runs.models import Run


@dataclass(frozen=True)
class Trial:
    """A slow system, and its latest run on a text, if it has had one."""

    system: str
    title: str
    description: str
    missing: str
    run: Run | None

    @property
    def prediction(self) -> Prediction | None:
        return Prediction.from_json(self.run.result) if self.run and self.run.result else None

    @property
    def can_start(self) -> bool:
        return not (self.missing or (self.run and (self.run.is_active or self.run.result)))


def trials(network: Network, item: AnyItem, weights: Weights, *, with_runs: bool) -> list[Trial]:
    return [
        Trial(
            name,
            system.title,
            system.description,
            system.missing(),
            _runs(arguments=_arguments(system, network, item, weights)).first()
            if with_runs
            else None,
        )
        for name, system in slow_text_systems().items()
    ]


def start_trial(name: str, network: Network, item: AnyItem, weights: Weights, *, user: User) -> Run:
    """Queue the text for a system, unless a run has scored it or is about to."""
    found = {trial.system: trial for trial in trials(network, item, weights, with_runs=True)}
    if not (trial := found.get(name)):
        raise InputError(f"{quoted(name)} is no slow system. Choose from {', '.join(found)}.")
    if trial.run and not trial.can_start:
        return trial.run
    if trial.missing:
        raise InputError(f"The system {name} cannot run. {trial.missing}")
    system = slow_text_systems()[name]
    arguments = _arguments(system, network, item, weights)
    has_run = _runs(
        state=Run.State.DONE, arguments__system=name, arguments__models=arguments["models"]
    ).exists()
    kind = TRY if has_run and (is_prepared(network) or not system.needs_space) else TRY_FIRST
    return enqueue(kind, f"Try a text with {name}", arguments, user=user)


def _runs(**conditions: Any) -> QuerySet[Run]:
    return Run.objects.filter(kind__in=[TRY.name, TRY_FIRST.name], **conditions)


def _arguments(
    system: type[System], network: Network, item: AnyItem, weights: Weights
) -> dict[str, Any]:
    """All that the scores depend on, so that a run with the same arguments has the answer."""
    return {
        "system": system.name,
        "network": network.pk,
        "item": item.to_json(),
        "weights": asdict(weights) if system.uses_weights else {},
        "models": asdict(chosen_models()),
    }


def _work(run: Run, progress: Progress) -> dict[str, Any]:
    name, weights = run.arguments["system"], Weights(**run.arguments["weights"])
    if not (network := Network.objects.filter(pk=run.arguments["network"]).first()):
        raise NotFound("The network has been deleted.")
    if run.arguments["models"] != asdict(chosen_models()):
        raise InputError("The worker is set to other models than the site was. Ask on the page.")
    progress("Loading the model")
    system = systems.load(name, network, weights, progress=progress)
    [prediction] = predict(system, [item_from_json(run.arguments["item"])], explain=True)
    return {"network": network.name, "answer": prediction.answer, **asdict(prediction)}


def _page_url(run: Run) -> str:
    query = {**item_from_json(run.arguments["item"]).content(), "system": run.arguments["system"]}
    query |= {name.rstrip("_"): value for name, value in run.arguments["weights"].items()}
    return reverse("explorer:try", args=[(run.result or {})["network"]], query=query)


TRY = RunKind(name="try_text", work=_work, result_url=_page_url)
# A system's first text may have to fetch a model or prepare a network, which takes minutes.
TRY_FIRST = RunKind(name="try_text_first", work=_work, result_url=_page_url, is_long=True)
