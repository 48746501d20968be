"""The folder where shards wait. It outlasts a failure, so that the same work can resume."""

import hashlib
import json
import os
import pickle
import shutil
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from filelock import FileLock, Timeout

from causalweb.core.errors import Conflict, InputError

KEPT_DAYS = 7

_PREFIX = "causalweb-shards-"


def key_of(*identity: Any) -> str:
    return hashlib.sha256(json.dumps(identity, sort_keys=True).encode()).hexdigest()[:24]


@contextmanager
def workspace(parent: Path | None, key: str) -> Iterator[Path]:
    """A folder in `parent` that only success removes. With no parent, a temporary one."""
    if parent is None:
        with TemporaryDirectory(prefix=_PREFIX, ignore_cleanup_errors=True) as scratch:
            yield Path(scratch)
        return
    folder = parent.absolute() / f"{_PREFIX}{key}"
    lock = FileLock(folder / "lock", timeout=0)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        folder.touch()
        lock.acquire()
    except Timeout as error:
        raise Conflict("The same work is already under way. Wait for it, or stop it.") from error
    except OSError as error:
        raise InputError(f"cannot be written ({error.strerror}).", path=parent) from error
    try:
        _discard_forgotten(parent)
        yield folder
        shutil.rmtree(folder, ignore_errors=True)
    finally:
        lock.release()


def save(path: Path, *contents: Any) -> None:
    """Pickles, one after another, in a file that is there whole or not at all."""
    draft = path.with_name(f"{uuid.uuid4().hex}.draft")
    try:
        path.parent.mkdir(exist_ok=True)
        with draft.open("wb") as file:
            for content in contents:
                pickle.dump(content, file, protocol=5)
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    except OSError as error:
        raise Conflict(f"Cannot write in {path.parent} ({error.strerror}).") from error


def load(path: Path, place: int = 0) -> Any:
    with path.open("rb") as file:
        for _ in range(place):
            pickle.load(file)
        return pickle.load(file)


def _discard_forgotten(parent: Path) -> None:
    for folder in parent.glob(f"{_PREFIX}*"):
        with suppress(OSError):  # It is in use, or has just gone.
            if folder.stat().st_mtime < time.time() - KEPT_DAYS * 24 * 3600:
                with FileLock(folder / "lock", timeout=0):
                    shutil.rmtree(folder)
