from typing import cast

from django.http import FileResponse
from django.urls import path, re_path
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.decorators import api_view
from rest_framework.request import Request
from rest_framework.response import Response

from causalweb.accounts.models import User
from causalweb.evaluation.paper import rendering, running
from causalweb.evaluation.paper.serializers import ReproductionSerializer
from causalweb.runs.api import RunSerializer, accepted
from causalweb.web.parameters import parse


@extend_schema(request=ReproductionSerializer, responses={202: RunSerializer})
@api_view(["POST"])
def start(request: Request) -> Response:
    """Queue a reproduction of the paper. When the run is done, its `result` holds `sections`."""
    options = parse(ReproductionSerializer, request.data)
    return accepted(running.start_reproduction(**options, user=cast(User, request.user)))


@extend_schema(responses={(200, "*/*"): OpenApiTypes.BINARY})
@api_view(["GET"])
def download(request: Request, run: str, key: str, ending: str) -> FileResponse:
    """A table, such as `table-3`, as CSV or LaTeX; or a chart, such as `figure-4-chart`, as CSV."""
    return rendering.download(running.sections_of(running.get_reproduction(int(run))), key, ending)


urlpatterns = [
    path("", start),
    re_path(r"^(?P<run>[0-9]+)/(?P<key>[^/]+)/(?P<ending>csv|tex)/$", download),
]
