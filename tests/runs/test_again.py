"""What the page of a run that has ended offers, and that each offer works."""

import os
import time
from types import SimpleNamespace

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from causalweb.core.errors import InputError
from causalweb.networks.actions import delete_network, store_network
from causalweb.networks.models import Network
from causalweb.runs import actions, files
from causalweb.runs.kinds import KINDS
from causalweb.runs.models import Run
from causalweb.web import uploads
from tests.factories import network_of
from tests.pages import page_at
from tests.uploads import preview_of

pytestmark = pytest.mark.django_db

TEXT = "id,story,note\n1,Rain causes mud.,Fire causes smoke.\n"
HARVEST = {"name": "mine", "text": "story", "claims": "false", "span_length": "4"}


@pytest.fixture(autouse=True)
def _home(monkeypatch, tmp_path):
    """For the files alone, since the database is in the home too."""
    for module in (files, uploads):
        monkeypatch.setattr(module, "settings", SimpleNamespace(HOME=tmp_path))


@pytest.fixture
def preview(staff_client):
    return preview_of(staff_client, "/networks/-/harvest/", TEXT, "a.csv", "files")


@pytest.fixture
def start(staff_client, preview):
    def harvest(**changes):
        return Run.objects.get(pk=staff_client.post(preview, HARVEST | changes).url.split("/")[2])

    return harvest


@pytest.fixture
def offers(staff_client):
    def on_the_page_of(run):
        page = page_at(staff_client, run.get_absolute_url()).find("#run")
        return {control.text: control for control in page.find_all("button") + page.find_all("a")}

    return on_the_page_of


def as_filled_in(form):
    """What a browser would send of it."""
    values = {name: given[-1] for name, given in form.sent.items()}
    del values["csrfmiddlewaretoken"]
    return values


def send_form_again(client, link):
    address = link.attributes["href"]
    form = page_at(client, address).find("main").find("form")
    assert client.post(address, as_filled_in(form)).status_code == 302
    return Run.objects.first()


def cue_file():
    return SimpleUploadedFile("my.cues", b"causalweb cues 1\n[mine]\nA causes B\n")


def test_a_finished_harvest_runs_with_other_settings_under_a_free_name(
    start, drain, offers, staff_client
):
    first = start(cue_file=cue_file(), count_unasserted="on")
    assert drain().state == "done"
    assert list(offers(first)) == ["Discard its files", "See the result", "Run with other settings"]
    assert staff_client.post(f"/api/v1/runs/{first.pk}/again/").status_code == 409

    second = send_form_again(staff_client, offers(first)["Run with other settings"])
    assert second.arguments == first.arguments | {"name": "mine-2"}
    assert drain().result["name"] == "mine-2"


def test_a_harvest_whose_network_was_deleted_runs_again(start, drain, offers, staff_client):
    run = start()
    drain()
    delete_network(Network.objects.get())
    assert "See the result" not in offers(run)
    assert "Run again" in offers(run)
    staff_client.post(f"/runs/{run.pk}/again/")
    assert drain().result["name"] == "mine"


def test_two_tabs_harvest_once_before_and_after_the_run_ends(start, drain):
    first = start(cue_file=cue_file())
    assert start(cue_file=cue_file()) == first
    drain()
    assert start(cue_file=cue_file()) == first == Run.objects.get()


def test_two_tabs_import_once_though_the_upload_is_used_up(
    staff_client, drain, django_capture_on_commit_callbacks
):
    preview = preview_of(staff_client, "/networks/-/import/", "rain\tmud\t3\n", "a.tsv")
    first = staff_client.post(preview, {"name": "mine"}).url
    assert staff_client.post(preview, {"name": "mine"}).url == first
    with django_capture_on_commit_callbacks(execute=True):
        run = drain()
    assert not uploads.is_kept(run.arguments["upload"])
    assert staff_client.post(preview, {"name": "mine"}).url == first
    assert "had been sent already" in staff_client.get(preview, follow=True).text
    assert staff_client.get(preview, headers={"HX-Request": "true"})["HX-Redirect"] == first
    assert Run.objects.count() == Network.objects.count() == 1


def test_two_tabs_run_again_once(start, staff_client, offers):
    actions.cancel(run := start())
    [address] = {staff_client.post(f"/runs/{run.pk}/again/").url for _ in range(2)}
    assert [(text, link.attributes["href"]) for text, link in offers(run).items()] == [
        ("Follow the run that repeats it", address)
    ]


def test_a_cancelled_runs_name_may_have_been_taken_since(start, offers):
    actions.cancel(run := start())
    assert "Run again" in offers(run)
    other = start(cues="extended")
    assert "Run again" not in offers(run)
    actions.cancel(other)
    store_network(network_of(), "mine")
    assert "Run again" not in offers(run)


