import os

from django.core.files.base import ContentFile

from causalweb.networks.runs import IMPORT, start_import
from causalweb.runs import files
from causalweb.runs.execution import execute_next
from causalweb.runs.models import Run
from causalweb.web import uploads


def test_the_upload_of_a_run_that_has_waited_over_a_week_stays(db):
    needed, forgotten = (uploads.keep([ContentFile(b"Rain.", "text.txt")]) for _ in range(2))
    Run.objects.create(kind="harvest", title="Waiting", arguments={"upload": needed})
    for key in (needed, forgotten):
        os.utime(uploads.folder(key), (0, 0))

    uploads.keep([ContentFile(b"Mud.", "later.txt")])
    files.discard_forgotten()

    assert (uploads.is_kept(needed), uploads.is_kept(forgotten)) == (True, False)


def test_an_upload_stays_until_its_last_import_is_done(transactional_db, staff):
    key = uploads.keep([ContentFile(b"cause,effect,count\nrain,mud,3\n", "edges.csv")])
    for name in ("first", "second"):
        start_import(name, upload=key, user=staff)
    assert [execute_next([IMPORT.name]).state for _ in range(2)] == ["done", "done"]
    assert not uploads.is_kept(key)
