"""What a first visitor is told by the network that the package carries."""

import pytest

from causalweb.core.network import read_network
from causalweb.networks.actions import store_network
from causalweb.networks.starter import DATA
from tests.explorer.networks import publish
from tests.pages import page_at

VERDICTS = {
    ("oxygen", "fire"): ("yes", "no"),
    ("HIV", "AIDS"): ("yes", "unclear"),
    ("smoking", "lung cancer"): ("no", "no"),
    ("lightning", "fire"): ("no", "no"),
}
ANSWERS = {
    "heart attack": "atherosclerosis",
    "what causes famine": "drought",
    "what prevents infection": "vaccine",
    "what does deforestation cause": "soil erosion",
    "does smoking cause cancer": "say that smoking causes cancer",
    "is oxygen necessary for fire": "say that oxygen is needed for fire",
}


@pytest.fixture(scope="module")
def network():
    return read_network(DATA / "starter.cwn")


def test_every_source_has_a_name(network):
    assert all(network.links.documents["title"].to_pylist())


def test_textbook_pairs_the_examples_and_the_four_lists(db, client, api, network):
    """In one test, since storing the network takes seconds."""
    publish(store_network(network, "starter"))

    links = {ends: api(f"starter/links/{ends[0]}/{ends[1]}") for ends in VERDICTS}
    assert {ends: (v["necessary"], v["sufficient"]) for ends, v in links.items()} == VERDICTS

    start = page_at(client, "/")
    assert [chip.text for chip in start.find("#examples").find_all("a")] == list(ANSWERS)
    for question, expected in ANSWERS.items():
        address, _, asked = client.get(start.link(question)).url.partition("#")
        page = page_at(client, address)
        answer = page.find_all("#answer") or page.find(f"#{asked or 'causes'}").find_all(".phrase")
        assert expected in answer[0].text

    for address in ("verdicts/", "concepts/fire/"):
        for card in page_at(client, f"/explore/starter/{address}").find_all(".side"):
            rows = card.find_all("details")
            assert rows
            for row in rows:
                assert page_at(client, row.attributes["hx-get"]).find_all(".cited")