@pytest.mark.parametrize(
    ("page", "field", "content", "form"),
    [
        ("/networks/-/harvest/", "files", TEXT, HARVEST | {"cues": "extended", "events": "on"}),
        (
            "/networks/-/import/",
            "file",
            "x,y,z\nrain,mud,3\n",
            {"name": "mine", "cause": "y", "effect": "x", "count": "z"},
        ),
        (
            "/experiments/verb-pairs/",
            "files",
            TEXT,
            {"text": "note", "min_count": 0, "seed": 7, "distinct": "false"},
        ),
        ("/experiments/classifiers/", "files", TEXT, {"text": "note", "name": "a", "sample": 9}),
        ("/experiments/implicit-cases/", "files", TEXT, {"text": "note", "name": "a", "size": 2}),
    ],
)
def test_a_failed_run_opens_its_form_filled_in(staff_client, offers, page, field, content, form):
    staff_client.post(preview_of(staff_client, page, content, "a.csv", field), form)
    Run.objects.update(state="failed")
    failed = Run.objects.get()
    assert "Run again" not in offers(failed)
    second = send_form_again(staff_client, offers(failed)["Open its form again"])
    assert second != failed
    assert second.arguments["upload"] == failed.arguments["upload"]
    assert second.arguments.get("options") == failed.arguments.get("options")
    columns = [run.arguments.get("choices", {}).get("columns") for run in (failed, second)]
    assert columns[0] == columns[1]


def test_a_public_corpus_and_a_merge_open_their_forms_filled_in(staff_client, offers):
    form = {"corpus": "wikipedia", "name": "wiki", "files": "3", "claims": "false"}
    staff_client.post("/networks/-/harvest/", form)
    actions.cancel(run := Run.objects.get())
    page = page_at(staff_client, offers(run)["Open its form again"].attributes["href"])
    simple, wikipedia, _ = map(as_filled_in, (c.find("form") for c in page.find_all(".card")))
    assert wikipedia.items() >= form.items()
    assert (simple["name"], simple["claims"]) == ("simple-wikipedia", "true")

    for name in "abc":
        store_network(network_of({(name, "mud"): 1}), name)
    staff_client.post("/networks/-/merge/", {"name": "sum", "networks": ["a", "c"]})
    actions.cancel(run := Run.objects.first())
    page = page_at(staff_client, offers(run)["Open its form again"].attributes["href"])
    boxes = [box.attributes for box in page.find("fieldset").find_all("input")]
    assert [box["value"] for box in boxes if "checked" in box] == ["a", "c"]


def test_a_stopped_runs_upload_and_shards_can_be_discarded(
    start, drain, offers, staff_client, monkeypatch, tmp_path
):
    def fail(*arguments, **options):
        raise InputError("No.")

    monkeypatch.setattr("causalweb.networks.actions.store_network", fail)
    start()
    run = drain()
    stored = [path for path in tmp_path.glob("*/*/**/*") if path.is_file()]
    size = sum(path.stat().st_size for path in stored)
    assert size > len(TEXT)
    assert staff_client.get(run.get_absolute_url()).context["spare_bytes"] == size

    assert staff_client.post(f"/api/v1/runs/{run.pk}/discard/").json() == {"bytes": size}
    assert not any(path.exists() for path in stored)
    [link] = offers(run).values()
    assert link.attributes["href"].startswith("/networks/-/harvest/?")
    assert "Upload them again" in staff_client.get(link.attributes["href"]).text
    preview = preview_of(staff_client, link.attributes["href"], TEXT, "a.csv", "files")
    assert as_filled_in(page_at(staff_client, preview).find("form")).items() >= HARVEST.items()


def test_files_stay_while_a_run_needs_them(start, staff_client, client, drain):
    actions.cancel(cancelled := start())
    queued = start(name="other")
    assert staff_client.post(f"/runs/{queued.pk}/discard/").status_code == 409
    assert client.post(f"/api/v1/runs/{cancelled.pk}/discard/").status_code == 401
    staff_client.post(f"/runs/{cancelled.pk}/discard/")
    assert drain().state == "done"


def test_files_go_after_a_week_unless_their_run_still_waits(start):
    run = start()
    folder, long_ago = uploads.folder(run.arguments["upload"]), time.time() - 8 * 24 * 3600
    for is_waiting in (True, False):
        os.utime(folder, (long_ago, long_ago))
        files.discard_forgotten()
        assert folder.exists() == is_waiting
        actions.cancel(run)


@pytest.mark.parametrize("state", ["queued", "done", "failed", "cancelled", "lost"])
def test_a_run_of_an_unknown_kind_has_a_page_and_cannot_be_repeated(offers, staff_client, state):
    assert "gone" not in KINDS
    run = Run.objects.create(kind="gone", title="Old", state=state)
    assert list(offers(run)) == (["Cancel"] if state == "queued" else [])
    assert staff_client.post(f"/runs/{run.pk}/again/").status_code == 409
