"""Uploaded files, kept under a random key until the preview or run that reads them is over."""

import re
import shutil
import time
import uuid
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from django.conf import settings
from django.core.files.storage import FileSystemStorage
from django.core.files.uploadedfile import UploadedFile

from causalweb.core.errors import CausalwebError, NotFound

KEPT_DAYS = 7


def keep(files: Iterable[UploadedFile]) -> str:
    _discard_forgotten()
    key = uuid.uuid4().hex
    storage = FileSystemStorage(
        _root() / key, file_permissions_mode=0o600, directory_permissions_mode=0o700
    )
    for file in files:
        storage.save(file.name, file, max_length=200)
    return key


@contextmanager
def kept_unless_refused(files: Iterable[UploadedFile]) -> Iterator[str]:
    """Keep the files, but discard them on a refusal: a script has no preview to return to."""
    key = keep(files)
    try:
        yield key
    except CausalwebError:
        discard(key)
        raise


def paths(key: str) -> list[Path]:
    if not re.fullmatch("[0-9a-f]{32}", key) or not (_root() / key).is_dir():
        raise NotFound(f"The upload is gone: one is kept for {KEPT_DAYS} days. Upload it again.")
    return sorted((_root() / key).iterdir())


def discard(key: str) -> None:
    shutil.rmtree(paths(key)[0].parent)


def without_folders(message: str) -> str:
    """A message with each upload called by the name that its sender knows."""
    return re.sub(rf"{re.escape(str(_root()))}/[0-9a-f]{{32}}/", "", message)


def _root() -> Path:
    return settings.HOME / "uploads"


def _discard_forgotten() -> None:
    for folder in _root().glob("*"):
        with suppress(FileNotFoundError):  # another request has just discarded it
            if folder.stat().st_mtime < time.time() - KEPT_DAYS * 24 * 3600:
                shutil.rmtree(folder, ignore_errors=True)
