import pytest

from causalweb.core.evaluation import evaluate
from causalweb.core.network import Weights
from causalweb.core.systems import create_system, registry, system_classes
from tests.evaluation.conftest import choice

MODULE = """
from causalweb.core.systems import System

class Longer(System):
    name, title, description = "longer", "Longer", "Prefers the longer texts."
    uses_network = False

    def score(self, pairs):
        return [len(cause) + len(effect) for cause, effect in pairs]
"""
ENTRY_POINTS = "[causalweb.systems]\nlonger = my_systems:Longer\nbroken = my_systems:Absent\n"


@pytest.fixture
def package(tmp_path, monkeypatch):
    (tmp_path / "my_systems.py").write_text(MODULE)
    (info := tmp_path / "my_systems-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: my-systems\nVersion: 1\n")
    (info / "entry_points.txt").write_text(ENTRY_POINTS)
    monkeypatch.syspath_prepend(tmp_path)
    registry._found.cache_clear()
    yield
    registry._found.cache_clear()


def test_a_package_adds_a_system_and_a_broken_one_is_only_logged(package, caplog):
    assert {"cs", "longer"} <= set(system_classes())
    assert "my_systems:Absent was left out" in caplog.text
    item = choice("1", "Mud.", "Sun.", "Heavy rain.", "2")
    assert evaluate(create_system("longer", None, Weights()), [item]).credits == [1]
