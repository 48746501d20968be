"""The web server: aiohttp speaks HTTP, and Django answers in a thread here or in the page process.

A request is read whole before a thread gets it, and a reply is stored whole before it is sent, so
a slow client holds no thread.
"""

import asyncio
import logging
import pickle
import socket
import threading
import time
from collections.abc import Callable, Hashable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from io import BytesIO
from tempfile import SpooledTemporaryFile
from typing import IO, Any, NamedTuple
from urllib.parse import unquote_to_bytes, urlsplit

from aiohttp import HttpVersion11, web
from aiohttp.http import HttpProcessingError
from django.conf import settings
from django.core.handlers.wsgi import WSGIRequest
from django.db import Error as DatabaseError

from causalweb.core.errors import CausalwebError
from causalweb.server import callers, pages
from causalweb.server.callers import Allowances, Caller, Refusal, Turns
from causalweb.server.connections import Connections, room_for_connections
from causalweb.server.pages import CHUNK_BYTES, Environ, ReplyParts
from causalweb.web.errors import plain_failure, server_error

logger = logging.getLogger(__name__)

JUDGE_THREADS = 4
# A study's judges take turns at its lock. A third thread would only take the interpreter from the
# one whose turn it is: with eight, 50 judges wait ten times as long.
AT_ONCE_FOR_A_STUDY = 2
AT_ONCE_FOR_A_CALLER = 3

_IN_MEMORY_BYTES = 2**20  # a longer body goes to a temporary file
_PAUSE_SECONDS = 0.1  # before a refusal, so that a client that asks again at once takes no core
_PACE_BYTES_A_SECOND = 20 * 10**6
_GRACE_SECONDS = 2


class WholeReply(NamedTuple):
    status: int
    headers: list[tuple[str, str]]
    body: IO[bytes]


class Pool(NamedTuple):
    """Threads, what they call for a reply, and the queues in front of them."""

    threads: ThreadPoolExecutor
    respond: Callable[[Environ, IO[bytes]], ReplyParts]
    turns: Turns


@contextmanager
def web_server(listener: socket.socket, pages_address: str) -> Iterator[None]:
    """Serves from a thread while this context is open, which leaves signals to the main thread."""
    stop: Future[None] = Future()
    serving = Gateway(pages_address).serve(listener, stop)
    thread = threading.Thread(target=asyncio.run, args=[serving], name="web server")
    thread.start()
    try:
        yield
    finally:
        stop.set_result(None)
        thread.join()


