from typing import Any, cast

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import mixins, viewsets
from rest_framework.decorators import action, api_view
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from causalweb.accounts.models import User
from causalweb.experiments import actions, queries, serializers
from causalweb.experiments.models import Training, VerbCount
from causalweb.experiments.runs import EXPERIMENTS
from causalweb.runs.api import RunSerializer, accepted
from causalweb.web import uploads
from causalweb.web.parameters import parse


def _upload(key: str) -> dict[str, Any]:
    request = {"multipart/form-data": EXPERIMENTS[key].serializer}
    return {"request": request, "responses": {202: RunSerializer}}


class VerbCountViewSet(mixins.DestroyModelMixin, viewsets.ReadOnlyModelViewSet):
    """Counts of verb pairs, each with its totals and its two rank-frequency curves."""

    queryset = VerbCount.objects.all()
    serializer_class = serializers.VerbCountSerializer
    lookup_value_regex = "[0-9]{1,18}"

    @extend_schema(**_upload("verb-pairs"))
    def create(self, request: Request) -> Response:
        """Queue a count over files of text. The run's `result` then holds its `id`."""
        return _start("verb-pairs", request)

    def perform_destroy(self, instance: VerbCount) -> None:
        actions.delete_count(instance)

    @extend_schema(
        parameters=[serializers.PairFilterSerializer],
        responses=serializers.VerbPairSerializer(many=True),
    )
    @action(detail=True)
    def pairs(self, request: Request, pk: str) -> Response:
        """The pairs by Yule's Q, with example sentences."""
        asked = parse(serializers.PairFilterSerializer, request.query_params)
        page = self.paginate_queryset(queries.pairs_of(queries.get_count(int(pk)), **asked))
        return self.get_paginated_response(serializers.VerbPairSerializer(page, many=True).data)

    @extend_schema(parameters=[serializers.FloorSerializer], responses=serializers.TrendSerializer)
    @action(detail=True)
    def trend(self, request: Request, pk: str) -> Response:
        """How Q goes with the causal count."""
        asked = parse(serializers.FloorSerializer, request.query_params)
        found = queries.trend_of(queries.get_count(int(pk)), **asked)
        return Response(serializers.TrendSerializer(found).data)

    @extend_schema(
        parameters=[serializers.AgainstSerializer], responses=serializers.OverlapSerializer
    )
    @action(detail=True)
    def overlap(self, request: Request, pk: str) -> Response:
        """The top pairs that this corpus shares with another."""
        asked = parse(serializers.AgainstSerializer, request.query_params)
        found = queries.overlap_of(queries.get_count(int(pk)), **asked)
        return Response(serializers.OverlapSerializer(found).data)


class TrainingViewSet(viewsets.ReadOnlyModelViewSet):
    """Trainings of the classifier. To delete one, delete the dataset of the same name."""

    queryset = queries.trainings()
    serializer_class = serializers.TrainingSerializer
    lookup_field = "dataset__name"
    lookup_url_kwarg = "name"
    lookup_value_regex = "[^/]+"

    def get_object(self) -> Training:
        return queries.get_training(self.kwargs["name"])

    @extend_schema(**_upload("classifiers"))
    def create(self, request: Request) -> Response:
        """Queue a training on files of text."""
        return _start("classifiers", request)

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def use(self, request: Request, name: str) -> Response:
        """Have the system `because-but` learn from this training's examples."""
        actions.use_training(trained := self.get_object())
        return Response(self.get_serializer(trained).data)


@extend_schema(**_upload("implicit-cases"))
@api_view(["POST"])
def implicit_cases(request: Request) -> Response:
    """Queue a dataset of clause pairs in context, from files of text."""
    return _start("implicit-cases", request)


def _start(key: str, request: Request) -> Response:
    options = parse(EXPERIMENTS[key].serializer, request.data)
    with uploads.kept_unless_refused(options.pop("files")) as upload:
        return accepted(EXPERIMENTS[key].start(upload, **options, user=cast(User, request.user)))


router = SimpleRouter()
router.register("verb-pairs", VerbCountViewSet)
router.register("classifiers", TrainingViewSet)
urlpatterns = [path("implicit-cases/", implicit_cases), *router.urls]
