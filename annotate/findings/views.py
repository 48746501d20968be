"""The pages of a study's findings, and those of an uploaded table of ratings."""

from contextlib import suppress
from functools import partial
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from django_htmx.http import reswap

from annotate.actions.ratings import attach_ratings
from annotate.findings import actions, disputes, parts, queries, serializers, wording
from annotate.findings.document import AnswerList
from annotate.findings.publishing import published_findings
from annotate.findings.queries import Judged, JudgedStudy, Measure
from annotate.findings.serializers import check_options, ruling_in, study_at, upload_at
from annotate.queries import get_study
from annotate.views.posting import posted_from
from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.core.errors import Conflict, InputError, about
from causalweb.core.ratings import match_ratings, ratings_in
from causalweb.core.ratings.columns import SHAPES
from causalweb.core.tables import Choices, Match, in_words
from causalweb.datasets.models import Dataset
from causalweb.datasets.queries import get_dataset
from causalweb.web import uploads
from causalweb.web.pagination import page_of
from causalweb.web.parameters import Invalid, parse
from causalweb.web.previews import SHOWN, PreviewPage

ITEMS_IN_A_PAGE = 20


@staff_only
def study_part(request: StaffRequest, slug: str, part: str = "agreement") -> HttpResponse:
    judged = study_at(request.GET, slug)
    if judged.options.question and part in parts.PARTS and not parts.PARTS[part].is_for(judged):
        return _back(request, "findings:index", slug)  # the reader came from another question
    check_options(judged)
    sections = parts.write_page(judged, part)
    context = _study_frame(judged, part) | {"sections": sections}
    for table in (table for section in sections for table in section.tables):
        if isinstance(table, AnswerList):
            context["page"] = page_of(request, table.items, size=ITEMS_IN_A_PAGE)
    return render(request, "annotate/findings/study.html", context)


@posted_from(partial(study_part, part="systems"))
def score(request: StaffRequest, slug: str) -> HttpResponse:
    return redirect(actions.score_judged_items(get_study(slug), user=request.user))


@staff_only
def queue(request: StaffRequest, slug: str) -> HttpResponse:
    judged = study_at(request.GET, slug)
    if not disputes.applies(judged.question):
        return _back(request, "findings:index", slug)
    context = _study_frame(judged, "queue") | _queue(request, judged)
    context["disputes"] = disputes.disputes(judged, list(context["page"]))
    return render(request, "annotate/findings/queue.html", context)


@require_POST
@staff_only
def settle(request: StaffRequest, slug: str) -> HttpResponse:
    """htmx gets the item's card alone, so that what is typed on the others stays."""
    study, status, is_reopening = get_study(slug), 200, "reopen" in request.POST
    key = parse(serializers.CardSerializer, request.POST)["item"]
    card: dict[str, Any] = {"is_reopening": is_reopening}
    try:
        if is_reopening:
            ruling = ruling_in(serializers.ItemKeySerializer, request.GET, request.POST)
            actions.reopen(study, user=request.user, **ruling)
        else:
            ruling = ruling_in(serializers.SettleSerializer, request.GET, request.POST)
            actions.settle(study, user=request.user, **ruling)
    except Conflict:
        status, card = 409, card | {"typed": request.POST, "is_conflict": True}
    except InputError as error:
        status, card = 400, card | {"typed": request.POST, "problem": str(error)}
    is_htmx = "HX-Request" in request.headers
    if status == 200 and not is_htmx:
        messages.success(request, f"{'Reopened' if is_reopening else 'Settled'} item {key}.")
        return _back(request, "findings:queue", slug)
    judged = study_at(request.GET, slug)
    context = _queue(request, judged) | card | {"disputes": [disputes.dispute(judged, key)]}
    if is_htmx:
        reply = render(request, "annotate/findings/_ruled.html", context, status=status)
        return reswap(reply, "outerHTML")
    context |= _study_frame(judged, "queue")
    return render(request, "annotate/findings/queue.html", context, status=status)


def _queue(request: StaffRequest, judged: JudgedStudy) -> dict[str, Any]:
    settled = parse(serializers.QueueOptionsSerializer, request.GET)["settled"]
    return {
        "judged": judged,
        "here": reverse("findings:queue", args=[judged.name]),
        "page": page_of(request, disputes.queue(judged, settled=settled), size=ITEMS_IN_A_PAGE),
        "settled": settled,
        "filtered_out": disputes.count_filtered_out(judged),
    }


@posted_from(partial(study_part, part="consensus"))
def freeze(request: StaffRequest, slug: str) -> HttpResponse:
    judged = study_at(request.GET, slug)
    dataset = actions.freeze(judged, **parse(serializers.FreezeSerializer, request.POST))
    messages.success(request, f"Froze {dataset.size:,} items, {dataset.labelled:,} with a label.")
    return redirect(dataset)


@staff_only
def upload(request: StaffRequest) -> HttpResponse:
    if request.method == "POST":
        file = parse(serializers.RatingsFileSerializer, request.FILES)["file"]
        return redirect("findings:preview", uploads.keep([file]))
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
    except Invalid:
        raise
    except InputError:  # only other columns can help
        return _back(request, "findings:preview", key)
    check_options(judged)
    context |= _frame(judged, part) | {"sentences": in_words(judged.read.account)}
    context["sections"] = parts.write(judged, part)
    return render(request, "annotate/findings/ratings.html", context)


@posted_from(ratings_part)
def attach(request: StaffRequest, key: str) -> HttpResponse:
    query = request.GET.copy()
    if "level" in request.POST:  # the menu may be ahead of the address
        query["level"] = request.POST["level"]
    judged, to = upload_at(query, key), parse(serializers.AttachSerializer, request.POST)
    with about("dataset"):
        dataset = get_dataset(to["dataset"])
    study = attach_ratings(to["slug"], dataset, judged.ratings, judged.level)
    messages.success(request, f"The ratings are kept as the closed study {study.slug}.")
    return redirect("findings:index", study.slug)


def _frame(judged: Judged, part: str) -> dict[str, Any]:
    tabs = [(name, found.title) for name, found in parts.parts_of(judged).items()]
    if isinstance(judged, JudgedStudy) and disputes.applies(judged.question) and judged.has_labels:
        tabs.insert(2, ("queue", "Adjudicate"))
    with_consensus = ("consensus", "table-6", "lean", "models", "methods")
    return {
        "judged": judged,
        "part": part,
        "tabs": tabs,
        "uses_consensus": judged.has_labels and part in with_consensus,
        "uses_level": judged.measure is not Measure.RATINGS or part not in ("systems", "models"),
    }


def _study_frame(judged: JudgedStudy, part: str) -> dict[str, Any]:
    study, root = judged.study, reverse("findings:index", args=[judged.name])
    return _frame(judged, part) | {
        "study": study,
        "root": root,
        "here": root if part == "agreement" else f"{root}{part}/",
        "filters": queries.filters_of(judged),
        "questions": [study.question, *study.follow_ups],
        "prompt": wording.quotation(judged.question),
        "terms": wording.terms(study, judged.question),
        "published": published_findings(study.slug),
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
