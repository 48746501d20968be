"""The pages that anyone may read, and the one on which staff publish a study's findings."""

from typing import Any

from django.contrib import messages
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from annotate.findings import publishing
from annotate.findings.queries import FindingsOptions
from annotate.findings.serializers import PublishOptionsSerializer
from annotate.queries import get_study
from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.core.errors import Conflict
from causalweb.evaluation.publishing import public_address, published_boards
from causalweb.web.parameters import parse


@require_safe
@never_cache
def index(request: HttpRequest) -> HttpResponse:
    context = {"boards": published_boards(), "findings": publishing.all_published()}
    return render(request, "annotate/findings/published_index.html", context)


@require_safe
@never_cache
def findings(request: HttpRequest, slug: str) -> HttpResponse:
    """A study that is not published is not told from one that does not exist."""
    if not (found := publishing.all_published().defer(None).filter(study__slug=slug).first()):
        raise Http404
    context = {
        "title": found.title,
        "published_at": found.published_at,
        "sections": publishing.sections_of(found),
    }
    return render(request, "annotate/findings/published.html", context)


@staff_only
def publish(request: StaffRequest, slug: str) -> HttpResponse:
    """Shows what the public would get. Its form publishes that, or withdraws what they have."""
    study = get_study(slug)
    options = FindingsOptions(**parse(PublishOptionsSerializer, request.GET))
    if request.method == "POST":
        if "withdraw" in request.POST:
            publishing.withdraw(study)
            messages.success(
                request, "The findings are withdrawn. Nobody can open their public page."
            )
        else:
            publishing.publish(study, options)
            messages.success(request, "The findings are published.")
        return redirect(request.get_full_path())
    published = publishing.published_findings(slug)
    context: dict[str, Any] = {
        "study": study,
        "published": published,
        "address": published and public_address(published),
    }
    try:
        context["sections"] = publishing.sections_of(publishing.draft(study, options))
    except Conflict as error:
        context["refusal"] = str(error)
    return render(request, "annotate/findings/publish.html", context)
