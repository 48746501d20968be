"""The kinds of run. Each app registers its own in `ready()`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from causalweb.core.progress import Progress
from causalweb.runs.models import Run


@dataclass(frozen=True, kw_only=True)
class RunKind:
    """`work` reads the run's arguments and returns its result, both as JSON.

    It runs in one transaction, so what it writes on Django's connection is seen only if it
    finishes. Long runs have a queue of their own, and short ones never wait behind them.
    """

    name: str
    work: Callable[[Run, Progress], dict[str, Any]]
    result_url: Callable[[Run], str]
    is_long: bool = False


KINDS: dict[str, RunKind] = {}


def register(kind: RunKind) -> None:
    KINDS[kind.name] = kind
