import gzip
import hashlib
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import fsspec
import pytest

from causalweb.core.corpus import harvest
from causalweb.core.corpus.sources import find_sources
from causalweb.core.errors import InputError


def names(*given):
    return [source.name for source in find_sources(given)]


@pytest.fixture
def server(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_patterns(write, tmp_path):
    for name in ("a.txt", "deep/b.txt", "c.csv", "[d].txt"):
        write(name, "Ice causes falls.")
    assert names(f"{tmp_path}/**/?.txt") == ["a.txt", "deep/b.txt"]
    assert names(f"{tmp_path}/[d].txt") == ["[d].txt"]
    with pytest.raises(InputError, match="no file matches"):
        names(f"{tmp_path}/*.warc")


def test_a_path_is_never_a_pattern_or_a_url(write, tmp_path, server):
    write("a.txt", "Ice causes falls.")
    for path in (tmp_path / "*.txt", Path(f"{server}/a.txt")):
        with pytest.raises(InputError, match=r"no such file\.$"):
            names(path)


def test_folders_and_patterns_of_another_file_system():
    system = fsspec.filesystem("memory")
    system.pipe({"/corpus/a.txt": b"Ice causes falls.", "/corpus/b.csv": b"id,text\n1,a,b\n2,c\n"})
    assert [Path(name).name for name in names("memory://corpus/*.txt")] == ["a.txt"]
    with pytest.raises(InputError, match=r"^memory:/+corpus/b\.csv, line 2"):
        harvest(["memory://corpus"]).__enter__()
    system.rm("/corpus", recursive=True)


def test_a_url_is_fetched_and_its_query_is_not_recorded(write, server):
    write("a.txt.gz", content := gzip.compress(b"Ice causes falls."))
    with harvest([f"{server}/a.txt.gz?signature=secret"]) as result:
        source = {"name": f"{server}/a.txt.gz", "sha256": hashlib.sha256(content).hexdigest()}
        assert result.network.recipe["sources"] == [source]
    with pytest.raises(InputError, match=r"b\.txt: no such file"):
        names(f"{server}/b.txt")
    with pytest.raises(InputError, match=r"cannot be fetched .*not known"):
        names("nonesuch://a.txt")


def test_a_chained_url_reads_the_files_of_an_archive(tmp_path):
    with zipfile.ZipFile(archive := tmp_path / "books.zip", "w") as books:
        books.writestr("winter/a.txt", "Ice causes falls.")
        books.writestr("b.csv", "text\nRain causes floods.\n")
    with harvest([f"zip://**::{archive}"]) as result:
        found = [(statement.source, statement.cause_terms) for statement in result.statements()]
    assert found == [("zip://b.csv", ("rain",)), ("zip://winter/a.txt", ("ice",))]
    with pytest.raises(InputError, match=r"lost\.zip: no such file"):
        names(f"zip://**::{tmp_path}/lost.zip")
