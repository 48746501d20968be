"""Where the work runs: in this process, or in a pool of workers on this machine."""

import multiprocessing
import os
import signal
import threading
from collections import deque
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from itertools import chain
from typing import TypeVar

from causalweb.core.errors import CausalwebError

Key = TypeVar("Key")
Result = TypeVar("Result")

# Less text than this is done before workers would have started.
POOL_CHARACTERS = 10_000_000


def core_count() -> int:
    """The cores that this process may use, which in a container can be few of the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def run_in_order(
    work: Callable[[str], Result], batches: Iterator[tuple[Key, str]], *, workers: int
) -> Generator[tuple[Key, Result], None, None]:
    """Each batch's key with the result of `work` on its text, in the order of the batches."""
    first, size = [], 0
    for batch in batches:
        first.append(batch)
        if (size := size + len(batch[1])) >= POOL_CHARACTERS:
            break
    if workers == 1 or size < POOL_CHARACTERS:
        yield from ((key, work(text)) for key, text in chain(first, batches))
    else:
        yield from _run_in_pool(work, chain(first, batches), workers)


def _run_in_pool(
    work: Callable[[str], Result], batches: Iterator[tuple[Key, str]], workers: int
) -> Iterator[tuple[Key, Result]]:
    # A forked worker would inherit its parent's database connections, and the locks they hold.
    pool = ProcessPoolExecutor(workers, multiprocessing.get_context("spawn"), _follow_parent)
    running: deque[tuple[Key, Future[Result]]] = deque()
    try:
        for key, text in batches:
            running.append((key, pool.submit(work, text)))
            if len(running) > 4 * workers:
                oldest, future = running.popleft()
                yield oldest, future.result()
        yield from ((key, future.result()) for key, future in running)
    except BrokenProcessPool as error:
        raise CausalwebError(
            "A worker died, perhaps for lack of memory: try fewer workers. In a script of your "
            'own, harvest under `if __name__ == "__main__":`.'
        ) from error
    finally:
        pool.shutdown(cancel_futures=True)


def _follow_parent() -> None:
    """Leave Ctrl-C to the parent, and exit when it does, however it ends."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_exit_after_parent, daemon=True).start()


def _exit_after_parent() -> None:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    os._exit(1)
