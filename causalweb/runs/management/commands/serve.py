import os
import socket
from collections.abc import Iterator
from contextlib import closing, contextmanager, nullcontext
from threading import Thread
from typing import Any
from urllib.parse import urlsplit

import filelock
from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser
from django.core.wsgi import get_wsgi_application
from django.db import connection
from waitress.server import create_server

from causalweb.accounts.actions import create_signin_link, ensure_admin
from causalweb.core.errors import Conflict
from causalweb.core.text import default_lexicon
from causalweb.embedded.home import record_served_url
from causalweb.runs.management.listening import host_names, listen
from causalweb.runs.management.supervisor import supervised_worker
from causalweb.web.commands import Command as ProductCommand
from causalweb.web.commands import TerminalProgress
from causalweb.web.setup import prepare

THREADS = 8
MOST_CONNECTIONS = 1000  # each judge's browser keeps several open


class Command(BaseCommand):
    help = "Start the database, the worker and the web server, and print a sign-in link."
    suppressed_base_arguments = ProductCommand.suppressed_base_arguments

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "--host",
            default="127.0.0.1",
            help="the address to listen on; 0.0.0.0 lets other machines in (default: %(default)s)",
        )
        parser.add_argument(
            "--port", type=int, default=8000, help="0 picks a free one (default: %(default)s)"
        )
        parser.add_argument(
            "--no-worker", action="store_true", help="leave runs to a separate `causalweb worker`"
        )

    def handle(self, *, host: str, port: int, no_worker: bool, **options: Any) -> None:
        with listen(host, port) as listener, _only_server():
            if not os.environ.get("CAUSALWEB_URL"):
                _adopt_address(host, listener)
            with closing(TerminalProgress()) as progress:
                prepare(progress)
            link = create_signin_link(ensure_admin())
            connection.close()  # requests have their own
            server = _web_server(listener)
            Thread(target=_load_lexicon, daemon=True).start()
            with nullcontext() if no_worker else supervised_worker():
                self.stdout.write(
                    f"causalweb is running at {settings.PUBLIC_URL}/\n"
                    f"Sign in as the admin with this link, which works once:\n  {link}\n"
                    "Press Ctrl-C to stop."
                )
                self.stdout.flush()
                server.run()


@contextmanager
def _only_server() -> Iterator[None]:
    """A home has one address for its links, so it has one server."""
    try:
        held = filelock.FileLock(settings.HOME / "serve.lock").acquire(blocking=False)
    except filelock.Timeout:
        raise Conflict(
            f"{settings.HOME} is already being served, at {settings.PUBLIC_URL}/. Use that server, "
            "stop it, or set CAUSALWEB_HOME to another folder."
        ) from None
    with held:
        yield


def _adopt_address(host: str, listener: socket.socket) -> None:
    """Point links at this server: its own, and those that other commands print."""
    names = host_names(host, listener)
    settings.PUBLIC_URL = f"http://{names[0]}:{listener.getsockname()[1]}"
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, *names]
    record_served_url(settings.HOME, settings.PUBLIC_URL)


def _load_lexicon() -> None:
    """WordNet and spaCy take seconds to load, which no visitor should wait for."""
    default_lexicon().words("and/or")


def _web_server(listener: socket.socket) -> Any:
    return create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=THREADS,
        connection_limit=MOST_CONNECTIONS,
        asyncore_use_poll=True,  # select() stops at 1,024 descriptors
        max_request_header_size=2**22,  # so that a page, not waitress, explains an overlong text
        url_scheme=urlsplit(settings.PUBLIC_URL).scheme,  # https, behind a proxy that ends TLS
    )
