"""The work of an evaluation run: from a plan to stored results."""

from collections.abc import Sequence
from dataclasses import asdict, replace
from functools import cached_property, partial
from typing import Any

from django.db import connection, transaction
from django.db.models import Q
from django.urls import reverse

from causalweb import __version__
from causalweb.core.evaluation import Evaluation, Tuning, tune
from causalweb.core.evaluation.overlap import overlap
from causalweb.core.items import AnyItem, Kind
from causalweb.core.network import Weights
from causalweb.core.progress import Progress
from causalweb.core.systems import system_classes
from causalweb.core.systems.builtin.instruct import FLAN_TRAINING, Instruct, seen_in_training
from causalweb.core.systems.replies import OrderBias
from causalweb.datasets.actions import add_alias
from causalweb.datasets.catalog import get_benchmark
from causalweb.datasets.imports import import_benchmark
from causalweb.datasets.models import Dataset
from causalweb.datasets.queries import core_items, find_dataset, get_dataset, with_digest
from causalweb.evaluation.copies import counted_together
from causalweb.evaluation.models import DatasetUse, Result
from causalweb.evaluation.plans import Plan
from causalweb.networks.models import STARTER, Network
from causalweb.networks.queries import get_network
from causalweb.runs.holds import hold
from causalweb.runs.kinds import LastStep, RunKind
from causalweb.runs.models import Run
from causalweb.systems import chats
from causalweb.systems import queries as systems
from causalweb.systems.models import System
from causalweb.systems.predictions import as_asked, predictions, save
from causalweb.web.previews import filled_in


def evaluate_plan(run: Run, plan: Plan, progress: Progress) -> list[Result]:
    """A result for each dataset, system and network of the plan, for `store_results` to save.

    The predictions are stored as they are made, and stay if the run then fails.
    """
    plan, results = plan.checked(), []
    for dataset in plan.datasets:
        progress(f"Reading {dataset}")
        bench = _Bench(run, plan, dataset, progress)
        for name in plan.systems_for(dataset):
            uses_network = name in system_classes() and system_classes()[name].uses_network
            networks = plan.networks_for(name) if uses_network else plan.networks[:1]
            results += [bench.result(name, network) for network in networks]
    return results


@transaction.atomic
def store_results(results: Sequence[Result]) -> dict[str, Any]:
    for result in results:
        hold(result.dataset, result.network, result.built_from, result.tuned_on, result.system)
        result.save(force_insert=True)
    for dataset, run in dict.fromkeys((result.dataset, result.run) for result in results):
        for digest in sorted(counted_together(dataset)):
            DatasetUse.objects.get_or_create(digest=digest, run=run)
    return {"results": [result.pk for result in results]}


class _Bench:
    """One dataset of a plan, read once for all its systems."""

    def __init__(self, run: Run, plan: Plan, dataset: Dataset, progress: Progress) -> None:
        self.run, self.plan, self.dataset, self.progress = run, plan, dataset, progress
        self.items = list(core_items(plan.items(dataset)))
        self.positions = list(plan.items(dataset).values_list("position", flat=True))

    def result(self, name: str, network: Network) -> Result:
        tuning = self._tuning(name, network)
        system = self._system(name, network, tuning.weights, self.dataset, self.items)
        found = predictions(system, self.items, progress=self.progress)
        scored = Evaluation(self.items, [each.at(tuning.threshold) for each in found])
        return self._result(system, network, tuning, scored)

    def _system(
        self, name: str, network: Network, weights: Weights, dataset: Dataset, items: list[AnyItem]
    ) -> System:
        return systems.system_for(
            name,
            dataset,
            network,
            weights,
            subset=self.plan.subset if dataset == self.dataset else "",
            scope=_scope(name),
            seed=self.plan.seed,
            drop_shared=self.plan.drop_shared,
            items=items,
        )

    def _tuning(self, name: str, network: Network) -> Tuning:
        weights, other = self.plan.weights(self.dataset), self.plan.tune_on
        if not other or name not in {o.name for o in systems.offered(other) if not o.missing}:
            return Tuning(weights)
        if name == Instruct.name or systems.find_chat_model(name):  # which have nothing to tune
            return Tuning(weights)
        items = self._tuning_items

        def evaluate_at(tried: Weights) -> Evaluation:
            system = self._system(name, network, tried, other, items)
            return Evaluation(items, predictions(system, items, progress=self.progress))

        has_lambda = name in system_classes() and system_classes()[name].uses_weights
        return tune(
            evaluate_at,
            weights,
            choose_lambda=has_lambda and self.plan.lambda_ is None,
            choose_threshold=other.kind == Kind.PAIR,
        )

    @cached_property
    def _tuning_items(self) -> list[AnyItem]:
        items, other = self.plan.tuning_items(self.dataset), self.plan.tune_on
        if other and (shared := other.labelled - len(items)):
            self.progress(f"Tuning without the {shared:,} of {other} that {self.dataset} shares")
        return items

    def _result(
        self, system: System, network: Network, tuning: Tuning, scored: Evaluation
    ) -> Result:
        training = systems.training_set(system.implementation)
        tuned_on = self.plan.tune_on if tuning.sweep or tuning.threshold is not None else None
        seen, source = self._seen(system, training)
        return Result(
            pk=_next_result_id(),
            run=self.run,
            dataset=self.dataset,
            subset=self.plan.subset,
            system=save(system),
            network=network if system.network_digest else None,
            built_from=training,
            tuned_on=tuned_on,
            threshold=scored.predictions[0].threshold if scored.figures.auc else None,
            seed=self.plan.seed,
            version=__version__,
            overall=asdict(scored.figures),
            by_tag=[(tag, asdict(figures)) for tag, figures in scored.by_tag().items()],
            sweep=[(lambda_, asdict(figures)) for lambda_, figures in tuning.sweep.items()],
            warnings=[self._warning(len(seen), source)] if seen else [],
            seen=[self.positions[place] for place in seen],
            **self._of_replies(system),
        )

    def _seen(self, system: System, training: Dataset | None) -> tuple[list[int], str]:
        """The places of the items that the system met in its training, and where."""
        if system.is_chat:
            model = system.settings["models"]["instruct"]
            return seen_in_training(model, self.items), FLAN_TRAINING
        seen = (
            overlap(self.items, core_items(training.items.exclude(label=None))) if training else []
        )
        return seen, f"{training}, which the system was built from"

    def _of_replies(self, system: System) -> dict[str, Any]:
        if not system.is_chat:
            return {}
        items = as_asked(system, self.items)
        found = {"order_bias": asdict(OrderBias.of(chats.stored_exchanges(system, items)))}
        if system.has_endpoint:
            found["usage"] = asdict(chats.usage_for(system, items, since=self.run.began_at))
        return found

    def _warning(self, count: int, source: str) -> str:
        return (
            f"{count:,} of the {len(self.items):,} items share a cause and effect with {source}. "
            "The figures may flatter it."
        )


