from urllib.parse import urlencode

import pytest

from causalweb.runs.kinds import KINDS
from causalweb.runs.models import Run

TEXTS = {"cause": "A <b>downpour</b> fell.", "effect": "The town was flooded."}
PAGE = f"/explore/starter/try/?{urlencode(TEXTS)}"
START = f"/explore/starter/try/slow/?{urlencode(TEXTS)}"
ROUTE = "/api/v1/networks/starter/slow-scores/"


@pytest.mark.parametrize(
    ("system", "reason"),
    [
        ("embedding", "have a cosine of"),
        ("generalised", "/edges/rain/flood/"),
        ("lm", "that the effect follows"),
        ("combined", "and its share"),
    ],
)
def test_the_worker_scores_a_text_and_the_page_says_why(
    network, staff_client, drain, system, reason
):
    page = staff_client.post(START, {"system": system}, follow=True)
    assert 'hx-select="#models"' in page.text
    assert "No worker is up" in page.text

    run = drain()

    assert staff_client.get(PAGE, headers={"HX-Trigger": "models"})["HX-Refresh"] == "true"
    page = staff_client.get(KINDS[run.kind].result_url(run))
    assert page.context["system"] == system
    assert reason in page.text
    assert 'hx-select="#models"' not in page.text
    assert "<b>downpour" not in page.text


def test_a_visitor_can_neither_start_nor_read_a_run(network, client, staff_client, drain):
    assert client.post(START, {"system": "lm"}).url.startswith("/account/")
    assert client.post(ROUTE, {**TEXTS, "system": "lm"}).status_code == 401
    assert not Run.objects.exists()

    staff_client.post(START, {"system": "lm"})
    drain()

    page = client.get(f"{PAGE}&system=lm")
    assert "signed in" in page.text
    assert "that the effect follows" not in page.text


def test_a_text_is_scored_once_and_only_a_first_run_waits_among_the_long(
    network, staff_client, drain
):
    def ask(**texts):
        reply = staff_client.post(ROUTE, {**TEXTS, **texts, "system": "generalised"})
        assert reply.status_code == 202
        return Run.objects.get(pk=reply.json()["id"])

    first = ask()
    assert ask() == first == drain() == ask()
    assert len(ask().result["scores"]) == 1
    assert [KINDS[run.kind].is_long for run in (first, ask(cause="Hail."))] == [True, False]


def test_a_failure_is_shown_and_can_be_tried_again(
    network, staff_client, drain, settings, tmp_path
):
    settings.LM = str(tmp_path)
    staff_client.post(START, {"system": "lm"})
    drain()
    assert "cannot be loaded" in staff_client.get(PAGE).text
    staff_client.post(START, {"system": "lm"})
    assert Run.objects.count() == 2


def test_only_a_slow_system_is_queued(network, staff_client):
    reply = staff_client.post(ROUTE, {**TEXTS, "system": "cs"})
    assert (reply.status_code, "Choose from" in reply.text) == (400, True)
