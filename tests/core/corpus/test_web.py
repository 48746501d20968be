import codecs
import gzip
import zlib
from collections import Counter

import brotli
import pytest

from causalweb.core.corpus.readers import read_batches, web
from causalweb.core.corpus.readers.documents import Unread
from causalweb.core.errors import InputError
from causalweb.core.files import zstd

TEXT = "Damp causes mould."
PAGE = f"<p>{TEXT}</p>".encode()


def record(kind, body, *headers):
    head = ["WARC/1.0", f"WARC-Type: {kind}", "WARC-Target-URI: http://example.org/", *headers]
    return (
        "\r\n".join([*head, f"Content-Length: {len(body)}\r\n\r\n"]).encode() + body + b"\r\n\r\n"
    )


def response(body, *headers, status="200 OK", kind="text/html", warc=()):
    head = "\r\n".join([f"HTTP/1.1 {status}", f"Content-Type: {kind}", *headers, "\r\n"])
    return record("response", head.encode() + body, *warc)


def chunked(body):
    return b"".join(b"%x\r\n%s\r\n" % (len(part), part) for part in (body[:7], body[7:], b""))


@pytest.fixture
def read(write):
    def read(*records):
        [batch] = read_batches(write("a.warc", b"".join(records)))
        texts, _, passed_over = batch.read("a.warc", any_language=True)
        return [text.content for text in texts], Counter(
            {Unread(reason): n for reason, n in passed_over.items()}
        )

    return read


@pytest.mark.parametrize(
    ("encoding", "encode"),
    [
        ("br", brotli.compress),
        ("GZIP", gzip.compress),
        ("x-gzip", gzip.compress),
        ("deflate", zlib.compress),
        ("deflate", lambda body: zlib.compress(body, wbits=-15)),
        ("zstd", zstd.compress),
        ("gzip, br", lambda body: brotli.compress(gzip.compress(body))),
        ("gzip", bytes),  # The crawler decoded it, and kept the header.
        ("UTF-8", bytes),
    ],
)
def test_content_encodings(read, encoding, encode):
    header, body = f"Content-Encoding: {encoding}", encode(PAGE)
    in_chunks = response(chunked(body), header, "Transfer-Encoding: Chunked")
    assert read(response(body, header), in_chunks) == ([TEXT, TEXT], {})


@pytest.mark.parametrize(
    ("charset", "head", "encoding"),
    [
        ("ISO-8859-15", b"", "iso-8859-15"),
        ('"iso-8859-15"', b'<meta charset="koi8-r">', "iso-8859-15"),
        ("utf-16le", b"", "utf-16le"),
        ("no-such", b'<meta charset="iso-8859-15">', "iso-8859-15"),
        ("koi8-r", codecs.BOM_UTF8, "utf-8"),
        ("koi8-r", b"", "utf-16"),
    ],
)
def test_a_charset_is_chosen_as_a_browser_does(read, charset, head, encoding):
    text = "The fee of 5 € caused anger."
    page = head + f"<p>{text}</p>".encode(encoding)
    assert read(response(page, kind=f"text/html; charset={charset}")) == ([text], {})


@pytest.mark.parametrize(
    ("other", "reason"),
    [
        (record("warcinfo", b"a: b"), Unread.NOT_A_PAGE),
        (record("request", b"GET / HTTP/1.1\r\n\r\n"), Unread.NOT_A_PAGE),
        (response(PAGE, status="404 Not Found"), Unread.BAD_STATUS),
        (response(PAGE, kind="application/pdf"), Unread.NOT_HTML),
        (response(b"\x1f\x8b spoilt on the way", "Content-Encoding: gzip"), Unread.UNDECODABLE),
        (response(b"\xff" * 40, "Content-Encoding: br"), Unread.UNDECODABLE),
        (response(b"\x1f\x9d\x90", "Content-Encoding: compress"), Unread.UNDECODABLE),
        (response(b""), Unread.EMPTY),
        (response(b"<script>draw()</script>"), Unread.EMPTY),
    ],
)
def test_a_record_that_gives_no_text_is_counted_by_reason(read, other, reason):
    assert read(other, response(PAGE), other) == ([TEXT], {reason: 2})


def test_a_page_that_is_cut_short_is_read_so_far_and_counted(read, monkeypatch):
    monkeypatch.setattr(web, "_LONGEST_PAGE", 200)
    long = PAGE + b" " * 1000 + b"<p>Heat causes thirst.</p>"
    packed = response(gzip.compress(long), "Content-Encoding: gzip")
    cut = response(PAGE, warc=["WARC-Truncated: length"])
    counts = {Unread.OVER_LIMIT: 2, Unread.TRUNCATED: 1}
    assert read(response(long), packed, cut) == ([TEXT] * 3, counts)


def test_a_page_stored_as_a_resource(read):
    assert read(record("resource", PAGE, "Content-Type: text/html")) == ([TEXT], {})


def test_a_crawl_with_no_page_says_what_it_holds(read):
    with pytest.raises(InputError, match=r"no text \(pages with a status other than 200: 1\)"):
        read(response(PAGE, status="301 Moved"))


def test_a_page_that_is_cut_within_a_chunk_is_read_so_far(read):
    cut = response(chunked(PAGE + b" " * 200)[:-20], "Transfer-Encoding: chunked")
    assert read(cut, response(PAGE)) == ([TEXT, TEXT], {})


@pytest.mark.parametrize(
    "odd",
    [
        response(PAGE, "Transfer-Encoding: chunked"),  # The crawler joined the chunks.
        response(PAGE, "Set-Cookie: " + "a" * 50_000, warc=["Note: " + "a" * 50_000]),
        response(PAGE).replace(b"http://example.org/", b"<http://example.org/>"),
        response(PAGE).replace(b"\r\n", b"\n", 5),
        record("response", b"HTTP/2 200\ncontent-type: text/html\n\n" + PAGE),
    ],
    ids=["joined", "long headers", "wget", "line feeds", "line feeds in HTTP"],
)
def test_the_habits_of_crawlers(read, odd):
    assert read(odd, odd) == ([TEXT, TEXT], {})


def test_damage_between_records_is_not_passed_over(read):
    with pytest.raises(InputError, match="not a whole WARC"):
        read(response(PAGE), b"damage\r\n", response(PAGE))
