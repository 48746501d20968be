import threading
import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from causalweb.networks import cache
from causalweb.networks.actions import store_network
from causalweb.networks.counts import counts_of
from tests.factories import network_of


def claiming(size):
    """A cached function whose results claim this size, and the arguments that it has run for."""
    calls = []

    @cache.kept(size=lambda result: size)
    def function(argument):
        calls.append(argument)
        return np.array([argument])

    return function, calls


def test_what_was_used_longest_ago_leaves_once_the_bytes_pass_the_budget():
    third, calls = claiming(cache.BUDGET * 3 // 10)
    for argument in (1, 2, 3, 1, 4, 1, 3, 2):
        assert third(argument) == [argument]
    assert calls == [1, 2, 3, 4, 2]


def test_a_result_larger_than_the_budget_is_kept_but_never_beside_another():
    (giant, calls), (small, _) = claiming(cache.BUDGET * 3), claiming(1000)
    first = weakref.ref(giant(1))
    small(1)
    assert giant(1) is first()
    giant(2)
    assert (calls, first()) == ([1, 2], None)


def test_a_result_without_a_size_counts_by_its_pickle_and_is_never_shared():
    calls = []

    @cache.kept()
    def function(argument):
        calls.append(argument)
        return [bytes(cache.BUDGET // 100)]

    function(1).clear()
    assert (len(function(1)), calls) == (1, [1])
    giant, _ = claiming(cache.BUDGET)
    for argument in range(2, 13):
        giant(1)
        function(argument)
    function(1)
    assert calls.count(1) == 2


def test_threads_that_want_one_result_compute_it_once():
    calls, together = [], threading.Barrier(6)

    @cache.kept()
    def slow():
        calls.append(1)
        time.sleep(0.05)
        return "done"

    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(lambda _: (together.wait(), slow())[1], range(6)))
    assert (answers, calls) == (["done"] * 6, [1])


def test_nothing_keeps_a_browsed_network_once_the_cache_has_dropped_it(staff_client):
    network = store_network(network_of({("rain", "flood"): 9, ("flood", "mud"): 4}), "n")
    for page in ("terms/", "terms/rain/", "pairs/", "try/?cause=rains&effect=floods"):
        assert staff_client.get(f"/explore/n/{page}").status_code == 200
    vocabulary = weakref.ref(counts_of(network).vocabulary)
    half, _ = claiming(cache.BUDGET // 2 - 1000)
    for argument in range(3):
        half(argument)
    assert vocabulary() is None
    assert list(counts_of(network).vocabulary) == ["flood", "mud", "rain"]
