"""The parameters of a map, which its page and its downloads read too, and its route."""

from typing import Any

from django.urls import reverse
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.serializers import CharField, IntegerField, ListField, Serializer

from causalweb.networks.claims import claims_of
from causalweb.networks.models import Network
from explorer.api.route import route
from explorer.limits import MAX_WORD_LENGTH
from explorer.maps.plan import MAX_CONCEPTS, MAX_PINS, MapPlan, OtherArrows, pins_in
from explorer.maps.queries import map_of
from explorer.maps.steps import Step, take
from explorer.parameters import choice_field, text_field
from explorer.queries.concepts import Aspect


class MapParameters(serializers.Serializer):
    """Validation turns these into the `plan` of a map, and a `step` to take from it."""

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
    show = choice_field(
        OtherArrows,
        OtherArrows.STRONGEST.value,
        "Which other links to draw. `repeated` are those of two documents or more.",
    )
    selected = text_field("The node that `expand` applies to.")

    concept = text_field("Add this concept. On an empty map it brings its best neighbours.")
    expand = choice_field(
        Aspect.__members__, "", "Add the next rows of this list of the selected node."
    )
    cause = text_field("With `effect`: add the strongest chains between two concepts.")
    effect = text_field("")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        concepts = tuple(attrs["node"])
        plan = MapPlan(
            concepts,
            pins_in(attrs["pins"], concepts),
            start=attrs["start"],
            end=attrs["end"],
            show=OtherArrows(attrs["show"]),
            selected=attrs["selected"],
        )
        aspect = Aspect[attrs["expand"]] if attrs["expand"] else None
        return {
            "plan": plan,
            "step": Step(attrs["concept"], aspect, attrs["cause"], attrs["effect"]),
        }


class ArrowReply(Serializer):
    cause = CharField()
    relation = CharField()
    effect = CharField()
    documents = IntegerField(help_text="The distinct documents that assert it.")


class MapReply(Serializer):
    concepts = ListField(child=CharField(), source="plan.concepts")
    links = ArrowReply(many=True, source="arrows", help_text="Those drawn, the strongest first.")
    floor = IntegerField(help_text="The documents that a link needs, unless it is pinned.")
    left_out = IntegerField(help_text="How many more links the concepts have between them.")
    chains = ListField(child=ArrowReply(many=True), help_text="From `start` to `end`.")
    cycles = ListField(child=ListField(child=CharField()))
    unknown = ListField(child=CharField(), help_text="Nodes that the network does not have.")
    page = CharField(help_text="The map's address, whose parameters this route takes too.")


@route(MapParameters, MapReply, rows="links")
def concept_map(request: Request, network: Network, plan: MapPlan, step: Step) -> object:
    """Concepts and the links between them, after any step that is asked for."""
    claims = claims_of(network)
    found = map_of(claims, take(claims, plan, step) if step else plan)
    page = reverse("explorer:map", args=[network.name], query=found.plan.query())
    return {**vars(found), "chains": found.chains, "cycles": found.cycles, "page": page}
