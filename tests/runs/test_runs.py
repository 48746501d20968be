import threading

import pytest
from django.db import connection

from causalweb.core.errors import InputError
from causalweb.runs import actions, worker
from causalweb.runs.execution import execute_now
from causalweb.runs.kinds import KINDS, RunKind
from causalweb.runs.models import Run
from causalweb.runs.queries import worker_is_up
from causalweb.web.models import SetupStep

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def kind(monkeypatch):
    def register(work, *, is_long=False):
        kind = RunKind(
            name=work.__name__, work=work, result_url=lambda run: "/it/", is_long=is_long
        )
        monkeypatch.setitem(KINDS, kind.name, kind)
        return kind

    return register


def double(run, progress):
    progress("Doubling", 1, 2)
    return {"doubled": run.arguments["number"] * 2}


def test_a_run_keeps_its_result_and_log_and_leads_to_them(kind, drain, staff_client):
    run = actions.enqueue(kind(double), "Double <b>4</b>", {"number": 4})
    page = staff_client.get(run.get_absolute_url()).text
    assert "No worker is up" in page
    assert "Double &lt;b&gt;4" in page

    drain()

    found = staff_client.get(f"/api/v1/runs/{run.pk}/").json()
    assert (found["state"], found["result"]) == ("done", {"doubled": 8})
    assert "Doubling" in found["log"]
    poll = staff_client.get(run.get_absolute_url(), headers={"HX-Request": "true"})
    assert poll["HX-Redirect"] == "/it/"
    assert "no-store" in poll["Cache-Control"]


@pytest.mark.parametrize(
    ("error", "message"),
    [(InputError("Line 3 is bad."), "Line 3 is bad."), (KeyError("x"), "An unexpected KeyError")],
)
def test_a_failed_run_says_why_and_stores_nothing(kind, drain, error, message):
    def fail(run, progress):
        SetupStep.objects.create(name="half")
        raise error

    actions.enqueue(kind(fail), "Fail", {})
    drain()

    assert Run.objects.get().state == "failed"
    assert Run.objects.get().error.startswith(message)
    assert not SetupStep.objects.exists()


def test_a_command_gets_the_failure_raised(kind):
    def fail(run, progress):
        raise InputError("Bad.")

    with pytest.raises(InputError):
        execute_now(kind(fail), "Fail", {})
    assert Run.objects.get().state == "failed"


def elsewhere(function):
    def call():
        function()
        connection.close()

    thread = threading.Thread(target=call)
    thread.start()
    return thread


def test_a_running_run_stops_when_cancelled_and_is_not_taken_for_lost(kind, drain):
    def linger(run, progress):
        SetupStep.objects.create(name="half")
        elsewhere(actions.mark_lost).join()
        elsewhere(lambda: actions.cancel(Run.objects.get())).join()
        progress("Lingering")
        return {}

    actions.enqueue(kind(linger), "Linger", {})
    drain()

    assert Run.objects.get().state == "cancelled"
    assert not SetupStep.objects.exists()


def test_a_cancelled_run_never_begins_and_can_be_run_again(kind, drain, staff_client):
    run = actions.enqueue(kind(double), "Double", {"number": 1})
    assert staff_client.post(f"/runs/{run.pk}/again/").status_code == 409
    staff_client.post(f"/runs/{run.pk}/cancel/")
    assert drain() is None

    assert staff_client.post(f"/api/v1/runs/{run.pk}/again/").status_code == 202
    assert drain().result == {"doubled": 2}


def test_a_running_run_that_no_process_holds_is_lost(staff_client):
    run = Run.objects.create(kind="any", title="Orphan", state="running")
    for page in ("/runs/", run.get_absolute_url()):
        assert "Worker lost" in staff_client.get(page).text
    assert staff_client.get("/api/v1/runs/").json()["results"][0]["state"] == "lost"
    assert "has no result" in staff_client.get(f"/api/v1/runs/{run.pk}/").json()["error"]
    assert Run.objects.get().state == "running"  # showing it wrote nothing

    actions.mark_lost()
    assert Run.objects.get().state == "lost"


@pytest.mark.parametrize(
    ("action", "states"), [("cancel", ["lost"]), ("again", ["queued", "lost"])]
)
def test_a_lost_run_needs_no_worker_to_be_cancelled_or_run_again(
    kind, staff_client, action, states
):
    run = Run.objects.create(kind=kind(double).name, title="Orphan", state="running")
    staff_client.post(f"/api/v1/runs/{run.pk}/{action}/")
    assert [run["state"] for run in staff_client.get("/api/v1/runs/").json()["results"]] == states


def test_a_short_run_does_not_wait_behind_a_long_one(kind):
    long_began, short_done, seen = threading.Event(), threading.Event(), threading.Event()

    def long(run, progress):
        long_began.set()
        return {"short_ran_meanwhile": short_done.wait(20)}

    def short(run, progress):
        short_done.set()
        return {"worker_is_up": seen.wait(20)}

    first = actions.enqueue(kind(long, is_long=True), "Long", {})
    short_kind, stop, before = kind(short), threading.Event(), set(threading.enumerate())
    elsewhere(lambda: worker.work(while_=lambda: not stop.is_set()))
    long_began.wait(20)
    second = actions.enqueue(short_kind, "Short", {})
    short_done.wait(20)
    if worker_is_up():
        seen.set()
    stop.set()
    for thread in set(threading.enumerate()) - before:
        thread.join()

    assert Run.objects.get(pk=first.pk).result == {"short_ran_meanwhile": True}
    assert Run.objects.get(pk=second.pk).result == {"worker_is_up": True}


@pytest.mark.parametrize("action", ["cancel", "again"])
def test_only_staff_touch_a_run(kind, client, action):
    run = actions.enqueue(kind(double), "Double", {})
    assert client.post(f"/runs/{run.pk}/{action}/").status_code == 302
    assert client.post(f"/api/v1/runs/{run.pk}/{action}/").status_code == 401
    assert Run.objects.get().state == "queued"
