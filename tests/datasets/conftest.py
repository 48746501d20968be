import hashlib
import threading
from dataclasses import replace
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

import pytest

from causalweb.core.items import PairItem
from causalweb.datasets import catalog
from causalweb.datasets.actions import create_dataset

PUBLISHED = b"Causes\thail\tdents\t1\nIsA\tleek\tplant\t1\n"


@pytest.fixture(autouse=True)
def folders(db, monkeypatch, tmp_path):
    """Folders of the test's own. To change the real HOME setting would move the database too."""
    folders = SimpleNamespace(HOME=tmp_path / "home", DATA_FOLDER=tmp_path / "data")
    monkeypatch.setattr("causalweb.datasets.catalog.settings", folders)
    monkeypatch.setattr("causalweb.web.uploads.settings", folders)
    return folders


@pytest.fixture
def pairs():
    """Twenty pairs: the even ones labelled yes, and every fifth tagged."""
    items = [
        PairItem(
            key=f"p{n}",
            cause=f"cause {n}",
            effect=f"effect {n}",
            label="no" if n % 2 else "yes",
            tags=() if n % 5 else ("fifth",),
        )
        for n in range(20)
    ]
    return create_dataset("pairs", items, licence="CC0", split="development")


@pytest.fixture
def write(tmp_path):
    def write(content, name="pairs.csv"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def publisher(monkeypatch, write):
    """A catalog of one benchmark, `mini`, which a server on loopback publishes."""
    served = write(PUBLISHED, "served/mini.txt")
    handler = partial(SimpleHTTPRequestHandler, directory=served.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        server.file, server.url = served, f"http://127.0.0.1:{server.server_port}/mini.txt"
        file = catalog.File("mini/mini.txt", server.url, hashlib.sha256(PUBLISHED).hexdigest())
        benchmark = replace(catalog.BENCHMARKS[0], key="mini", files=(file,))
        monkeypatch.setattr(catalog, "BENCHMARKS", (benchmark,))
        monkeypatch.setenv("no_proxy", "127.0.0.1")
        yield server
        server.shutdown()
