"""Keeps the worker running beside the web server."""

import logging
import os
import subprocess
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager

logger = logging.getLogger(__name__)

RESTART_SECONDS = 1
GRACE_SECONDS = 5


@contextmanager
def supervised_worker() -> Iterator[None]:
    stopping = threading.Event()
    supervisor = threading.Thread(target=_supervise, args=[stopping], name="supervisor")
    supervisor.start()
    try:
        yield
    finally:
        stopping.set()
        supervisor.join()


def _supervise(stopping: threading.Event) -> None:
    while not stopping.is_set():
        worker = subprocess.Popen(
            [sys.executable, "-P", "-m", "causalweb", "worker", "--with-parent"],
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},  # the same code as ours
            stdin=subprocess.PIPE,  # closes when we end, however we end
            start_new_session=True,  # Ctrl-C is for us, and we stop it in order
        )
        while worker.poll() is None:
            if stopping.wait(0.2):
                _stop(worker)
                return
        logger.warning("The worker ended with code %s. Starting another.", worker.returncode)
        stopping.wait(RESTART_SECONDS)


def _stop(worker: subprocess.Popen) -> None:
    worker.terminate()
    try:
        worker.wait(GRACE_SECONDS)
    except subprocess.TimeoutExpired:
        worker.kill()
        worker.wait()
