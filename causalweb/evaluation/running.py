"""The work of an evaluation run: from a plan to stored results."""

from dataclasses import asdict
from functools import cached_property, partial
from typing import Any

import numpy as np
from django.urls import reverse

from causalweb import __version__
from causalweb.core.evaluation import Evaluation, Tuning, evaluate, tune
from causalweb.core.evaluation.comparison import overlap
from causalweb.core.items import AnyItem
from causalweb.core.progress import Progress
from causalweb.core.systems import System, system_classes
from causalweb.datasets.actions import add_alias
from causalweb.datasets.catalog import get_benchmark
from causalweb.datasets.imports import import_benchmark
from causalweb.datasets.models import Dataset
from causalweb.datasets.queries import core_items, find_dataset, get_dataset, with_digest
from causalweb.evaluation import systems
from causalweb.evaluation.models import DatasetUse, Outcomes, Result
from causalweb.evaluation.plans import Plan
from causalweb.networks.models import STARTER, Network
from causalweb.networks.queries import get_network
from causalweb.runs.kinds import RunKind
from causalweb.runs.models import Run


def run_plan(run: Run, plan: Plan, progress: Progress) -> list[Result]:
    """Store a result for each dataset, system and network of the plan, as part of this run."""
    plan, results = plan.checked(), []
    for dataset in plan.datasets:
        progress(f"Reading {dataset}")
        bench = _Bench(run, plan, dataset, progress)
        for name in plan.systems_for(dataset):
            uses_network = name in system_classes() and system_classes()[name].uses_network
            networks = plan.networks if uses_network else plan.networks[:1]
            results += [bench.result(name, network) for network in networks]
        DatasetUse.objects.get_or_create(digest=dataset.digest, run=run)
    return results


class _Bench:
    """One dataset of a plan, read once for all its systems."""

    def __init__(self, run: Run, plan: Plan, dataset: Dataset, progress: Progress) -> None:
        self.run, self.plan, self.dataset, self.progress = run, plan, dataset, progress
        self.items = list(core_items(plan.items(dataset)))
        self.positions = np.array(plan.items(dataset).values_list("position", flat=True))
        self._load = partial(systems.load, seed=plan.seed, progress=progress)

    def result(self, name: str, network: Network) -> Result:
        tuning = self._tuning(name, network)
        system = self._load(name, network, tuning.weights, dataset_id=self.dataset.pk)
        scored = evaluate(
            system,
            self.items,
            drop_shared=self.plan.drop_shared,
            threshold=tuning.threshold,
            progress=self.progress,
        )
        return self._store(system, network, tuning, scored)

    def _tuning(self, name: str, network: Network) -> Tuning:
        weights, other = self.plan.weights(self.dataset), self.plan.tune_on
        if not other or name not in {i.name for i in systems.offered(other) if not i.missing}:
            return Tuning(weights)
        return tune(
            partial(self._load, name, network, dataset_id=other.pk),
            self._development,
            weights,
            keep_lambda=self.plan.lambda_ is not None,
            drop_shared=self.plan.drop_shared,
            progress=self.progress,
        )

    @cached_property
    def _development(self) -> list[AnyItem]:
        return list(core_items(self.plan.tune_on.items.all())) if self.plan.tune_on else []

    def _store(
        self, system: System, network: Network, tuning: Tuning, scored: Evaluation
    ) -> Result:
        training = systems.training_set(system)
        tuned_on = self.plan.tune_on if tuning.sweep or tuning.threshold is not None else None
        seen = overlap(self.items, system.resources.training) if training else []
        overlaps = [
            (len(seen), f"{training}, which the system was built from"),
            (
                tuned_on and len(overlap(self.items, self._development)),
                f"{tuned_on}, its tuning set",
            ),
        ]
        result = Result.objects.create(
            run=self.run,
            dataset=self.dataset,
            subset=self.plan.subset,
            system=system.name,
            title=system.title,
            is_control=system.is_control,
            network=network if system.uses_network else None,
            answer_file=self.dataset.answer_files.defer("scores").filter(name=system.name).first(),
            built_from=training,
            tuned_on=tuned_on,
            lambda_value=tuning.weights.lambda_ if system.uses_weights else None,
            alpha=tuning.weights.alpha if system.uses_weights else None,
            threshold=scored.predictions[0].threshold if scored.figures.auc else None,
            drop_shared=self.plan.drop_shared and system.scores_text,
            seed=self.plan.seed,
            version=__version__,
            overall=asdict(scored.figures),
            by_tag=[(tag, asdict(figures)) for tag, figures in scored.by_tag().items()],
            sweep=[(lambda_, asdict(figures)) for lambda_, figures in tuning.sweep.items()],
            warnings=[self._warning(count, source) for count, source in overlaps if count],
        )
        Outcomes.objects.create(
            result=result,
            positions=self.positions,
            half_points=(2 * np.array(scored.credits)).astype(int),
            packed_scores=np.array([p.scores for p in scored.predictions], dtype="<f8").tobytes(),
            seen=self.positions[seen],
        )
        return result

    def _warning(self, count: int, source: str) -> str:
        return (
            f"{count:,} of the {len(self.items):,} items share a cause and effect with {source}. "
            "The figures may flatter it."
        )


def _work(run: Run, progress: Progress) -> dict[str, Any]:
    results = run_plan(run, Plan.from_json(run.arguments), progress)
    return {"results": [result.pk for result in results]}


def _work_on_benchmark(run: Run, progress: Progress) -> dict[str, Any]:
    dataset = benchmark_dataset(run.arguments["key"], progress)
    results = run_plan(run, Plan(datasets=[dataset], networks=[get_network(STARTER)]), progress)
    return {"results": [result.pk for result in results]}


def benchmark_dataset(key: str, progress: Progress) -> Dataset:
    """The dataset that holds a benchmark of the catalog, which is imported if none does."""
    if stored := with_digest(get_benchmark(key).digest):
        # A system finds what it learns from by the catalog's name for it.
        return stored if find_dataset(key) else add_alias(stored, key)
    return get_dataset(import_benchmark(key, progress=progress)["name"])


def _result_url(run: Run) -> str:
    return reverse("evaluation:run", args=[run.pk])


EVALUATE = RunKind(name="evaluate", work=_work, result_url=_result_url)
# With a slow system, a run waits among the long ones, so that it holds no quick one up.
EVALUATE_SLOW = RunKind(name="evaluate_slow", work=_work, result_url=_result_url, is_long=True)
EVALUATE_BENCHMARK = RunKind(
    name="evaluate_benchmark", work=_work_on_benchmark, result_url=_result_url
)
