"""Reading results, and ranking them on leaderboards."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from django.db.models import Q, QuerySet
from django.urls import reverse

from causalweb.core.errors import NotFound
from causalweb.core.items import Kind
from causalweb.core.pretrained import Models
from causalweb.datasets.catalog import Benchmark
from causalweb.datasets.models import Dataset
from causalweb.datasets.queries import catalog
from causalweb.evaluation.copies import counted_together
from causalweb.evaluation.models import DatasetUse, Result
from causalweb.evaluation.rows import BoardRow, BoardTable, Jury, tables_of
from causalweb.networks.models import Network

# No test set is among them: running one should take a decision, not a click.
_FIRST_BENCHMARKS = ("copa-dev", "ecare", "semeval", "conceptnet-dev")


@dataclass(frozen=True)
class Leaderboard:
    """Results on the same items, the best first. With `blind`, only blind judgments count."""

    dataset: Dataset
    subset: str
    results: list[Result]
    run: int | None = None
    blind: bool = False

    def get_absolute_url(self) -> str:
        return self.url_with()

    def url_with(self, **query: Any) -> str:
        query = {"subset": self.subset, **query} if self.subset else query
        return reverse("evaluation:leaderboard", args=[self.dataset.name], query=query)

    @property
    def title(self) -> str:
        return f"{self.dataset}, {self.subset}" if self.subset else str(self.dataset)

    @property
    def best(self) -> Result | None:
        return next((result for result in self.results if not result.system.is_control), None)

    @property
    def by_auc(self) -> bool:
        return self.dataset.kind == Kind.PAIR

    @cached_property
    def tags(self) -> dict[str, int]:
        """The number of items with each tag that only some of the items have."""
        return {
            tag: figures.n
            for result in self.results[:1]
            for tag, figures in result.tag_figures.items()
            if figures.n < result.figures.n
        }

    @property
    def result_rows(self) -> list[BoardRow]:
        return list(map(BoardRow.of, self.results))

    @cached_property
    def tables(self) -> list[BoardTable]:
        """The results with the people, first on all the items. A run's board has no people."""
        if self.run:
            return [BoardTable({}, self.result_rows)]
        return tables_of(self.dataset, self.subset, self.results, tags=self.tags, blind=self.blind)

    @property
    def rows(self) -> list[BoardRow]:
        return [row for table in self.tables for row in table.rows]

    @property
    def juries(self) -> list[Jury]:
        return [jury for table in self.tables for jury in table.juries]

    @cached_property
    def times_run(self) -> int:
        return times_run(self.dataset)


def results() -> QuerySet[Result]:
    related = ("dataset", "network", "system", "built_from", "tuned_on")
    return Result.objects.select_related(*related)


def get_result(result_id: int) -> Result:
    if result := results().filter(pk=result_id).first():
        return result
    raise NotFound(f"There is no result {result_id}. It may have been deleted.")


def referenced_result(name: str) -> Result | None:
    """The result whose `reference` this is, if there is one."""
    found = re.fullmatch(r"(.+)@([0-9]{1,18})", name)
    return results().filter(system__name=found[1], pk=found[2]).first() if found else None


def leaderboard(
    dataset: Dataset, *, subset: str = "", run: int | None = None, blind: bool = False
) -> Leaderboard:
    """Every run's results, or one's. Of results with the same settings, the latest stands."""
    found = results().filter(dataset=dataset, subset=subset)
    latest = _ranked(found.filter(run=run) if run else found)
    return Leaderboard(dataset, subset, latest, run, blind)


def leaderboards(found: QuerySet[Result], *, run: int | None = None) -> list[Leaderboard]:
    groups: dict[tuple[Dataset, str], list[Result]] = {}
    for result in found.order_by("dataset__name", "subset", "-pk"):
        groups.setdefault((result.dataset, result.subset), []).append(result)
    return [Leaderboard(*items, _ranked(own), run) for items, own in groups.items()]


def standings(datasets: Sequence[Dataset]) -> list[tuple[Dataset, Leaderboard | None]]:
    """Each dataset with the leaderboard of all its items, or failing that of a subset."""
    found = results().filter(dataset__in=datasets).defer("by_tag", "sweep", "seen")
    boards = {board.dataset: board for board in reversed(leaderboards(found))}
    return [(dataset, boards.get(dataset)) for dataset in datasets]


def successors(going: QuerySet[Result]) -> list[Result]:
    """The earlier results that would come back to a leaderboard if these were deleted."""
    found = results().filter(dataset__in=going.values("dataset")).defer("by_tag", "sweep", "seen")
    standing = {result for board in leaderboards(found) for result in board.results}
    after = leaderboards(found.exclude(pk__in=going))
    return [result for board in after for result in board.results if result not in standing]


def benchmarks_to_get() -> list[Benchmark]:
    return [b for b, dataset in catalog() if b.key in _FIRST_BENCHMARKS and not dataset]


def subsets(dataset: Dataset) -> list[str]:
    return list(dataset.results.order_by("subset").values_list("subset", flat=True).distinct())


def evaluated_systems(dataset: Dataset, network: Network) -> list[Result]:
    """The latest result of each setting on all the dataset's items, with this network or none."""
    found = results().filter(Q(network=network) | Q(network=None), dataset=dataset, subset="")
    return _ranked(found)


def times_run(dataset: Dataset) -> int:
    """How many runs have scored these items, under any name and with results deleted or not.

    A test set and its samples and copies have one count.
    """
    uses = DatasetUse.objects.filter(digest__in=counted_together(dataset))
    return uses.values("run").distinct().count()


def _ranked(newest_first: Iterable[Result]) -> list[Result]:
    latest: dict[tuple[str, ...], Result] = {}
    for result in newest_first:
        models = result.system.settings.get("models", {}).values()
        unusual = sorted(set(models) - set(vars(Models()).values()))  # whose titles may be alike
        latest.setdefault((result.system.name, result.label, *unusual), result)
    return sorted(latest.values(), key=lambda r: (-(r.figures.headline.value or 0), r.pk))
