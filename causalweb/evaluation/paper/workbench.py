"""What the sections of one reproduction share."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from django.urls import reverse

from causalweb.core import network as core
from causalweb.core.errors import CausalwebError
from causalweb.core.progress import Progress
from causalweb.datasets.catalog import get_benchmark
from causalweb.datasets.models import Dataset
from causalweb.evaluation.models import Result
from causalweb.evaluation.paper.report import Need, Row, share_row
from causalweb.evaluation.plans import Plan
from causalweb.evaluation.running import benchmark_dataset, run_plan
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Network
from causalweb.runs.models import Run


@dataclass(kw_only=True)
class Workbench:
    """`windows` holds a network of window counts for each W that there is one for."""

    run: Run
    progress: Progress
    network: Network
    windows: dict[int, Network]
    questions: Dataset | None
    judgments: Dataset | None
    seed: int
    _benchmarks: dict[str, Dataset | Need] = field(default_factory=dict)
    _results: dict[str, Result] = field(default_factory=dict)

    def benchmark(self, key: str) -> Dataset | None:
        """A benchmark of the catalog. If it cannot be had, `needs` says why."""
        if key not in self._benchmarks:
            try:
                self._benchmarks[key] = benchmark_dataset(key, self.progress)
            except CausalwebError as error:
                self.progress(f"Going on without {key}")  # raises again if it was a cancel
                text = f"It needs {get_benchmark(key).title}. {error}"
                url = f"{reverse('datasets:index')}#catalog"
                self._benchmarks[key] = Need(text, "Open the catalog", url)
        found = self._benchmarks[key]
        return found if isinstance(found, Dataset) else None

    def needs(self, *keys: str) -> list[Need]:
        return [found for key in keys if isinstance(found := self._benchmarks.get(key), Need)]

    def result(
        self, dataset: Dataset, system: str, network: Network | None = None, **options: Any
    ) -> Result:
        """An ordinary result, so that its row leads to its items. The options are a `Plan`'s."""
        plan = Plan(
            datasets=[dataset], networks=[network or self.network], systems=[system], **options
        )
        if (key := repr(plan.to_json())) not in self._results:
            [self._results[key]] = run_plan(self.run, plan, self.progress)
        return self._results[key]

    @cached_property
    def whole(self) -> core.Network:
        self.progress(f"Reading all of {self.network}")
        return counts_of(self.network).load()


def accuracy_row(label: str, published: str, result: Result, status: str) -> Row:
    figures = result.figures
    counts = f"{figures.n:,} items, {figures.covered:,} covered, {figures.ties:,} tied"
    note = " ".join(
        [f"{counts}; {result.settings}." if result.settings else counts, *result.warnings]
    )
    url = result.get_absolute_url()
    return share_row(label, published, figures.accuracy, status=status, note=note, url=url)
