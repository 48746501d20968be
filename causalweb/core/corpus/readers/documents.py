"""What a reader yields: a document as its file has it, or the reason why there is none."""

import re
from collections.abc import Mapping
from enum import Enum
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from causalweb.core.files import MAX_LINE_LENGTH
from causalweb.core.text import Document

LONGEST_ID = 200
LONGEST_TITLE = 300
LONGEST_URL = 2_000

_BREAKS = re.compile("[\\s\0-\x1f\x7f-\x9f\ud800-\udfff]+")
_LOGIN = re.compile(r"(?<=://)[^/?#]*@")


class RawDocument(NamedTuple):
    """A document as it was read. `content` is text or a web `Page`, perhaps with markup."""

    content: Any
    id: str = ""
    title: str = ""
    url: str = ""

    def document(self, source: str) -> Document:
        """Its id, title and URL, cleaned for storing. An id or a title may be a URL too."""
        id_, title, url = map(_public, (self.id, self.title, self.url))
        url = url.replace(" ", "%20")
        if len(url) > LONGEST_URL or not _is_web_address(url):
            url = ""  # One that was cut short would lead somewhere else.
        return Document(source, id_[:LONGEST_ID].rstrip(), title[:LONGEST_TITLE].rstrip(), url)


def _is_web_address(url: str) -> bool:
    try:
        return url.lower().startswith(("http://", "https://")) and bool(urlsplit(url).hostname)
    except ValueError:
        return False


def _public(value: str) -> str:
    """On one line, and without a URL's user and password."""
    return value and _LOGIN.sub("", _BREAKS.sub(" ", value).strip())


class Unread(Enum):
    """Why a part of a file gives no text. A reader yields it in place of the document."""

    EMPTY = "documents with no text"
    NOT_A_PAGE = "records that hold no page, such as requests"
    BAD_STATUS = "pages with a status other than 200"
    NOT_HTML = "pages that are not HTML"
    UNDECODABLE = "pages that cannot be decoded"
    OVER_LIMIT = f"the ends of pages over {MAX_LINE_LENGTH:,} bytes"
    TRUNCATED = "the ends of pages that the crawler cut short"
    REDIRECT = "redirects"
    NOT_AN_ARTICLE = "wiki pages that are not articles"


def with_counts(counts: Mapping[str, int]) -> str:
    """Reasons with their counts, to stand in a message."""
    return "; ".join(f"{reason}: {count:,}" for reason, count in counts.items() if count)
