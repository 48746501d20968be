"""Uploaded files, kept under a key until they are imported or discarded, or else for a week.

Each run that reads them starts that week afresh.
"""

import hashlib
import os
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
from filelock import FileLock

from causalweb.core.errors import CausalwebError, NotFound

KEPT_DAYS = 7
GONE = f"The upload is gone: one is kept for {KEPT_DAYS} days. Upload it again."

_KEY = "[0-9a-f]{32}"


def keep(files: Iterable[UploadedFile]) -> str:
    return _store(uuid.uuid4().hex, files)


def keep_for(owner: str, file: UploadedFile) -> str:
    """Keep a small file under a key that it gets again when it is sent again for this owner."""
    digest = hashlib.sha256(repr((owner, file.name, file.read())).encode()).hexdigest()
    return key if is_kept(key := digest[:32]) else _store(key, [file])


@contextmanager
def kept_unless_refused(files: Iterable[UploadedFile]) -> Iterator[str]:
    """Keep the files, but discard them on a refusal: a script has no preview to return to."""
    key = keep(files)
    try:
        yield key
    except CausalwebError:
        discard(key)
        raise


def folder(key: str) -> Path:
    if not re.fullmatch(_KEY, key):
        raise NotFound(GONE)
    return _root() / key


def is_kept(key: str) -> bool:
    return bool(re.fullmatch(_KEY, key)) and folder(key).is_dir()


def paths(key: str) -> list[Path]:
    if not is_kept(key):
        raise NotFound(GONE)
    return sorted(folder(key).iterdir())


def discard(key: str) -> None:
    shutil.rmtree(folder(key), ignore_errors=True)


@contextmanager
def receipt(key: str) -> Iterator[Path]:
    """Lock and give the file that holds the address the upload led to. It outlasts the upload."""
    path = _receipts() / folder(key).name
    with FileLock(path.with_suffix(".lock")):
        yield path


def without_folders(message: str) -> str:
    """A message with each upload called by the name that its sender knows."""
    return re.sub(rf"{re.escape(str(_root()))}/{_KEY}/", "", message)


@contextmanager
def by_their_names() -> Iterator[None]:
    """Puts an error's message through `without_folders`."""
    try:
        yield
    except CausalwebError as error:
        error.args = (without_folders(str(error)),)
        raise


def renew(path: Path) -> None:
    """Start its week afresh, if it is there."""
    with suppress(FileNotFoundError):
        os.utime(path)


def discard_forgotten() -> None:
    """For the worker, which first renews those that its runs still need."""
    discard_old([*_root().glob("*"), *_receipts().glob("*")])


def discard_old(entries: Iterable[Path]) -> None:
    for entry in entries:
        with suppress(OSError):  # another request has just discarded it
            if entry.stat().st_mtime < time.time() - KEPT_DAYS * 24 * 3600:
                (shutil.rmtree if entry.is_dir() else os.remove)(entry)


def _store(key: str, files: Iterable[UploadedFile]) -> str:
    storage = FileSystemStorage(
        folder(key), file_permissions_mode=0o600, directory_permissions_mode=0o700
    )
    for file in files:
        storage.save(file.name, file, max_length=200)
    return key


def _root() -> Path:
    return settings.HOME / "uploads"


def _receipts() -> Path:
    return settings.HOME / "receipts"
