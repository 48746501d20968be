"""What every page of the explorer does before and after its own work."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from rest_framework.serializers import Serializer

from causalweb.accounts.access import View, open_to_explorers
from causalweb.networks.claims import StoredClaims, claims_of
from causalweb.networks.models import Network
from causalweb.networks.queries import visible_to
from causalweb.web.parsing import parse
from explorer import limits
from explorer.addresses import Links
from explorer.queries.access import network_for
from explorer.queries.words import UnknownTerm


@dataclass(frozen=True)
class Visit:
    """A request for a page of a network that the visitor may see."""

    request: HttpRequest
    network: Network

    @cached_property
    def links(self) -> Links:
        return Links(self.network.name, self.request.GET)

    @cached_property
    def claims(self) -> StoredClaims:
        return claims_of(self.network)

    @cached_property
    def other_networks(self) -> list[str]:
        others = visible_to(self.request.user).exclude(pk=self.network.pk)
        return list(others.values_list("name", flat=True))

    def asked(self, parameters: type[Serializer]) -> dict[str, Any]:
        return parse(parameters, self.request.GET)

    def render(self, page: str, context: dict[str, Any], *, status: int = 200) -> HttpResponse:
        shared = {
            "network": self.network,
            "other_networks": self.other_networks,
            "links": self.links,
            "limits": limits,
        }
        return render(self.request, f"explorer/{page}.html", shared | context, status=status)


def network_page(view: Callable[..., HttpResponse]) -> View:
    """Hand the view a `Visit`, and answer an unknown term with the reason and near spellings."""

    @open_to_explorers
    @require_safe
    @wraps(view)
    def page(request: HttpRequest, network: str, **terms: str) -> HttpResponse:
        visit = Visit(request, network_for(request.user, network))
        try:
            return view(visit, **terms)
        except UnknownTerm as unknown:
            typed = request.GET.get("q") or " -> ".join(terms.values())
            return visit.render("unknown", {"unknown": unknown, "typed": typed}, status=404)

    return page
