from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.http import require_POST
from rest_framework.serializers import Serializer

from causalweb.accounts.access import StaffRequest, open_to_explorers, staff_only
from causalweb.core.errors import CausalwebError
from causalweb.networks import actions, catalog, charts, queries, serializers, uploading
from causalweb.networks.downloads import MAX_DOWNLOAD_EDGES, edges_download
from causalweb.networks.models import STARTER
from causalweb.runs.models import Run
from causalweb.web.downloads import table_download
from causalweb.web.parsing import parse, posted


@open_to_explorers
def index(request: HttpRequest) -> HttpResponse:
    return render(request, "networks/index.html", {"networks": queries.visible_to(request.user)})


@open_to_explorers
def index_csv(request: HttpRequest) -> FileResponse:
    header = ["name", "terms", "edges", "evidences", "published", "digest"]
    rows = queries.visible_to(request.user).values_list(*header)
    return table_download("networks.csv", header, rows)


@open_to_explorers
def detail(request: HttpRequest, name: str) -> HttpResponse:
    network = queries.get_network(name, queries.visible_to(request.user))
    context = {
        "network": network,
        "groups": queries.cue_groups(network),
        "chart": charts.cue_groups(network) if network.groups else None,
        "can_download": network.edges <= MAX_DOWNLOAD_EDGES,
        "is_starter": network.name == STARTER,
    }
    return render(request, "networks/detail.html", context)


@open_to_explorers
def groups_csv(request: HttpRequest, name: str) -> FileResponse:
    groups = queries.cue_groups(queries.get_network(name, queries.visible_to(request.user)))
    return table_download(f"{name}-cue-groups.csv", queries.CueGroup._fields, groups)


@staff_only
def download(request: StaffRequest, name: str, ending: str) -> FileResponse:
    return edges_download(queries.get_network(name), ending)


@require_POST
@staff_only
def change(request: StaffRequest, name: str) -> HttpResponse:
    network = queries.get_network(name)
    try:
        changes = parse(serializers.NetworkChangesSerializer, request.POST.dict())
        actions.change_network(network, **changes)
    except CausalwebError as error:
        messages.error(request, str(error))
    return redirect(network)


@require_POST
@staff_only
def delete(request: StaffRequest, name: str) -> HttpResponse:
    network = queries.get_network(name)
    try:
        actions.delete_network(network)
    except CausalwebError as error:
        messages.error(request, str(error))
        return redirect(network)
    messages.success(request, f"The network {name} is deleted.")
    return redirect("networks:index")


@staff_only
def harvest(request: StaffRequest) -> HttpResponse:
    return _upload(request, "harvest", serializers.HarvestSerializer, uploading.start_harvest)


@staff_only
def import_(request: StaffRequest) -> HttpResponse:
    serializer, start = serializers.NetworkImportSerializer, uploading.start_import
    context = {"catalog": catalog.CATALOG, "folder": catalog.folders()[0]}
    return _upload(request, "import", serializer, start, **context)


@staff_only
def merge(request: StaffRequest) -> HttpResponse:
    serializer, start = serializers.MergeSerializer, uploading.start_merge
    return _upload(request, "merge", serializer, start, networks=queries.visible_to(request.user))


def _upload(
    request: StaffRequest,
    page: str,
    serializer: type[Serializer],
    start: Callable[..., Run],
    **context: Any,
) -> HttpResponse:
    problem = ""
    if request.method == "POST":
        try:
            return redirect(start(**parse(serializer, posted(request)), user=request.user))
        except CausalwebError as error:
            problem = str(error)
    context |= {"problem": problem, "max_upload_mb": settings.MAX_UPLOAD_MB}
    return render(request, f"networks/{page}.html", context, status=400 if problem else 200)
