import pytest

from causalweb.core.claims import ClaimStance, Relation
from causalweb.core.text import Document
from causalweb.networks.actions import store_network
from tests.claims import claim, network_with
from tests.explorer.networks import PAGES, publish
from tests.pages import csv_at

COPY = Document("mirror.jsonl", title="TOBACCO")
CLAIMS = [
    claim("smoking", "cancer", "Tobacco"),
    claim("smoking", "cancer", "Tobacco"),
    claim("smoking", "cancer", COPY),
    claim("smoking", "lung cancer", "Tobacco"),
    claim("smoking", "lung cancer", "Lung", hedged=True),
    claim("smoking", "cancer", "Myths", relation=Relation.NEEDED, stance=ClaimStance.DENIED),
    claim("sunlight", "skin cancer", "Skin"),
    claim("coffee", "cancer", "Coffee", stance=ClaimStance.DENIED),
    claim("poverty", "cancer research", "Money"),
    claim("cancer", "death", "Death"),
    claim("sunscreen", "skin cancer", "Skin", relation=Relation.PREVENTS),
    claim("mutation", "cancer", "Gene", relation=Relation.NEEDED),
    claim("skin", "skin cancer", "Skin", relation=Relation.NEEDED),
]


@pytest.fixture(autouse=True)
def health(db):
    """It has links, and no word pairs."""
    return publish(store_network(network_with(CLAIMS, {}), "health", said=CLAIMS))


@pytest.mark.parametrize(
    ("route", "expected"),
    [
        ("cancer/causes", [("smoking", 2), ("sunlight", 1)]),
        ("Lung%20Cancers/causes", [("smoking", 2)]),
        ("cancer/effects", [("death", 1)]),
        ("cancer/preventers", [("sunscreen", 1)]),
        ("sunscreen/effects", []),
        ("sunscreen/prevented", [("skin cancer", 1)]),
        ("cancer/prerequisites", [("mutation", 1)]),
        ("mutation/dependents", [("cancer", 1)]),
    ],
)
def test_a_list_counts_distinct_documents_that_assert_it(api, route, expected):
    results = api(f"health/concepts/{route}")["results"]
    assert [(row["concept"], row["documents"]) for row in results] == expected


def test_a_list_has_a_limit_and_a_csv_twin(api, client):
    first = api("health/concepts/cancer/causes", limit=1)
    assert first["has_more"]
    assert not api("health/concepts/cancer/causes", limit=2)["has_more"]
    assert [(row["concept"], row["forms"]) for row in first["results"]] == [
        ("smoking", ["smoking"])
    ]
    rows = csv_at(client, "/api/v1/networks/health/concepts/cancer/causes/?format=csv")
    assert [(row["concept"], row["documents"]) for row in rows] == [
        ("smoking", "2"),
        ("sunlight", "1"),
    ]


def test_a_link_gathers_narrower_forms_and_shows_each_stance(api, client):
    link = api("health/links/smoking/cancer")

    assert link["documents"] == {"causes": 2, "prevents": 0, "needed": 0, "enough": 0}
    assert [(s["title"], s["effect"], s["stance"], s["hedged"]) for s in link["sources"]] == [
        ("Tobacco", "cancer", "asserted", False),
        ("Myths", "cancer", "denied", False),
        ("Lung", "lung cancer", "asserted", True),
    ]
    assert link["sources"][0].items() >= {
        ("url", "https://example.org/Tobacco"),
        ("cause_phrase", "Smoking"),
        ("cue", "causes"),
        ("sentence", "Smoking causes cancer."),
    }
    rows = csv_at(client, "/api/v1/networks/health/links/smoking/cancer/?format=csv&limit=2")
    assert [row["title"] for row in rows] == ["Tobacco", "Myths"]


def test_two_concepts_with_no_claim_between_them_have_no_documents(api):
    link = api("health/links/cancer/smoking")
    assert (set(link["documents"].values()), link["sources"]) == ({0}, [])


@pytest.mark.parametrize("typed", ["gout", "bone cancer", "the", "%3F", "cancer" + " x" * 200])
def test_an_unknown_concept_is_not_found(client, typed):
    for route in (f"concepts/{typed}/causes", f"links/smoking/{typed}"):
        reply = client.get(f"/api/v1/networks/health/{route}/")
        assert reply.status_code == 404
        assert "No claim of health names" in reply.json()["detail"]


def test_a_network_without_claims_says_so(client, weather):
    reply = client.get("/api/v1/networks/weather/concepts/flood/causes/")
    assert reply.status_code == 404
    assert "weather has no claims" in reply.json()["detail"]


@pytest.mark.parametrize("route", ["concepts/cancer/causes", "links/smoking/cancer"])
def test_a_route_takes_a_few_queries(api, django_assert_max_num_queries, route):
    with django_assert_max_num_queries(12):
        api(f"health/{route}")


def test_every_page_answers_for_a_network_without_word_pairs(staff_client, weather):
    assert "but no word pairs" in staff_client.get("/explore/health/terms/").text
    assert "Word pairs" not in staff_client.get("/explore/health/concepts/cancer/").text
    assert "no word pairs" in staff_client.get("/networks/health/").text
    for page in (*PAGES, "search/?q=rain"):
        assert staff_client.get(f"/explore/health/{page}").status_code in (200, 400, 404)
    assert staff_client.get("/explore/weather/terms/rain/compare/?other=health").status_code == 200
    assert staff_client.get("/api/v1/networks/health/terms/").json()["results"] == []
    assert staff_client.get("/networks/health/edges.cwn").status_code == 200
    assert "has only claims" in staff_client.get("/networks/health/edges.tsv").text
