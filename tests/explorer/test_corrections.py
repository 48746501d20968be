"""The explorer's pages and routes over a corrected network."""

import pytest

from causalweb.core.network.corrections import CorrectionKind
from causalweb.core.pretrained.space import NearEdge
from causalweb.networks.corrections import actions
from explorer.queries import edges as edge_queries
from tests.explorer.networks import counts_only
from tests.networks.corrections.health import number_of, store_health

EDGES = {
    ("gun", "fire"): 40,
    ("match", "fire"): 30,
    ("war", "gun"): 30,
    ("fire", "smoke"): 30,
    ("rain", "flood"): 300,
}
FLOORS = [{}, {"min_count": 1}]


@pytest.fixture
def fires(db):
    return counts_only("fires", EDGES)


@pytest.fixture
def correct(staff):
    def make(network, kind, **asked):
        return actions.correct(network, kind, reason="Gunfire", user=staff, **asked).corrections[0]

    return make


@pytest.fixture
def hide(fires, correct):
    return lambda: correct(fires, CorrectionKind.EDGE, cause="gun", effect="fire")


@pytest.mark.parametrize("floor", FLOORS)
@pytest.mark.parametrize(
    ("route", "query", "row"),
    [
        ("terms/fire/causes", {}, {"term": "gun"}),
        ("terms/gun/effects", {}, {"term": "fire"}),
        ("pairs", {"rank": "sufficient", "per_term": 2}, {"cause": "gun"}),
        ("pairs", {"rank": "sufficient", "term": "gun"}, {"cause": "gun"}),
    ],
)
def test_a_hidden_edge_leaves_a_list_until_it_is_undone(api, hide, staff, route, query, row, floor):
    def is_listed():
        results = api(f"fires/{route}", **query, **floor)["results"]
        return any(row.items() <= result.items() for result in results)

    hidden = hide()
    assert not is_listed()
    actions.undo(hidden, user=staff)
    assert is_listed()


@pytest.mark.parametrize("floor", FLOORS)
@pytest.mark.parametrize("cause", ["gun", "war"])
@pytest.mark.parametrize("effect", ["fire", "smoke"])
def test_no_chain_has_a_hidden_edge(api, hide, cause, effect, floor):
    assert api("fires/chains", cause=cause, effect=effect, **floor)["results"]
    hide()
    assert not api("fires/chains", cause=cause, effect=effect, **floor)["results"]


@pytest.mark.parametrize(("here", "there"), [("fires", "other"), ("other", "fires")])
def test_a_comparison_leaves_out_what_either_network_hides(client, hide, here, there):
    counts_only("other", EDGES | {("gun", "fire"): 50})
    hide()
    page = client.get(f"/explore/{here}/terms/fire/compare/", {"other": there})
    assert [row.term for row in page.context["sides"]["cause"].rows] == ["match"]


def test_a_hidden_edge_is_not_offered_as_a_near_one(api, hide, monkeypatch):
    near = [NearEdge("gun", "fire", 40, 0.9), NearEdge("match", "fire", 30, 0.8)]
    monkeypatch.setattr(edge_queries, "is_prepared", lambda network: True)
    monkeypatch.setattr(edge_queries, "prepare", lambda network: None)
    monkeypatch.setattr(edge_queries, "nearest_edges", lambda *arguments: near)
    hide()
    assert [row["cause"] for row in api("fires/edges/war/smoke/nearest")["results"]] == ["match"]


def test_its_own_page_says_why_and_keeps_its_scores(api, client, staff_client, hide):
    address = "/explore/fires/edges/gun/fire/"
    scores = [api("fires/edges/gun/fire"), api("fires/scores", cause="A gun.", effect="A fire.")]
    assert "Hide this edge" in staff_client.get(address).text
    assert "Hide this edge" not in client.get(address).text
    hide()
    assert "Hide this edge" not in staff_client.get(address).text
    assert "Reason: Gunfire" in client.get(address).text
    term = client.get("/explore/fires/terms/gun/").text
    assert "hid 1 edge" in term
    assert "No statement here" not in term
    assert scores == [
        api("fires/edges/gun/fire"),
        api("fires/scores", cause="A gun.", effect="A fire."),
    ]


def test_lists_and_links_are_read_through_the_corrections(db, api, correct):
    health = store_health()
    correct(health, CorrectionKind.JOIN, concept="germ", read_as="microbe")
    correct(health, CorrectionKind.LINK, cause="bug", effect="fever")
    causes = api("health/concepts/fever/causes")["results"]
    assert [(row["concept"], row["documents"]) for row in causes] == [("microbe", 3)]
    assert api("health/concepts/germs/effects")["concept"] == "microbe"

    organs = number_of(health, "lung cancer", "Organs")
    correct(health, CorrectionKind.CLAIM, claim=organs, cause="smoking", effect="cancer")
    assert "Organs" not in {s["title"] for s in api("health/links/smoking/cancer")["sources"]}
