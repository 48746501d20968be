"""Keeps each browser's cookie of blindness, and asks before a blind judge opens the explorer."""

from collections.abc import Sequence
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse, HttpResponseBase, HttpResponseRedirect
from django.shortcuts import render
from django.utils.cache import add_never_cache_headers
from django.utils.deprecation import MiddlewareMixin
from django_htmx.http import HttpResponseClientRefresh

from annotate import blindness, queries
from annotate.actions.blindness import unblind
from annotate.browsers import COOKIE, Browser
from annotate.models import Judge
from causalweb.evaluation.queries import results
from causalweb.networks.queries import visible_to
from causalweb.web.errors import plain_failure

# The field of the question's form, which has the id of each judge that it asked about.
_GO_ON = "unblind"
_ASK_ON_A_PAGE = (
    "This browser is judging a study, whose answers are meant to be given without the explorer's "
    "scores. To go on all the same, open Explore, which asks you."
)
_PAGES_OF_RESULTS = {
    f"evaluation:{name}" for name in ("result", "compare", "item", "download_items")
}
_FINDINGS_WITH_SCORES = {"lean", "table-6"}


def browser_of(request: HttpRequest) -> Browser:
    """The browser that sent it. Whatever is changed in it goes back with the reply."""
    if "browser" not in vars(request):
        vars(request)["browser"] = Browser.sent_with(request)
    return vars(request)["browser"]


class BlindnessMiddleware(MiddlewareMixin):
    """It must follow the middleware that checks CSRF tokens and signs staff in."""

    def process_view(self, request: HttpRequest, *view: Any) -> HttpResponseBase | None:
        if COOKIE not in request.COOKIES or not (match := request.resolver_match):
            return None
        if match.view_name.startswith("api:judging-"):
            token = request.headers.get("Authorization", "").partition(" ")[2]
            if judge := queries.judge_with_token(token.strip()):
                browser_of(request).seat(judge)
        is_home_of_staff = match.view_name == "explorer:index" and request.user.is_staff
        if "explorer" not in match.app_names or is_home_of_staff:  # which shows no item's scores
            return None
        is_page = "api" not in match.app_names
        if is_page and request.method == "POST":  # any other form leads to a page, which asks
            return _go_on(request) if _GO_ON in request.POST else None
        judges = _blind_judges(request)
        return _ask(request, judges, is_page=is_page) if judges else None

    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if response.status_code == 200 and (datasets := _datasets_scored_on(request)):
            browser_of(request).note_scores(datasets)
        if (browser := vars(request).get("browser")) and browser != Browser.sent_with(request):
            browser.keep_in(response)
        return response


def _datasets_scored_on(request: HttpRequest) -> list[int]:
    """Those whose items this page shows to staff, each with a system's score."""
    if not (match := request.resolver_match):
        return []
    if match.view_name in _PAGES_OF_RESULTS:
        asked = match.kwargs.get("result_id") or request.GET.get("results", "")
        # Results are compared on the same items, so any one of them will do.
        found = results().filter(pk=asked) if str(asked).isdecimal() else []
        return [result.dataset_id for result in found]
    if match.view_name == "findings:part" and match.kwargs["part"] in _FINDINGS_WITH_SCORES:
        return [queries.get_study(match.kwargs["slug"]).dataset_id]
    return []


def _blind_judges(request: HttpRequest) -> list[Judge]:
    """Those to ask about. For its other judges, the browser is about to see scores unasked."""
    browser = browser_of(request)
    if not browser.judges or (settings.PRIVATE and not request.user.is_staff):
        return []
    if not visible_to(request.user).exists():
        return []
    held = blindness.judges_with_ids(browser.judges)
    if asked := [judge for judge in held if judge.is_blind and blindness.is_at_work(judge)]:
        return asked
    for judge in held:
        browser.note_scores_of(judge)
    browser.judges = []
    return []


def _ask(request: HttpRequest, judges: Sequence[Judge], *, is_page: bool) -> HttpResponse:
    if not is_page:
        response = plain_failure(request, 403, _ASK_ON_A_PAGE)
    elif "HX-Request" in request.headers:
        response = HttpResponseClientRefresh()  # the whole page then asks
    else:
        studies = list(dict.fromkeys(judge.study for judge in judges))
        context = {"judges": judges, "studies": studies, "field": _GO_ON}
        response = render(request, "annotate/exploring.html", context)
    add_never_cache_headers(response)
    return response


def _go_on(request: HttpRequest) -> HttpResponse:
    """A judge who came to this browser after the question was shown is asked about afresh."""
    browser, named = browser_of(request), request.POST.getlist(_GO_ON)
    for judge in blindness.judges_with_ids([pk for pk in browser.judges if str(pk) in named]):
        unblind(judge)
        browser.note_scores_of(judge)
    return HttpResponseRedirect(request.get_full_path())
