"""A document as its file has it, and what is kept of its id, title and URL."""

import re
from typing import Any, NamedTuple
from urllib.parse import urlsplit

from causalweb.core.text import Document

LONGEST_ID = 200
LONGEST_TITLE = 300
LONGEST_URL = 2_000

_BREAKS = re.compile("[\\s\0-\x1f\x7f-\x9f\ud800-\udfff]+")
_LOGIN = re.compile(r"(?<=://)[^/?#]*@")


class Entry(NamedTuple):
    """`content` is text or a `Page`, and may still have its markup."""

    content: Any
    id: str = ""
    title: str = ""
    url: str = ""

    def document(self, source: str) -> Document:
        """Fit to store and to link to. Some corpora give a page's URL as its id or its title."""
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
