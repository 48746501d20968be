from concurrent.futures import ThreadPoolExecutor

import pytest
from django.apps import apps
from django.db import connection, transaction
from django.template.loader import render_to_string

from causalweb.core.errors import Conflict
from causalweb.networks.actions import store_network
from causalweb.networks.models import Network
from causalweb.runs import actions
from causalweb.runs.again import run_again
from causalweb.runs.deletions import deletion_of
from causalweb.runs.execution import execute_now
from causalweb.runs.holds import delete_unless_used, hold
from causalweb.runs.kinds import KINDS, RunKind
from causalweb.runs.models import Run
from tests.factories import network_of
from tests.processes import eventually

pytestmark = pytest.mark.django_db(transaction=True)


@pytest.fixture
def network():
    return store_network(network_of(), "weather")


@pytest.fixture
def kind(monkeypatch):
    def register(work=lambda run, progress: {}):
        monkeypatch.setitem(KINDS, "any", RunKind(name="any", work=work, result_url=str))
        return KINDS["any"]

    return register


def on_another_connection(function, *arguments):
    def call():
        try:
            return function(*arguments)
        finally:
            connection.close()

    return ThreadPoolExecutor(1).submit(call)


def someone_waits_for_a_lock():
    with connection.cursor() as cursor:
        cursor.execute("SELECT FROM pg_locks WHERE NOT granted")
        return cursor.rowcount


def test_a_queued_run_keeps_what_it_uses_until_it_ends(network, kind, drain):
    actions.enqueue(kind(), "Score", {}, uses=[network, None, network])
    with pytest.raises(Conflict, match=r"'weather' cannot be deleted .* the run 'Score'"):
        delete_unless_used(network)
    drain()
    delete_unless_used(network)
    assert not Network.objects.exists()


def test_a_running_run_keeps_what_it_uses(network, kind):
    def delete_meanwhile(run, progress):
        return {"error": str(on_another_connection(delete_unless_used, network).exception())}

    run = execute_now(kind(delete_meanwhile), "Score", {}, uses=[network])
    assert "the run 'Score'" in run.result["error"]


def test_a_lost_run_and_a_run_of_something_else_keep_nothing(network, kind):
    actions.enqueue(kind(), "Lost", {}, uses=[network])
    Run.objects.update(state="running")
    actions.enqueue(kind(), "Other", {}, uses=[store_network(network_of(), "other")])
    delete_unless_used(network)
    assert Network.objects.get().name == "other"


def test_a_refusal_names_every_user(network, kind):
    for title in "abcde":
        actions.enqueue(kind(), title, {}, uses=[network])
    with pytest.raises(Conflict, match=r"the run 'c', the run 'd', the run 'e'\.$"):
        delete_unless_used(network)


def test_a_deletion_waits_for_a_run_that_is_being_queued(network, kind):
    with transaction.atomic():
        hold(network)
        deletion = on_another_connection(delete_unless_used, network)
        eventually(someone_waits_for_a_lock)
        actions.enqueue(kind(), "Score", {}, uses=[network])
    assert "the run 'Score'" in str(deletion.exception())


def test_a_hold_lets_other_changes_through(network):
    with transaction.atomic():
        hold(network)
        assert on_another_connection(hold, network).result(30) is None
        same = Network.objects.filter(pk=network.pk)
        assert on_another_connection(lambda: same.update(recipe={})).result(30) == 1


def test_what_was_just_deleted_cannot_be_used(network, kind):
    delete_unless_used(Network.objects.get())
    with pytest.raises(Conflict, match="just deleted the network 'weather'"):
        actions.enqueue(kind(), "Score", {}, uses=[network])
    assert not Run.objects.exists()


def test_running_again_holds_the_same_things_if_they_are_there(network, kind, drain, staff):
    actions.enqueue(kind(), "Score", {}, uses=[network])
    first = drain()
    assert run_again(first, user=staff).uses == first.uses != []
    drain()
    delete_unless_used(network)
    with pytest.raises(Conflict, match="A network that this run used has been deleted"):
        run_again(first, user=staff)


def test_a_deletion_takes_what_it_said_it_would(network):
    said = deletion_of(network).takes
    _, gone = network.delete()
    del gone[Network._meta.label]
    counted = [(count, apps.get_model(label)._meta) for label, count in gone.items()]
    assert said
    assert sorted(said) == sorted(
        f"{count} {meta.verbose_name if count == 1 else meta.verbose_name_plural}"
        for count, meta in counted
    )


def test_a_page_links_all_that_prevents_a_deletion_and_offers_no_button(network, kind):
    runs = [actions.enqueue(kind(), f"<{n}>", {}, uses=[network]) for n in range(8)]
    page = render_to_string("runs/_deletion.html", {"deletion": deletion_of(network)})
    assert all(f'"{run.get_absolute_url()}">&lt;{n}&gt;' in page for n, run in enumerate(runs))
    assert "<button" not in page
