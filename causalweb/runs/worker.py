"""The worker: one thread for short runs and one for long ones."""

import logging
import secrets
import threading
import time
from collections.abc import Callable
from functools import partial

from django.db import Error, connection

from causalweb.runs.actions import mark_lost
from causalweb.runs.execution import execute_next
from causalweb.runs.files import discard_forgotten
from causalweb.runs.kinds import KINDS
from causalweb.web.locks import Lock, holding

logger = logging.getLogger(__name__)

_POLL_SECONDS = 0.25
_RETRY_SECONDS = 2
_SWEEP_SECONDS = 3600


def work(*, while_: Callable[[], bool]) -> None:
    """A run that is under way when this returns is rolled back with the process, and found lost."""
    for is_long in (False, True):
        kinds = [kind.name for kind in KINDS.values() if kind.is_long == is_long]
        drain = partial(_through_outages, partial(_drain, kinds), while_)
        threading.Thread(target=drain, daemon=True).start()
    _through_outages(partial(_keep_watch, while_), while_)


def _drain(kinds: list[str]) -> None:
    if not execute_next(kinds):
        time.sleep(_POLL_SECONDS)


def _keep_watch(while_: Callable[[], bool]) -> None:
    with holding(Lock.WORKER, secrets.randbits(31)):
        next_sweep = time.monotonic()
        while while_():
            mark_lost()
            if time.monotonic() >= next_sweep:
                discard_forgotten()
                next_sweep = time.monotonic() + _SWEEP_SECONDS
            time.sleep(_POLL_SECONDS)


def _through_outages(step: Callable[[], None], while_: Callable[[], bool]) -> None:
    while while_():
        try:
            step()
        except Error as error:
            logger.warning("The worker is waiting for the database: %s", error)
            connection.close()
            time.sleep(_RETRY_SECONDS)
    connection.close()
