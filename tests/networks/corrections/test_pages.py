import pytest
from django.urls import reverse

from causalweb.networks.actions import change_network
from causalweb.networks.models import Correction

ASKED = {
    "strike_claim": {"claim": 0},
    "hide_link": {"cause": "smoking", "effect": "cancer"},
    "hide_edge": {"cause": "gun", "effect": "fire"},
    "join_concepts": {"concept": "germ"},
}
TYPED = {"reason": "<b>Wrong</b>\r\nsense", "read_as": "microbe"}
ROUTES = "/api/v1/networks/health/corrections/"

pytestmark = pytest.mark.usefixtures("health")


def address(page, **more):
    return reverse(f"networks:{page}", args=["health"], query=ASKED[page] | more)


@pytest.mark.parametrize("page", ASKED)
def test_staff_correct_once_and_return(staff_client, client, page):
    url = address(page, next="/explore/health/?a=1")
    assert "This takes" in staff_client.get(url).text
    assert client.post(url, TYPED).url.startswith("/account/signin/")
    assert not Correction.objects.exists()

    for _ in range(2):
        assert staff_client.post(url, TYPED).url == "/explore/health/?a=1"
    assert Correction.objects.get().reason == "<b>Wrong</b> sense"
    assert "corrected already" in staff_client.get(url).text

    listed = client.get("/networks/health/").text
    assert "&lt;b&gt;Wrong&lt;/b&gt; sense" in listed
    assert "researcher" not in listed
    assert "Undo" not in listed


@pytest.mark.parametrize("way", ["https://example.org/", "//example.org", "javascript:x", "index"])
def test_next_stays_on_the_site(staff_client, way):
    assert staff_client.post(address("hide_edge", next=way), TYPED).url == "/networks/health/"


def test_a_refusal_keeps_what_was_typed(staff_client):
    url = address("join_concepts")
    refused = staff_client.post(url, {"read_as": "zork", "reason": "The same thing"})
    assert refused.context["refusals"] == [("No claim of health names 'zork'.", "read_as", "")]
    assert 'value="zork"' in refused.text
    assert ">The same thing</textarea>" in refused.text
    for reason in (" ", "x" * 501, "a\0"):
        refused = staff_client.post(url, {"read_as": "microbe", "reason": reason})
        assert [refusal.field for refusal in refused.context["refusals"]] == ["reason"]


def test_a_wrong_address_is_answered_in_words(staff_client):
    assert staff_client.get(address("strike_claim", claim="x")).status_code == 400
    assert staff_client.get(address("strike_claim", claim=10**30)).status_code == 404
    assert staff_client.get(address("hide_link", cause="x " * 5000)).status_code == 404
    assert staff_client.get(address("hide_edge", cause="zork")).status_code == 404


def test_staff_undo_and_only_they_see_the_history(staff_client, client, correct):
    hidden = correct("edge", cause="gun", effect="fire", reason="Gunfire")
    url = reverse("networks:undo_correction", args=["health", hidden.pk])
    client.post(url)
    assert Correction.objects.in_force().exists()
    assert staff_client.post(url, {"next": "/networks/"}).url == "/networks/"
    assert "Gunfire" not in staff_client.get("/networks/health/").text
    assert "Gunfire" in staff_client.get("/networks/health/?undone").text
    assert "Gunfire" not in client.get("/networks/health/?undone").text


@pytest.mark.parametrize("page", ASKED)
def test_the_routes_make_list_and_undo(staff_client, client, health, page):
    url, body = f"{ROUTES}{page.replace('_', '-')}/", ASKED[page] | TYPED
    assert client.post(url, body).status_code in (401, 403)
    assert staff_client.post(url, ASKED[page]).status_code == 400
    first, again = (staff_client.post(url, body, "application/json") for _ in range(2))
    assert (first.status_code, again.status_code) == (201, 200)
    [made] = first.json()
    assert staff_client.get(ROUTES).json()["results"] == [made] == again.json()
    assert (made.pop("made_by"), made.pop("undone_by")) == ("researcher", None)
    assert client.get(ROUTES).json()["results"] == [made]

    undo = f"{ROUTES}{made['id']}/undo/"
    assert client.post(undo).status_code in (401, 403)
    assert staff_client.post(undo).json()["undone_by"] == "researcher"
    assert staff_client.get(ROUTES, {"undone": True}).json()["count"] == 1
    assert client.get(ROUTES, {"undone": True}).json()["count"] == 0
    change_network(health, published=False)
    assert client.get(ROUTES).status_code == 404
