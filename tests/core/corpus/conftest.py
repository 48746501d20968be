import pytest

from causalweb.core.corpus import readers


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / name

    return write


@pytest.fixture
def small_batches(monkeypatch):
    monkeypatch.setattr(readers, "BATCH_CHARACTERS", 1_500)
