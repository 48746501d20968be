import re

import pytest

from causalweb.core.items import DirectionItem, PairItem
from causalweb.datasets.actions import create_dataset
from tests.explorer.networks import counts_only
from tests.pages import page_at

EDGES = {
    ("virus", "measles"): 20,
    ("virus", "fever"): 30,
    ("virus", "infect"): 40,
    ("tornado", "damage"): 10,
    ("hail", "damage"): 25,
    ("come", "go"): 30,
    ("go", "come"): 20,
    ("come", "arrive"): 15,
}


@pytest.fixture
def ranked(api, db):
    counts_only("n", EDGES)
    return lambda **query: [
        f"{row['cause']} {row['effect']}" for row in api("n/pairs", **query)["results"]
    ]


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ({}, ["virus measles", "come arrive"]),
        ({"rank": "sufficient"}, ["tornado damage"]),
        ({"rank": "sufficient", "per_term": 2}, ["tornado damage", "hail damage"]),
        ({"term": "Viruses"}, ["virus measles", "virus fever", "virus infect"]),
        ({"pos": "verb", "per_term": 2}, ["come arrive"]),
        ({"pos": "verb", "per_term": 2, "two_way": True}, ["come arrive", "come go"]),
        ({"min_count": 25}, ["virus fever"]),
        ({"min_count": 1000}, []),
    ],
)
def test_the_lists_obey_each_filter(client, ranked, query, expected):
    assert ranked(**query) == expected
    page = client.get("/explore/n/pairs/", query).text
    assert all(pair.replace(" ", " → ") in page for pair in expected)


@pytest.mark.parametrize(
    "items",
    [
        [
            DirectionItem(key="1", first="fevers", second="virus", label="2"),
            DirectionItem(key="2", first="measles", second="virus", label="1"),
        ],
        [
            PairItem(key="1", cause="a virus", effect="fever", label="yes"),
            PairItem(key="2", cause="virus", effect="measles", label="no"),
        ],
    ],
)
def test_staff_rank_the_pairs_that_a_dataset_calls_causal(client, staff_client, ranked, items):
    create_dataset("gold", items)
    (row,) = staff_client.get("/api/v1/networks/n/pairs/?dataset=gold").json()["results"]
    assert (row["cause"], row["effect"]) == ("virus", "fever")
    assert "that gold labels causal" in staff_client.get("/explore/n/pairs/?dataset=gold").text

    assert client.get("/api/v1/networks/n/pairs/?dataset=gold").status_code == 403
    assert client.get("/explore/n/pairs/?dataset=gold").status_code == 403
    assert "gold" not in client.get("/explore/n/pairs/").text


def test_the_page_says_first_that_it_measures_word_frequencies(client, ranked):
    page = page_at(client, "/explore/n/pairs/")
    assert page.find(".lede").text.startswith("These lists measure a ratio of word frequencies")
    headings = " ".join(part.text for tag in ("h1", "h2") for part in page.find_all(tag))
    assert not re.search("necessary|sufficient", headings, re.IGNORECASE)
