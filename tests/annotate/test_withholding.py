"""The public routes and pages keep back the scores of a blind study's items."""

import pytest

from annotate.actions.studies import set_state
from causalweb.core.items import DirectionItem, PairItem
from causalweb.datasets.actions import create_dataset
from causalweb.networks.actions import store_network
from tests.annotate.judges import choice
from tests.claims import claim, network_with
from tests.explorer.networks import publish
from tests.factories import WEATHER

EDGES = WEATHER | {(cause, "fire"): 2 for cause in ("sun", "wind", "spark", "heat", "drought")}
PREMISE, FIRST, SECOND = "The flood did damage.", "Rain came with a storm.", "There was mud."
ITEM = {"premise": PREMISE, "first": FIRST, "second": SECOND, "asks_for": "cause"}
API, PAGES = "/api/v1/networks/starter", "/explore/starter"


@pytest.fixture
def network(db):
    return publish(store_network(network_with([claim("rain", "flood")], EDGES), "starter"))


@pytest.fixture
def dataset(db):
    return create_dataset("quiz", [choice("q", PREMISE, FIRST, SECOND)])


def pair(cause, effect):
    return {"cause": cause, "effect": effect}


def is_withheld(client, texts, root=API):
    reply = client.get(f"{root}/scores/", texts)
    assert reply.status_code in (200, 403)
    return reply.status_code == 403


def test_every_way_to_score_a_text_refuses_all_but_staff(open_study, dataset, client, staff_client):
    open_study(dataset=dataset, title="A secret")
    for address in (f"{API}/scores/", f"{API}/explanation/", f"{PAGES}/try/"):
        reply = client.get(address, ITEM)
        assert (reply.status_code, "withheld" in reply.text) == (403, True)
        assert "secret" not in reply.text
        assert staff_client.get(address, ITEM).status_code == 200
    assert f'value="{PREMISE}"' in reply.text
    assert client.post(f"{API}/scores/", ITEM).status_code == 403
    assert client.post(f"{API}/slow-scores/", ITEM).status_code == 401
    publish(store_network(network_with([], EDGES | {("ice", "fall"): 1}), "other"))
    assert is_withheld(client, ITEM, "/api/v1/networks/other")


def test_rewording_does_not_help_and_other_texts_are_scored(open_study, dataset, client):
    open_study(dataset=dataset)
    reworded = [
        ITEM | {"first": SECOND, "second": FIRST},
        ITEM | {"asks_for": "effect"},
        ITEM | {"first": "The sun."},
        pair(FIRST, PREMISE),
        pair(PREMISE, SECOND),
        pair("STORMS,   and then the rains!!", "damage; it floods"),
        pair(f"{FIRST} Zebra piano xqzt violin carpet", f"{PREMISE} Banana tulip."),
        pair("rain", PREMISE),
        pair(f"{FIRST} Sun, wind, spark, heat.", f"{PREMISE} Fire and drought."),
    ]
    assert [texts for texts in reworded if not is_withheld(client, texts)] == []
    others = [pair("rain", "flood"), pair(FIRST, "fire"), pair(FIRST, SECOND), pair("it", "xqzt")]
    assert [texts for texts in others if is_withheld(client, texts)] == []


def test_an_item_without_terms_is_known_by_its_words(open_study, client):
    items = [PairItem(key="1", cause="He did it.", effect="Zorkville xqzt")]
    items += [PairItem(key="2", cause="1984", effect="null")]
    open_study(dataset=create_dataset("odd", items))
    assert is_withheld(client, pair("he DID it", "the zorkville, xqzt!"))
    assert is_withheld(client, pair("1984", "null"))
    assert not is_withheld(client, pair("She was there.", "Blorp"))


def test_only_a_blind_study_that_is_under_way_withholds(open_study, dataset, client):
    open_study(dataset=dataset, slug="shown", reveal="before")
    open_study(dataset=dataset, slug="practice", is_practice=True)
    assert not is_withheld(client, ITEM)
    study, *_ = open_study(dataset=dataset)
    for state, expected in [("paused", True), ("closed", False), ("open", True)]:
        set_state(study, state)
        assert is_withheld(client, ITEM) == expected


def test_a_refusal_tells_neither_checks_nor_answers(open_study, client):
    def ways(name, *ends):
        items = [DirectionItem(key=a, first=a, second=b, label="1") for a, b in ends]
        return create_dataset(name, items)

    gold = ways("gold", ("sun", "fire"), ("wind", "fire"), ("heat", "fire"))
    open_study(dataset=ways("own", ("rain", "mud")), gold_dataset=gold, training=1, checks=1)
    ends = [("rain", "mud"), ("sun", "fire"), ("wind", "fire"), ("heat", "fire")]
    asked = [pair(*way) for both in ends for way in (both, both[::-1])]
    replies = {client.get(f"{API}/scores/", texts).text for texts in asked}
    assert len(replies) == 1
    assert "withheld" in replies.pop()


def test_an_item_of_two_terms_is_withheld_as_an_edge_too(open_study, client, staff_client):
    publish(store_network(network_with([], EDGES | {("ice", "fall"): 1}), "other"))
    items = [PairItem(key="1", cause="The rains", effect="a flood")]
    open_study(dataset=create_dataset("pairs", items))
    for edge in ("rain/flood", "Floods/rain"):
        for address in (f"{PAGES}/edges/{edge}/", f"{API}/edges/{edge}/"):
            assert client.get(address).status_code == 403
            assert staff_client.get(address).status_code == 200
    for part in ("statements", "nearest"):
        assert client.get(f"{API}/edges/rain/flood/{part}/").status_code == 403
    assert client.get(f"{API}/edges/rain/mud/").status_code == 200
    padding = "sun, wind, spark, heat and drought"
    assert is_withheld(client, pair(f"Rain, {padding}", "Flood, fire, mud and damage"))
    assert not is_withheld(client, pair(padding, "Flood, fire, mud and damage"))

    for route in (
        "terms/rain/effects/?min_count=1",
        "terms/rain/compare/?min_count=1&other=other",
        "pairs/?term=rain&min_count=1&two_way=true&rank=necessary",
        "chains/?cause=rain&effect=damage&min_count=1",
    ):
        assert "flood" in staff_client.get(f"{API}/{route}").text, route
        assert "flood" not in client.get(f"{API}/{route}").text, route
    assert "they are left out here" in client.get(f"{PAGES}/terms/rain/").text
    assert "they are left out here" not in client.get(f"{PAGES}/terms/fire/").text
    assert "necessity score of" in staff_client.get(f"{PAGES}/links/rain/flood/").text
    assert "necessity score of" not in client.get(f"{PAGES}/links/rain/flood/").text


def test_the_items_are_read_once(open_study, dataset, client, django_assert_max_num_queries):
    open_study(dataset=dataset)
    assert is_withheld(client, ITEM)
    with django_assert_max_num_queries(4) as made:
        assert is_withheld(client, ITEM)
    assert not any("datasets_item" in query["sql"] for query in made.captured_queries)
