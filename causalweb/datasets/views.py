from django.contrib import messages
from django.http import FileResponse, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST

from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.core.errors import CausalwebError
from causalweb.datasets import actions, imports, queries, serializers
from causalweb.datasets.downloads import items_download
from causalweb.datasets.models import Dataset, Split
from causalweb.datasets.previews import onward
from causalweb.web import uploads
from causalweb.web.pagination import page_of
from causalweb.web.parameters import parse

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
        "users": queries.users_of(dataset),
    }
    return render(request, "datasets/detail.html", context)


@staff_only
def download(request: StaffRequest, name: str, ending: str) -> FileResponse:
    dataset = queries.get_dataset(name)
    items = queries.select_items(dataset, **parse(serializers.FilterSerializer, request.GET))
    return items_download(dataset, items, ending)


@require_POST
@staff_only
def sample(request: StaffRequest, name: str) -> HttpResponse:
    dataset = queries.get_dataset(name)
    try:
        drawn = actions.sample_dataset(dataset, **parse(serializers.SampleSerializer, request.POST))
    except CausalwebError as error:
        messages.error(request, str(error))
        return redirect(f"{dataset.get_absolute_url()}?{request.GET.urlencode()}")
    return redirect(drawn)


@require_POST
@staff_only
def delete(request: StaffRequest, name: str) -> HttpResponse:
    actions.delete_dataset(queries.get_dataset(name))
    messages.success(request, f"Deleted {name}.")
    return redirect("datasets:index")


@require_POST
@staff_only
def import_benchmark(request: StaffRequest, key: str) -> HttpResponse:
    return onward(request, imports.start_benchmark(key, user=request.user))


@require_POST
@staff_only
def upload(request: StaffRequest) -> HttpResponse:
    try:
        files = parse(serializers.FilesSerializer, request.FILES)["files"]
    except CausalwebError:
        messages.error(request, "The file is empty or missing. Choose one that holds items.")
        return redirect("datasets:index")
    return redirect("datasets:preview", uploads.keep(files))
