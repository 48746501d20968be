import hashlib
import io
import json
import tarfile
import threading
import zipfile
from functools import partial
from http.server import HTTPServer, SimpleHTTPRequestHandler

import pytest

from causalweb.core.errors import CausalwebError
from causalweb.core.files import zstd
from causalweb.core.parsing import pipeline


def conda_package(files):
    def packed(members):
        with tarfile.open(fileobj=(content := io.BytesIO()), mode="w") as archive:
            for name, data in members.items():
                (member := tarfile.TarInfo(name)).size = len(data)
                archive.addfile(member, io.BytesIO(data))
        return zstd.compress(content.getvalue())

    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        archive.writestr("metadata.json", json.dumps({"conda_pkg_format_version": 2}))
        archive.writestr("pkg-model.tar.zst", packed(files))
    return content.getvalue()


@pytest.fixture
def served(tmp_path, monkeypatch):
    """The package's file on a server of our own, and a machine that has no pipeline yet."""
    file = tmp_path / "model.conda"
    meta = f"site-packages/{pipeline.PACKAGE}/{pipeline.RELEASE}/meta.json"
    file.write_bytes(conda_package({meta: b"{}"}))
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with HTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        monkeypatch.setattr(pipeline, "URL", f"http://127.0.0.1:{server.server_port}/{file.name}")
        monkeypatch.setattr(pipeline, "SHA256", hashlib.sha256(file.read_bytes()).hexdigest())
        monkeypatch.setattr(pipeline, "find_spec", lambda name: None)
        monkeypatch.setattr(pipeline, "user_cache_path", lambda *_, **__: tmp_path / "cache")
        yield file
        server.shutdown()


def test_the_pipeline_is_fetched_once(served):
    steps = []
    folder = pipeline.find_pipeline(steps.append)
    served.unlink()
    assert pipeline.find_pipeline(steps.append) == folder
    assert (folder / "meta.json").read_text() == "{}"
    assert len(steps) == 1


@pytest.mark.parametrize("spoil", [lambda f: f.unlink(), lambda f: f.write_bytes(b"other bytes")])
def test_a_failed_fetch_gives_the_command_and_leaves_nothing(served, spoil):
    spoil(served)
    with pytest.raises(CausalwebError, match=r"python[\d.]* -m spacy download en_core_web_sm$"):
        pipeline.find_pipeline()
    assert not [entry for entry in (served.parent / "cache").iterdir() if entry.is_dir()]
