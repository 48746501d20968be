import multiprocessing
import os
import signal
import subprocess
import sys
import time
from functools import partial
from pathlib import Path

import psutil
import pytest

import causalweb
from causalweb.core.corpus import harvest
from causalweb.core.corpus.runners import on_this_machine
from causalweb.core.errors import CausalwebError
from causalweb.core.progress import silent
from tests import planted

PRACTICE = Path(causalweb.__file__).parent / "networks" / "data" / "practice.txt"


def test_cancelling_ends_the_workers_in_the_middle_of_their_tasks():
    def cancel():
        raise InterruptedError

    tasks = [(n, partial(time.sleep, 600)) for n in range(2)] + [(2, partial(len, "x" * 10**6))]
    with pytest.raises(InterruptedError), on_this_machine(2) as runner:
        list(runner.stream(tasks, cancel))
    assert not multiprocessing.active_children()


def test_a_dead_worker_is_reported():
    with pytest.raises(CausalwebError, match="A worker died"), on_this_machine(2) as runner:
        runner.run([partial(os._exit, 1)], silent, "")


def test_workers_exit_with_a_killed_parent():
    script = """
from functools import partial
from causalweb.core.corpus.runners import on_this_machine
work = partial(exec, "import time; print('working', flush=True); time.sleep(120)")
with on_this_machine(2) as runner:
    runner.run([work], lambda *_: None, "")
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as parent:
        assert parent.stdout.readline() == b"working\n"
        parent.kill()
        # The pipe closes only when every process that inherited it has gone.
        assert parent.communicate(timeout=30)[0] == b""


@pytest.fixture
def cluster():
    from distributed import LocalCluster

    with LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        dashboard_address="127.0.0.1:0",
        scheduler_kwargs={"dashboard": False},
        worker_dashboard_address="127.0.0.1:0",
        dashboard=False,
    ) as cluster:
        yield cluster


def test_dask_with_a_worker_killed_midway_gives_the_same_network(cluster, small_batches, write):
    family = [psutil.Process(), *(psutil.Process(w.pid) for w in cluster.workers.values())]
    sockets = [c for process in family for c in process.net_connections() if c.status == "LISTEN"]
    assert {socket.laddr.ip for socket in sockets} == {"127.0.0.1"}
    paths, victims = [PRACTICE, write("z.txt", "Ice causes falls.")], [cluster.workers[0].pid]

    def kill_one(step, done=0, total=None):
        if victims and total and done > total / 4:
            os.kill(victims.pop(), signal.SIGKILL)

    with (
        harvest(paths, scheduler=cluster.scheduler_address, progress=kill_one) as there,
        harvest(paths) as here,
    ):
        assert not victims
        assert (there.network.digest, there.report) == (here.network.digest, here.report)
        assert list(there.statements()) == list(here.statements())


def test_dask_gives_the_same_claims(cluster, write):
    planted.need_pipeline()
    paths = write("a.txt", "Ice causes falls."), write("b.txt", "Smoking causes cancer.")
    with (
        harvest(paths, claims=True, scheduler=cluster.scheduler_address) as there,
        harvest(paths, claims=True) as here,
    ):
        assert list(there.claims()) == list(here.claims()) != []


def test_a_scheduler_that_is_no_address():
    with pytest.raises(CausalwebError, match="No Dask scheduler answers"):
        harvest([PRACTICE], scheduler="nonesuch://127.0.0.1").__enter__()
