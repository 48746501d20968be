"""The pages of a study's findings, and those of an uploaded table of ratings."""

from contextlib import suppress
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST

from annotate.actions.ratings import attach_ratings
from annotate.findings import actions, disputes, parts, queries, serializers
from annotate.findings.queries import Judged
from annotate.findings.serializers import study_at, upload_at
from annotate.queries import get_study
from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.core.errors import CausalwebError, InputError
from causalweb.core.ratings import match_ratings, ratings_in
from causalweb.core.ratings.columns import SHAPES
from causalweb.core.tables import Choices, Match, in_words
from causalweb.datasets.models import Dataset
from causalweb.datasets.queries import get_dataset
from causalweb.web import uploads
from causalweb.web.pagination import page_of
from causalweb.web.parameters import parse
from causalweb.web.previews import SHOWN, PreviewPage

QUEUE_PAGE = 20


@staff_only
def study_part(request: StaffRequest, slug: str, part: str = "agreement") -> HttpResponse:
    judged = study_at(request.GET, slug)
    context = _study_frame(judged, part) | {"sections": parts.write_page(judged, part)}
    return render(request, "annotate/findings/study.html", context)


@require_POST
@staff_only
def score(request: StaffRequest, slug: str) -> HttpResponse:
    return redirect(actions.score_judged_items(get_study(slug), user=request.user))


@staff_only
def queue(request: StaffRequest, slug: str) -> HttpResponse:
    judged = study_at(request.GET, slug)
    settled = parse(serializers.QueueOptionsSerializer, request.GET)["settled"]
    page = page_of(request, disputes.queue(judged, settled=settled), size=QUEUE_PAGE)
    shown = {"page": page, "disputes": disputes.disputes(judged, list(page)), "settled": settled}
    return render(request, "annotate/findings/queue.html", _study_frame(judged, "queue") | shown)


@require_POST
@staff_only
def settle(request: StaffRequest, slug: str) -> HttpResponse:
    study = get_study(slug)
    if "reopen" in request.POST:
        key = parse(serializers.ItemKeySerializer, request.POST)["item"]
        actions.reopen(study, key)
        messages.success(request, f"Reopened item {key}.")
    else:
        ruling = parse(serializers.SettleSerializer, request.POST)
        actions.settle(study, key := ruling.pop("item"), user=request.user, **ruling)
        messages.success(request, f"Settled item {key}.")
    return _back(request, "findings:queue", slug)


@require_POST
@staff_only
def freeze(request: StaffRequest, slug: str) -> HttpResponse:
    judged = study_at(request.GET, slug)
    try:
        dataset = actions.freeze(judged, **parse(serializers.FreezeSerializer, request.POST))
    except CausalwebError as error:
        messages.error(request, str(error))
        return _back(request, "findings:part", slug, "consensus")
    messages.success(request, f"Froze {dataset.size:,} items, {dataset.labelled:,} with a label.")
    return redirect(dataset)


@staff_only
def upload(request: StaffRequest) -> HttpResponse:
    if request.method == "POST":
        with suppress(InputError):
            file = parse(serializers.RatingsFileSerializer, request.FILES)["file"]
            return redirect("findings:preview", uploads.keep([file]))
        messages.error(request, "The file is empty or missing. Choose one that holds ratings.")
    return render(request, "annotate/findings/upload.html", {"days": uploads.KEPT_DAYS})


@staff_only
def ratings_part(request: StaffRequest, key: str, part: str = "agreement") -> HttpResponse:
    """The address holds the matching of columns, as the preview sent it."""
    context: dict[str, Any] = {
        "key": key,
        "name": uploads.paths(key)[0].name,
        "root": reverse("findings:ratings", args=[key]),
        "datasets": Dataset.objects.values_list("name", flat=True),
        "matching": [
            (name, value)
            for name, values in request.GET.lists()
            if name not in serializers.OptionsSerializer().fields
            for value in values
        ],
    }
    try:
        judged = upload_at(request.GET, key)
    except InputError:
        return _back(request, "findings:preview", key)
    context |= _frame(judged, part) | {"sentences": in_words(judged.read.account)}
    try:
        context["sections"] = parts.write(judged, part)
    except InputError as error:
        context["problem"] = str(error)
    return render(request, "annotate/findings/ratings.html", context)


@require_POST
@staff_only
def attach(request: StaffRequest, key: str) -> HttpResponse:
    query = request.GET.copy()
    if "level" in request.POST:  # the menu may be ahead of the address
        query["level"] = request.POST["level"]
    try:
        judged, to = upload_at(query, key), parse(serializers.AttachSerializer, request.POST)
        study = attach_ratings(to["slug"], get_dataset(to["dataset"]), judged.ratings, judged.level)
    except CausalwebError as error:
        messages.error(request, str(error))
        return _back(request, "findings:ratings", key)
    return redirect("findings:index", study.slug)


def _frame(judged: Judged, part: str) -> dict[str, Any]:
    tabs = [(name, found.title) for name, found in parts.parts_of(judged).items()]
    if isinstance(judged, queries.JudgedStudy) and not judged.is_scale:
        tabs.insert(2, ("queue", "Adjudicate"))
    uses_consensus = part in ("consensus", "table-6", "lean", "methods") and not judged.is_scale
    return {"judged": judged, "part": part, "tabs": tabs, "uses_consensus": uses_consensus}


def _study_frame(judged: queries.JudgedStudy, part: str) -> dict[str, Any]:
    return _frame(judged, part) | {
        "study": judged.study,
        "root": reverse("findings:index", args=[judged.name]),
        "filters": queries.filters_of(judged.study),
    }


def _back(request: StaffRequest, page: str, *arguments: str) -> HttpResponse:
    return redirect(reverse(page, args=arguments, query=request.GET))


class RatingsPreview(PreviewPage):
    """Shows how an uploaded table is read, and lets the user choose its columns."""

    template, shapes = "annotate/findings/preview.html", SHAPES

    def match(self, choices: Choices) -> Match:
        return match_ratings(self.paths[0], choices)

    def read(self, match: Match | None, choices: Choices) -> dict[str, Any]:
        read = ratings_in(match or self.match(choices))
        ratings = read.ratings
        return {"account": read.account, "ratings": ratings, "rows": ratings.rows()[:SHOWN]}

    def submit(self, choices: Choices) -> HttpResponse:
        """The findings' address holds the choices, unless the table reads so by itself."""
        chosen = self.match(choices)
        ratings_in(chosen)
        query = self.form.copy()
        query.pop("csrfmiddlewaretoken", None)
        with suppress(InputError):
            unaided = self.match(Choices())
            is_same = (unaided.account(), unaided.settings) == (chosen.account(), chosen.settings)
            if is_same and not unaided.doubts:
                query.clear()
        return redirect(reverse("findings:ratings", args=[self.key], query=query))
