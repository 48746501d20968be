"""The route that is a map's twin."""

from django.urls import path, reverse
from rest_framework.request import Request
from rest_framework.serializers import CharField, IntegerField, ListField, Serializer

from causalweb.networks.claims import claims_of
from causalweb.networks.models import Network
from explorer.api.routing import route
from explorer.maps.parameters import Asked
from explorer.maps.plan import Plan
from explorer.maps.queries import map_of
from explorer.maps.steps import Step, take


class MapLink(Serializer):
    cause = CharField()
    relation = CharField()
    effect = CharField()
    documents = IntegerField(help_text="The distinct documents that assert it.")


class ConceptMap(Serializer):
    concepts = ListField(child=CharField(), source="plan.concepts")
    links = MapLink(many=True, source="arrows", help_text="Those drawn, the strongest first.")
    floor = IntegerField(help_text="The documents that a link needs, unless it is pinned.")
    left_out = IntegerField(help_text="How many more links the concepts have between them.")
    chains = ListField(child=MapLink(many=True), help_text="From `start` to `end`.")
    cycles = ListField(child=ListField(child=CharField()))
    unknown = ListField(child=CharField(), help_text="Nodes that the network does not have.")
    page = CharField(help_text="The map's address, whose parameters this route takes too.")


@route(Asked, ConceptMap, rows="links")
def concept_map(request: Request, network: Network, plan: Plan, step: Step) -> object:
    """Concepts and the links between them, after any step that is asked for."""
    claims = claims_of(network)
    found = map_of(claims, take(claims, plan, step) if step else plan)
    page = reverse("explorer:map", args=[network.name], query=found.plan.query())
    return {**vars(found), "chains": found.chains, "cycles": found.cycles, "page": page}


urlpatterns = [path("", concept_map, name="map")]
