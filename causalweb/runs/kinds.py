"""The kinds of run. Each app registers its own in `ready()`."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from causalweb.core.progress import Progress
from causalweb.runs.models import Run

LastStep = Callable[[], dict[str, Any]]


@dataclass(frozen=True, kw_only=True)
class RunKind:
    """`work` reads the run's arguments and returns its result, both as JSON.

    It runs in one transaction, so nothing that it writes is seen unless it finishes. Work that
    `is_resumable` runs outside one, and what it has stored stays. It may return its last step,
    which then gives the result, in the transaction that ends the run.

    Long runs have a queue of their own, and short ones never wait behind them.

    `result_url` is empty once the result has been deleted. `form_url` is the address of the form
    that started a run, with a query that fills it in, or empty if there is none.

    `check` raises if a run with these arguments could not work, as when the name of its result is
    taken. It need not look for the run's uploads, or for what the run `uses`.
    """

    name: str
    work: Callable[[Run, Progress], dict[str, Any] | LastStep]
    result_url: Callable[[Run], str]
    form_url: Callable[[Run], str] | None = None
    check: Callable[[Run], object] = lambda run: None
    is_long: bool = False
    is_resumable: bool = False


KINDS: dict[str, RunKind] = {}


def register(kind: RunKind) -> None:
    KINDS[kind.name] = kind
