"""No default list of word pairs names a nationality, or an ethnic or religious group."""

import pytest

from tests.explorer.networks import counts_only

EDGES = {
    ("asian", "poverty"): 90,
    ("poverty", "asian"): 9,
    ("war", "asian"): 40,
    ("war", "famine"): 20,
    ("famine", "poverty"): 20,
    ("rain", "flood"): 500,
}
LISTS = [
    "terms/poverty/causes/?",
    "terms/war/effects/?",
    "terms/poverty/compare/?other=copy",
    "pairs/?rank=sufficient&two_way=true&per_term=9",
    "chains/?cause=war&effect=poverty",
]


@pytest.fixture(autouse=True)
def _networks(db):
    counts_only("news", EDGES), counts_only("copy", EDGES)


@pytest.mark.parametrize("route", LISTS)
def test_only_a_chosen_floor_shows_a_people(client, route):
    default = client.get(f"/api/v1/networks/news/{route}")
    assert "famine" in default.text
    assert "asian" not in default.text
    assert "asian" in client.get(f"/api/v1/networks/news/{route}&min_count=1").text


@pytest.mark.parametrize("page", ["", "terms/poverty/", "terms/war/compare/", "pairs/"])
def test_no_page_chart_or_example_shows_one(client, page):
    text = client.get(f"/explore/news/{page}").text
    assert "famine" in text
    assert "asian" not in text


def test_a_list_says_that_it_leaves_one_out(client):
    assert "name no nationality" in client.get("/explore/news/terms/poverty/").text
    assert "name no nationality" not in client.get("/explore/news/terms/flood/").text


def test_the_term_can_be_looked_up_and_still_counts(api):
    assert [row["term"] for row in api("news/terms/asian/effects")["results"]] == ["poverty"]
    assert api("news/chains", cause="asian", effect="famine")["results"] == []
    assert api("news/chains", cause="famine", effect="asian")["results"][0]["counts"] == [20, 9]
    assert api("news/edges/famine/poverty")["effect_total"] == 110
