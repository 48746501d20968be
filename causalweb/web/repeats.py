"""A form that is sent twice, by a double click, a reload or Back, is done once.

Django masks the CSRF token afresh for each page, so the token and the values together tell a repeat
from the same wish made on a later page. A repeat of a session's last form gets the first reply. An
earlier form may be meant, as after Start, Cancel and Back, so its sender is asked. So is the sender
of one whose reply is not kept any more.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from django.contrib import messages
from django.contrib.sessions.models import Session
from django.core.cache import cache
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.utils.crypto import salted_hmac

from causalweb.web.errors import failure
from causalweb.web.locks import Lock, holding

# A reply may show a link or a token, or lead to one. Those must not reach the disk, so replies are
# kept in memory, and the session has only the forms' digests.
_REPLY_KEPT_SECONDS = 3600
_FORMS_KEPT = 50
_SENT = "forms_sent"  # oldest first
_DONE_BEFORE = "This was done before. To do it again, send it once more."


class RepeatMiddleware:
    """It must follow the middleware of sessions, sign-in and messages."""

    def __init__(self, get_response: Callable[[HttpRequest], HttpResponse]) -> None:
        self.get_response = get_response

    def __call__(self, request: HttpRequest) -> HttpResponse:
        if not _is_form_of_session(request):
            return self.get_response(request)
        digest = _digest(request)
        # The session is first read under the lock, and saved under it, so the second click sees it.
        with holding(Lock.FORM, int(digest[:7], 16)):
            if request.user.is_authenticated and digest in request.session.get(_SENT, []):
                return _reply_to_repeat(request, digest)
            response = self.get_response(request)
            if response.status_code < 400 and request.user.is_authenticated:
                _keep(request, digest, response)
            return response


def _is_form_of_session(request: HttpRequest) -> bool:
    return (
        request.method == "POST"
        and bool(request.session.session_key)
        and not request.path.startswith("/api/")
        and "HX-Request" not in request.headers
        and "csrfmiddlewaretoken" in request.POST
    )


def _digest(request: HttpRequest) -> str:
    """Keyed, since a form may hold a password. forms.js sends the page's token as a header."""
    files = []
    for name, uploads in request.FILES.lists():
        for upload in uploads:
            content = hashlib.sha256()
            for chunk in upload.chunks():
                content.update(chunk)
            upload.seek(0)
            files.append((name, upload.name, content.hexdigest()))
    key = request.headers.get("Idempotency-Key")
    sent = repr([key, request.get_full_path(), list(request.POST.lists()), files])
    return salted_hmac(__name__, sent, algorithm="sha256").hexdigest()


def _keep(request: HttpRequest, digest: str, response: HttpResponse) -> None:
    if not response.streaming:
        cache.set(digest, response, _REPLY_KEPT_SECONDS)
    with _sent_forms(request) as sent:
        sent[:] = [*sent, digest][-_FORMS_KEPT:]


def _reply_to_repeat(request: HttpRequest, digest: str) -> HttpResponse:
    if digest == request.session[_SENT][-1] and (reply := cache.get(digest)):
        if "Location" in reply:
            messages.info(request, "That form had been sent already, so it was done only once.")
        return reply
    with _sent_forms(request) as sent:
        sent[:] = [other for other in sent if other != digest]
    return failure(request, 409, _DONE_BEFORE)


@contextmanager
def _sent_forms(request: HttpRequest) -> Iterator[list[str]]:
    """The session's forms as they are stored, to be changed.

    `request.session` may be stale: while a view works, another tab can add a form or sign out.
    """
    with transaction.atomic():
        row = Session.objects.select_for_update().filter(pk=request.session.session_key).first()
        data = row.get_decoded() if row else {}
        yield data.setdefault(_SENT, [])
        if row:
            Session.objects.save(row.pk, data, row.expire_date)
    if request.session.modified:  # Django will save it over ours
        request.session[_SENT] = data[_SENT]
