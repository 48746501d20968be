"""Judges' answers have threads of their own, so a crowd and slow pages do not queue together."""

import re
from typing import Any

from waitress.task import ThreadedTaskDispatcher

# A study's judges take turns at its lock. A third thread would only take the interpreter from the
# one whose turn it is: with eight, 50 judges wait ten times as long.
ANSWER_THREADS = 2
OTHER_THREADS = 8

ANSWERING = re.compile(r"/studies/[^/]+/judge/[^/]+/\d+/|/api/v1/studies/[^/]+/(next|judgments)/")


class Lanes:
    """Stands where waitress has one pool of threads."""

    def __init__(self) -> None:
        self._answers, self._others = ThreadedTaskDispatcher(), ThreadedTaskDispatcher()
        self._answers.set_thread_count(ANSWER_THREADS)
        self._others.set_thread_count(OTHER_THREADS)

    def add_task(self, channel: Any) -> None:
        path = getattr(channel.requests[0], "path", "")  # which a malformed request lacks
        (self._answers if ANSWERING.fullmatch(path) else self._others).add_task(channel)

    def shutdown(self) -> None:
        self._answers.shutdown()
        self._others.shutdown()
