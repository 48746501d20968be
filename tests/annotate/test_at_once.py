"""Two things at once, in real threads and transactions. One of them is held halfway."""

import io
import json
import re
import threading
import time
import zipfile
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial

import pytest
from django.db import connection, transaction
from django.test.client import MULTIPART_CONTENT
from django.test.utils import CaptureQueriesContext

from annotate import exports, pool, rules
from annotate.actions import studies
from annotate.actions.imports import import_study
from annotate.actions.ratings import attach_ratings
from annotate.models import Judgment, Study
from annotate.presets import new_study
from causalweb.core.errors import Conflict
from causalweb.core.stats import Level, Ratings
from causalweb.datasets.actions import create_dataset
from causalweb.networks.actions import store_network
from causalweb.runs.holds import delete_unless_used
from tests.annotate.judges import as_typed, choice, quiz_of
from tests.databases import sql
from tests.factories import network_of

pytestmark = pytest.mark.django_db(transaction=True)

PATIENCE = 60
RATINGS = Ratings.from_rows([("q0", "a", "1")])


def in_thread(work):
    def run():
        try:
            return work()
        finally:
            connection.close()

    return ThreadPoolExecutor(1).submit(run)


@contextmanager
def halfway(work, module, name):
    """Start the work, and keep it at its first call of `module.name` until the block ends."""
    reached, go_on, real = threading.Event(), threading.Event(), getattr(module, name)

    def pause(*arguments, **keywords):
        if not reached.is_set():
            reached.set()
            go_on.wait(PATIENCE * 2)
        return real(*arguments, **keywords)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(module, name, pause)
        future = in_thread(work)
        try:
            assert reached.wait(PATIENCE), future.result(0)
            yield future
        finally:
            go_on.set()
            future.exception(PATIENCE)


def waiting():
    """How many connections to this database wait for a lock."""
    return len(
        sql(
            "SELECT pid FROM pg_locks WHERE NOT granted AND pid IN (SELECT pid FROM pg_locks"
            " JOIN pg_database ON database = oid WHERE datname = current_database())"
        )
    )


@pytest.fixture(params=["new", "checks", "edit", "ratings", "archive"])
def making(request, network):
    """A way to make a study use a dataset and a network, and those two."""
    dataset, own = quiz_of(2), create_dataset("own", [choice("k")])
    if request.param == "edit":
        other = store_network(network_of({("sun", "mud"): 9}), "other")
        draft = studies.create_study(new_study("s", own, network=other))
    if request.param == "archive":
        earlier = studies.create_study(new_study("s", dataset))
        archive = io.BytesIO(exports.download(earlier, "archive.zip").getvalue())
        studies.delete_study(earlier)
    gold = {"gold_dataset": dataset, "checks": 1, "network": network}
    work = {
        "new": lambda: studies.create_study(new_study("s", dataset, network=network)),
        "checks": lambda: studies.create_study(new_study("s", own, **gold)),
        "edit": lambda: studies.update_study(draft, **gold),
        "ratings": lambda: attach_ratings("s", dataset, RATINGS, Level.NOMINAL),
        "archive": lambda: import_study(archive),
    }
    return work[request.param], dataset, network


def test_a_deletion_waits_for_a_study_that_is_being_made_and_names_it(making):
    work, dataset, network = making
    with halfway(work, rules, "check_study") as made:
        deletions = [in_thread(lambda t=t: delete_unless_used(t)) for t in (dataset, network)]
        while not any(each.done() for each in deletions) and waiting() < 2:
            time.sleep(0.01)
    assert made.result().slug == "s"
    for deletion in deletions:
        with pytest.raises(Conflict, match="used by the study 's'"):
            deletion.result(PATIENCE)


@pytest.mark.parametrize("which", [0, 1], ids=["dataset", "network"])
def test_a_study_of_something_that_is_being_deleted_is_refused(making, which):
    work, *sources = making
    with transaction.atomic():
        delete_unless_used(type(sources[which]).objects.get(pk=sources[which].pk))
        made = in_thread(work)
        while not made.done() and not waiting():
            time.sleep(0.01)
    with pytest.raises(Conflict, match="just deleted"):
        made.result(PATIENCE)


