from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from causalweb.core.errors import InputError
from causalweb.core.network import merge_networks
from causalweb.core.text import load_cues
from causalweb.networks import actions
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Network
from causalweb.networks.queries import statements_of
from tests.factories import edges_of, network_of

terms = st.sampled_from("abcdef")
edge_counts = st.dictionaries(st.tuples(terms, terms), st.integers(1, 9), min_size=1)


@given(edge_counts, edge_counts)
def test_a_merge_is_the_sum(first, second):
    assume(first != second)
    merged = merge_networks([network_of(first), network_of(second)])
    assert merged.digest == network_of(Counter(first) + Counter(second)).digest


def test_window_counts_do_not_mix_with_cue_counts():
    window = replace(network_of({("a", "b"): 1}), recipe={"window": 5})
    with pytest.raises(InputError, match="same window"):
        merge_networks([window, network_of()])


@pytest.fixture
def harvested(db, tmp_path):
    def harvest(name, *texts):
        (tmp_path / f"{name}.txt").write_text("\n".join(texts))
        return actions.harvest_network(
            [tmp_path / f"{name}.txt"], name, claims=False, cues=load_cues("paper")
        )

    first, second = "Rain causes mud.", "Acid rain leads to mud and rust."
    return harvest("one", first), harvest("two", second), harvest("both", first, second)


def test_merged_harvests_are_the_harvest_of_both(harvested, command):
    command("merge_networks", "one", "two", "--name", "sum")

    merged, both = Network.objects.get(name="sum"), harvested[2]
    assert (merged.digest, merged.groups) == (both.digest, both.groups)
    assert [s.source for s in statements_of(merged, "rain", "mud")] == ["one.txt", "two.txt"]
    assert [s.source for s in statements_of(merged, "acid", "rust")] == ["two.txt"]


def test_sentences_stay_behind_unless_all_have_them(harvested, staff_client, drain):
    actions.store_network(network_of(), "weather")
    staff_client.post("/networks/-/merge/", {"name": "sum", "networks": ["one", "weather"]})
    drain()

    merged = Network.objects.get(name="sum")
    assert edges_of(counts_of(merged).load())["rain", "mud"] == 4
    assert (merged.statement_share, merged.statement_set.count(), merged.groups) == (0, 0, [])


def test_no_text_is_counted_twice(harvested, staff_client, tmp_path):
    (tmp_path / "renamed.txt").write_text((tmp_path / "two.txt").read_text())
    actions.harvest_network([tmp_path / "renamed.txt"], "short", claims=False, span_length=1)
    weather = actions.store_network(network_of(), "weather")
    inner = actions.merge_networks([harvested[0], weather], "inner")
    actions.merge_networks([inner, harvested[1]], "outer")
    for networks, problem in (
        (["one", "one"], "each with counts of its own"),
        (["two", "short"], "renamed.txt"),
        (["one", "outer"], "one.txt"),
        (["weather", "inner"], "holds another already"),
    ):
        reply = staff_client.post("/api/v1/networks/-/merge/", {"name": "s", "networks": networks})
        assert reply.status_code == 400
        assert problem in reply.text
