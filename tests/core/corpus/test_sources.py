import gzip
import hashlib
import io
import threading
import zipfile
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import fsspec
import pytest

from causalweb import __version__
from causalweb.core.corpus import harvest
from causalweb.core.corpus.sources import find_sources
from causalweb.core.errors import CausalwebError, InputError
from causalweb.core.files import zstd
from tests.website import answer, drop, well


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
    with pytest.raises(InputError, match=r"b\.txt: cannot be fetched .*404.*no such file"):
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


TEXT = b"Ice causes falls. " * 100
ASIDE = ["README", "ReadMe.md", "deep/LICENSE.txt", "_SUCCESS", "a.txt.crc", "_temporary/0/a.txt"]
KEPT = ["_intro.txt", "deep/a.txt", "license-plates.txt"]


def causes(*given, **options):
    with harvest(given, **options) as result:
        return [term for statement in result.statements() for term in statement.cause_terms]


def test_what_lies_beside_a_corpus_is_passed_over_unless_it_is_named(write, tmp_path, website):
    for name in ASIDE + KEPT:
        write(f"readme/{name}", TEXT)
        website.files[f"/readme/{name}"] = TEXT
    folder = f"{tmp_path}/readme"
    assert names(folder) == names(f"{folder}/**") == KEPT
    assert names(f"file://{folder}") == ["_intro.txt", "a.txt", "license-plates.txt"]
    assert names(f"{website.url}/readme/**") == [f"{website.url}/readme/{name}" for name in KEPT]
    for root in (folder, f"{website.url}/readme"):
        for given in ("README", "_SUCCESS", "*/LICENSE.txt", "*.crc"):
            assert len(names(f"{root}/{given}")) == 1


def test_zstd_with_a_long_window(write):
    packer = zstd.ZstdCompressor(options={zstd.CompressionParameter.window_log: 31})
    content = packer.compress(TEXT) + packer.flush()
    with pytest.raises(zstd.ZstdError, match="too much memory"):
        zstd.decompress(content)
    assert causes(write("a.txt.zst", content)) == ["ice"]


@pytest.mark.parametrize(
    "url", ["{}/a.txt", "{}/*.txt", "zip://*::{}/a.zip", "simplecache::{}/a.txt"]
)
def test_every_kind_of_request_is_tried_again_and_bears_our_name(website, url):
    with zipfile.ZipFile(archive := io.BytesIO(), "w") as books:
        books.writestr("a.txt", TEXT)
    website.files = {"/a.txt": TEXT, "/a.zip": archive.getvalue()}
    website.faults = [answer(503), well] * 20
    assert causes(url.format(website.url)) == ["ice"]
    agents = {request.headers["User-Agent"] for request in website.requests}
    assert agents == {f"causalweb/{__version__}"}


@pytest.mark.parametrize("url", ["{}/a.txt?key=secret", "{}/*.txt", "zip://*::{}/a.zip?key=secret"])
def test_a_refusal_is_named_and_secrets_are_not(website, url):
    website.faults = [answer(403)] * 20
    with pytest.raises(InputError, match="403 Forbidden") as refusal:
        names(url.format(website.url.replace("//", "//me:secret@")))
    assert "secret" not in str(refusal.value)
    assert website.requests[0].headers["Authorization"] == "Basic bWU6c2VjcmV0"


@pytest.mark.parametrize(
    ("then", "asked", "found"),
    [(TEXT, "bytes=100-", "ice"), (TEXT.replace(b"Ice", b"Mud"), None, "mud")],
    ids=["the same file", "a changed file"],
)
def test_a_cancelled_download_goes_on_in_the_next_run(website, tmp_path, then, asked, found):
    def cancel(step, done=0, total=None):
        if (step, done, total) == ("Downloading a.txt", 100, len(TEXT)):
            raise CausalwebError("Cancelled.")

    url, options = f"{website.url}/a.txt", {"work_folder": tmp_path, "skip_broken": True}
    website.files["/a.txt"], website.faults = TEXT, [well, drop(100, stall=True)]
    with pytest.raises(CausalwebError, match=r"^Cancelled\.$"):
        causes(url, progress=cancel, **options)
    website.files["/a.txt"] = then
    assert causes(url, **options) == [found]
    assert website.ranges[-1] == asked
    assert not list(tmp_path.iterdir())


def test_a_copy_stays_until_it_has_been_read(website, tmp_path):
    website.files["/a.txt"] = TEXT
    [source] = find_sources([f"{website.url}/a.txt"])
    with pytest.raises(KeyboardInterrupt), source.fetched(tmp_path):
        raise KeyboardInterrupt
    website.files.clear()
    with source.fetched(tmp_path) as copy:
        assert copy.read_bytes() == TEXT
    assert not copy.exists()
