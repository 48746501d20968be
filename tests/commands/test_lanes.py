import threading
from types import SimpleNamespace

import pytest
from django.urls import reverse

from causalweb.runs.management.lanes import ANSWER_THREADS, OTHER_THREADS, Lanes

ANSWERS = [
    reverse("annotate:assignment", args=["pilot", "token", 12]),
    reverse("api:judging-next", args=["pilot"]),
    reverse("api:judging-judgments", args=["pilot"]),
]
PAGE = reverse("annotate:review", args=["pilot", "token"])


def channel(path, service):
    return SimpleNamespace(requests=[SimpleNamespace(path=path)], service=service, cancel=service)


@pytest.mark.parametrize(
    ("busy", "asked"), [*((PAGE, answer) for answer in ANSWERS), (ANSWERS[0], PAGE)]
)
def test_answers_and_other_pages_do_not_wait_for_each_other(busy, asked):
    lanes, released, served = Lanes(), threading.Event(), threading.Event()
    for _ in range(ANSWER_THREADS + OTHER_THREADS):
        lanes.add_task(channel(busy, released.wait))
    lanes.add_task(channel(asked, served.set))
    was_served = served.wait(10)
    released.set()
    lanes.shutdown()
    assert was_served