class Gateway:
    def __init__(self, pages_address: str) -> None:
        here, there = pages.respond_here, partial(pages.respond_in_page_process, pages_address)
        self._judges = Pool(ThreadPoolExecutor(JUDGE_THREADS), here, Turns(AT_ONCE_FOR_A_STUDY))
        self._checks = Pool(ThreadPoolExecutor(1), here, Turns(1))  # of health, and of callers
        self._pages = Pool(
            ThreadPoolExecutor(pages.PAGE_THREADS), there, Turns(AT_ONCE_FOR_A_CALLER)
        )
        self._connections = Connections(room_for_connections())
        self._allowances = Allowances(settings.RATE_LIMIT)
        self._studies: dict[str, int] = {}  # by judge's token; the view checks the token again

    async def serve(self, listener: socket.socket, stop: Future[None]) -> None:
        server = web.Server(
            self._handle,
            access_log=None,
            auto_decompress=False,
            max_line_size=2**22,  # so that a page, not aiohttp, explains an overlong text
            max_field_size=2**16,
            lingering_time=30,  # most clients hear a refusal only once they have sent everything
        )
        runner = web.ServerRunner(server, shutdown_timeout=_GRACE_SECONDS)
        await runner.setup()
        accepting = asyncio.create_task(self._connections.accept(listener, server))
        sweeping = asyncio.create_task(self._connections.close_idle())
        await asyncio.wrap_future(stop)
        accepting.cancel()
        sweeping.cancel()
        await runner.cleanup()
        for pool in (self._judges, self._checks, self._pages):
            pool.threads.shutdown(wait=False, cancel_futures=True)

    async def _handle(self, request: web.BaseRequest) -> web.StreamResponse:
        self._connections.note_activity(request.transport)
        environ = _environ(request)
        head = WSGIRequest(environ | {"wsgi.input": BytesIO(), "CONTENT_TYPE": ""})
        try:
            reply = await self._answer(request, head, environ)
        except Exception as error:
            reply = _failure(head, error)
            await asyncio.sleep(_PAUSE_SECONDS)
        with reply.body:
            return await self._send(request, reply)

    async def _answer(
        self, request: web.BaseRequest, head: WSGIRequest, environ: Environ
    ) -> WholeReply:
        is_static = head.path.startswith(settings.STATIC_URL)
        caller = callers.caller_of(head)
        if not is_static:
            self._allowances.spend(caller.name, time.monotonic())
        limit = await self._body_limit(request, partial(callers.is_staff, head, caller.token))
        with SpooledTemporaryFile(_IN_MEMORY_BYTES) as body:
            await self._receive(request, body, *limit)
            environ["CONTENT_LENGTH"] = str(body.tell())
            body.seek(0)
            with self._connections.kept_open(request.transport):
                pool, queue = await self._pool_and_queue(caller, is_static)
                async with pool.turns.turn(queue):
                    if not request.transport:
                        raise Refusal(400, "The client has left.")
                    with self._connections.spare_descriptor():
                        reply = await _in_thread(pool, _stored, pool.respond(environ, body))
                    if pool is not self._judges and pool.turns.size(queue) > 1:
                        await _pace(reply)
                    return reply

    async def _pool_and_queue(self, caller: Caller, is_static: bool) -> tuple[Pool, Hashable]:
        if caller.view == "web:healthz":
            return self._checks, caller.name
        if caller.view in callers.JUDGING_VIEWS and (study := await self._study_of(caller.token)):
            return self._judges, study
        # A judge's styles and scripts do not wait behind the pages of others at their address.
        return self._pages, (caller.name, is_static)

    async def _study_of(self, token: str) -> int | None:
        if token not in self._studies:
            try:
                if study := await _in_thread(self._checks, callers.study_judged_by, token):
                    self._studies[token] = study
            except (CausalwebError, DatabaseError):  # the view meets the same, and explains it
                await asyncio.sleep(_PAUSE_SECONDS)
        return self._studies.get(token)

    async def _body_limit(
        self, request: web.BaseRequest, is_staff: Callable[[], bool]
    ) -> tuple[int, str]:
        """The most bytes that this request may send, and what to say if it sends more."""
        upload, other = settings.MAX_UPLOAD_MB * 10**6, settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        size = request.content_length
        may_be_long = request.body_exists and (size is None or size > other)
        has_files = request.content_type == "multipart/form-data"
        if max(size or 0, other) > upload or (
            may_be_long and has_files and await _in_thread(self._checks, is_staff)
        ):
            limit = f"{settings.MAX_UPLOAD_MB:,} MB (CAUSALWEB_MAX_UPLOAD_MB)"
            return upload, f"The upload passes the limit of {limit}."
        return other, (
            f"The request passes the limit of {other:,} bytes. "
            "Only files may be larger, and only staff who are signed in may send them."
        )

    async def _receive(
        self, request: web.BaseRequest, body: IO[bytes], limit: int, problem: str
    ) -> None:
        """A body with a stated length is refused unread, and any other as it passes the limit."""
        if (request.content_length or 0) > limit:
            raise Refusal(413, problem)
        expects = request.headers.get("Expect", "").lower() == "100-continue"
        if expects and request.transport and request.version == HttpVersion11:
            request.transport.write(b"HTTP/1.1 100 Continue\r\n\r\n")
        try:
            async for chunk in request.content.iter_any():
                if body.tell() + len(chunk) > limit:
                    raise Refusal(413, problem)
                body.write(chunk)
                self._connections.note_activity(request.transport)
        except (ConnectionError, HttpProcessingError, web.RequestPayloadError):
            raise Refusal(400, "The request could not be read.") from None

    async def _send(self, request: web.BaseRequest, reply: WholeReply) -> web.StreamResponse:
        headers = [("Server", "causalweb"), *((name, text.strip()) for name, text in reply.headers)]
        response = web.StreamResponse(status=reply.status, headers=headers)
        if response.content_length is None:
            response.content_length = reply.body.seek(0, 2)
        if not request.content.is_eof():
            response.force_close()  # or the rest of a refused body would be the next request
        reply.body.seek(0)
        with suppress(ConnectionError):
            await response.prepare(request)
            while request.method != "HEAD" and (chunk := reply.body.read(CHUNK_BYTES)):
                await response.write(chunk)
                self._connections.note_activity(request.transport)
        return response


