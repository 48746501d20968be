"""One shape for every failure: a page for people, and {"detail": ...} under /api/."""

import logging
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
from causalweb.web.parsing import in_words

logger = logging.getLogger(__name__)


class ErrorMiddleware(MiddlewareMixin):
    """Refuses requests that no view could take, and answers for views that fail as expected."""

    def process_request(self, request: HttpRequest) -> HttpResponse | None:
        if "\0" in request.path or "%00" in request.META.get("QUERY_STRING", ""):
            return _failure(request, 400, "The address holds a NUL character.")
        size = request.META.get("CONTENT_LENGTH") or "0"
        if size.isdecimal() and int(size) > settings.MAX_UPLOAD_MB * 10**6:
            limit = f"{settings.MAX_UPLOAD_MB:,} MB (CAUSALWEB_MAX_UPLOAD_MB)"
            return _failure(request, 413, f"The upload passes the limit of {limit}.")
        return None

    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponse | None:
        if isinstance(error, CausalwebError):
            return _failure(request, _status(error), str(error))
        if isinstance(error, OperationalError | InterfaceError):
            logger.error("The database failed: %s", error)
            return _failure(request, 503, "The database does not answer. Try again in a moment.")
        return None


def api_exception_handler(error: Exception, context: dict[str, Any]) -> Response | None:
    if isinstance(error, CausalwebError):
        return Response({"detail": str(error)}, status=_status(error))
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
    return _failure(request, 400, message)


def forbidden(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _failure(request, 403, str(exception) or "This page is for staff.")


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return _failure(request, 403, "The form has expired. Go back, reload the page and try again.")


def not_found(request: HttpRequest, exception: Exception) -> HttpResponse:
    return _failure(request, 404, "There is nothing at this address.")


def server_error(request: HttpRequest) -> HttpResponse:
    return _failure(request, 500, "Something went wrong on our side. The server's log has details.")


def _status(error: CausalwebError) -> int:
    return 404 if isinstance(error, NotFound) else 409 if isinstance(error, Conflict) else 400


def _failure(request: HttpRequest, status: int, message: str) -> HttpResponse:
    if request.path.startswith("/api/"):
        return JsonResponse({"detail": message}, status=status)
    context = {"title": HTTPStatus(status).phrase.capitalize(), "message": message}
    if status >= 500:  # without the request, since naming its user would need the database
        return HttpResponse(render_to_string("web/error.html", context), status=status)
    return render(request, "web/error.html", context, status=status)
