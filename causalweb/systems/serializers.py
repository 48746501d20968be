"""An added model, as pages and the API take and give it."""

from typing import Any

from rest_framework import serializers

from causalweb.core.errors import about
from causalweb.core.items import Kind
from causalweb.systems.queries import get_chat_model
from causalweb.web.parameters import parse


def _optional(help_text: str, **options: Any) -> serializers.CharField:
    return serializers.CharField(
        default="", allow_blank=True, max_length=500, help_text=help_text, **options
    )


class ChatModelSerializer(serializers.Serializer):
    name = serializers.CharField()
    model = serializers.CharField(max_length=500)
    endpoint = _optional("Only an admin sets a new one. Without one, it runs on this computer.")
    key_variable = _optional("The environment variable that holds the endpoint's key.")
    endpoint_of = _optional("Another model, whose endpoint and key to use.", write_only=True)

    def get_fields(self) -> dict[str, serializers.Field]:
        return super().get_fields() | {
            f"{kind}_prompt": serializers.CharField(
                source=f"templates.{kind}", required=False, allow_blank=True
            )
            for kind in Kind
        }


def parse_chat_model(data: Any) -> dict[str, Any]:
    """As `add_chat_model` takes it."""
    details = parse(ChatModelSerializer, data)
    if name := details.pop("endpoint_of"):
        with about("endpoint_of"):
            other = get_chat_model(name)
        details |= {"endpoint": other.endpoint, "key_variable": other.key_variable}
    prompts = {Kind(kind): text for kind, text in details.pop("templates", {}).items()}
    return {**details, "prompts": prompts}
