import hashlib

import pytest

from causalweb.core import conda
from causalweb.core.errors import CausalwebError
from causalweb.core.parsing import pipeline
from tests.website import conda_package, serving

PATH = f"/{pipeline.FILE}"


@pytest.fixture
def channel(tmp_path, monkeypatch):
    """The files of a channel of our own, and a machine that has no pipeline yet."""
    meta = f"site-packages/{pipeline.PACKAGE}/{pipeline.RELEASE}/meta.json"
    with serving() as site:
        site.files[PATH] = conda_package(PATH, {meta: b"{}"})
        monkeypatch.setattr(conda, "CHANNEL", site.url)
        monkeypatch.setattr(pipeline, "SHA256", hashlib.sha256(site.files[PATH]).hexdigest())
        monkeypatch.setattr(pipeline, "find_spec", lambda name: None)
        monkeypatch.setattr(pipeline, "user_cache_path", lambda *_, **__: tmp_path)
        yield site.files


def test_the_pipeline_is_fetched_once(channel):
    steps = []
    folder = pipeline.find_pipeline(steps.append)
    channel.clear()
    assert pipeline.find_pipeline(steps.append) == folder
    assert (folder / "meta.json").read_text() == "{}"
    assert len(steps) == 1


@pytest.mark.parametrize(("sent", "reason"), [(None, "404 Not Found"), (b"?", "other bytes")])
def test_a_failed_fetch_gives_the_command_and_leaves_nothing(channel, tmp_path, sent, reason):
    channel[PATH] = sent
    message = rf"{reason}.*python[\d.]* -m spacy download en_core_web_sm$"
    with pytest.raises(CausalwebError, match=message):
        pipeline.find_pipeline()
    assert not [entry for entry in tmp_path.iterdir() if entry.is_dir()]
