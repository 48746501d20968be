import pytest

from annotate.actions.judges import add_judges
from annotate.actions.studies import create_study, set_state
from annotate.presets import new_study
from causalweb.networks.actions import store_network
from tests.annotate.judges import CODES, Crowd, Script, quiz_of
from tests.factories import network_of


@pytest.fixture
def network(db):
    return store_network(network_of(), "starter")


@pytest.fixture
def open_study(network):
    """Open a study of `size` items whose gold label is 1, and give it with a script a judge."""

    def make(size=5, judges=3, *, slug="pilot", dataset=None, **settings):
        study = create_study(new_study(slug, dataset or quiz_of(size), **settings))
        set_state(study, "open")
        names = [f"Name {n}" for n in range(judges)]
        return study, *map(Script, add_judges(study, names) if names else [])

    return make


@pytest.fixture
def crowd_of(open_study):
    """Open a study with a shared link, and a code and an address for each outcome."""

    def make(size, **settings):
        return Crowd(open_study(size, 0, **{"reveal": "never", **CODES, **settings})[0])

    return make