def _environ(request: web.BaseRequest) -> Environ:
    """The request's head as WSGI gives it, in which each byte is a character of Latin-1."""
    path, query = (
        part.encode(errors="surrogateescape")
        for part in (request.rel_url.raw_path, request.rel_url.raw_query_string)
    )
    site = urlsplit(settings.PUBLIC_URL)
    environ = {
        "REQUEST_METHOD": request.method,
        "SCRIPT_NAME": "",
        "PATH_INFO": unquote_to_bytes(path).decode("latin-1"),
        "QUERY_STRING": query.decode("latin-1"),
        "SERVER_NAME": site.hostname,
        "SERVER_PORT": str(site.port or (443 if site.scheme == "https" else 80)),
        "SERVER_PROTOCOL": "HTTP/{}.{}".format(*request.version),
        "REMOTE_ADDR": request.remote or "",
        "wsgi.url_scheme": site.scheme,  # https, behind a proxy that ends TLS
    }
    for name, raw in request.raw_headers:
        if b"_" not in name:  # X_Forwarded_For must not pass for X-Forwarded-For
            key = "HTTP_" + name.decode("latin-1").upper().replace("-", "_")
            value = raw.decode("latin-1")
            environ[key] = f"{environ[key]}, {value}" if key in environ else value
    environ["CONTENT_TYPE"] = environ.pop("HTTP_CONTENT_TYPE", "")
    if settings.PROXY in ("*", request.remote) and (chain := environ.get("HTTP_X_FORWARDED_FOR")):
        environ["REMOTE_ADDR"] = chain.rpartition(",")[2].strip()  # the client wrote the others
    return environ


async def _in_thread(pool: Pool, function: Callable[..., Any], *arguments: Any) -> Any:
    return await asyncio.get_running_loop().run_in_executor(pool.threads, function, *arguments)


async def _pace(reply: WholeReply) -> None:
    """Passing replies on takes this interpreter too, so one caller's stream of them is slowed."""
    await asyncio.sleep(min(0.005 + reply.body.tell() / _PACE_BYTES_A_SECOND, _PAUSE_SECONDS))


def _stored(parts: ReplyParts) -> WholeReply:
    with closing(parts), ExitStack() as unless_whole:
        body = unless_whole.enter_context(SpooledTemporaryFile(_IN_MEMORY_BYTES))
        try:
            status, headers = next(parts)
            for part in parts:
                body.write(part)
        except (ConnectionError, EOFError, pickle.UnpicklingError):
            message = "The server stopped before it had answered. Try again in a moment."
            raise Refusal(503, message, retry_after=2) from None
        body.flush()
        unless_whole.pop_all()
    return WholeReply(int(status[:3]), headers, body)


def _failure(head: WSGIRequest, error: Exception) -> WholeReply:
    if isinstance(error, Refusal):
        response = plain_failure(head, error.status, str(error))
        if error.retry_after:
            response["Retry-After"] = error.retry_after
    else:
        response = server_error(head)
        logger.error("A request failed: %s", error, exc_info=response.status_code == 500)
    return WholeReply(response.status_code, list(response.items()), BytesIO(response.content))
