"""The pages of datasets, and the preview of an upload."""

import re
from typing import Any, cast

from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.accounts.models import User
from causalweb.core.errors import listed
from causalweb.core.items import digest, read_items
from causalweb.core.items.formats import match_table
from causalweb.core.items.tabular import SHAPES
from causalweb.core.systems import system_classes
from causalweb.core.tables import Choices, Match
from causalweb.datasets import actions, catalog, imports, queries, serializers
from causalweb.datasets.downloads import items_download
from causalweb.datasets.models import Dataset, Split
from causalweb.runs.deletions import deletion_of
from causalweb.runs.models import Run
from causalweb.web import uploads
from causalweb.web.pagination import page_of
from causalweb.web.parameters import parse
from causalweb.web.previews import SHOWN, PreviewPage

_LISTED_TAGS = 200


@staff_only
def index(request: StaffRequest) -> HttpResponse:
    context = {"page": page_of(request, Dataset.objects.all()), "catalog": queries.catalog()}
    return render(request, "datasets/index.html", context)


@staff_only
def detail(request: StaffRequest, name: str) -> HttpResponse:
    dataset = queries.get_dataset(name)
    filters = parse(serializers.FilterSerializer, request.GET)
    page = page_of(request, queries.select_items(dataset, **filters))
    context = {
        "dataset": dataset,
        "filters": filters,
        "page": page,
        "items": [item.to_core() for item in page],
        "held_out": dataset.split == Split.TEST and not request.GET,
        "labels": queries.label_counts(dataset),
        "tags": list(queries.tag_counts(dataset).items())[:_LISTED_TAGS],
        "downloads": [("csv", "CSV"), ("xlsx", "XLSX"), ("jsonl", "JSON Lines")],
        "sample_name": queries.free_name(f"{dataset}-sample"),
        "deletion": deletion_of(dataset),
        "note": _what_else_follows(dataset),
    }
    return render(request, "datasets/detail.html", context)


@staff_only
def download(request: StaffRequest, name: str, ending: str) -> FileResponse:
    dataset = queries.get_dataset(name)
    items = queries.select_items(dataset, **parse(serializers.FilterSerializer, request.GET))
    return items_download(dataset, items, ending)


@staff_only
def sample(request: StaffRequest, name: str) -> HttpResponseBase:
    """Like `upload`, it shows the page of its form, where a refusal then stands."""
    if request.method != "POST":
        return detail(request, name)
    dataset = queries.get_dataset(name)
    drawn = actions.sample_dataset(dataset, **parse(serializers.SampleSerializer, request.POST))
    messages.success(request, f"The sample is saved as the dataset {drawn}.")
    return redirect(drawn)


@require_POST
@staff_only
def delete(request: StaffRequest, name: str) -> HttpResponse:
    said = f"There is no dataset {name} any more."
    if dataset := queries.find_dataset(name):
        takes, note = deletion_of(dataset).takes_in_words, _what_else_follows(dataset)
        actions.delete_dataset(dataset)
        said = f"Deleted {name}, with {takes}. {note}"
    messages.success(request, said)
    return redirect("datasets:index")


@require_POST
@staff_only
def import_benchmark(request: StaffRequest, key: str) -> HttpResponse:
    if stored := queries.with_digest(catalog.get_benchmark(key).digest):
        messages.info(request, f"It has been imported already, as {stored}.")
        return redirect(stored)
    return _onward(request, imports.start_benchmark(key, user=request.user))


@staff_only
def upload(request: StaffRequest) -> HttpResponseBase:
    if request.method != "POST":
        return index(request)
    files = parse(serializers.FilesSerializer, request.FILES)["files"]
    return redirect("datasets:preview", uploads.keep(files))


class ItemsPreview(PreviewPage):
    """The preview of an upload. A large one is read only as far as it is shown."""

    template, shapes = "datasets/preview.html", SHAPES

    def context(self) -> dict[str, Any]:
        words = re.findall("[a-z0-9]+", self.paths[0].name.lower().partition(".")[0])
        sent = self.form if "name" in self.form else {}
        return {"splits": Split.values, "known": {}, "sent": sent, "name": "-".join(words)[:60]}

    def match(self, choices: Choices) -> Match | None:
        matches = (match_table(path, choices) for path in self.paths)
        return next(filter(None, matches), None)

    def read(self, match: Match | None, choices: Choices) -> dict[str, Any]:
        whole = imports.is_quick(self.paths)
        options = imports.options_of(choices)
        reading = read_items(*self.paths, **options, limit=None if whole else SHOWN)
        content = digest(reading.items) if whole else ""
        known = catalog.known_details(content)
        return {
            "whole": whole,
            "reading": reading,
            "account": reading.account,
            "items": reading.items[:SHOWN],
            "labelled": sum(item.label is not None for item in reading.items),
            "known": known,
            "held_out": known.get("split") == Split.TEST,
            "twin": queries.with_digest(content),
        }

    def submit(self, choices: Choices) -> HttpResponse:
        details = parse(serializers.DetailsSerializer, self.form)
        if match := self.match(choices):
            match.check()
        user, options = cast(User, self.request.user), imports.options_of(choices)
        started = imports.start_upload(self.key, user=user, **details, **options)
        return _onward(self.request, started)


def _what_else_follows(dataset: Dataset) -> str:
    """What deleting it does to things that no key ties to it."""
    names = {dataset.name, *dataset.aliases}
    sentences = [
        f"The system “{each.title}” is built from it, and cannot run without it."
        for each in system_classes().values()
        if each.learns_from in names
    ]
    if answers := dataset.uploads.filter(is_removed=False).order_by("name"):
        sentences.append(
            f"The uploaded answers {listed(answers, last='and')} go too, unless another dataset "
            "or a study can use them."
        )
    if dataset.split == Split.TEST:
        sentences.append("The count of its runs stays, and holds if it is imported again.")
    return " ".join(sentences)


def _onward(request: HttpRequest, started: imports.Imported | Run) -> HttpResponse:
    if isinstance(started, Run):
        return redirect(started)
    messages.success(request, imports.in_words(started))
    return redirect("datasets:detail", started["name"])
