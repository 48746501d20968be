from typing import cast

from django.http import FileResponse
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework import status, viewsets
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from causalweb.accounts.models import User
from causalweb.datasets import actions, imports, queries, serializers
from causalweb.datasets.downloads import items_download
from causalweb.datasets.models import Dataset
from causalweb.runs.api import RunSerializer, accepted
from causalweb.runs.models import Run
from causalweb.web import uploads
from causalweb.web.parameters import BoundedJSONParser, parse

_IMPORTED = {
    200: serializers.ImportedSerializer,
    201: serializers.ImportedSerializer,
    202: RunSerializer,
}


class DatasetViewSet(viewsets.ReadOnlyModelViewSet):
    """Datasets of items, with their gold labels. For staff only."""

    queryset = Dataset.objects.all()
    serializer_class = serializers.DatasetSerializer
    parser_classes = [BoundedJSONParser, MultiPartParser]
    lookup_field = "name"
    lookup_value_regex = "[^/-][^/]*"

    def get_object(self) -> Dataset:
        return queries.get_dataset(self.kwargs["name"])

    @extend_schema(
        request={"multipart/form-data": serializers.UploadSerializer}, responses=_IMPORTED
    )
    def create(self, request: Request) -> Response:
        """Import files: 201 if new, 200 if their items were there, or 202 with a run if large."""
        options = parse(serializers.UploadSerializer, cast(dict, request.data))
        with uploads.kept_unless_refused(options.pop("files")) as key:
            return _reply(imports.start_upload(key, user=cast(User, request.user), **options))

    def destroy(self, request: Request, name: str) -> Response:
        """Delete a dataset, unless a study, an evaluation or an unfinished run uses it (409)."""
        actions.delete_dataset(self.get_object())
        return Response(status=status.HTTP_204_NO_CONTENT)

    @extend_schema(
        parameters=[serializers.FilterSerializer], responses=serializers.ItemSerializer(many=True)
    )
    @action(detail=True)
    def items(self, request: Request, name: str) -> Response:
        """The items, in their order."""
        filters = parse(serializers.FilterSerializer, request.query_params)
        page = self.paginate_queryset(queries.select_items(self.get_object(), **filters))
        return self.get_paginated_response(serializers.ItemSerializer(page, many=True).data)

    @extend_schema(
        parameters=[serializers.FilterSerializer], responses={(200, "*/*"): OpenApiTypes.BINARY}
    )
    @action(detail=True, url_path="download/(?P<ending>csv|tsv|xlsx|jsonl)")
    def download(self, request: Request, name: str, ending: str) -> FileResponse:
        """The items as one table, which imports as the same items."""
        dataset = self.get_object()
        filters = parse(serializers.FilterSerializer, request.query_params)
        return items_download(dataset, queries.select_items(dataset, **filters), ending)

    @extend_schema(request=serializers.SampleSerializer, responses={201: serializer_class})
    @action(detail=True, methods=["post"])
    def sample(self, request: Request, name: str) -> Response:
        """Make a dataset from a seeded sample of the items that match the filters."""
        options = parse(serializers.SampleSerializer, cast(dict, request.data))
        drawn = actions.sample_dataset(self.get_object(), **options)
        return Response(self.get_serializer(drawn).data, status=status.HTTP_201_CREATED)

    @extend_schema(responses=serializers.BenchmarkSerializer(many=True))
    @action(detail=False, url_path="-/catalog")
    def catalog(self, request: Request) -> Response:
        """The public benchmarks that can be imported by their key."""
        page = self.paginate_queryset(queries.catalog())
        return self.get_paginated_response(serializers.BenchmarkSerializer(page, many=True).data)

    @extend_schema(request=serializers.NameSerializer, responses=_IMPORTED)
    @action(detail=False, methods=["post"], url_path="-/catalog/(?P<key>[^/]+)")
    def import_benchmark(self, request: Request, key: str) -> Response:
        """Import a benchmark. If it has to be downloaded first, the reply is 202 with a run."""
        name = parse(serializers.NameSerializer, cast(dict, request.data))["name"]
        return _reply(imports.start_benchmark(key, name=name, user=cast(User, request.user)))


def _reply(started: imports.Imported | Run) -> Response:
    if isinstance(started, Run):
        return accepted(started)
    return Response(started, status=201 if started["created"] else 200)


router = SimpleRouter()
router.register("datasets", DatasetViewSet)
urlpatterns = router.urls
