import pytest

from causalweb.core.network.corrections import CorrectionKind
from causalweb.networks.corrections import actions
from tests.networks.corrections.health import store_health


@pytest.fixture
def health(db):
    return store_health()


@pytest.fixture
def correct(health, staff):
    """Makes a correction of `health`, and gives the first row of it."""

    def make(kind, reason="A misreading.", network=health, **asked):
        outcome = actions.correct(network, CorrectionKind(kind), reason=reason, user=staff, **asked)
        return outcome.corrections[0]

    return make
