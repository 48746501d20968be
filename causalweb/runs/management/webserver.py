"""waitress, set up for a site of judges."""

import gc
import socket
from typing import Any
from urllib.parse import urlsplit

from django.conf import settings
from django.core.wsgi import get_wsgi_application
from django.urls import reverse
from waitress.server import create_server

from causalweb.core.text import default_lexicon
from causalweb.runs.management.lanes import Lanes
from causalweb.runs.management.refusals import ExplainingChannel

MOST_CONNECTIONS = 1000  # each judge's browser keeps several open


def web_server(listener: socket.socket) -> Any:
    server: Any = create_server(
        get_wsgi_application(),
        sockets=[listener],
        threads=0,  # the lanes have them
        connection_limit=MOST_CONNECTIONS,
        asyncore_use_poll=True,  # select() stops at 1,024 descriptors
        max_request_header_size=2**22,  # so that a page, not waitress, explains an overlong text
        max_request_body_size=settings.MAX_UPLOAD_MB * 10**6 + 1,  # refused before it is read
        url_scheme=urlsplit(settings.PUBLIC_URL).scheme,  # https, behind a proxy that ends TLS
        trusted_proxy=settings.PROXY,
        trusted_proxy_headers={"x-forwarded-for"},
    )
    server.channel_class, server.task_dispatcher = ExplainingChannel, Lanes()
    return server


def warm_up() -> None:
    """Load what the first requests would wait seconds for: spaCy, and every view."""
    needs_spacy = "and/or"
    default_lexicon().words(needs_spacy)
    reverse("web:healthz")
    gc.freeze()  # or each full collection walks all of that again, while every request waits
