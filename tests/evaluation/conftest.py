from types import SimpleNamespace

import pytest

from causalweb.core.items import ChoiceItem, PairItem
from causalweb.datasets.actions import create_dataset
from causalweb.networks.actions import store_network
from tests.factories import network_of


def choice(key, premise, first, second, label, asks_for="cause"):
    return ChoiceItem(
        key=key,
        premise=premise,
        asks_for=asks_for,
        first=first,
        second=second,
        label=label,
        tags=(f"asks-for-{asks_for}",),
    )


# On the weather network, causal strength gets two right, one wrong, a tie and no evidence.
CHOICES = (
    choice("right", "Mud.", "Sun.", "Rain.", "2"),
    choice("also-right", "A storm.", "Damage.", "A song.", "1", asks_for="effect"),
    choice("wrong", "Damage & <b>100%</b>", "A storm.", "A vandal.", "2"),
    choice("tie", "A flood.", "Rain.", "Rains.", "2"),
    choice("silent", "A song.", "Joy.", "Sun.", "2"),
    choice("unlabelled", "A flood.", "Sun.", "A storm.", None),
)


def pairs(*rows):
    return [
        PairItem(key=str(key), cause=cause, effect=effect, label=label)
        for key, (cause, effect, label) in enumerate(rows)
    ]


@pytest.fixture
def network(db):
    return store_network(network_of(), "starter")


@pytest.fixture
def quiz(network):
    return create_dataset("quiz", CHOICES)


@pytest.fixture
def evaluate(staff_client, drain):
    """Start a run from its page, and give its results by system."""

    def run(*datasets, **form):
        reply = staff_client.post("/evaluations/start/", {"datasets": datasets, **form})
        assert reply.status_code == 302, reply.context["refusals"]
        done = drain()
        assert done.state == "done", done.error
        return {result.system.name: result for result in done.results.all()}

    return run


@pytest.fixture
def offline(monkeypatch, tmp_path):
    """No benchmark is on this machine, and none can be downloaded."""

    def refuse(*arguments, **options):
        raise OSError

    elsewhere = SimpleNamespace(DATA_FOLDER=None, HOME=tmp_path)
    monkeypatch.setattr("causalweb.datasets.catalog.settings", elsewhere)
    monkeypatch.setattr("pooch.retrieve", refuse)
