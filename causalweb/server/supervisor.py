"""Keeps the page process and the worker running beside the web server."""

import logging
import os
import subprocess
import sys
import time
from collections.abc import Mapping, Sequence
from typing import NoReturn, Self

logger = logging.getLogger(__name__)

WATCH_SECONDS = 0.5
GRACE_SECONDS = 5


class Child:
    """A Python process that runs while this context is open.

    It must end when its standard input closes, which happens however we end.
    """

    def __init__(
        self,
        name: str,
        arguments: Sequence[str],
        *,
        environment: Mapping[str, str] = {},
        pass_fds: Sequence[int] = (),
    ) -> None:
        self._name, self._arguments, self._pass_fds = name, arguments, pass_fds
        same_code = {"PYTHONPATH": os.pathsep.join(sys.path)}
        self._environment = {**environment, **os.environ, **same_code}

    def __enter__(self) -> Self:
        self._start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._process.terminate()
        try:
            self._process.communicate(timeout=GRACE_SECONDS)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()

    def restart_if_ended(self) -> None:
        if (code := self._process.poll()) is not None:
            logger.warning("The %s ended with code %s. Starting another.", self._name, code)
            self._start()

    def _start(self) -> None:
        # A new interpreter, since a fork of one with threads is not safe, least of all on macOS.
        self._process = subprocess.Popen(
            [sys.executable, "-P", *self._arguments],
            env=self._environment,
            pass_fds=self._pass_fds,
            stdin=subprocess.PIPE,
            start_new_session=True,  # Ctrl-C is for us, and we stop it in order
        )


def supervise(children: Sequence[Child]) -> NoReturn:
    while True:
        time.sleep(WATCH_SECONDS)
        for child in children:
            child.restart_if_ended()
