from typing import Any, cast

from drf_spectacular.utils import extend_schema
from rest_framework import serializers, status, viewsets
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.routers import SimpleRouter

from causalweb.accounts.models import User
from causalweb.runs import actions, queries
from causalweb.runs.again import run_again
from causalweb.runs.models import Run


class RunSerializer(serializers.ModelSerializer):
    started_by = serializers.StringRelatedField[User](allow_null=True)

    class Meta:
        model = Run
        exclude = ["arguments", "uses"]


class FreedSerializer(serializers.Serializer):
    bytes = serializers.IntegerField()


def accepted(run: Run) -> Response:
    """The reply of a route that has queued a run."""
    return Response(RunSerializer(run).data, status=status.HTTP_202_ACCEPTED)


class RunViewSet(viewsets.ReadOnlyModelViewSet):
    """Background work. Poll a run until its `state` is neither `queued` nor `running`."""

    queryset = Run.objects.select_related("started_by")
    serializer_class = RunSerializer

    def get_object(self) -> Run:
        run = super().get_object()
        queries.show_losses([run])
        return run

    def paginate_queryset(self, queryset: Any) -> Any:
        page = super().paginate_queryset(queryset)
        queries.show_losses(page or [])
        return page

    @extend_schema(request=None)
    @action(detail=True, methods=["post"])
    def cancel(self, request: Request, pk: str) -> Response:
        """Stop a run. It will have no result."""
        run = self.get_object()
        actions.cancel(run)
        return Response(RunSerializer(run).data)

    @extend_schema(request=None, responses={202: RunSerializer})
    @action(detail=True, methods=["post"])
    def again(self, request: Request, pk: str) -> Response:
        """Queue a new run with the same arguments. Where that could not work, the answer is 409."""
        return accepted(run_again(self.get_object(), user=cast(User, request.user)))

    @extend_schema(request=None, responses=FreedSerializer)
    @action(detail=True, methods=["post"])
    def discard(self, request: Request, pk: str) -> Response:
        """Delete an ended run's uploads and unfinished work, and give the bytes that this frees."""
        return Response({"bytes": actions.discard_files(self.get_object())})


router = SimpleRouter()
router.register("runs", RunViewSet)
urlpatterns = router.urls
