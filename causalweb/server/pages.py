"""The page process, which runs Django for every request but a judge's, and the way to reach it.

Each request has a connection to a Unix socket that only our user can open. The WSGI environment
goes in as a pickle, followed by the body. The reply's parts come back as pickles, and then None.
"""

import gc
import logging
import pickle
import shutil
import socket
import sys
import tempfile
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import cache
from pathlib import Path
from typing import IO, Any
from wsgiref.util import FileWrapper

import django
from django.conf import settings
from django.core.handlers.wsgi import WSGIHandler
from django.urls import reverse

from causalweb.core.text import default_lexicon
from causalweb.server.supervisor import Child

logger = logging.getLogger(__name__)

PAGE_THREADS = 8
CHUNK_BYTES = 2**18

# numpy would take every core for one visitor's request.
_ONE_CORE = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1", "VECLIB_MAXIMUM_THREADS": "1"}

Environ = dict[str, Any]
# First the status with the headers, and then the body in pieces of bytes.
ReplyParts = Generator[Any, None, None]


def respond_here(environ: Environ, body: IO[bytes]) -> ReplyParts:
    head: list[Any] = []
    streams = {
        "wsgi.input": body,
        "wsgi.errors": sys.stderr,
        "wsgi.file_wrapper": lambda file, _: FileWrapper(file, CHUNK_BYTES),  # not Django's 4 kB
    }
    with closing(_django()(environ | streams, lambda *said: head.extend(said))) as response:
        yield head
        yield from response


def respond_in_page_process(address: str, environ: Environ, body: IO[bytes]) -> ReplyParts:
    with socket.socket(socket.AF_UNIX) as connection:
        connection.connect(address)
        with connection.makefile("wb") as request:
            pickle.dump(environ, request)
            shutil.copyfileobj(body, request)
        connection.shutdown(socket.SHUT_WR)
        with connection.makefile("rb") as reply:
            yield from iter(lambda: pickle.load(reply), None)


@contextmanager
def page_process(hosts: Sequence[str]) -> Iterator[tuple[Child, str]]:
    """The process and its address. The socket is ours, so requests wait there while it starts."""
    with (
        tempfile.TemporaryDirectory(prefix="causalweb-", dir="/tmp") as folder,  # a short path
        socket.create_server(f"{folder}/pages", family=socket.AF_UNIX) as listener,
    ):
        arguments = ["-m", __name__, str(listener.fileno()), *hosts]
        descriptors = [listener.fileno()]
        with Child("page process", arguments, environment=_ONE_CORE, pass_fds=descriptors) as child:
            yield child, listener.getsockname()


def warm_up() -> None:
    """Load what the first requests would wait seconds for: every view, and the lexicon."""
    tempfile.gettempdir()  # which is found by writing to it, and so not once the disk is full
    reverse("web:healthz")
    default_lexicon()
    gc.freeze()  # or each full collection walks all of that again, while every request waits


@cache
def _django() -> Callable[..., Any]:
    return WSGIHandler()


def _answer_requests(listener: socket.socket) -> None:
    while True:
        try:
            with listener.accept()[0] as connection:
                _answer(connection)
        except (ConnectionError, EOFError):
            pass  # `serve` gave the request up
        except Exception:  # as when a download fails halfway, which Django leaves to the server
            logger.exception("A reply failed.")


def _answer(connection: socket.socket) -> None:
    with connection.makefile("rb") as request, connection.makefile("wb") as reply:
        for part in respond_here(pickle.load(request), request):
            while request.read(CHUNK_BYTES):  # `serve` listens once it has sent the whole body
                pass
            pickle.dump(part, reply)
        pickle.dump(None, reply)


def _main(descriptor: str, *hosts: str) -> None:
    gc.set_threshold(20_000)  # as in `cli`
    django.setup()
    settings.ALLOWED_HOSTS = list(hosts)
    listener = socket.socket(fileno=int(descriptor))
    for _ in range(PAGE_THREADS):
        threading.Thread(target=_answer_requests, args=[listener], daemon=True).start()
    threading.Thread(target=warm_up, daemon=True).start()
    sys.stdin.read()  # until `serve` has ended
    shutil.rmtree(Path(listener.getsockname()).parent, ignore_errors=True)  # if it was killed


if __name__ == "__main__":
    _main(*sys.argv[1:])
