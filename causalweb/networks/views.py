"""The pages of networks, and the previews of an upload to harvest or to import."""

from itertools import islice
from typing import Any, cast

from django.conf import settings
from django.contrib import messages
from django.http import FileResponse, HttpRequest, HttpResponse, HttpResponseBase, QueryDict
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST
from plotly import graph_objects as go
from rest_framework.serializers import Serializer

from causalweb.accounts.access import StaffRequest, open_to_explorers, staff_only
from causalweb.accounts.models import User
from causalweb.core.corpus.readers import match_table, read_batches
from causalweb.core.corpus.readers.records import DOCUMENT
from causalweb.core.corpus.runners import core_count
from causalweb.core.network.formats import edge_tables, match_network
from causalweb.core.tables import Choices, Match, in_words
from causalweb.core.tables.account import joined
from causalweb.networks import actions, catalog, corpora, queries, runs, serializers
from causalweb.networks.assessments import actions as assessments
from causalweb.networks.assessments.figures import measurements_of
from causalweb.networks.corrections.queries import corrections_of, hidden_edges
from causalweb.networks.downloads import (
    MAX_DOWNLOAD_CLAIMS,
    MAX_DOWNLOAD_EDGES,
    edges_download,
    links_download,
)
from causalweb.networks.models import STARTER, Network
from causalweb.runs.models import Run
from causalweb.web import uploads
from causalweb.web.charts import Chart
from causalweb.web.downloads import table_download
from causalweb.web.pagination import page_of
from causalweb.web.parameters import parse, posted
from causalweb.web.previews import SHOWN, PreviewPage


@open_to_explorers
def index(request: HttpRequest) -> HttpResponse:
    return render(request, "networks/index.html", {"networks": queries.visible_to(request.user)})


@open_to_explorers
def index_csv(request: HttpRequest) -> FileResponse:
    header = ["name", "terms", "edges", "evidences", "published", "digest"]
    rows = queries.visible_to(request.user).values_list(*header, "report__statements")
    return table_download("networks.csv", [*header, "statements"], rows)


@open_to_explorers
def detail(request: HttpRequest, name: str) -> HttpResponse:
    network = queries.network_for(request.user, name)
    undone = request.user.is_staff and "undone" in request.GET
    context = {
        "network": network,
        "measured": measurements_of(network, request.user),
        "page": page_of(request, corrections_of(network, undone=undone), size=10),
        "is_corrected": corrections_of(network).exists(),
        "hides_edges": bool(hidden_edges(network)),
        "shows_undone": undone,
        "undone": corrections_of(network, undone=True),
        "groups": queries.cue_groups(network),
        "chart": _chart_of_groups(network) if network.groups else None,
        "can_download": network.edges <= MAX_DOWNLOAD_EDGES,
        "can_download_links": network.claims <= MAX_DOWNLOAD_CLAIMS,
        "claims_by_stance": queries.claims_by_stance(network),
        "was_read": in_words(network.recipe["read"]) if "read" in network.recipe else [],
        "is_starter": network.name == STARTER,
    }
    if request.user.is_staff and network.name != STARTER:
        context["deletion"] = queries.deletion_of_network(network)
    return render(request, "networks/detail.html", context)


@open_to_explorers
def groups_csv(request: HttpRequest, name: str) -> FileResponse:
    groups = queries.cue_groups(queries.network_for(request.user, name))
    header = [*queries.CueGroup._fields, "distinct_share"]
    rows = ([*group, group.distinct_share] for group in groups)
    return table_download(f"{name}-cue-groups.csv", header, rows)


@staff_only
def download(request: StaffRequest, name: str, ending: str) -> FileResponse:
    return edges_download(queries.get_network(name), ending)


@staff_only
def download_links(request: StaffRequest, name: str, ending: str) -> FileResponse:
    return links_download(queries.get_network(name), ending)


@staff_only
def change(request: StaffRequest, name: str) -> HttpResponseBase:
    if request.method != "POST":
        return detail(request, name)  # where a refusal stands
    network = queries.get_network(name)
    changes = parse(serializers.NetworkChangesSerializer, request.POST.dict())
    actions.change_network(network, **changes)
    if "published" not in changes:
        messages.success(request, f"Saved {network}.")
    elif network.published:
        messages.success(request, f"Published {network}. Whoever can explore this site sees it.")
    else:
        messages.success(request, f"Withdrew {network}. Only staff see it.")
    return redirect(network)


@require_POST
@staff_only
def withdraw(request: StaffRequest, name: str, key: str) -> HttpResponse:
    network = queries.get_network(name)
    assessments.withdraw(network, key)
    messages.success(request, "Withdrew the result.")
    return redirect(network)


@require_POST
@staff_only
def delete(request: StaffRequest, name: str) -> HttpResponse:
    if network := Network.objects.filter(name=name).first():  # or another tab has deleted it
        actions.delete_network(network)
    messages.success(request, f"The network {name} is deleted.")
    return redirect("networks:index")


