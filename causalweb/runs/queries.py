from causalweb.runs.kinds import KINDS
from causalweb.runs.models import Run
from causalweb.web.locks import Lock, held_keys


def worker_is_up() -> bool:
    return bool(held_keys(Lock.WORKER))


def result_url(run: Run) -> str | None:
    return KINDS[run.kind].result_url(run) if run.state == Run.State.DONE else None
