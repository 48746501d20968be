import multiprocessing
import os
import subprocess
import sys

import pytest

from causalweb.core.corpus import pool
from causalweb.core.errors import CausalwebError

BATCHES = [(number, "x" * number) for number in range(1, 30)]


def test_little_text_starts_no_worker():
    results = pool.run_in_order(lambda text: os.getpid(), iter(BATCHES), workers=2)
    assert {process for _, process in results} == {os.getpid()}


def test_results_come_in_order_and_stopping_early_ends_the_workers(monkeypatch):
    monkeypatch.setattr(pool, "POOL_CHARACTERS", 10)
    results = pool.run_in_order(len, iter(BATCHES), workers=2)
    assert [next(results) for _ in range(12)] == [(number, number) for number in range(1, 13)]
    assert multiprocessing.active_children()
    results.close()
    assert not multiprocessing.active_children()


def test_a_dead_worker_is_reported(monkeypatch):
    monkeypatch.setattr(pool, "POOL_CHARACTERS", 1)
    with pytest.raises(CausalwebError, match="A worker died"):
        list(pool.run_in_order(exec, iter([(1, "import os; os._exit(1)")]), workers=2))


def test_workers_exit_with_a_killed_parent():
    script = """
from causalweb.core.corpus import pool
pool.POOL_CHARACTERS = 1
work = "import time; print('working', flush=True); time.sleep(120)"
list(pool.run_in_order(exec, iter([(1, work)]), workers=2))
"""
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen([sys.executable, "-c", script], **pipes) as parent:
        assert parent.stdout.readline() == b"working\n"
        parent.kill()
        # The pipe closes only when every process that inherited it has gone.
        assert parent.communicate(timeout=30)[0] == b""
