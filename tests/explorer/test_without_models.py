"""What a site says when the extra `models` is not installed."""

import re

import pytest

from causalweb.core.errors import InputError
from causalweb.core.network import Weights
from causalweb.core.pretrained import missing_extra
from causalweb.runs.models import Run
from causalweb.systems.queries import configure
from tests.explorer.networks import TEXTS


@pytest.fixture(autouse=True)
def without_the_extra(monkeypatch):
    monkeypatch.setattr("causalweb.core.pretrained.checkpoints.find_spec", lambda name: None)
    missing_extra.cache_clear()
    yield
    missing_extra.cache_clear()


@pytest.mark.parametrize("page", [f"try/?{TEXTS}", "edges/mud/storm/"])
def test_a_page_gives_the_install_command_once(staff_client, weather, page):
    assert staff_client.get(f"/explore/weather/{page}").text.count("make models") == 1
    assert not Run.objects.exists()


@pytest.mark.parametrize(
    "address",
    [
        f"/explore/weather/try/?{TEXTS}",
        f"/explore/weather/try/?{TEXTS}&system=lm",
        "/explore/weather/edges/mud/storm/",
        "/api/v1/networks/weather/edges/mud/storm/nearest/",
        f"/api/v1/networks/weather/scores/?{TEXTS}",
        f"/api/v1/networks/weather/explanation/?{TEXTS}&system=lm",
    ],
)
def test_a_visitor_is_given_no_command(client, weather, address):
    assert not re.search("make models|pip install|<code>", client.get(address).text)


def test_a_system_is_refused_with_the_install_command(staff_client, weather):
    with pytest.raises(InputError, match="make models"):
        configure("generalised", weather, Weights())
    reply = staff_client.post(f"/explore/weather/try/slow/?{TEXTS}", {"system": "lm"})
    assert (reply.status_code, "make models" in reply.text) == (400, True)
