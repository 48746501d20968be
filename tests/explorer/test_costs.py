"""What the largest requests may cost: the rows of their replies, and their queries."""

from itertools import product

import pytest

from causalweb.core.network.corrections import CorrectionKind
from causalweb.core.systems import create_system, text_systems
from causalweb.networks.actions import store_network
from causalweb.networks.claims import claims_of
from causalweb.networks.corrections.actions import correct
from causalweb.networks.queries import resources_of
from explorer.queries.links import link_between
from tests.claims import claim, network_with
from tests.explorer.networks import counts_only, publish
from tests.pages import page_at

WORDS = ["zq" + "".join(letters) for letters in product("bcdfghjklmnp", repeat=2)]
CAUSES, EFFECTS = WORDS[:40], WORDS[40:80]
TEXTS = {"cause": " ".join(CAUSES), "effect": " ".join(EFFECTS)}


@pytest.fixture
def dense(db):
    pairs = enumerate(product(CAUSES, EFFECTS))
    return counts_only("dense", {pair: 1 + number * 7 % 23 for number, pair in pairs})


@pytest.mark.parametrize("system", text_systems())
def test_a_long_explanation_comes_in_parts_that_make_up_the_systems_own(api, dense, system):
    [why] = create_system(system, resources_of(dense)).explain([tuple(TEXTS.values())])
    first, rest = (api("dense/explanation", **TEXTS, system=system, offset=n) for n in (0, 1000))
    assert len(first["results"]) == min(len(why.pairs), 1000)
    assert (first["has_more"], rest["has_more"]) == (len(why.pairs) > 1000, False)
    assert first["results"] + rest["results"] == [vars(p) | {"alternative": 1} for p in why.pairs]
    assert first["counts"] == rest["counts"] == [len(why.pairs)]
    assert first["totals"] == [pytest.approx(sum(pair.score for pair in why.pairs))]


def test_the_page_says_how_many_pairs_it_leaves_out(client, dense):
    text = page_at(client, "/explore/dense/try/", TEXTS).text
    assert "The first 25 of 1,600 pairs. The downloads have the first 1,000." in text


@pytest.fixture
def hub(db):
    said = [claim(word, "flood", f"{word} {n}") for word in WORDS for n in range(2)]
    said += [claim("flood", word, f"{word} {n}") for word in WORDS for n in range(2)]
    return publish(store_network(network_with(said), "hub"))


def test_only_the_list_that_was_lengthened_last_is_long(client, hub):
    def lengths(query):
        page = client.get(f"/explore/hub/concepts/flood/{query}")
        return [len(page.context["lists"][name].rows) for name in ("causes", "effects")]

    query = "?causes=1000&effects=1000"
    assert lengths(query) == [128, 144]
    more = page_at(client, f"/explore/hub/concepts/flood/{query}").find("#causes").link("Show more")
    assert lengths(more.partition("#")[0]) == [144, 128]


@pytest.mark.parametrize(
    "route", ["concepts/flood/causes", "concepts/flood/effects", "verdicts", "map"]
)
def test_the_queries_do_not_grow_with_the_rows(api, hub, django_assert_max_num_queries, route):
    with django_assert_max_num_queries(16):
        api(f"hub/{route}", limit=1000, list="neither", node=["flood", *WORDS[:39]])


def test_a_long_lists_verdicts_are_those_of_its_links(api, hub):
    for row in api("hub/concepts/flood/effects", limit=1000)["results"][::20]:
        case = link_between(claims_of(hub), "flood", row["concept"]).case
        assert row["why_necessary"] == case.necessary.reason
    for row in api("hub/concepts/flood/causes", limit=1000)["results"][::20]:
        case = link_between(claims_of(hub), row["concept"], "flood").case
        assert (row["necessary"], row["why_necessary"]) == ("no", case.necessary.reason)


def test_a_maps_sources_take_a_few_queries(client, hub, django_assert_max_num_queries):
    with django_assert_max_num_queries(6):
        table = client.get("/explore/hub/map/map.csv", {"node": ["flood", *WORDS[:39]]})
    assert table.getvalue().count(b"\n") == 1 + 2 * 39


def test_the_verdicts_of_a_long_list_count_the_rivals_of_a_joined_effect(api, db, staff):
    effects = [
        "flood",
        "famine",
        "drought",
        "fire",
        "erosion",
        "inflation",
        "unemployment",
        "pollution",
        "war",
        "noise",
    ]
    pairs = [("neglect", effect) for effect in effects]
    pairs += [(cause, "blaze") for cause in ("lightning", "arson", "heat", "friction", "spark")]
    said = [claim(*pair, f"{pair} {n}", hedged=True) for pair in pairs for n in range(2)]
    network = publish(store_network(network_with(said), "n"))

    def not_necessary():
        rows = api("n/concepts/neglect/effects")["results"]
        assert len(rows) == len(effects)
        return [row["concept"] for row in rows if row["necessary"] == "no"]

    assert not_necessary() == []
    correct(
        network,
        CorrectionKind.JOIN,
        concept="blaze",
        read_as="fire",
        reason="The same.",
        user=staff,
    )
    assert not_necessary() == ["fire"]