def test_the_page_and_the_api_answer_409_for_a_dataset_just_deleted(network, staff_client):
    address = "/studies/-/new/?dataset=quiz-2"
    quiz_of(2)
    typed = as_typed(staff_client.get(address).context["form"])
    for route, sent, type_ in [
        (address, typed, MULTIPART_CONTENT),
        ("/api/v1/studies/", {"slug": "s", "dataset": "quiz-2"}, "application/json"),
    ]:
        dataset, post = quiz_of(2), partial(staff_client.post, route, sent, type_)
        with halfway(post, studies, "hold") as reply:
            delete_unless_used(dataset)
        assert (reply.result().status_code, "just deleted" in reply.result().text) == (409, True)


def test_a_study_that_was_just_deleted_has_no_preview_and_takes_no_edit(network):
    study = studies.create_study(new_study("s", quiz_of(2)))
    studies.delete_study(Study.objects.get())
    for action in (studies.make_preview, studies.update_study):
        with pytest.raises(Conflict, match="just deleted the study"):
            action(study)


def test_a_judge_answers_during_an_export_which_shows_one_moment(open_study):
    study, ann = open_study(3, 1)
    ann.answer(ann.next())
    export = partial(exports.download, study, "archive.zip")
    with halfway(export, exports.scores, "scores_of") as download:
        assert len(in_thread(ann.answer_all).result(PATIENCE)) == 2
    archive = zipfile.ZipFile(io.BytesIO(download.result().getvalue()))
    document = json.loads(archive.read("study.json"))
    assert [len(document[key]) for key in ("assignments", "judgments", "scores")] == [1, 1, 2]
    assert len(archive.read("judgments.csv").splitlines()) == 2
    assert Judgment.objects.count() == 3


def test_no_export_or_findings_page_writes_or_locks(open_study, staff_client):
    _, ann, bob = open_study(3, 2)
    ann.answer_all(), bob.answer_all("2")
    pages = [f"export/{table}.csv" for table in exports.TABLES]
    pages += ["export/archive.zip", "findings/queue/", "findings/systems/", "findings/tables.zip"]
    with CaptureQueriesContext(connection) as made:
        for page in pages:
            assert staff_client.get(f"/studies/pilot/{page}").status_code == 200
            assert not re.search("INSERT|UPDATE|DELETE|_lock", str(made.captured_queries))


def test_an_import_keeps_no_judge_and_no_change_of_another_study_waiting(open_study):
    study, ann = open_study(3, 1)
    attach = partial(attach_ratings, "rated", study.dataset, RATINGS, Level.NOMINAL)
    with halfway(attach, Judgment.objects, "bulk_create"):
        in_thread(partial(studies.update_study, study, seed=2)).result(PATIENCE)
        with halfway(partial(studies.make_preview, study), pool, "insert_tasks"):
            assert len(in_thread(ann.answer_all).result(PATIENCE)) == 3


def test_judges_at_once_fill_every_place_exactly(open_study):
    study, *scripts = open_study(10, 5, per_item=2)
    for future in [in_thread(script.answer_all) for script in scripts]:
        future.result(PATIENCE * 2)
    assert [task.judgments.count() for task in study.tasks.all()] == [2] * 10


def test_people_who_join_at_once_are_each_admitted_once_and_only_while_there_is_room(crowd_of):
    crowd = crowd_of(4, per_item=1, cap=2)
    asked = [in_thread(partial(crowd.ask, f"PROLIFIC_PID={p}&SESSION_ID={p}")) for p in "aabbcc"]
    statuses = sorted(each.result(PATIENCE).status_code for each in asked)
    assert statuses == [200, 200, 201, 201, 409, 409]
    assert sorted(len(judge.reserved) for judge in crowd.study.judges.all()) == [2, 2]
