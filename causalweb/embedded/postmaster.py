"""Postgres's main process, as its lock file names it."""

import signal
import time
from contextlib import suppress
from pathlib import Path

import psutil

from causalweb.embedded.files import SOCKET_NAME

_PID_FILE = "postmaster.pid"


def find(data: Path) -> psutil.Process | None:
    """The process in the lock file, if it is alive and is a Postgres."""
    with suppress(FileNotFoundError, ValueError, IndexError, psutil.NoSuchProcess):
        process = psutil.Process(int((data / _PID_FILE).read_bytes().split()[0]))
        if _is_alive(process) and process.name() in ("postgres", "postmaster"):
            return process
    return None


def clear_stale_locks(data: Path) -> None:
    """Postgres takes any process with its old id for itself, and then refuses to start.

    That happens after a reboot, and in a container where nothing reaps the dead.
    """
    if find(data) is None:
        for name in (_PID_FILE, f"{SOCKET_NAME}.lock"):
            (data / name).unlink(missing_ok=True)


def stop(process: psutil.Process, *, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    with suppress(psutil.NoSuchProcess):
        process.send_signal(signal.SIGINT)  # Postgres's "fast" shutdown
        while _is_alive(process) and time.monotonic() < deadline:
            time.sleep(0.01)


def _is_alive(process: psutil.Process) -> bool:
    return process.status() != psutil.STATUS_ZOMBIE
