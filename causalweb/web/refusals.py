"""A refusal is shown on the page of its form, so views let their errors rise.

forms.js sends a form by itself, and moves the reply's refusals beside their fields. Any other
refused request is answered with its own page, asked for again without what was refused.
"""

from collections.abc import Iterator
from copy import copy
from typing import Any, NamedTuple

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import resolve_url
from django.utils.deprecation import MiddlewareMixin
from django.utils.functional import SimpleLazyObject

from causalweb.core.errors import CausalwebError
from causalweb.web.errors import failure, status_of
from causalweb.web.parameters import Invalid

_SIGNED_OUT = "Your sign-in has ended. Sign in again in another tab, and then send this again."
_NONE_APPLIED = "The page is shown without your other choices too."


class Refusal(NamedTuple):
    """`label` names the field where the message does not stand beside it."""

    message: str
    field: str = ""
    label: str = ""


def show_refusal(request: HttpRequest, error: CausalwebError) -> None:
    """For a view that goes on to render its page all the same."""
    refusals = [Refusal(str(error), error.field)]
    if isinstance(error, Invalid):
        refusals = [
            Refusal(message, field, error.labels.get(field, ""))
            for field, message in error.messages.items()
        ]
    vars(request)["refusals"] = refusals


def form_context(request: HttpRequest) -> dict[str, Any]:
    """For every template: what was sent, by the last value of each field and by all of them."""
    entered: Any = SimpleLazyObject(lambda: request.POST or request.GET)
    return {
        "entered": entered,
        "ticked": SimpleLazyObject(lambda: dict(entered.lists())),
        "refusals": vars(request).get("refusals", []),
    }


class RefusalMiddleware(MiddlewareMixin):
    def process_exception(self, request: HttpRequest, error: Exception) -> HttpResponseBase | None:
        if not isinstance(error, CausalwebError) or "refusals" in vars(request):
            return None
        show_refusal(request, error)
        for again in _ways_to_its_page(request):
            page: Any = self.get_response(again)
            is_page = page.get("Content-Type", "").startswith("text/html") and not page.streaming
            if page.status_code == 200 and is_page:
                page.status_code = status_of(error)
                return page
        return None

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        """A script that followed a redirect would use up the next page's messages."""
        if _is_scripted(request) and response.status_code == 302:
            if response["Location"].startswith(f"{resolve_url(settings.LOGIN_URL)}?next="):
                return failure(request, 403, _SIGNED_OUT)
            response.status_code = 204
        return response


def _is_scripted(request: HttpRequest) -> bool:
    return "Idempotency-Key" in request.headers and not request.path.startswith("/api/")


def _ways_to_its_page(request: HttpRequest) -> Iterator[HttpRequest]:
    """A form's address as a GET, or a GET without its refused parameters and then without any."""
    view = request.resolver_match and request.resolver_match.func
    is_judging = getattr(view, "csrf_exempt", False)  # the judge's pages have their own ways
    if is_judging or _is_scripted(request) or "HX-Request" in request.headers:
        return
    if request.method == "POST":
        yield _as_get(request, request.GET)
    elif request.GET:
        sound = request.GET.copy()
        for refusal in vars(request)["refusals"]:
            sound.pop(refusal.field, None)
        if 0 < len(sound) < len(request.GET):
            yield _as_get(request, sound)
        bare = _as_get(request, QueryDict())
        if sound and len(request.GET) > 1:  # or its figures would pass for those asked for
            *others, last = vars(request)["refusals"]
            noted = last._replace(message=f"{last.message} {_NONE_APPLIED}")
            vars(bare)["refusals"] = [*others, noted]
        yield bare


def _as_get(request: HttpRequest, query: Any) -> HttpRequest:
    again = copy(request)
    again.method, again.GET = "GET", query
    return again
