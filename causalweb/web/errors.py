"""One shape for every failure: a page for people, and {"detail": ...} under /api/."""

import errno
import logging
import sys
from http import HTTPStatus
from typing import Any

from django.conf import settings
from django.core.exceptions import DisallowedHost, RequestDataTooBig
from django.db import InterfaceError, OperationalError
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string
from django.utils.deprecation import MiddlewareMixin
from rest_framework.exceptions import ValidationError
from rest_framework.response import Response
from rest_framework.views import exception_handler

from causalweb.core.errors import CausalwebError, Conflict, NotFound
from causalweb.web.parameters import in_words
from causalweb.web.setup import NewerDatabase
from causalweb.web.space import NO_SPACE, is_lack_of_space

logger = logging.getLogger(__name__)


class TooOften(CausalwebError):
    """A request that may be made again later."""


_STATUSES = {NewerDatabase: 503, TooOften: 429, NotFound: 404, Conflict: 409}


class ErrorMiddleware(MiddlewareMixin):
    """Refuses requests that no view could take, and answers for views that fail as expected."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return failure(request, 400, "The address holds a NUL character.")
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, CausalwebError):
            return failure(request, status_of(error), str(error))
        if response := _outage(request, error):
            logger.error("A request failed: %s", str(error).partition("\n")[0])
        return response


def api_exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, CausalwebError):
        return Response({"detail": str(error)}, status=status_of(error))
    if isinstance(error, ValidationError):
        return Response({"detail": in_words(error.detail), "errors": error.detail}, status=400)
    return exception_handler(error, context)


def bad_request(request: HttpRequest, exception: Exception) -> HttpResponse:
    if isinstance(exception, DisallowedHost):
        message = "The site does not go by this address. Its admin sets that in CAUSALWEB_URL."
    elif isinstance(exception, RequestDataTooBig):
        message = f"The request passes the limit of {settings.DATA_UPLOAD_MAX_MEMORY_SIZE:,} bytes."
    else:
        message = "The request could not be read."
    return failure(request, 400, message)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return failure(request, 403, str(exception) or "This page is for staff.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return failure(request, 403, "The form has expired. Go back, reload the page and try again.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return failure(request, 404, "There is nothing at this address.")


def server_error(request: HttpRequest) -> HttpResponse:
    """The reply to a crash, or to a failure outside a view, as in storing an upload."""
    message = "Something went wrong on our side. The server's log has details."
    return _outage(request, sys.exception()) or plain_failure(request, 500, message)


def plain_failure(request: HttpRequest, status: int, message: str) -> HttpResponse:
    """A failure that does not name the user in its page, and so needs no database."""
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    page = render_to_string("web/error.html", _context(request, status, message))
    return HttpResponse(page, status=status)


def _outage(request: HttpRequest, error: BaseException | None) -> HttpResponse | None:
    if is_lack_of_space(error):
        return plain_failure(request, 507, NO_SPACE)
    if isinstance(error, OperationalError | InterfaceError):
        return plain_failure(request, 503, "The database does not answer. Try again in a moment.")
    if isinstance(error, OSError) and error.errno in (errno.EMFILE, errno.ENFILE):
        return plain_failure(request, 503, "The server has too many files open. Try again.")
    return None


def status_of(error: CausalwebError) -> int:
    return next((status for kind, status in _STATUSES.items() if isinstance(error, kind)), 400)


def failure(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if status >= 500 or request.path.startswith("/api/"):
        return plain_failure(request, status, message)
    return render(request, "web/error.html", _context(request, status, message), status=status)


def _context(request: HttpRequest, status: int, message: str) -> dict[str, str]:
    title = HTTPStatus(status).phrase.capitalize()
    if status in (400, 409):
        title = "That was not done" if request.method == "POST" else "That cannot be shown"
    return {"title": title, "message": message}
