"""From files to a dataset: at once if that is quick, and otherwise as a run."""

from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, Unpack, cast

from django.db import transaction
from django.urls import reverse

from causalweb.accounts.models import User
from causalweb.core.items import Kind, digest, read_items
from causalweb.core.progress import Progress, silent
from causalweb.core.tables import Account, Choices
from causalweb.datasets import actions, catalog
from causalweb.datasets.models import Details
from causalweb.datasets.queries import find_dataset
from causalweb.runs import kinds
from causalweb.runs.files import discard
from causalweb.runs.models import Run
from causalweb.runs.once import enqueue_once
from causalweb.web import uploads
from causalweb.web.names import check_name
from causalweb.web.previews import filled_in

QUICK_BYTES = 2_000_000


class Imported(Account):
    """An import's result. If `created` is false, the dataset `name` had the items already."""

    name: str
    kind: str
    items: int
    labelled: int
    split: str | None
    digest: str
    created: bool


def import_files(
    name: str,
    paths: Sequence[Path],
    *,
    kind: str | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str = "",
    count_from: int | None = None,
    progress: Progress = silent,
    **details: Unpack[Details],
) -> Imported:
    """Make a dataset of the files' items or, if they are stored already, give theirs the name."""
    check_name(name)
    reading = read_items(
        *paths,
        kind=Kind(kind) if kind else None,
        columns=columns,
        sheet=sheet,
        count_from=count_from,
        progress=progress,
    )
    content = digest(reading.items)
    found = Details(source=", ".join(path.name for path in paths), left_out=dict(reading.left_out))
    given = cast(Details, {field: value for field, value in details.items() if value})
    details = catalog.known_details(content) | found | given
    with transaction.atomic():
        if copy := actions.stored_copy(content):
            dataset = actions.add_alias(copy, name)
        else:
            dataset = actions.create_dataset(name, reading.items, progress=progress, **details)
    return Imported(
        name=dataset.name,
        kind=dataset.kind,
        items=dataset.size,
        labelled=dataset.labelled,
        split=dataset.split or None,
        digest=content,
        created=copy is None,
        **reading.account,
    )


def import_benchmark(
    key: str, *, name: str = "", progress: Progress = silent, **details: Unpack[Details]
) -> Imported:
    paths = [catalog.fetch(file, progress) for file in catalog.get_benchmark(key).files]
    return import_files(name or key, paths, progress=progress, **details)


def start_benchmark(key: str, *, name: str = "", user: User) -> Imported | Run:
    benchmark = catalog.get_benchmark(key)
    check_name(name or key)
    if all(map(catalog.local_copy, benchmark.files)):
        return import_benchmark(key, name=name)
    return enqueue_once(IMPORT, f"Import {benchmark.title}", {"key": key, "name": name}, user=user)


def start_upload(upload: str, *, name: str, user: User, **options: Any) -> Imported | Run:
    """Import kept files. The options are those of `import_files`."""
    check_name(name)
    if is_quick(uploads.paths(upload)):
        imported = _import_upload(upload, name=name, **options)
        uploads.discard(upload)
        return imported
    arguments = {"upload": upload, "name": name, **options}
    return enqueue_once(IMPORT, f"Import the dataset {name}", arguments, user=user)


def options_of(choices: Choices) -> dict[str, Any]:
    """The choices as arguments of `import_files` and of `read_items`."""
    return {
        "kind": Kind(choices.shape) if choices.shape else None,
        "columns": choices.columns,
        "sheet": choices.sheet,
        "count_from": choices.count_from,
    }


def is_quick(paths: Sequence[Path]) -> bool:
    return sum(path.stat().st_size for path in paths) <= QUICK_BYTES


def in_words(imported: Imported) -> str:
    name, count = imported["name"], f"{imported['items']:,} {imported['kind']} item"
    count += "s" if imported["items"] != 1 else ""
    if not imported["created"]:
        return (
            f"The dataset {name} already holds exactly what was read ({count}), so nothing was "
            "stored again and its details stay. It answers to the name you gave."
        )
    return f"Imported {count} as {name}, {imported['labelled']:,} with a gold label."


def _import_upload(upload: str, *, name: str, **options: Any) -> Imported:
    with uploads.by_their_names():
        return import_files(name, uploads.paths(upload), **options)


def _work(run: Run, progress: Progress) -> dict[str, Any]:
    if "upload" in run.arguments:
        transaction.on_commit(partial(discard, run))  # unless another import of it is waiting
        return dict(_import_upload(**run.arguments, progress=progress))
    return dict(import_benchmark(**run.arguments, progress=progress))


def _result_url(run: Run) -> str:
    dataset = find_dataset((run.result or {})["name"])
    return dataset.get_absolute_url() if dataset else ""


def _form_url(run: Run) -> str:
    """An upload's preview, while its files are kept. A benchmark has nothing to fill in."""
    fields = dict(run.arguments)
    if not uploads.is_kept(key := fields.pop("upload", "")):
        return ""
    fields |= {"shape": fields.pop("kind", None), **(fields.pop("columns", None) or {})}
    return reverse("datasets:preview", args=[key], query=filled_in(fields))


IMPORT = kinds.RunKind(name="import_items", work=_work, result_url=_result_url, form_url=_form_url)
