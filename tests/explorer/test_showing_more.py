"""A longer list begins with the shorter one, on networks drawn at random from a seed."""

from itertools import pairwise

import numpy as np
import pytest

from causalweb.core.network.ranking import Figure, Lean
from tests.explorer.networks import counts_only
from tests.pages import page_at

LIMITS = (1, 7, 15, 16, 41, 60, 240, 320, 1000)

pytestmark = pytest.mark.parametrize("seed", range(3))


def drawn(random, neighbours):
    """Most counts are low and a few are high, as in a text, so a fitted floor has work to do."""
    edges = {("use", "make"): 200_000}
    for number in range(neighbours):
        term = f"t{number}"
        for pair in (term, "hub"), ("hub", f"u{number}"), (term, f"u{random.integers(neighbours)}"):
            edges[pair] = min(int(random.zipf(1.7)), 500)
    return edges


@pytest.fixture(autouse=True)
def _networks(db, seed):
    random = np.random.default_rng(seed)
    counts_only("large", drawn(random, 700))
    counts_only("small", drawn(random, 40))


def assert_each_extends_the_last(lists):
    for shorter, longer in pairwise(lists):
        assert longer[: len(shorter)] == shorter
    assert len(lists[-1]) > len(lists[2])


def test_a_terms_routes(api):
    for sort in Figure:
        for route in ("large/terms/hub/causes", "small/terms/hub/effects"):
            replies = [api(route, sort=sort.value, limit=limit) for limit in LIMITS]
            assert_each_extends_the_last([reply["results"] for reply in replies])
            for limit, reply in zip(LIMITS, replies, strict=True):
                assert min(row["count"] for row in reply["results"]) >= reply["min_count"]
                assert limit <= 15 or len(reply["results"]) == min(limit, reply["edges"])
            order = [(row["tier"], -row[sort]) for row in replies[-1]["results"]]
            assert order == sorted(order)


def test_the_comparisons_route(api):
    for sort in Figure:
        asked = {"other": "small", "sort": sort.value}
        replies = [api("large/terms/hub/compare", **asked, limit=limit) for limit in LIMITS]
        for role in ("cause", "effect"):
            assert_each_extends_the_last(
                [[row for row in reply["results"] if row["role"] == role] for reply in replies]
            )


def test_the_rankings_route(api):
    for lean in Lean:
        for asked in ({"per_term": 1000}, {"term": "hub"}, {}):
            replies = [api("large/pairs", rank=lean.value, **asked, limit=n) for n in LIMITS]
            for shorter, longer in pairwise(reply["results"] for reply in replies):
                assert longer[: len(shorter)] == shorter


@pytest.mark.parametrize(
    ("page", "part"),
    [
        ("terms/hub/", "#causes"),
        ("terms/hub/compare/", ".effect"),
        ("pairs/?per_term=1000", "#sufficient"),
    ],
)
def test_show_more_adds_rows_until_there_are_none(client, page, part):
    path = f"/explore/large/{page.partition('?')[0]}"
    shown, clicks = page_at(client, f"/explore/large/{page}").find(part), 0
    while "Show more" in shown.text:
        query, _, last_row = shown.link("Show more").partition("#")
        longer = page_at(client, path + query).find(part)
        assert longer.rows[: len(shown.rows)] == shown.rows != longer.rows
        assert longer.find(f"#{last_row}").text == " ".join(shown.rows[-1])
        shown, clicks = longer, clicks + 1
    assert clicks
