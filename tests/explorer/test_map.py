import csv
from dataclasses import replace

import pytest

from causalweb.core.claims import ClaimStance, Relation
from causalweb.core.claims.overlay import Overlay
from causalweb.networks.actions import store_network
from causalweb.networks.claims import claims_of
from explorer.maps.plan import MAX_CONCEPTS, MapPlan, OtherArrows
from explorer.maps.queries import map_of
from explorer.queries.links import link_between
from tests.claims import claim, network_with
from tests.explorer.networks import publish

PAGE = "/explore/health/map/"


def said(cause, effect, documents, **rest):
    return [claim(cause, effect, f"{cause} {number}", **rest) for number in range(documents)]


CLAIMS = [
    *said("smoking", "cancer", 4),
    *said("heavy smoking", "lung cancer", 2),
    *said("smoking", "stroke", 3),
    *said("smoking", "cough", 1),
    *said("smoking", "death", 2),
    *said("smoking", "disease", 9),
    *said("disease", "death", 9),
    *said("cancer", "death", 5),
    *said("stroke", "paralysis", 3),
    *said("paralysis", "death", 3),
    *said("stress", "smoking", 2),
    *said("cancer", "stress", 2),
    *said("asbestos", "lung cancer", 3),
    *said("raised intracranial pressure", "stroke", 2),
    *said("coffee", "cancer", 5, stance=ClaimStance.DENIED),
    *said("exercise", "stroke", 2, relation=Relation.PREVENTS),
    *said("mutation", "cancer", 2, relation=Relation.NEEDED),
    *said("cyanide", "death", 2, relation=Relation.ENOUGH),
    *(claim(f"toxin{number}", "nausea") for number in range(MAX_CONCEPTS)),
]


def store_health():
    return publish(store_network(network_with(CLAIMS, {}), "health", said=CLAIMS))


@pytest.fixture(autouse=True)
def health(db):
    return store_health()


def links(reply):
    return [(link["cause"], link["effect"], link["documents"]) for link in reply]


def test_a_concept_leads_to_an_address_that_lists_its_map(client):
    response = client.get(PAGE, {"concept": "Smoking"}, follow=True)
    [(address, _)] = response.redirect_chain
    assert address.startswith(f"{PAGE}?node=smoking&node=cancer&node=stroke&")
    assert "cough" not in address
    assert client.get(address).context["map"] == response.context["map"]
    assert 'href="/explore/health/links/smoking/cancer/"' in response.text


def test_an_arrow_counts_what_its_link_page_does(health):
    concepts = tuple(
        dict.fromkeys(end for c in CLAIMS[:-MAX_CONCEPTS] for end in (c.cause, c.effect))
    )
    plain = claims_of(health)
    corrected = replace(plain, overlay=Overlay(frozenset(range(0, 99, 4)), (("stroke", "cancer"),)))
    for claims in (plain, corrected):
        arrows = map_of(claims, MapPlan(concepts, show=OtherArrows.ALL)).arrows
        assert {arrow.relation for arrow in arrows} == set(Relation)
        for cause, relation, effect, documents in arrows:
            assert link_between(claims, cause, effect).documents[relation] == documents


def test_a_broader_concept_gets_no_arrow_that_only_repeats_a_narrower_ones(api):
    found = api("health/map", node=["smoking", "asbestos", "cancer", "lung cancer"], show="all")
    assert links(found["links"]) == [
        ("smoking", "cancer", 6),
        ("asbestos", "lung cancer", 3),
        ("smoking", "lung cancer", 2),
    ]


def test_expanding_adds_the_next_rows_until_there_are_none(client, api):
    found = api("health/map", node=["smoking", "cancer"], selected="smoking", expand="effects")
    assert set(found["concepts"]) >= {"smoking", "cancer", "stroke", "death", "cough"}
    again = client.get(found["page"] + "&expand=effects")
    assert "nothing more to add to smoking" in again.text


def test_two_wordings_share_a_node(api):
    found = api(
        "health/map", node=["lung cancer", "Smoking", "smoking"], concept="cancer of the lung"
    )
    assert found["concepts"] == ["lung cancer", "smoking"]


