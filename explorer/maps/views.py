"""A map's page."""

from django.http import HttpResponse

from explorer.maps.parameters import Asked
from explorer.pages import Visit, network_page
from explorer.queries.concepts import get_concept


@network_page
def page(visit: Visit) -> HttpResponse:
    concepts = [get_concept(visit.claims, typed) for typed in visit.asked(Asked)["concept"]]
    return visit.render("maps/map", {"concepts": concepts})
