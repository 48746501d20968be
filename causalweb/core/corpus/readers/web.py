"""Web pages: Common Crawl's WARC files of HTML, its WET files of text, and single saved pages."""

import codecs
import io
import re
from collections.abc import Iterator
from dataclasses import dataclass
from email.message import Message
from pathlib import Path
from typing import Any

from causalweb.core.corpus.readers.documents import RawDocument, Unread
from causalweb.core.errors import InputError
from causalweb.core.files import MAX_LINE_LENGTH, open_bytes

# In an archive, a longer page is read this far, as crawlers do.
_LONGEST_PAGE = MAX_LINE_LENGTH
_BYTE_ORDER_MARKS = codecs.BOM_UTF8, codecs.BOM_UTF16_BE, codecs.BOM_UTF16_LE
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
    from warcio.archiveiterator import ArchiveIterator
    from warcio.exceptions import ArchiveLoadFailed

    with open_bytes(path) as stream:
        try:
            for number, record in enumerate(ArchiveIterator(stream), 1):
                content = list(_content(record, number))
                if not _is_whole(record):
                    problem = f"record {number:,} is cut off. Fetch or copy the file again."
                    raise InputError(problem, path=path)
                yield from content
        except (ArchiveLoadFailed, AttributeError) as error:  # as on a header that is cut off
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
        from resiliparse.extract.html2text import extract_plain_text
        from resiliparse.parse.html import HTMLTree

        tree = HTMLTree.parse(_decoded(entry.content))
        title = tree.title or ""
        link = tree.head and tree.head.query_selector("link[rel=canonical]")
        url = url or (link and link.getattr("href")) or ""
        text = extract_plain_text(tree, main_content=True, list_bullets=False, alt_texts=False)
    return RawDocument(text.replace("\0", " "), id_, title, url)


def _decoded(page: Page) -> str:
    """Decode as a browser does: by byte order mark, HTTP header, <meta> tag, or else a guess."""
    from resiliparse.parse.encoding import bytes_to_str, detect_encoding, map_encoding_to_html5

    marked = page.html.startswith(_BYTE_ORDER_MARKS)
    named = not marked and map_encoding_to_html5(page.charset or "", fallback_utf8=False)
    encoding = named or detect_encoding(page.html, from_html_meta=not marked)
    return bytes_to_str(page.html, encoding or "utf-8")


def _content(record: Any, number: int) -> Iterator[RawDocument | Unread]:
    """A record's page, if it has one that can be read, and a reason for whatever is not."""
    http = record.http_headers if record.rec_type == "response" else None
    kind = Message()
    kind["content-type"] = http.get("content-type", "") if http else record.content_type or ""
    is_text = record.rec_type == "conversion"
    if not (http or is_text or record.rec_type == "resource"):
        yield Unread.NOT_A_PAGE
    elif http and http.get_statuscode() != "200":
        yield Unread.BAD_STATUS
    elif not is_text and "html" not in kind.get_content_type():
        yield Unread.NOT_HTML
    elif (body := _body(record.raw_stream, http or {})) is None:
        yield Unread.UNDECODABLE
    else:
        read = body[:_LONGEST_PAGE]
        yield RawDocument(
            read.decode(errors="replace") if is_text else Page(read, kind.get_content_charset()),
            id=record.rec_headers.get("WARC-Record-ID") or str(number),
            url=record.rec_headers.get("WARC-Target-URI", ""),
        )
        if len(body) > _LONGEST_PAGE:
            yield Unread.OVER_LIMIT
        elif record.rec_headers.get("WARC-Truncated"):
            yield Unread.TRUNCATED


def _body(stream: Any, headers: Any) -> bytes | None:
    """The decoded content, to one byte past the limit, or None. warcio hides decoding errors."""
    from urllib3 import HTTPResponse
    from urllib3.exceptions import DecodeError
    from warcio.bufferedreaders import ChunkedDataReader

    if "chunked" in headers.get("transfer-encoding", "").lower():
        stream = ChunkedDataReader(stream)
    sent, encoding = stream.read(_LONGEST_PAGE + 1), headers.get("content-encoding", "identity")
    # Many a crawler stores the page decoded, and leaves the header as it was.
    if encoding == "identity" or _MARKUP.match(sent):
        return sent
    response = HTTPResponse(io.BytesIO(sent), {"content-encoding": encoding}, preload_content=False)
    try:
        body = response.read(_LONGEST_PAGE + 1)
    except DecodeError:
        return None
    return None if body == sent else body  # urllib3 leaves an encoding alone if it knows none such.


def _is_whole(record: Any) -> bool:
    """Whether the record is as long as it says. warcio does not report one that is cut off."""
    if record.length is None:
        return False
    while record.raw_stream.read(2**20):
        pass
    return record.raw_stream.tell() == record.length
