"""The files of a run: its uploads, and the work that a later run of the same can resume from.

Its uploads are those of its arguments that are called `upload`, or end in `_upload`.
"""

import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from django.conf import settings

from causalweb.core.corpus.workspace import key_of
from causalweb.runs.models import Run
from causalweb.runs.queries import active_runs
from causalweb.web import uploads

_PREFIX = "run-"


def uploads_of(run: Run) -> list[str]:
    named = run.arguments.items()
    return [key for name, key in named if key and name.rpartition("_")[2] == "upload"]


@contextmanager
def work_folder(run: Run) -> Iterator[Path]:
    """A folder for the run's shards, which only success removes."""
    folder = _work_folder(run)
    try:
        yield folder
        shutil.rmtree(folder, ignore_errors=True)
    finally:
        uploads.renew(folder)


def renew(run: Run) -> None:
    for folder in _folders_of(run):
        uploads.renew(folder)


def spare_bytes(run: Run) -> int:
    """What `discard` would free."""
    files = (path for folder in _spare(run) for path in folder.rglob("*") if path.is_file())
    return sum(file.stat().st_size for file in files)


def discard(run: Run) -> int:
    """Delete those that no run under way needs. Gives the bytes that they took."""
    freed = spare_bytes(run)
    for folder in _spare(run):
        shutil.rmtree(folder, ignore_errors=True)
    return freed


def discard_forgotten() -> None:
    for run in active_runs():
        renew(run)
    uploads.discard_forgotten()
    uploads.discard_old((settings.HOME / "shards").glob(f"{_PREFIX}*"))


def _spare(run: Run) -> set[Path]:
    needed = {folder for other in active_runs() for folder in _folders_of(other)}
    return _folders_of(run) - needed


def _folders_of(run: Run) -> set[Path]:
    return {_work_folder(run), *map(uploads.folder, uploads_of(run))}


def _work_folder(run: Run) -> Path:
    key = key_of(run.kind, run.arguments.get("name", run.title), run.arguments.get("upload"))
    return settings.HOME / "shards" / f"{_PREFIX}{key}"
