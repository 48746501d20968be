import gzip
import threading
from functools import cache
from importlib import resources
from typing import Any

from django.db import connection
from django.http import HttpRequest, HttpResponse
from django.views.decorators.cache import cache_control, never_cache
from django.views.decorators.http import require_safe
from django.views.decorators.vary import vary_on_headers
from drf_spectacular.views import SpectacularAPIView


class SchemaView(SpectacularAPIView):
    """The OpenAPI description, one request at a time: its generator is not safe in threads."""

    _lock = threading.Lock()

    def dispatch(self, *args: Any, **kwargs: Any) -> Any:
        with self._lock:
            return super().dispatch(*args, **kwargs)


@require_safe
@never_cache
def healthz(request: HttpRequest) -> HttpResponse:
    with connection.cursor() as cursor:
        cursor.execute("SELECT 1")
    return HttpResponse("ok\n", content_type="text/plain")


@require_safe
@cache_control(public=True, immutable=True, max_age=365 * 24 * 3600)
@vary_on_headers("Accept-Encoding")
def plotly_js(request: HttpRequest, version: str) -> HttpResponse:
    """The installed package's own plotly.js. The version in its address lets browsers keep it."""
    response = HttpResponse(content_type="text/javascript; charset=utf-8")
    if "gzip" in request.headers.get("Accept-Encoding", ""):
        response.content, response["Content-Encoding"] = _compressed_plotly(), "gzip"
    else:
        response.content = gzip.decompress(_compressed_plotly())
    return response


@cache
def _compressed_plotly() -> bytes:
    source = resources.files("plotly") / "package_data" / "plotly.min.js"
    return gzip.compress(source.read_bytes(), compresslevel=6)
