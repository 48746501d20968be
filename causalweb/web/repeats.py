"""A form that is sent twice, by a double click, a reload or Back, is done once.

Django masks the CSRF token afresh for each page, so the token and the values together tell a repeat
from the same wish made on a later page. A repeat of a session's last form gets the first reply. An
earlier form may be meant, as after Start, Cancel and Back, so its sender is asked.
"""

import hashlib
from collections.abc import Callable

from django.contrib import messages
from django.core.cache import cache
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.utils.crypto import salted_hmac

from causalweb.web.errors import failure
from causalweb.web.locks import Lock, holding

# A page may show a link or a token, which must not reach the disk, so it is kept in memory.
_PAGE_KEPT_SECONDS = 600
_FORMS_KEPT = 50
_SENT = "sent_forms"  # the digest of each and where it led, oldest first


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
            if digest in dict(request.session.get(_SENT, [])):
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
    location = response.get("Location", "")
    if not location:
        cache.set(digest, response, _PAGE_KEPT_SECONDS)
    _save(request, [*request.session.get(_SENT, []), [digest, location]][-_FORMS_KEPT:])


def _save(request: HttpRequest, sent: list[list[str]]) -> None:
    request.session[_SENT] = sent
    request.session.save()


def _reply_to_repeat(request: HttpRequest, digest: str) -> HttpResponse:
    sent = request.session[_SENT]
    last, location = sent[-1]
    if digest != last:
        _save(request, [form for form in sent if form[0] != digest])
        return failure(request, 409, "This was done before. To do it again, send it once more.")
    if location:
        messages.info(request, "That form had been sent already, so it was done only once.")
        return HttpResponseRedirect(location)
    gone = "That form has been sent already, and what it showed is shown only once."
    return cache.get(digest) or failure(request, 409, gone)
