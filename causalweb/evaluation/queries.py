from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

from django.db.models import QuerySet

from causalweb.core.errors import NotFound
from causalweb.core.items import Kind
from causalweb.datasets.models import Dataset
from causalweb.evaluation.models import DatasetUse, Result


@dataclass(frozen=True)
class Leaderboard:
    """Results on the same items, the best first."""

    dataset: Dataset
    subset: str
    results: list[Result]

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

    @cached_property
    def times_run(self) -> int:
        return times_run(self.dataset)


def results() -> QuerySet[Result]:
    related = ("dataset", "network", "answer_file", "built_from", "tuned_on")
    return Result.objects.select_related(*related).defer("answer_file__scores")


def get_result(result_id: int) -> Result:
    if result := results().filter(pk=result_id).first():
        return result
    raise NotFound(f"There is no result {result_id}. It may have been deleted.")


def leaderboard(dataset: Dataset, *, subset: str = "", run: int | None = None) -> Leaderboard:
    """Every run's results, or one's. Of results with the same settings, the latest stands."""
    found = results().filter(dataset=dataset, subset=subset)
    return Leaderboard(dataset, subset, _ranked(found.filter(run=run) if run else found))


def leaderboards(found: QuerySet[Result]) -> list[Leaderboard]:
    groups: dict[tuple[Dataset, str], list[Result]] = {}
    for result in found.order_by("dataset__name", "subset", "-pk"):
        groups.setdefault((result.dataset, result.subset), []).append(result)
    return [Leaderboard(*items, _ranked(own)) for items, own in groups.items()]


def subsets(dataset: Dataset) -> list[str]:
    return list(dataset.results.order_by("subset").values_list("subset", flat=True).distinct())


def times_run(dataset: Dataset) -> int:
    """How many runs have scored these items, under any name and with results deleted or not."""
    return DatasetUse.objects.filter(digest=dataset.digest).count()


def _ranked(newest_first: Iterable[Result]) -> list[Result]:
    latest: dict[tuple[str, str], Result] = {}
    for result in newest_first:
        latest.setdefault((result.system, result.settings), result)
    return sorted(latest.values(), key=lambda r: (-(r.figures.headline.value or 0), r.pk))
