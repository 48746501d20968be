"""Downloads over HTTP that outlast slow lines, dropped connections and busy servers.

requests follows redirects and the proxy variables. The retries are made here, since urllib3's
cannot go on from the middle of a body, nor be cancelled while they wait.
"""

import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from http.client import responses
from pathlib import Path
from typing import TypeVar

import requests
import urllib3

from causalweb import __version__
from causalweb.core.errors import CausalwebError

T = TypeVar("T")

STALL_SECONDS = 30
# The seconds before each new try. The list starts afresh whenever a download gets further.
WAITS = (1, 2, 4, 8, 15, 30, 60, 60)
# A server that has never answered is seldom just busy, and a user who is offline should hear soon.
RETRIES_UNANSWERED = 2
LONGEST_RETRY_AFTER = 900

_HEADERS = {"User-Agent": f"causalweb/{__version__}", "Accept-Encoding": "identity"}
_BUSY = {408, 429, *range(500, 600)} - {501, 505}
_HINTS = {
    401: "it wants a password",
    403: "access is refused, or the link has expired",
    404: "no such file",
    407: "the proxy wants a password",
}
# The first that fits is used. The libraries' own words would show a URL's signed query.
_FAULTS: dict[type[Exception], str] = {
    requests.exceptions.ProxyError: "the proxy does not answer, or refuses",
    requests.exceptions.SSLError: "no secure connection, perhaps for an untrusted certificate",
    requests.Timeout: "the server does not answer in time",
    requests.ConnectionError: "no connection to the server",
    requests.TooManyRedirects: "the server redirects without end",
    ValueError: "the address, or the proxy's, is malformed",
    urllib3.exceptions.TimeoutError: "the server stopped sending",
    Exception: "the connection broke off",
}


class DownloadError(CausalwebError):
    """Why a request failed, as a clause that holds no URL. The caller says what was wanted."""


@dataclass(frozen=True)
class RemoteFile:
    """A file's size, and a `version` that changes with it. Resuming a download needs a version."""

    size: int | None = None
    version: str = ""


class Download:
    """One URL. `watch` is called with the bytes received so far, and cancels by raising."""

    def __init__(self, url: str, watch: Callable[[int], None] = lambda done: None) -> None:
        self._url, self._watch = url, watch
        self._version = ""
        self._done = self._furthest = 0
        self._was_answered = False

    def details(self) -> RemoteFile:
        """The file's size and version, by a GET, since a signed link often refuses HEAD."""

        def attempt() -> RemoteFile:
            with self._get({}) as response:
                return _details(response)

        return self._persist(attempt)

    def read(self, start: int = 0, end: int | None = None) -> bytes:
        """A page, or a part of a file, in memory."""

        def attempt() -> bytes:
            with self._get({"Range": f"bytes={start}-{end - 1}"} if end else {}) as response:
                return response.content[slice(None) if _is_part(response) else slice(start, end)]

        return self._persist(attempt)

    def save(self, target: Path, version: str = "") -> None:
        """Write the file to `target`. Bytes that are there already are the start of `version`."""
        self._version = version
        target.touch()
        self._was_answered = bool(version)
        self._persist(lambda: self._append(target))

    def _append(self, target: Path) -> None:
        self._done = target.stat().st_size if self._version else 0
        rest = {"Range": f"bytes={self._done}-", "If-Range": self._version}
        with self._get(rest if self._done else {}) as response:
            version = _details(response).version
            sent = response.headers.get("Content-Range", "")
            if not _is_part(response):
                self._done, self._version = 0, version
            elif version != self._version or not sent.startswith(f"bytes {self._done}-"):
                # Some servers heed Range but not If-Range, and so send a part of another file.
                self._version = ""
                raise requests.ConnectionError
            with target.open("ab" if self._done else "wb") as file:
                while chunk := response.raw.read1(2**20, decode_content=True):
                    self._done += file.write(chunk)
                    file.flush()
                    self._watch(self._done)

    def _get(self, headers: dict[str, str]) -> requests.Response:
        response = requests.get(
            self._url, headers=_HEADERS | headers, stream=True, timeout=STALL_SECONDS
        )
        self._was_answered = True
        if not response.ok:
            response.close()
            if response.status_code == 416 and "If-Range" in headers:
                return self._get({})  # The file is no longer than the part that is here.
            response.raise_for_status()
        return response

    def _persist(self, attempt: Callable[[], T]) -> T:
        failures = 0
        while True:
            try:
                return attempt()
            except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
                if self._done > self._furthest:
                    self._furthest, failures = self._done, 0
                if (seconds := self._wait_after(error, failures)) is None:
                    # Without its cause, whose URL a logged traceback would show.
                    raise DownloadError(_reason(error)) from None
            failures += 1
            self._sleep(seconds)

    def _wait_after(self, error: Exception, failures: int) -> float | None:
        """The seconds to wait before the next try, or None if it is no use to try again."""
        waits = WAITS if self._was_answered else WAITS[:RETRIES_UNANSWERED]
        if failures >= len(waits) or isinstance(error, ValueError | requests.TooManyRedirects):
            return None
        if (response := _refusal(error)) is None:
            return waits[failures]
        seconds = max(waits[failures], _retry_after(response))
        return seconds if response.status_code in _BUSY and seconds <= LONGEST_RETRY_AFTER else None

    def _sleep(self, seconds: float) -> None:
        while seconds > 0:
            self._watch(self._done)
            time.sleep(min(seconds, 1))
            seconds -= 1


def for_pooch(url: str, target: str, pooch: object) -> None:
    """A `downloader` for `pooch.retrieve`, whose own gives up at the first fault."""
    Download(url).save(Path(target))


def _details(response: requests.Response) -> RemoteFile:
    headers = response.headers
    if headers.get("Content-Encoding", "identity") != "identity":
        return RemoteFile()  # Its length and ranges count other bytes than those that are saved.
    length, tag = headers.get("Content-Length", ""), headers.get("ETag", "")
    is_strong = tag and not tag.startswith("W/")  # as If-Range demands
    version = tag if is_strong else headers.get("Last-Modified", "")
    return RemoteFile(int(length) if length.isdecimal() else None, version)


def _is_part(response: requests.Response) -> bool:
    return response.status_code == 206


def _refusal(error: Exception) -> requests.Response | None:
    return error.response if isinstance(error, requests.HTTPError) else None


def _retry_after(response: requests.Response) -> float:
    with suppress(urllib3.exceptions.InvalidHeader):
        return urllib3.Retry().get_retry_after(response.raw) or 0
    return 0


def _reason(error: Exception) -> str:
    if (response := _refusal(error)) is None:
        return next(words for kind, words in _FAULTS.items() if isinstance(error, kind))
    status = response.status_code
    reason = f"the server answers {status} {responses.get(status, '')}".rstrip()
    if (seconds := _retry_after(response)) > LONGEST_RETRY_AFTER:
        return f"{reason}, and asks to wait {seconds / 60:,.0f} minutes"
    return f"{reason}: {_HINTS[status]}" if status in _HINTS else reason
