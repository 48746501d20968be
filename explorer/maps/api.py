"""The route that is a map's twin."""

from django.urls import path
from rest_framework.request import Request
from rest_framework.serializers import CharField, ListField, Serializer

from causalweb.networks.claims import claims_of
from causalweb.networks.models import Network
from explorer.api.routing import route
from explorer.maps.parameters import Asked
from explorer.queries.concepts import get_concept


class ConceptMap(Serializer):
    concepts = ListField(child=CharField())


@route(Asked, ConceptMap)
def concept_map(request: Request, network: Network, concept: list[str]) -> object:
    """The concepts of a map."""
    return {"concepts": [get_concept(claims_of(network), typed) for typed in concept]}


urlpatterns = [path("", concept_map, name="map")]
