"""Web pages: Common Crawl's WARC files of HTML, its WET files of text, and single saved pages."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

from causalweb.core.errors import InputError
from causalweb.core.files import MAX_LINE_LENGTH, open_bytes

# In an archive, a longer page is read this far, as crawlers do.
_LONGEST_PAGE = MAX_LINE_LENGTH


def archived_pages(path: Path) -> Iterator[bytes | str]:
    """HTML as bytes, and text that the crawler took out of it as `str`."""
    from warcio.archiveiterator import ArchiveIterator
    from warcio.exceptions import ArchiveLoadFailed

    with open_bytes(path) as stream:
        try:
            for number, record in enumerate(ArchiveIterator(stream), 1):
                page = _page(record)
                if not _is_whole(record):
                    problem = f"record {number:,} is cut off. Fetch or copy the file again."
                    raise InputError(problem, path=path)
                yield page
        except (ArchiveLoadFailed, AttributeError) as error:  # as on a header that is cut off
            problem = "this is not a whole WARC or WET file. Fetch or copy it again."
            raise InputError(problem, path=path) from error


def saved_page(path: Path) -> Iterator[bytes]:
    with open_bytes(path) as stream:
        page = stream.read(_LONGEST_PAGE)
    if len(page) == _LONGEST_PAGE:
        raise InputError(f"the page reaches the limit of {_LONGEST_PAGE:,} bytes.", path=path)
    yield page


def page_text(page: bytes | str) -> str:
    """A page's main text, without its menus and footers."""
    if isinstance(page, bytes):
        from resiliparse.extract.html2text import extract_plain_text
        from resiliparse.parse.encoding import bytes_to_str, detect_encoding

        html = bytes_to_str(page, detect_encoding(page, from_html_meta=True) or "utf-8")
        page = extract_plain_text(html, main_content=True, list_bullets=False, alt_texts=False)
    return page.replace("\0", " ")


def _page(record: Any) -> bytes | str:
    if record.rec_type == "conversion":
        return record.content_stream().read(_LONGEST_PAGE).decode(errors="replace")
    http = record.http_headers if record.rec_type == "response" else None
    if http and http.get_statuscode() == "200" and "html" in http.get("content-type", "").lower():
        return record.content_stream().read(_LONGEST_PAGE)
    return ""


def _is_whole(record: Any) -> bool:
    """warcio ends a record without a word where the file does."""
    if record.length is None:
        return False
    while record.raw_stream.read(2**20):
        pass
    return record.raw_stream.tell() == record.length
