"""Pages read their parameters with the same serializers as the API."""

from collections.abc import Callable
from typing import Any

from django.http import HttpRequest, QueryDict
from rest_framework.serializers import Serializer, ValidationError

from causalweb.core.errors import InputError


def parse(serializer: type[Serializer], data: object, **context: Any) -> dict[str, Any]:
    parsed = serializer(data=data, context=context)
    if not parsed.is_valid():
        raise InputError(in_words(parsed.errors))
    return parsed.validated_data


def parser(serializer: type[Serializer]) -> Callable[[object], dict[str, Any]]:
    """`parse` for a busy route. It sets the fields up once, so they may depend on no request."""
    shared = serializer()

    def parse_shared(data: object) -> dict[str, Any]:
        try:
            return shared.run_validation(data)
        except ValidationError:
            return parse(serializer, data)  # which words the errors

    return parse_shared


def in_words(errors: object) -> str:
    """A serializer's errors as one message."""
    if isinstance(errors, dict):
        return " ".join(
            in_words(inner) if field == "non_field_errors" else f"{field}: {in_words(inner)}"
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
