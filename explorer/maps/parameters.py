"""What a map's page, its downloads and its route take from their address."""

from typing import Any

from rest_framework import serializers

from explorer.limits import MAX_WORD_LENGTH
from explorer.maps.plan import MAX_CONCEPTS, MAX_PINS, Plan, Show, pins_in
from explorer.maps.steps import Step
from explorer.parameters import text_field
from explorer.queries.concepts import Aspect


class Asked(serializers.Serializer):
    """Gives the `plan` of a map, and a `step` to take from it."""

    node = serializers.ListField(
        child=serializers.CharField(allow_blank=True, max_length=MAX_WORD_LENGTH),
        default=list,
        max_length=MAX_CONCEPTS,
        help_text="A concept on the map. Give it once for each.",
        error_messages={"max_length": "A map holds at most {max_length} concepts."},
    )
    pins = text_field(
        "Links to draw however weak, by their nodes' places and their relation's first letter: "
        "`0c1.2p0`.",
        len("10c11.") * MAX_PINS,
    )
    start = text_field("With `end`: the two nodes whose chains are listed.")
    end = text_field("")
    show = serializers.ChoiceField(
        [show.value for show in Show],
        default=Show.STRONGEST.value,
        help_text="Which other links to draw. `repeated` are those of two documents or more.",
    )
    selected = text_field("The node that `expand` applies to.")

    concept = text_field("Add this concept. On an empty map it brings its best neighbours.")
    expand = serializers.ChoiceField(
        [aspect.name for aspect in Aspect],
        default="",
        help_text="Add the next rows of this list of the selected node.",
    )
    cause = text_field("With `effect`: add the strongest chains between two concepts.")
    effect = text_field("")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        concepts = tuple(attrs["node"])
        plan = Plan(
            concepts,
            pins_in(attrs["pins"], concepts),
            start=attrs["start"],
            end=attrs["end"],
            show=Show(attrs["show"]),
            selected=attrs["selected"],
        )
        aspect = Aspect[attrs["expand"]] if attrs["expand"] else None
        return {
            "plan": plan,
            "step": Step(attrs["concept"], aspect, attrs["cause"], attrs["effect"]),
        }
