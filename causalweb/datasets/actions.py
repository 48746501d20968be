import hashlib
import heapq
import json
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Unpack

from django.db import connection, transaction
from django.db.models import F, Func, Value

from causalweb.core.errors import Conflict, InputError, quoted
from causalweb.core.items import AnyItem, Kind, digest, read_items
from causalweb.core.progress import Progress, silent
from causalweb.datasets import queries
from causalweb.datasets.models import Dataset, Details
from causalweb.runs.holds import delete_unless_used, hold
from causalweb.web.names import check_name

_BATCH = 5000
# One JSON document a batch stores items several times faster than bulk_create does.
_INSERT = """
    INSERT INTO datasets_item (dataset_id, position, key, content, label, tags, note, votes)
    SELECT %s, item.* FROM jsonb_to_recordset(%s) AS item(
        position int, key text, content jsonb, label text, tags text[], note text, votes jsonb
    )
"""


@transaction.atomic
def create_dataset(
    name: str, items: Iterable[AnyItem], *, progress: Progress = silent, **details: Unpack[Details]
) -> Dataset:
    """Store items of one kind. If the name already holds these very items, give that dataset."""
    items = tuple(items)
    _check_items(items)
    content = digest(items)
    _lock("items", content)
    if stored := _claim(name, content):
        return stored
    dataset = Dataset.objects.create(
        name=name,
        kind=items[0].kind.value,
        digest=content,
        size=len(items),
        labelled=sum(item.label is not None for item in items),
        **details,
    )
    with connection.cursor() as cursor:
        for start in range(0, len(items), _BATCH):
            progress("Storing items", start, len(items))
            rows = [_row(*pair) for pair in enumerate(items[start : start + _BATCH], start)]
            cursor.execute(_INSERT, [dataset.pk, json.dumps(rows)])
    return dataset


def stored_copy(content: str) -> Dataset | None:
    """The dataset whose items have this digest, if any. Call it within a transaction.

    Until that ends, nobody else can delete the dataset or store the same items.
    """
    _lock("items", content)
    while dataset := queries.with_digest(content):
        with suppress(Conflict):  # It has just been deleted.
            hold(dataset)
            return dataset
    return None


@transaction.atomic
def add_alias(dataset: Dataset, name: str) -> Dataset:
    """Let the name stand for the dataset, unless it stands for the same items already."""
    hold(dataset)
    if stored := _claim(name, dataset.digest):
        return stored
    appended = Func(F("aliases"), Value(name), function="array_append")
    Dataset.objects.filter(pk=dataset.pk).update(aliases=appended)
    dataset.refresh_from_db()
    return dataset


@transaction.atomic
def move_alias(dataset: Dataset, name: str) -> Dataset:
    """Let the name stand for this dataset, in place of any other that it was an alias of."""
    _lock("name", name)
    removed = Func(F("aliases"), Value(name), function="array_remove")
    Dataset.objects.filter(aliases__contains=[name]).update(aliases=removed)
    return add_alias(dataset, name)


@transaction.atomic
def sample_dataset(dataset: Dataset, *, name: str, size: int, seed: int, **filters: str) -> Dataset:
    """A dataset of `size` of the items that `select_items` gives for these filters.

    Items are drawn by a hash of the seed and their id, so a sample is the same on any machine,
    and is part of every larger one with that seed.
    """
    hold(dataset)
    pool = queries.select_items(dataset, **filters)
    keys = dict(pool.values_list("key", "pk"))
    if not 0 < size <= len(keys):
        raise InputError(
            f"A sample of {size:,} cannot be drawn from {len(keys):,} items.", field="size"
        )
    drawn = heapq.nsmallest(size, keys, lambda k: hashlib.sha256(f"{seed}:{k}".encode()).digest())
    among = ", ".join(f"{field} {quoted(value)}" for field, value in filters.items() if value)
    return create_dataset(
        name,
        queries.core_items(dataset.items.filter(pk__in=[keys[key] for key in drawn])),
        description=f"A sample, with seed {seed}, from the {len(keys):,} items of {dataset}"
        + (f" that match {among}." if among else "."),
        source=f"{dataset} ({dataset.digest[:12]})",
        licence=dataset.licence,
        credit=dataset.credit,
        split=dataset.split,
        model_labelled=dataset.model_labelled,
    )


def delete_dataset(dataset: Dataset) -> None:
    delete_unless_used(dataset)


def load_practice_datasets() -> None:
    for kind in Kind:
        create_dataset(
            f"practice-{kind}",
            read_items(Path(__file__).with_name("practice") / f"{kind}.tsv").items,
            description="Everyday causes, for trying things out. A language model wrote and "
            "labelled these items, so they are no benchmark.",
            credit="Model-written for causalweb",
            model_labelled=True,
        )


def _claim(name: str, content: str) -> Dataset | None:
    """Lock the name until the transaction ends, and give the dataset that has it, if any."""
    check_name(name)
    _lock("name", name)
    stored = queries.find_dataset(name)
    if stored and stored.digest != content:
        raise Conflict(
            f"The name {quoted(name)} is taken by a dataset with other items, and a dataset "
            "never changes. Choose another name, or delete that dataset first.",
            field="name",
        )
    hold(stored)
    return stored


def _lock(kind: str, key: str) -> None:
    """Take turns until the transaction ends. Items are locked before a name, against deadlocks."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT pg_advisory_xact_lock(hashtextextended(%s, 0))", [f"dataset {kind} {key}"]
        )


def _check_items(items: Sequence[AnyItem]) -> None:
    if not items:
        raise InputError("A dataset needs at least one item.")
    if len(kinds := {item.kind.value for item in items}) > 1:
        raise InputError(f"A dataset holds one kind of item, not {' and '.join(sorted(kinds))}.")
    ((key, count),) = Counter(item.key for item in items).most_common(1)
    if count > 1:
        raise InputError(f"{count} items have the id {quoted(key)}. Each needs its own.")


def _row(position: int, item: AnyItem) -> dict[str, object]:
    hidden = {"label": item.label, "tags": item.tags, "note": item.note, "votes": dict(item.votes)}
    return {"position": position, "key": item.key, "content": item.content(), **hidden}
