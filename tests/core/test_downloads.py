import gzip
import random

import pytest

from causalweb import __version__
from causalweb.core import downloads
from causalweb.core.downloads import Download, DownloadError
from tests.website import answer, drop, serving

CONTENT = random.Random(0).randbytes(5000)


@pytest.fixture
def save(website, tmp_path):
    website.files["/a"] = CONTENT

    def run(url=f"{website.url}/a", **options):
        Download(url, **options).save(tmp_path / "a")
        return (tmp_path / "a").read_bytes()

    return run


def test_a_download_goes_on_for_as_long_as_it_gets_further(website, save):
    website.faults = [drop(100)] * 20
    assert save() == CONTENT
    assert website.ranges == [None, *(f"bytes={start}-" for start in range(100, 2001, 100))]


def test_a_stalled_download_goes_on(website, save, monkeypatch):
    monkeypatch.setattr(downloads, "STALL_SECONDS", 1)
    website.faults = [drop(100, stall=True)]
    assert save() == CONTENT
    assert website.ranges[-1] == "bytes=100-"


def test_a_server_that_ignores_ranges_is_read_from_the_start(website, save):
    website.heeds, website.faults = set(), [drop(100)]
    assert save() == CONTENT
    website.faults = [drop(100)] * 20
    with pytest.raises(DownloadError, match="broke off"):
        save()


@pytest.mark.parametrize("heeds", [{"Range", "If-Range"}, {"Range"}])
@pytest.mark.parametrize("new", [CONTENT[::-1], b"short"], ids=["as long", "shorter"])
def test_a_file_that_changes_meanwhile_is_fetched_anew(website, save, heeds, new):
    def change(reply):
        drop(100)(reply)
        website.files["/a"] = new

    website.heeds, website.faults = heeds, [change]
    assert save() == new


def test_a_body_that_is_encoded_unasked_is_decoded_and_never_resumed(website, save):
    def encode(length):
        def fault(reply):
            body = gzip.compress(CONTENT)
            reply.sent |= {"Content-Encoding": "gzip", "Content-Length": len(body)}
            reply.body = body[:length]

        return fault

    website.faults = [encode(1000), encode(None)]
    assert save() == CONTENT
    assert website.ranges == [None, None]


def test_a_busy_server_is_given_ever_longer_or_what_it_asks_for(website, save, slept):
    website.faults = [answer(503), answer(500), answer(429, {"Retry-After": 40})]
    website.faults += [answer(502, {"Retry-After": "soon"})]
    assert save() == CONTENT
    assert sum(slept) == 1 + 2 + 40 + 8


@pytest.mark.parametrize(
    ("fault", "reason", "requests"),
    [
        (answer(403), "403 Forbidden: access is refused", 1),
        (answer(404), "404 Not Found: no such file", 1),
        (answer(503), "503 Service Unavailable$", 9),
        (answer(429, {"Retry-After": 3600}), "429 Too Many Requests, and asks to wait 60 min", 1),
        (answer(302, {"Location": "/a"}), "redirects without end", 31),
    ],
)
def test_a_failure_is_named(website, save, fault, reason, requests):
    website.faults = [fault] * 50
    with pytest.raises(DownloadError, match=reason):
        save()
    assert len(website.requests) == requests


def test_a_server_that_is_not_there_is_soon_given_up(website, save, slept):
    with serving() as gone:
        pass
    with pytest.raises(DownloadError, match=r"^no connection to the server$"):
        save(f"{gone.url}/a?signature=secret")
    assert sum(slept) == 3


def test_each_try_follows_the_redirect_anew_under_our_name(website, save):
    with serving() as cdn:
        cdn.files["/blob"], cdn.faults = CONTENT, [drop(100)]
        website.redirects["/a"] = f"{cdn.url}/blob?expires=soon"
        assert save() == CONTENT
    assert website.ranges == cdn.ranges == [None, "bytes=100-"]
    names = {request.headers["User-Agent"] for request in website.requests + cdn.requests}
    assert names == {f"causalweb/{__version__}"}


def test_the_proxy_variables_are_heeded(save, monkeypatch):
    with serving() as proxy:
        proxy.files["/a"] = b"by proxy"
        for name in ("http_proxy", "no_proxy", "NO_PROXY"):
            monkeypatch.delenv(name, raising=False)
        monkeypatch.setenv("HTTP_PROXY", proxy.url)
        assert save() == b"by proxy"
        monkeypatch.setenv("NO_PROXY", "127.0.0.1")
        assert save() == CONTENT


def test_a_wait_can_be_cancelled(website, save, slept):
    def cancel(done):
        if slept:
            raise KeyboardInterrupt

    website.faults = [answer(429, {"Retry-After": 600})]
    with pytest.raises(KeyboardInterrupt):
        save(watch=cancel)
    assert slept == [1]
