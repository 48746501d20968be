"""Reads a request's parameters and JSON. Pages use the same serializers as the API."""

import re
from collections.abc import Mapping
from io import BytesIO
from typing import IO, Any

from django.conf import settings
from django.http import HttpRequest, QueryDict
from django.utils.functional import Promise
from rest_framework.exceptions import ErrorDetail, ParseError
from rest_framework.fields import (
    ChoiceField,
    Field,
    FileField,
    FloatField,
    IntegerField,
    ListField,
    MultipleChoiceField,
)
from rest_framework.parsers import JSONParser
from rest_framework.serializers import Serializer

from causalweb.core.errors import InputError, listed, quoted

MAX_JSON_DEPTH = 20
BLANK = "Fill this in."

_TOO_DEEP = f"The JSON passes the limit of {MAX_JSON_DEPTH} levels of nesting."
_NOT_TEXT = re.compile("[\0\ud800-\udfff]")  # which Postgres cannot store


class Invalid(InputError):
    """What is wrong with each of several fields. The name "" stands for the form as a whole."""

    def __init__(
        self, messages: Mapping[str, str], labels: Mapping[str, str] | None = None
    ) -> None:
        super().__init__(in_words(dict(messages)))
        self.messages, self.labels = messages, labels or {}


def parse(serializer: type[Serializer], data: Any, **context: Any) -> dict[str, Any]:
    parsed = serializer(data=data, context=context)
    if parsed.is_valid():
        return parsed.validated_data
    messages, labels = {}, {}
    for name, errors in parsed.errors.items():
        if (field := parsed.fields.get(name)) is None:
            messages["" if name == "non_field_errors" else name] = in_words(errors)
        else:
            messages[name] = _reworded(field, field.get_value(data), errors)
            labels[name] = str(field.label)
    raise Invalid(messages, labels)


def _reworded(field: Field, value: Any, errors: Any) -> str:
    """A field's errors, with plain words in place of those that Django REST framework has."""
    if isinstance(field, ListField) and isinstance(errors, dict):
        each = (_reworded(field.child, value[place], inner) for place, inner in errors.items())
        return " ".join(dict.fromkeys(each))
    if not isinstance(errors, list) or not all(isinstance(e, ErrorDetail) for e in errors):
        return in_words(errors)
    return " ".join(
        _plain_words(field, value, error.code) or error
        if isinstance(field.error_messages.get(error.code), Promise)  # only the stock ones are lazy
        else error
        for error in errors
    )


def _plain_words(field: Any, value: Any, code: str) -> str:
    is_list = isinstance(field, ListField | MultipleChoiceField)
    is_file = isinstance(getattr(field, "child", field), FileField)
    match code:
        case "empty" if isinstance(field, FileField):
            return f"{quoted(value.name)} is empty."
        case "required" | "empty" | "invalid" if is_file:
            return "Choose a file."
        case "required" | "empty" if is_list:
            return "Choose at least one."
        case "required" | "blank" | "null":
            return "Choose one." if isinstance(field, ChoiceField) else BLANK
        case "min_length" if is_list:
            return f"Choose at least {field.min_length:,}."
        case "max_length" if is_list:
            return f"Choose at most {field.max_length:,}, not {len(value):,}."
        case "max_length":
            return f"This passes the limit of {field.max_length:,} characters."
        case "min_value":
            return f"Give {field.min_value:,} or more."
        case "max_value":
            return f"Give {field.max_value:,} or less."
        case "invalid" if isinstance(field, IntegerField):
            return f"{quoted(value)} is not a whole number."
        case "invalid" if isinstance(field, FloatField):
            return f"{quoted(value)} is not a number."
        case "invalid_choice" if not is_list:
            return f"{quoted(value)} is not one of {listed(filter(None, field.choices))}."
    return ""


def in_words(errors: object) -> str:
    """A serializer's errors as one message."""
    if isinstance(errors, dict):
        return " ".join(
            in_words(inner) if field in ("", "non_field_errors") else f"{field}: {in_words(inner)}"
            for field, inner in errors.items()
        )
    if isinstance(errors, list):
        return " ".join(in_words(inner) for inner in errors if inner)
    return str(errors)


def posted(request: HttpRequest) -> QueryDict:
    """A form's fields and files together, as the API receives them."""
    data = request.POST.copy()
    data.update(request.FILES)  # type: ignore[arg-type]
    return data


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
