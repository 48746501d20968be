from typing import cast

from django.db.models import QuerySet
from django.http import FileResponse
from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import viewsets
from rest_framework.decorators import api_view, parser_classes
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from causalweb.accounts.models import User
from causalweb.core.tables import Choices
from causalweb.networks import actions, catalog, corpora, queries, runs, serializers
from causalweb.networks.assessments import api as assessments
from causalweb.networks.corrections.api import CorrectionViewSet, StaffWriteViewSet
from causalweb.networks.downloads import edges_download, links_download
from causalweb.networks.models import Network
from causalweb.runs.api import RunSerializer, accepted
from causalweb.runs.models import Run
from causalweb.web import uploads
from causalweb.web.parameters import parse


class NetworkViewSet(StaffWriteViewSet, viewsets.ReadOnlyModelViewSet):
    """Networks with their size, recipe and cue groups. Only staff see an unpublished one."""

    queryset = Network.objects.none()
    serializer_class = serializers.NetworkSerializer
    lookup_field = "name"
    lookup_value_regex = "[^/]+"

    def get_queryset(self) -> QuerySet[Network]:
        return queries.visible_to(self.request.user)

    def get_object(self) -> Network:
        return queries.network_for(self.request.user, self.kwargs["name"])

    @extend_schema(request=serializers.NetworkChangesSerializer)
    def partial_update(self, request: Request, name: str) -> Response:
        """Rename, describe, publish or withdraw a network."""
        network = self.get_object()
        actions.change_network(network, **parse(serializers.NetworkChangesSerializer, request.data))
        return Response(self.get_serializer(network).data)

    def destroy(self, request: Request, name: str) -> Response:
        """Delete a network. While a study, a result or a run uses it, the answer is 409."""
        actions.delete_network(self.get_object())
        return Response(status=204)


@extend_schema(request=serializers.HarvestSerializer, responses={202: RunSerializer})
@api_view(["POST"])
@parser_classes([MultiPartParser])
def harvest(request: Request) -> Response:
    """Queue the harvest of a new network from files of text."""
    options = parse(serializers.HarvestSerializer, request.data)
    with uploads.kept_unless_refused(options.pop("files")) as key:
        return _queued(runs.start_harvest(key, **options, user=cast(User, request.user)))


@extend_schema(responses=serializers.PublicCorpusSerializer(many=True))
@api_view()
def public_corpora(request: Request) -> Response:
    """The corpora that the server can fetch and harvest."""
    return Response(serializers.PublicCorpusSerializer(corpora.CORPORA, many=True).data)


@extend_schema(request=serializers.PublicHarvestSerializer, responses={202: RunSerializer})
@api_view(["POST"])
def harvest_corpus(request: Request, key: str) -> Response:
    """Queue the harvest of a new network from a corpus of the catalog."""
    options = parse(serializers.PublicHarvestSerializer, request.data)
    return _queued(runs.start_corpus(key, **options, user=cast(User, request.user)))


@extend_schema(request=serializers.NetworkImportSerializer, responses={202: RunSerializer})
@api_view(["POST"])
@parser_classes([MultiPartParser])
def import_(request: Request) -> Response:
    """Queue the import of a network file, or of a published network that the server has."""
    options = parse(serializers.NetworkImportSerializer, request.data)
    options["choices"] = Choices(columns=options.pop("columns"), sheet=options.pop("sheet"))
    options["user"] = request.user
    if "file" not in options:
        return _queued(runs.start_import(**options))
    with uploads.kept_unless_refused([options.pop("file")]) as key:
        return _queued(runs.start_import(upload=key, **options))


@extend_schema(request=serializers.MergeSerializer, responses={202: RunSerializer})
@api_view(["POST"])
def merge(request: Request) -> Response:
    """Queue a new network that adds up the counts of others."""
    options = parse(serializers.MergeSerializer, request.data)
    return _queued(runs.start_merge(**options, user=cast(User, request.user)))


@extend_schema(responses=serializers.PublishedSerializer(many=True))
@api_view()
def published(request: Request) -> Response:
    """The networks that others have published, and where to get each."""
    return Response(serializers.PublishedSerializer(catalog.CATALOG, many=True).data)


@extend_schema(responses={(200, "application/octet-stream"): bytes})
@api_view()
def download(request: Request, name: str, ending: str) -> FileResponse:
    """Every edge, as a file. The ending is tsv, parquet, graphml or cwn."""
    return edges_download(queries.get_network(name), ending)


@extend_schema(responses={(200, "application/octet-stream"): bytes})
@api_view()
def download_links(request: Request, name: str, ending: str) -> FileResponse:
    """A table with a row for each link and relation. The ending is csv, tsv or parquet."""
    return links_download(queries.get_network(name), ending)


def _queued(run: Run) -> Response:
    """A run that has made the same network already is no new one, so its name is refused."""
    if not run.is_active:
        actions.check_free(run.arguments["name"])
    return accepted(run)


router = SimpleRouter()
router.register("networks", NetworkViewSet)
router.register("networks/(?P<name>[^/]+)/corrections", CorrectionViewSet)
# No name starts with a hyphen, so these never hide a network.
urlpatterns = [
    path("networks/-/harvest/", harvest),
    path("networks/-/corpora/", public_corpora),
    path("networks/-/corpora/<str:key>/harvest/", harvest_corpus),
    path("networks/-/import/", import_),
    path("networks/-/merge/", merge),
    path("networks/-/catalog/", published),
    path("networks/<str:name>/edges.<str:ending>", download),
    path("networks/<str:name>/links.<str:ending>", download_links),
    path("networks/<str:name>/assessments/", assessments.measurements, name="assessments"),
    path("networks/<str:name>/assessments/<slug:key>/", assessments.withdraw),
    *router.urls,
]
