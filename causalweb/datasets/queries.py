from collections.abc import Iterator
from typing import NamedTuple

from django.db.models import Count, F, Func, Q, QuerySet, TextField
from django.db.models.fields.json import KT

from causalweb.core.errors import NotFound, quoted
from causalweb.core.items import AnyItem, Kind
from causalweb.datasets.catalog import BENCHMARKS, Benchmark
from causalweb.datasets.models import Dataset, Item
from causalweb.web.names import first_free

_SEARCHED = ("premise", "first", "second", "sentence", "cause", "effect")
_WEIGHED = {
    Kind.CHOICE: [("premise", "first"), ("premise", "second")],
    Kind.DIRECTION: [("first", "second")],
    Kind.PAIR: [("cause", "effect")],
}


def find_dataset(name: str) -> Dataset | None:
    return Dataset.objects.filter(Q(name=name) | Q(aliases__contains=[name])).first()


def get_dataset(name: str) -> Dataset:
    """The dataset of this name or alias. Look up every name that a user typed through here."""
    if dataset := find_dataset(name):
        return dataset
    names = ", ".join(Dataset.objects.values_list("name", flat=True)[:20]) or "none"
    raise NotFound(
        f"There is no dataset {quoted(name)}. Import it, or choose among those there are: {names}."
    )


def select_items(
    dataset: Dataset, *, q: str = "", tag: str = "", label: str = ""
) -> QuerySet[Item]:
    """In order, the items with `q` in their text or as their id. The label "none" is no label."""
    items = dataset.items.all()
    if q:
        texts = [Q(**{f"content__{part}__icontains": q}) for part in _SEARCHED]
        items = items.filter(Q(Q(key=q), *texts, _connector=Q.OR))
    if tag:
        items = items.filter(tags__contains=[tag])
    if label:
        items = items.filter(label=None if label == "none" else label)
    return items


def core_items(items: QuerySet[Item]) -> Iterator[AnyItem]:
    return (item.to_core() for item in items.iterator(chunk_size=5000))


def text_pairs(dataset: Dataset) -> Iterator[tuple[str, str]]:
    """Each two texts that systems weigh together, in no set direction. It builds no items."""
    for one, other in _WEIGHED[Kind(dataset.kind)]:
        texts = dataset.items.order_by().values_list(KT(f"content__{one}"), KT(f"content__{other}"))
        yield from texts.iterator(chunk_size=5000)


def has_claims(dataset: Dataset) -> bool:
    """Whether any of its items is a pair with a sentence or a relation."""
    return dataset.kind == Kind.PAIR and dataset.items.filter(content__has_key="claim").exists()


def tag_counts(dataset: Dataset) -> dict[str, int]:
    """The number of items with each tag, the commonest first."""
    tags = dataset.items.annotate(tag=Func(F("tags"), function="unnest", output_field=TextField()))
    return dict(tags.values_list("tag").annotate(n=Count("pk")).order_by("-n", "tag"))


def label_counts(dataset: Dataset) -> dict[str | None, int]:
    return dict(dataset.items.values_list("label").annotate(n=Count("pk")).order_by("label"))


def free_name(wanted: str) -> str:
    """A name to suggest for a new dataset: this one, with a number if it is taken."""
    stored = Dataset.objects.values_list("name", "aliases")
    return first_free(wanted, (each for name, aliases in stored for each in (name, *aliases)))


class Listing(NamedTuple):
    benchmark: Benchmark
    dataset: Dataset | None


def catalog() -> list[Listing]:
    """Each public benchmark, with the dataset that holds it if there is one."""
    stored = Dataset.objects.filter(digest__in=[benchmark.digest for benchmark in BENCHMARKS])
    by_digest = {dataset.digest: dataset for dataset in stored.order_by("-pk")}
    return [Listing(benchmark, by_digest.get(benchmark.digest)) for benchmark in BENCHMARKS]


def with_digest(digest: str) -> Dataset | None:
    return Dataset.objects.filter(digest=digest).order_by("pk").first()
