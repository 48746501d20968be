import pytest

from causalweb.networks.actions import change_network
from explorer import urls
from explorer.api import urls as api_urls
from tests.explorer import networks
from tests.explorer.networks import PAGES, PARAGRAPH, TEXTS

ROUTES = [
    "concepts/flood/causes/",
    "concepts/rain/effects/?format=csv",
    "concepts/flood/preventers/",
    "concepts/flood/prerequisites/",
    "concepts/rain/prevented/",
    "concepts/rain/dependents/",
    "concepts/?q=flo",
    "links/rain/flood/",
    "verdicts/",
    "map/?node=rain&node=flood",
    "terms/?q=flo",
    "terms/flood/causes/",
    "terms/flood/effects/?format=csv",
    "terms/flood/compare/?other=weather",
    "edges/rain/flood/",
    "edges/rain/flood/statements/",
    "edges/rain/flood/nearest/",
    "pairs/",
    "chains/?cause=storm&effect=damage",
    f"scores/?{TEXTS}",
    f"explanation/?{TEXTS}",
    f"extract/?{PARAGRAPH}",
]
PAGES_OF_CLAIMS = [
    "concepts/flood/",
    "links/rain/flood/",
    "links/rain/flood/evidence/",
    "verdicts/",
    "map/?node=rain&node=flood",
    "map/map.csv?node=rain&node=flood",
]
ADDRESSES = [
    *(f"/explore/prose/{page}" for page in [*PAGES, *PAGES_OF_CLAIMS, "search/?q=rain"]),
    *(f"/api/v1/networks/prose/{route}" for route in ROUTES),
]
STARTING_RUNS = [f"/explore/prose/try/slow/?{TEXTS}", "/api/v1/networks/prose/slow-scores/"]


@pytest.fixture
def prose(db, tmp_path):
    return networks.prose(tmp_path, claims=True)


def statuses(client):
    return {address: client.get(address).status_code for address in ADDRESSES}


def test_these_tests_reach_every_page_and_route(client, prose, weather):
    reached = {client.get(address).resolver_match.func for address in ADDRESSES + STARTING_RUNS}
    listed = urls.in_network + api_urls.in_network
    patterns = (inner for outer in listed for inner in getattr(outer, "url_patterns", [outer]))
    assert reached == {pattern.callback for pattern in patterns}


def test_a_network_is_for_staff_until_published(client, staff_client, prose, weather):
    answered = {address: 302 if "search/" in address else 200 for address in ADDRESSES}
    assert statuses(client) == answered
    change_network(prose, published=False)
    assert statuses(client) == dict.fromkeys(ADDRESSES, 404)
    assert statuses(staff_client) == answered


def test_a_visitor_starts_no_run(client, prose):
    page, route = (client.post(address, {"system": "lm"}) for address in STARTING_RUNS)
    assert page.url.startswith("/account/")
    assert route.status_code == 401


def test_no_other_network_gives_an_unpublished_one_away(client, staff_client, prose, weather):
    change_network(prose, published=False)
    for page in ("/", "/explore/nowhere/", *(f"/explore/weather/{page}" for page in PAGES)):
        assert "prose" not in client.get(page).text
        assert "notes.txt" not in client.get(page).text
        assert "prose" in staff_client.get(page).text
    for start in ("/explore", "/api/v1/networks"):
        assert client.get(f"{start}/weather/terms/flood/compare/?other=prose").status_code == 404


def test_a_private_site_asks_everyone_to_sign_in(client, prose, weather, settings):
    settings.PRIVATE = True
    for address in ("/", *ADDRESSES):
        response = client.get(address)
        if address.startswith("/api/"):
            assert response.status_code == 401
        else:
            assert response.url.startswith("/account/")


@pytest.mark.django_db
def test_a_site_without_a_published_network_says_what_to_do(client):
    assert "No network has been published" in client.get("/").text
