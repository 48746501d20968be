import pytest

from tests.explorer import networks


@pytest.fixture
def weather(db):
    return networks.weather()


@pytest.fixture
def prose(db, tmp_path):
    return networks.prose(tmp_path)


@pytest.fixture
def api(client):
    """The JSON of a route under /api/v1/networks/, which must answer 200."""

    def get(route, **query):
        response = client.get(f"/api/v1/networks/{route}/", query)
        assert response.status_code == 200, response.text
        return response.json()

    return get
