"""Web pages: Common Crawl's WARC files of HTML, its WET files of text, and single saved pages."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from email.message import Message
from pathlib import Path

from fastwarc.stream_io import ChunkedReader
from fastwarc.warc import ArchiveIterator, HeaderMap, WarcRecord, WarcRecordType
from resiliparse.extract.html2text import extract_plain_text
from resiliparse.parse.encoding import bytes_to_str, detect_encoding, map_encoding_to_html5
from resiliparse.parse.html import HTMLTree

from causalweb.core.corpus.readers.documents import RawDocument, Unread
from causalweb.core.errors import InputError
from causalweb.core.files import MAX_LINE_LENGTH, open_bytes

# In an archive, a longer page is read this far, as crawlers do.
_LONGEST_PAGE = MAX_LINE_LENGTH
# A read that meets the cut in a chunk gives nothing, so reads are small.
_PIECE = 64
_BYTE_ORDER_MARKS = codecs.BOM_UTF8, codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE
_CHUNK = re.compile(rb"[0-9a-fA-F]+(?:;.*)? *\r\n")
_MARKUP = re.compile(rb"(?:\xef\xbb\xbf)?\s*<[!?a-zA-Z][\w-]*[\s>]")


@dataclass(frozen=True)
class Page:
    """A web page's HTML, and the `charset` that its server named."""

    html: bytes
    charset: str | None = None

    def __len__(self) -> int:
        return len(self.html)


def archived_pages(path: Path) -> Iterator[RawDocument | Unread]:
    """HTML as a `Page`, and text that the crawler took out of it as `str`."""
    with open_bytes(path) as stream:
        # FastWARC reads bare line feeds only in a mode that also passes over damage in silence.
        has_bare_line_feeds = bool(re.fullmatch(rb"WARC/[\d.]+\n", stream.readline(20)))
        stream.seek(0)
        try:
            records = ArchiveIterator(
                stream,
                parse_http=False,
                auto_decode="none",
                quirks_mode=has_bare_line_feeds,
                max_header_len=MAX_LINE_LENGTH,
            )
            for number, record in enumerate(records, 1):
                content = list(_content(record, number))
                if not _is_whole(record):
                    problem = f"record {number:,} is cut off. Fetch or copy the file again."
                    raise InputError(problem, path=path)
                yield from content
        except OSError as error:
            problem = "this is not a whole WARC or WET file. Fetch or copy it again."
            raise InputError(problem, path=path) from error


def saved_page(path: Path) -> Iterator[RawDocument]:
    with open_bytes(path) as stream:
        page = stream.read(_LONGEST_PAGE)
    if len(page) == _LONGEST_PAGE:
        raise InputError(f"the page reaches the limit of {_LONGEST_PAGE:,} bytes.", path=path)
    yield RawDocument(Page(page))


def unmark(entry: RawDocument) -> RawDocument:
    """A page's main text, without its menus and footers, and what its head says of it."""
    text, id_, title, url = entry
    if isinstance(entry.content, Page):
        tree = HTMLTree.parse(_decoded(entry.content))
        title = tree.title or ""
        link = tree.head and tree.head.query_selector("link[rel=canonical]")
        url = url or (link and link.getattr("href")) or ""
        text = extract_plain_text(tree, main_content=True, list_bullets=False, alt_texts=False)
    return RawDocument(text.replace("\0", " "), id_, title, url)


def _decoded(page: Page) -> str:
    """Decode as a browser does: by byte order mark, HTTP header, <meta> tag, or else a guess."""
    marked = page.html.startswith(_BYTE_ORDER_MARKS)
    named = not marked and map_encoding_to_html5(page.charset or "", fallback_utf8=False)
    encoding = named or detect_encoding(page.html, from_html_meta=not marked)
    return bytes_to_str(page.html, encoding or "utf-8")


def _content(record: WarcRecord, number: int) -> Iterator[RawDocument | Unread]:
    """A record's page, if it has one that can be read, and a reason for whatever is not."""
    http = _http_headers(record)
    kind = Message()
    kind["content-type"] = (record.headers if http is None else http).get("Content-Type") or ""
    is_text = record.record_type == WarcRecordType.conversion
    if http is None and not (is_text or record.record_type == WarcRecordType.resource):
        yield Unread.NOT_A_PAGE
    elif http is not None and http.status_code != 200:
        yield Unread.BAD_STATUS
    elif not is_text and "html" not in kind.get_content_type():
        yield Unread.NOT_HTML
    elif (body := _body(record, http or HeaderMap())) is None:
        yield Unread.UNDECODABLE
    else:
        read = body[:_LONGEST_PAGE]
        yield RawDocument(
            read.decode(errors="replace") if is_text else Page(read, kind.get_content_charset()),
            id=record.record_id or str(number),
            url=(record.headers.get("WARC-Target-URI") or "").strip("<>"),  # as wget writes it
        )
        if len(body) > _LONGEST_PAGE:
            yield Unread.OVER_LIMIT
        elif record.headers.get("WARC-Truncated"):
            yield Unread.TRUNCATED


def _http_headers(record: WarcRecord) -> HeaderMap | None:
    """Those of a web server's response, however the record's own Content-Type describes it."""
    address = (record.headers.get("WARC-Target-URI") or "").lstrip("<").lower()
    if record.record_type != WarcRecordType.response or not address.startswith("http"):
        return None
    record.is_http = True
    record.parse_http(auto_decode="none", max_header_len=MAX_LINE_LENGTH, quirks_mode=True)
    return record.http_headers


def _body(record: WarcRecord, headers: HeaderMap) -> bytes | None:
    """The decoded content, or None. Of a long one, enough to show that it is past the limit."""
    from urllib3 import HTTPResponse
    from urllib3.exceptions import DecodeError

    sent = record.reader.read(2 * _LONGEST_PAGE)  # with room for the chunks' own lengths
    # Many a crawler stores the page decoded, and leaves the headers as they were.
    if "chunked" in (headers.get("Transfer-Encoding") or "").lower() and _CHUNK.match(sent):
        sent = b"".join(_unchunked(sent))
    encoding = headers.get("Content-Encoding") or "identity"
    if encoding == "identity" or _MARKUP.match(sent):
        return sent
    response = HTTPResponse(io.BytesIO(sent), {"content-encoding": encoding}, preload_content=False)
    try:
        body = response.read(_LONGEST_PAGE + 1)
    except DecodeError:
        return None
    return None if body == sent else body  # urllib3 leaves an encoding alone if it knows none such.


def _unchunked(sent: bytes) -> Iterator[bytes]:
    """The content as far as it goes, since a crawler may cut a page short within a chunk."""
    with suppress(OSError), ChunkedReader(io.BytesIO(sent)) as chunks:
        while piece := chunks.read(_PIECE):
            yield piece


def _is_whole(record: WarcRecord) -> bool:
    """Whether the record is as long as it says. FastWARC does not report one that is cut off."""
    record.reader.consume()
    return "Content-Length" in record.headers and record.reader.tell() == record.content_length