def _scope(name: str) -> str:
    """Changes when an evaluation of the system finishes: a failed one resumes, a later one asks."""
    named = Q(arguments__systems__contains=[name]) | Q(kind=EVALUATE_BENCHMARK.name)
    finished = DatasetUse.objects.filter(run__in=Run.objects.filter(named))
    return f"evaluation {finished.count()}"


def _next_result_id() -> int:
    """A reproduction of the paper links to its results before they are saved."""
    with connection.cursor() as cursor:
        cursor.execute("SELECT nextval(pg_get_serial_sequence('evaluation_result', 'id'))")
        return cursor.fetchone()[0]


def _plan_of(run: Run) -> Plan:
    """Or the reason why it cannot be run as it was started."""
    plan = Plan.from_json(run.arguments).checked()
    plan.check_calls()
    return plan


def _work(run: Run, progress: Progress) -> LastStep:
    return partial(store_results, evaluate_plan(run, _plan_of(run), progress))


def _work_on_benchmark(run: Run, progress: Progress) -> LastStep:
    dataset = benchmark_dataset(run.arguments["key"], progress)
    plan = Plan(datasets=[dataset], networks=[get_network(STARTER)])
    return partial(store_results, evaluate_plan(run, plan, progress))


def benchmark_dataset(key: str, progress: Progress) -> Dataset:
    """The dataset that holds a benchmark of the catalog, which is imported if none does."""
    if stored := with_digest(get_benchmark(key).digest):
        # A system finds what it learns from by the catalog's name for it.
        return stored if find_dataset(key) else add_alias(stored, key)
    return get_dataset(import_benchmark(key, progress=progress)["name"])


def _result_url(run: Run) -> str:
    return reverse("evaluation:run", args=[run.pk])


def _form_url(run: Run) -> str:
    """The form leaves out what has been deleted since."""
    asked = run.arguments
    named = {
        field: list(model.objects.filter(pk__in=ids).values_list("name", flat=True))
        for field, model, ids in (
            ("datasets", Dataset, asked["datasets"]),
            ("networks", Network, asked["networks"]),
            ("tune_on", Dataset, [asked["tune_on"]]),
        )
    }
    query = {field: asked[field] for field in ("systems", "subset", "alpha", "drop_shared", "seed")}
    query = filled_in(query | {"lambda": asked["lambda_"]})
    return reverse("evaluation:start", query=named | query)


EVALUATE = RunKind(
    name="evaluate",
    work=_work,
    result_url=_result_url,
    form_url=_form_url,
    check=_plan_of,
    is_resumable=True,
)
# With a slow system, a run waits among the long ones, so that it holds no quick one up.
EVALUATE_SLOW = replace(EVALUATE, name="evaluate_slow", is_long=True)
# Its form is one button, so there is nothing to change before running it again.
EVALUATE_BENCHMARK = RunKind(
    name="evaluate_benchmark", work=_work_on_benchmark, result_url=_result_url, is_resumable=True
)