@staff_only
def harvest(request: StaffRequest) -> HttpResponse:
    if request.method == "POST":
        if (key := request.POST.get("corpus")) is None:
            return to_preview(request, "networks:harvest", serializers.FilesSerializer)
        options = _harvest_options(request, serializers.PublicHarvestSerializer)
        return redirect(runs.start_corpus(key, **options, user=request.user))
    entered = request.POST or request.GET
    chosen = entered.get("corpus")
    common = entered if list(entered) == ["events"] else {}  # as the experiments' page asks
    context = {
        "corpora": [
            (corpus, entered if chosen == corpus.key else common) for corpus in corpora.CORPORA
        ],
        "kept": _kept_files(entered),
        "cores": core_count(),
        "max_statements": settings.MAX_STATEMENTS,
        "max_upload_mb": settings.MAX_UPLOAD_MB,
    }
    return render(request, "networks/harvest.html", context)


@staff_only
def import_(request: StaffRequest) -> HttpResponse:
    if request.method == "POST":
        if not (published := request.POST.get("published")):
            return to_preview(request, "networks:import", serializers.FileSerializer)
        name = request.POST.get("name", "")
        return redirect(runs.start_import(name, published=published, user=request.user))
    context = {
        "catalog": catalog.CATALOG,
        "folder": catalog.folders()[0],
        "max_upload_mb": settings.MAX_UPLOAD_MB,
    }
    return render(request, "networks/import.html", context)


@staff_only
def merge(request: StaffRequest) -> HttpResponse:
    if request.method == "POST":
        options = parse(serializers.MergeSerializer, request.POST)
        return redirect(runs.start_merge(**options, user=request.user))
    return render(request, "networks/merge.html", {"networks": queries.visible_to(request.user)})


def to_preview(request: HttpRequest, page: str, serializer: type[Serializer]) -> HttpResponse:
    """Keep what the page's one field was sent. The page's query goes on to fill the preview in."""
    [field] = parse(serializer, request.FILES)
    key = uploads.keep(request.FILES.getlist(field))
    return redirect(reverse(f"{page}_preview", args=[key], query=request.GET))


def _chart_of_groups(network: Network) -> Chart:
    """Figure 2 of Luo et al. 2016, turned on its side so that the groups' names can be read."""
    groups = queries.cue_groups(network)[::-1]
    bars = [
        go.Bar(
            name=name,
            x=[getattr(group, key) for group in groups],
            y=[group.name for group in groups],
            orientation="h",
            hovertemplate="%{y}: %{x:,}<extra></extra>",
        )
        for name, key in (("Distinct pairs", "edges"), ("All pairs", "evidences"))
    ]
    layout = {"yaxis": {"type": "category"}, "bargap": 0.25, "legend": {"traceorder": "reversed"}}
    return Chart(
        "cue-groups",
        go.Figure(bars, layout=layout),
        "The pairs of terms that each cue group found.",
        height=90 + 33 * len(groups),
    )


def _harvest_options(request: HttpRequest, serializer: type[Serializer]) -> dict[str, Any]:
    return parse(serializer, posted(request)) | parse(serializers.KeptFilesSerializer, request.POST)


def _kept_files(entered: QueryDict) -> dict[str, str]:
    """The names of the cue and pattern files that the form's address names by their keys."""
    keys = {field: entered.get(field, "") for field in ("cue_upload", "pattern_upload")}
    return {f: uploads.paths(key)[0].name for f, key in keys.items() if uploads.is_kept(key)}


class TextPreview(PreviewPage):
    """Shows the start of each of the first files that were uploaded."""

    shapes = (DOCUMENT,)

    def match(self, choices: Choices) -> Match | None:
        """The first table whose columns are in doubt, or else the first table."""
        matches = list(filter(None, (match_table(path, choices) for path in self.paths[:SHOWN])))
        return min(matches, key=lambda match: not match.doubts, default=None)

    def read(self, match: Match | None, choices: Choices) -> dict[str, Any]:
        batches = [next(read_batches(path, choices)) for path in self.paths[:SHOWN]]
        starts = (entry.content for batch in batches for entry in islice(batch.unmarked(), 3))
        return {
            "account": joined([batch.account for batch in batches]),
            "texts": [text[:400] for text in starts][:SHOWN],
        }

    def submit(self, choices: Choices) -> HttpResponse:
        self.read(None, choices)
        reading = {"text_column": next(iter(choices.titles("text")), ""), "sheet": choices.sheet}
        return redirect(self.start(reading, cast(User, self.request.user)))

    def start(self, reading: dict[str, Any], user: User) -> Run:
        raise NotImplementedError


class HarvestPreview(TextPreview):
    template = "networks/harvest_preview.html"

    def context(self) -> dict[str, Any]:
        return {"kept": _kept_files(self.form)}

    def start(self, reading: dict[str, Any], user: User) -> Run:
        options = _harvest_options(self.request, serializers.HarvestOptionsSerializer)
        return runs.start_harvest(self.key, user=user, **options, **reading)


class EdgesPreview(PreviewPage):
    template, shapes = "networks/import_preview.html", edge_tables.SHAPES

    def match(self, choices: Choices) -> Match | None:
        return match_network(self.paths[0], choices)

    def read(self, match: Match | None, choices: Choices) -> dict[str, Any]:
        if match is None:
            return {}
        return {"edges": edge_tables.opening_edges(match)[:SHOWN], "account": match.account()}

    def submit(self, choices: Choices) -> HttpResponse:
        self.read(self.match(choices), choices)
        name, user = self.form.get("name", ""), cast(User, self.request.user)
        return redirect(runs.start_import(name, upload=self.key, choices=choices, user=user))
