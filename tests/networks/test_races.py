"""Deletions, changes and imports that meet, in real threads with a connection each."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection

from causalweb.core.errors import Conflict, NotFound
from causalweb.core.network.corrections import CorrectionKind
from causalweb.core.text import load_cues
from causalweb.networks import actions, runs
from causalweb.networks.corrections.actions import correct, undo
from causalweb.networks.models import Correction, Network
from causalweb.runs.actions import cancel
from causalweb.runs.models import Run
from causalweb.web import uploads
from tests.claims import claim, network_with
from tests.datasets.races import while_uncommitted
from tests.factories import network_of

pytestmark = pytest.mark.django_db(transaction=True)

API = "/api/v1/networks/"


@pytest.fixture
def one():
    actions.store_network(network_of(), "two")
    return actions.store_network(
        network_with([claim("rain", "flood")], {("rain", "mud"): 2}), "one"
    )


@pytest.fixture
def hide(one, staff):
    asked = {"cause": "rain", "effect": "flood", "reason": "Wrong.", "user": staff}
    return lambda: correct(one, CorrectionKind.LINK, **asked).corrections[0]


@pytest.mark.parametrize("title", ["Merge networks into sum", "Prepare one for similar terms"])
def test_a_run_keeps_its_network_until_it_has_ended(one, staff, staff_client, title):
    def start():
        if "Merge" in title:
            return runs.start_merge("sum", ["one", "two"], user=staff)
        return runs.start_preparing(one)

    reply = while_uncommitted(start, lambda: staff_client.delete(f"{API}one/"))
    for refusal in (reply, staff_client.post("/networks/one/delete/")):
        assert refusal.status_code == 409
        assert title in refusal.text
    cancel(Run.objects.get())
    assert staff_client.delete(f"{API}one/").status_code == 204


def test_the_parts_of_a_commands_merge_stay_while_it_works(one, staff_client):
    replies = []

    def delete():
        replies.append(staff_client.delete(f"{API}two/"))
        connection.close()

    def progress(step, done=0, total=None):
        (thread := threading.Thread(target=delete)).start()
        thread.join()

    assert runs.merge_now("sum", ["one", "two"], progress).claims == 1
    assert {reply.status_code for reply in replies} == {409}


@pytest.mark.parametrize(
    ("method", "address", "body", "status"),
    [
        ("post", "-/merge/", {"name": "sum", "networks": ["one", "two"]}, 409),
        ("patch", "one/", {"published": True}, 404),
        ("patch", "one/", {"name": "other"}, 404),
        ("delete", "one/", {}, 204),
        ("get", "one/edges.cwn", {}, 409),
        ("get", "one/links.csv", {}, 409),
        (
            "post",
            "one/corrections/hide-edge/",
            {"cause": "rain", "effect": "mud", "reason": "x"},
            404,
        ),
    ],
)
def test_what_meets_a_deletion_is_told_so(one, staff_client, method, address, body, status):
    def ask():
        return getattr(staff_client, method)(API + address, body, content_type="application/json")

    assert while_uncommitted(lambda: actions.delete_network(one), ask).status_code == status
    assert not Run.objects.exists()


def test_preparing_and_undoing_meet_a_deletion(one, hide, staff):
    correction, stale = hide(), Network.objects.get(name="one")
    with pytest.raises(NotFound, match="just been deleted"):
        while_uncommitted(
            lambda: actions.delete_network(stale), lambda: undo(correction, user=staff)
        )
    with pytest.raises(NotFound, match="just been deleted"):
        runs.start_preparing(one)


def test_a_deletion_takes_along_a_correction_that_is_being_made(hide, staff_client):
    assert while_uncommitted(hide, lambda: staff_client.delete(f"{API}one/")).status_code == 204
    assert not Correction.objects.exists()


@pytest.mark.parametrize(
    "address",
    [
        "/explore/one/terms/rain/",
        f"{API}one/terms/rain/effects/",
        "/networks/one/corrections/hide-edge/?cause=rain&effect=mud",
    ],
)
def test_a_page_whose_network_goes_while_it_is_read_answers_404(one, staff_client, address):
    def delete_before_the_terms_are_read(execute, sql, *rest):
        if sql.startswith('SELECT "networks_termtable"') and one.pk:
            with ThreadPoolExecutor(1) as pool:
                pool.submit(lambda: (actions.delete_network(one), connection.close())).result()
        return execute(sql, *rest)

    with connection.execute_wrapper(delete_before_the_terms_are_read):
        reply = staff_client.get(address)
    assert (reply.status_code, "just been deleted" in reply.text) == (404, True)


@pytest.mark.parametrize("way", ["import", "harvest"])
@pytest.mark.parametrize("names", [("a", "a"), ("a", "b")])
def test_two_networks_are_made_of_one_file_at_once(tmp_path, way, names):
    (edges := tmp_path / "edges.tsv").write_text("rain\tflood\t3\n")
    (text := tmp_path / "text.txt").write_text("Rain causes mud.")
    together = threading.Barrier(2)

    def make(name):
        together.wait()
        try:
            if way == "import":
                return actions.import_network(edges, name).name
            cues = load_cues("paper")
            return actions.harvest_network([text], name, claims=False, cues=cues, workers=1).name
        except Conflict as error:
            return type(error).__name__
        finally:
            connection.close()

    with ThreadPoolExecutor(2) as pool:
        outcomes = sorted(pool.map(make, names))
    assert outcomes == (["a", "b"] if "b" in names else ["Conflict", "a"])


def test_a_run_whose_upload_another_has_just_discarded_is_done(staff, drain, monkeypatch):
    key = uploads.keep([SimpleUploadedFile("edges.tsv", b"rain\tflood\t3\n")])
    store = actions.store_network
    monkeypatch.setattr(
        actions, "store_network", lambda *a, **k: (uploads.discard(key), store(*a, **k))[1]
    )
    run = runs.start_import("a", upload=key, user=staff)
    drain()
    run.refresh_from_db()
    assert run.state == Run.State.DONE
