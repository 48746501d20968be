"""A website as an fsspec file system, whose every request is a `Download`.

fsspec's own for HTTP takes any refusal for a missing file, and never tries again.
"""

import re
from collections.abc import Callable
from html.parser import HTMLParser
from pathlib import Path
from typing import Any
from urllib.parse import urldefrag, urljoin

import fsspec
from fsspec.spec import AbstractBufferedFile

from causalweb.core.downloads import Download

_HTTP = re.compile(r"(^|::)(?=https?://)")


class Website(fsspec.AbstractFileSystem):
    """A path is a whole URL, and a folder holds what its page links to."""

    protocol = "causalweb-site"
    cachable = False

    def __init__(self, watch: Callable[[int], None] = lambda done: None) -> None:
        super().__init__()
        self._watch = watch

    @classmethod
    def _strip_protocol(cls, path: str) -> str:
        return path.removeprefix(f"{cls.protocol}://")

    def unstrip_protocol(self, name: str) -> str:
        return name

    def info(self, path: str, **_: Any) -> dict[str, Any]:
        details = Download(path, self._watch).details()
        return {"name": path, "type": "file", "size": details.size, "ETag": details.version}

    def ls(self, path: str, detail: bool = True, **_: Any) -> list[Any]:
        folder, page = path.rstrip("/") + "/", _Links()
        page.feed(Download(folder, self._watch).read().decode(errors="replace"))
        links = {urldefrag(urljoin(folder, link)).url for link in page.links}
        # The links of a listing also lead up, away, and to the same page in another order.
        below = sorted(url for url in links if re.match(f"{re.escape(folder)}[^?]", url))
        if not detail:
            return below
        return [{"name": url, "type": "directory" if url[-1] == "/" else "file"} for url in below]

    def get_file(self, rpath: str, lpath: str, **_: Any) -> None:
        Download(rpath, self._watch).save(Path(lpath))

    def _open(self, path: str, mode: str = "rb", **_: Any) -> AbstractBufferedFile:
        return _File(self, path, mode)


def through_website(url: str) -> str:
    """The same URL or chain of them, such that fsspec opens its HTTP part as a `Website`."""
    fsspec.register_implementation(Website.protocol, Website)
    return _HTTP.sub(rf"\1{Website.protocol}://", url)


class _File(AbstractBufferedFile):
    def _fetch_range(self, start: int, end: int) -> bytes:
        return Download(self.path).read(start, end)


class _Links(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.links: list[str] = []

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "a" and (link := dict(attrs).get("href")):
            self.links.append(link)
