import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from causalweb.datasets.actions import create_dataset
from causalweb.experiments import actions
from tests import planted
from tests.evaluation.conftest import choice


@pytest.fixture(autouse=True)
def _machine(db, settings, tmp_path, monkeypatch):
    """It has the pipeline, and no WordNet."""
    planted.need_pipeline()
    settings.WORDNET_FOLDER = None
    monkeypatch.setattr(actions, "DEBIAN_WORDNET", tmp_path / "wordnet")


@pytest.fixture
def count(tmp_path):
    lines = [*planted.verbs(), "The <b>cat</b> sang because we danced."]
    return actions.count_verbs([planted.saved(tmp_path, lines)], name="<i>mine</i>")


@pytest.fixture
def quiz():
    return create_dataset("quiz", [choice("1", "She left.", "Music.", "The rain.", "2")])


def upload(lines):
    return SimpleUploadedFile("mine.txt", "\n".join(lines).encode())
