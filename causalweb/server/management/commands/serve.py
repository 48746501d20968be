import os
import socket
import threading
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from typing import Any

import filelock
from django.conf import settings
from django.core.management.base import BaseCommand, CommandParser
from django.db import connection

from causalweb.accounts.actions import create_signin_link, ensure_admin
from causalweb.accounts.models import User
from causalweb.core.errors import CausalwebError, Conflict
from causalweb.core.parsing.pipeline import find_pipeline
from causalweb.core.progress import Progress
from causalweb.embedded.home import record_served_url
from causalweb.server.addresses import host_names, listen
from causalweb.server.gateway import web_server
from causalweb.server.pages import page_process, warm_up
from causalweb.server.supervisor import Child, supervise
from causalweb.web.commands import Command as ProductCommand
from causalweb.web.commands import TerminalProgress
from causalweb.web.setup import prepare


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
        parser.add_argument(
            "--no-link", action="store_true", help="print no sign-in link, as when output is logged"
        )

    def handle(self, *, host: str, port: int, no_worker: bool, no_link: bool, **_: Any) -> None:
        with listen(host, port) as listener, _only_server(), ExitStack() as running:
            if not os.environ.get("CAUSALWEB_URL"):
                _adopt_address(host, listener)
            pages, pages_address = running.enter_context(page_process(settings.ALLOWED_HOSTS))
            with closing(TerminalProgress()) as progress:
                prepare(progress)
                self._fetch_pipeline(progress)
            invitation = _invitation(ensure_admin(), with_link=not no_link)
            connection.close()  # requests have their own
            children = [pages]
            if not no_worker:
                worker = Child("worker", ["-m", "causalweb", "worker", "--with-parent"])
                children.append(running.enter_context(worker))
            with web_server(listener, pages_address), suppress(KeyboardInterrupt):
                self.stdout.write(f"causalweb is running at {settings.PUBLIC_URL}/\n{invitation}")
                self.stdout.flush()
                threading.Thread(target=warm_up, daemon=True).start()
                supervise(children)

    def _fetch_pipeline(self, progress: Progress) -> None:
        """A site without it still serves, and the next start tries again."""
        try:
            find_pipeline(progress)
        except CausalwebError as error:
            self.stderr.write(f"Harvests will find word pairs but no claims. {error}")


def _invitation(admin: User, *, with_link: bool) -> str:
    if not with_link:
        return f"For a sign-in link, run: causalweb signin_link {admin}"
    link = create_signin_link(admin)
    return (
        f"Sign in as the admin with this link, which works once:\n  {link}\nPress Ctrl-C to stop."
    )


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
    """Point links at this server: its own, the page process's and those that commands print."""
    names = host_names(host, listener)
    settings.PUBLIC_URL = f"http://{names[0]}:{listener.getsockname()[1]}"
    settings.ALLOWED_HOSTS = [*settings.ALLOWED_HOSTS, *names]
    record_served_url(settings.HOME, settings.PUBLIC_URL)
