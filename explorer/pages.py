"""What every page of the explorer does before and after its own work."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, wraps
from typing import Any

from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.shortcuts import render
from django.views.decorators.http import require_safe
from rest_framework.serializers import Serializer

from causalweb.accounts.access import View, open_to_explorers
from causalweb.networks.claims import StoredClaims, UnknownConcept, claims_of
from causalweb.networks.models import Network
from causalweb.networks.queries import network_for, reading, visible_to
from causalweb.web.parameters import parse
from explorer import limits, parameters
from explorer.addresses import Links
from explorer.queries.search import alternatives
from explorer.queries.words import UnknownTerm
from explorer.questions import Question, read_question
from explorer.tabs import WORD_PAGES, tabs_of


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

    @cached_property
    def page(self) -> str:
        """The name of its URL. A search among the word pairs stands with the terms."""
        name = self.request.resolver_match.url_name if self.request.resolver_match else ""
        return "terms" if self.request.GET.get("view") == "words" else name or ""

    def asked(self, parameters: type[Serializer]) -> dict[str, Any]:
        return parse(parameters, self.request.GET)

    def render(self, page: str, context: dict[str, Any], *, status: int = 200) -> HttpResponse:
        shared = {
            "network": self.network,
            "other_networks": self.other_networks,
            "tabs": tabs_of(self.network, self.page),
            "among_words": self.page in WORD_PAGES or not self.network.claims,
            "links": self.links,
            "limits": limits,
        }
        return render(self.request, f"explorer/{page}.html", shared | context, status=status)


def network_page(view: Callable[..., HttpResponseBase]) -> View:
    """Hand the view a `Visit`, and answer an unknown term or concept with near ones."""

    @open_to_explorers
    @require_safe
    @wraps(view)
    def page(request: HttpRequest, network: str, **terms: str) -> HttpResponseBase:
        visit = Visit(request, network_for(request.user, network))
        try:
            with reading(visit.network):
                return view(visit, **terms)
        except UnknownTerm as unknown:
            typed = " -> ".join(terms.values()) or request.GET.get("q")
            return visit.render("unknown", {"unknown": unknown, "typed": typed}, status=404)
        except UnknownConcept:
            return visit.render("unknown_concept", _near(visit, terms), status=404)

    return page


def claims_page(view: Callable[..., HttpResponseBase]) -> View:
    """A network without claims has only its word pairs to show, so the visitor is led to those."""

    @network_page
    @wraps(view)
    def page(visit: Visit, **parts: str) -> HttpResponseBase:
        if visit.network.claims:
            return view(visit, **parts)
        typed = " -> ".join(parts[name] for name in ("concept", "cause", "effect") if name in parts)
        return visit.render("no_claims", {"typed": typed}, status=404)

    return page


def _near(visit: Visit, parts: dict[str, str]) -> dict[str, Any]:
    """For the phrases of an address, or else for what was searched."""
    match {name: part[: limits.MAX_WORD_LENGTH] for name, part in parts.items()}:
        case {"concept": concept}:
            question = Question.about(concept)
        case {"cause": cause, "effect": effect}:
            question = Question.between(cause, effect)
        case _:
            question = read_question(visit.asked(parameters.Search)["q"])
    return {
        "typed": question.text,
        "unknown": [phrase for phrase in question.phrases if not visit.claims.find(phrase)],
        "alternatives": alternatives(visit.claims, question),
    }
