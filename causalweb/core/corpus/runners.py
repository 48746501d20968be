"""Where tasks run: in this process, in workers on this machine, or on a Dask cluster."""

import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Executor, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TypeVar

from causalweb.core.errors import CausalwebError, InputError, quoted
from causalweb.core.progress import Progress

Key = TypeVar("Key")
Result = TypeVar("Result")

# At Python's default threshold, the garbage collector takes a tenth of a worker's time.
_OBJECTS_A_COLLECTION = 50_000


@dataclass(frozen=True)
class Runner:
    """Runs tasks, each a picklable callable with no arguments that is safe to run twice."""

    executor: Executor | None = None
    workers: int = 1

    def stream(
        self, tasks: Iterable[tuple[Key, Callable[[], Result]]], pulse: Callable[[], None]
    ) -> Iterator[tuple[Key, Result]]:
        """Results as they come, with few tasks taken ahead. `pulse` may cancel it by raising."""
        running: dict[Future[Result], Key] = {}

        def finished(*, leaving: int) -> Iterator[tuple[Key, Result]]:
            while len(running) > leaving:
                for future in wait(running, timeout=1, return_when=FIRST_COMPLETED).done:
                    yield running.pop(future), future.result()
                pulse()

        for key, task in tasks:
            if self.executor:
                running[self.executor.submit(task)] = key
                yield from finished(leaving=3 * self.workers)
            else:
                yield key, task()
                pulse()
        yield from finished(leaving=0)

    def run(
        self, tasks: Sequence[Callable[[], Result]], progress: Progress, step: str
    ) -> list[Result]:
        """Every task's result, in the order of the tasks."""
        results: dict[int, Result] = {}
        progress(step, 0, len(tasks))
        stream = self.stream(enumerate(tasks), lambda: progress(step, len(results), len(tasks)))
        results.update(stream)
        return [results[index] for index in range(len(tasks))]


def core_count() -> int:
    """The cores that this process may use, which in a container can be few of the machine's."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


@contextmanager
def on_this_machine(workers: int) -> Iterator[Runner]:
    if workers < 1:
        raise InputError(f"The work cannot run on {workers} workers. Give 1 or more.")
    if workers == 1:
        yield Runner()
        return
    # A forked worker would inherit its parent's database connections, and the locks they hold.
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)
    # On the way out the pipe closes first, so that nobody waits for a task that is under way.
    with ProcessPoolExecutor(workers, context, _hold_on, (lifeline,)) as pool, lifeline, held:
        try:
            yield Runner(pool, workers)
        except BrokenProcessPool as error:
            raise CausalwebError(
                "A worker died, perhaps for lack of memory: try fewer workers. In a script of your "
                'own, harvest under `if __name__ == "__main__":`.'
            ) from error


@contextmanager
def on_dask(address: str, folder: Path) -> Iterator[Runner]:
    try:
        from distributed import Client, KilledWorker
    except ImportError as error:
        raise CausalwebError("A scheduler needs Dask: pip install 'causalweb[dask]'") from error
    try:
        client = Client(address, timeout=5, set_as_default=False)
    except (OSError, ValueError) as error:
        raise InputError(
            f"No Dask scheduler answers at {quoted(address)}. Give the address that "
            "`dask scheduler` printed, such as tcp://127.0.0.1:8786."
        ) from error
    with client:
        if not (sees := client.run(partial(os.path.isdir, folder))):
            raise CausalwebError("The Dask cluster has no workers. Start some with `dask worker`.")
        if not all(sees.values()):
            problem = "some of the cluster's workers cannot see this folder. Give a shared one."
            raise InputError(problem, path=folder.parent)
        try:
            yield Runner(client.get_executor(pure=False), sum(client.nthreads().values()))
        except KilledWorker as error:
            problem = "One task killed several workers, perhaps for lack of memory."
            raise CausalwebError(problem) from error


def _hold_on(lifeline: Connection) -> None:
    """Set up a worker: it ignores Ctrl-C, and exits when the parent closes the pipe or dies."""

    def exit_when_cut() -> None:
        with suppress(EOFError):
            lifeline.recv_bytes()
        os._exit(0)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    os.nice(10)  # a judge who waits for a page on this machine comes first
    threading.Thread(target=exit_when_cut, daemon=True).start()
