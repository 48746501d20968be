"""Reads the JSON of a request, within limits."""

import re
from collections.abc import Mapping
from io import BytesIO
from typing import IO, Any

from django.conf import settings
from rest_framework.exceptions import ParseError
from rest_framework.parsers import JSONParser

MAX_JSON_DEPTH = 20

_TOO_DEEP = f"The JSON passes the limit of {MAX_JSON_DEPTH} levels of nesting."
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")  # which Postgres cannot store


class BoundedJSONParser(JSONParser):
    def parse(
        self,
        stream: IO[Any],
        media_type: str | None = None,
        parser_context: Mapping[str, Any] | None = None,
    ) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if len(body := stream.read(limit + 1)) > limit:
            raise ParseError(f"The JSON passes the limit of {limit:,} bytes.")
        try:
            document = super().parse(BytesIO(body), media_type, parser_context)
        except RecursionError:
            raise ParseError(_TOO_DEEP) from None
        _check(document, MAX_JSON_DEPTH)
        return document


def _check(value: object, levels_left: int) -> None:
    if isinstance(value, str) and _NOT_TEXT.search(value):
        raise ParseError("The JSON holds a NUL character or half a surrogate pair.")
    if isinstance(value, dict | list):
        if not levels_left:
            raise ParseError(_TOO_DEEP)
        for inner in [*value, *value.values()] if isinstance(value, dict) else value:
            _check(inner, levels_left - 1)
