"""A web server of our own, with ranges and redirects, that fails as it is told to."""

import hashlib
import io
import tarfile
import threading
import zipfile
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import PurePath
from urllib.parse import urlsplit

from causalweb.core.files import zstd


class Site(ThreadingHTTPServer):
    """Serves `files`, by path. Each request takes the next of `faults`, if there is one.

    A fault is called with the `Reply`, and may change it.
    """

    def __init__(self):
        super().__init__(("127.0.0.1", 0), Reply)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.files, self.redirects, self.faults, self.requests = {}, {}, [], []
        self.heeds = {"Range", "If-Range"}
        self.closing = threading.Event()

    @property
    def ranges(self):
        return [request.headers["Range"] for request in self.requests]


class Reply(BaseHTTPRequestHandler):
    def do_GET(self):
        site = self.server
        site.requests.append(self)
        self.status, self.sent, self.body = self.usual(urlsplit(self.path).path)
        self.sent["Content-Length"], self.stalls = len(self.body), False
        if site.faults:
            site.faults.pop(0)(self)
        self.send_response(self.status)
        for name, value in self.sent.items():
            self.send_header(name, value)
        with suppress(ConnectionError):
            self.end_headers()
            self.wfile.write(self.body)
        if self.stalls:
            site.closing.wait()

    def do_CONNECT(self):
        """As a proxy it leads nowhere, so it can stand for an internet that is out of reach."""
        self.server.requests.append(self)
        self.send_error(502)

    def usual(self, path):
        site = self.server
        if path in site.redirects:
            return 302, {"Location": site.redirects[path]}, b""
        if (body := site.files.get(path)) is None:
            return self.listing(path)
        tag = f'"{hashlib.sha256(body).hexdigest()}"'
        asked = {name: self.headers[name] for name in site.heeds if name in self.headers}
        if "Range" not in asked or asked.get("If-Range", tag) != tag:
            return 200, {"ETag": tag}, body
        first, last = asked["Range"].removeprefix("bytes=").split("-")
        if not (part := body[int(first) : int(last or len(body)) + 1]):
            return 416, {}, b""
        place = f"bytes {first}-{int(first) + len(part) - 1}/{len(body)}"
        return 206, {"ETag": tag, "Content-Range": place}, part

    def listing(self, path):
        below = [file.removeprefix(path) for file in self.server.files if file.startswith(path)]
        if not (below and path.endswith("/")):
            return 404, {}, b""
        links = {"../", "?C=N;O=D", *("".join(name.partition("/")[:2]) for name in below)}
        return 200, {}, "".join(f'<a href="{link}">a</a>' for link in links).encode()

    def log_message(self, *_):
        pass


def well(reply):
    pass


def answer(status, headers=()):
    def fault(reply):
        reply.status, reply.sent, reply.body = status, dict(headers), b""

    return fault


def drop(after, *, stall=False):
    def fault(reply):
        reply.body, reply.stalls = reply.body[:after], stall

    return fault


@contextmanager
def serving():
    with Site() as site:
        threading.Thread(target=site.serve_forever, args=[0.01]).start()
        try:
            yield site
        finally:
            site.closing.set()
            site.shutdown()


def conda_package(name, files):
    """The bytes of a package in conda's newer format, as the file `name`."""

    def packed(members):
        with tarfile.open(fileobj=(content := io.BytesIO()), mode="w") as archive:
            for path, data in members.items():
                (member := tarfile.TarInfo(path)).size = len(data)
                member.mode = 0o755
                archive.addfile(member, io.BytesIO(data))
        return zstd.compress(content.getvalue())

    with zipfile.ZipFile(content := io.BytesIO(), "w") as archive:
        for part, members in {"pkg": files, "info": {"info/index.json": b"{}"}}.items():
            archive.writestr(f"{part}-{PurePath(name).stem}.tar.zst", packed(members))
    return content.getvalue()
