"""The decorator that gives every route its access check, parameters, schema and CSV form."""

from collections.abc import Callable
from typing import Any

from django.http import HttpResponseBase
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import api_view, permission_classes
from rest_framework.request import Request
from rest_framework.response import Response

from causalweb.accounts.access import MayExplore, View
from causalweb.networks.queries import network_for, reading
from causalweb.web.downloads import table_download
from causalweb.web.parameters import parse
from explorer.api.replies import FailureReply
from explorer.queries.terms import UnknownTerm

Shape = type[serializers.Serializer]


class FormatParameters(serializers.Serializer):
    format = serializers.ChoiceField(
        ["json", "csv"], default="json", help_text="`csv` gives the reply's list as a table."
    )


def route(
    asks: Shape, gives: Shape, *, post: bool = False, rows: str = "results"
) -> Callable[[Callable], View]:
    """Make a route of `answer(request, network, **terms, **asked)`.

    With `post`, what is asked may also come as the request's body, where long texts fit. `rows` is
    the list in the reply that `format=csv` gives.
    """

    def decorate(answer: Callable[..., Any]) -> View:
        is_list = rows in gives().fields

        def view(request: Request, /, network: str, **terms: str) -> HttpResponseBase:
            found = network_for(request.user, network)
            asked = parse(asks, request.data if request.method == "POST" else request.query_params)
            as_csv = parse(FormatParameters, request.query_params)["format"] == "csv" and is_list
            try:
                with reading(found):
                    reply = gives(answer(request, found, **terms, **asked))
            except UnknownTerm as unknown:
                return Response(_failure(unknown), status=404)
            name = "-".join([network, *terms.values(), answer.__name__])
            return _table(name, reply, rows) if as_csv else Response(reply.data)

        view.__doc__ = answer.__doc__
        guarded = api_view(["GET", "POST"] if post else ["GET"])(
            permission_classes([MayExplore])(view)
        )
        shared: dict[str, Any] = {"responses": {200: gives, 400: FailureReply, 404: FailureReply}}
        formats: list[Shape | OpenApiParameter] = [FormatParameters] if is_list else []
        for method, described in (
            ("GET", {"parameters": [asks, *formats]}),
            ("POST", {"parameters": formats, "request": asks}),
        ):
            name = f"explorer_{answer.__name__}_{method.lower()}"
            extend_schema(name, methods=[method], tags=["explorer"], **shared, **described)(guarded)
        return guarded

    return decorate


def _failure(unknown: UnknownTerm) -> dict[str, object]:
    first = unknown.failed[0]
    missing = [word for lookup in unknown.failed for word in lookup.missing]
    failure = {"reason": first.reason, "suggestions": first.suggestions, "missing": missing}
    return FailureReply({"detail": str(unknown), **failure}).data


def _table(name: str, reply: Any, field: str) -> HttpResponseBase:
    header = list(reply.fields[field].child.fields)
    rows = ([row[column] for column in header] for row in reply.data[field])
    return table_download(f"{name[:150]}.csv", header, rows)