def test_chains_are_ranked_by_their_weakest_link_and_pass_no_vague_concept(api, client):
    found = api("health/map", cause="smoking", effect="death")
    assert [links(chain) for chain in found["chains"]] == [
        [("smoking", "cancer", 6), ("cancer", "death", 5)],
        [("smoking", "stroke", 3), ("stroke", "paralysis", 3), ("paralysis", "death", 3)],
        [("smoking", "death", 2)],
    ]
    assert client.get(found["page"]).text.count("come from different documents") == 1
    none = client.get(PAGE, {"cause": "death", "effect": "cough"}, follow=True)
    assert "No chain of up to three links" in none.text


@pytest.mark.parametrize(
    ("step", "status", "words"),
    [
        ({"concept": "gout"}, 404, "gout"),
        ({"cause": "smoking", "effect": "gout"}, 404, "gout"),
        ({"cause": "smoking"}, 400, "two ends"),
        ({"cause": "cancer", "effect": "lung cancer"}, 400, "two different ends"),
        ({"expand": "causes"}, 400, "Select one"),
        ({"node": ["smoking", "gout", "cancer"]}, 200, "“gout”"),
        ({"node": ["smoking", "?", "", "cancer"], "pins": "0c1.0c9.0c0"}, 200, "“?”"),
    ],
)
def test_a_mistake_is_named_and_keeps_the_map(client, step, status, words):
    response = client.get(PAGE, {"node": ["smoking", "cancer"], **step})
    assert response.status_code == status
    assert words in response.text
    assert response.context["map"].plan.concepts == ("smoking", "cancer")


@pytest.mark.parametrize(
    ("step", "field"),
    [
        ({"concept": "gout"}, "concept"),
        ({"cause": "gout", "effect": "cancer"}, "cause"),
        ({"cause": "smoking", "effect": "gout"}, "effect"),
        ({"cause": " ", "effect": "cancer"}, "cause"),
        ({"cause": "cancer", "effect": "lung cancer"}, "effect"),
    ],
)
def test_a_mistake_names_its_field(client, step, field):
    assert [refusal.field for refusal in client.get(PAGE, step).context["refusals"]] == [field]


@pytest.mark.parametrize("query", ["pins=x", "show=x", "expand=x", "node=%00", "node=a&" * 41])
def test_a_bad_address_is_refused(client, query):
    assert client.get(f"{PAGE}?{query}").status_code == 400


def test_a_map_fills_up_and_then_says_so(client):
    address = client.get(PAGE, {"concept": "nausea"}).url
    while (response := client.get(f"{address}&expand=causes")).status_code == 302:
        address = response.url
    assert response.status_code == 400
    assert f"at most {MAX_CONCEPTS} concepts" in response.text
    assert len(response.context["map"].plan.concepts) == MAX_CONCEPTS


def test_showing_a_map_takes_a_few_queries(client, django_assert_max_num_queries):
    with django_assert_max_num_queries(5):
        client.get(PAGE, {"node": ["nausea", *(f"toxin{number}" for number in range(30))]})


def test_downloads(client):
    def text(ending):
        query = {"node": ["smoking", "cancer", "stress"], "show": "all"}
        response = client.get(f"{PAGE}map.{ending}", query)
        assert response.filename == f"map-of-smoking.{ending}"
        return response.getvalue().decode("utf-8-sig")

    assert 'cycle1="cancer -> stress -> smoking -> cancer"' in text("txt")
    assert '"smoking" -> "cancer" [relation=causes, documents=6' in text("dot")
    assert "<title>smoking causes cancer: 6 documents</title>" in text("svg")
    rows = list(csv.DictReader(text("csv").splitlines()))
    assert [row["documents"] for row in rows] == ["6"] * 6 + ["2"] * 4
    assert (rows[0]["title"], rows[0]["url"]) == ("smoking 0", "https://example.org/smoking 0")
    assert client.get(f"{PAGE}map.svg?node=gout").status_code == 404


def test_the_start_offers_only_examples_that_the_network_has(client):
    text = client.get(PAGE).text
    assert "?concept=stroke" in text
    assert "?concept=flood" not in text


def test_a_network_needs_claims_and_must_be_published(client, health, weather):
    assert "has only word pairs" in client.get("/explore/weather/map/").text
    health.published = False
    health.save()
    for address in (PAGE, f"{PAGE}map.csv", "/api/v1/networks/health/map/"):
        assert client.get(address, {"node": "smoking"}).status_code == 404
