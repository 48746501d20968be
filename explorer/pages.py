"""What every page of the explorer shares: its access check, its tabs and its 404s."""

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
from causalweb.networks.models import STARTER, Network
from causalweb.networks.queries import network_for, reading, visible_to
from causalweb.systems.withholding import ScoresWithheld, Withheld, withheld_from
from causalweb.web.parameters import parse
from explorer import limits, parameters
from explorer.addresses import Addresses
from explorer.queries.search import SearchQuestion, alternatives, read_question
from explorer.queries.terms import UnknownTerm

_WORD_PAGES = ("terms", "term", "compare", "edge", "chains", "ranking")

# A title, then the page that it opens and the others under it.
_TABS_WITH_CLAIMS = [
    ("Concepts", "network", "index", "search", "concept", "link"),
    ("Necessary and sufficient", "verdicts", "ranking"),
    ("Map", "map"),
    ("Word pairs", "terms", "term", "compare", "edge", "chains"),
    ("Try a text", "try", "extract"),
]
_TABS_WITHOUT_CLAIMS = [
    ("Terms", "network", "index", "search", "terms", "term", "compare", "edge"),
    ("The paper’s Table 2", "ranking"),
    ("Chains", "chains"),
    ("Try a text", "try", "extract"),
]


def _tabs_of(network: Network, page: str) -> list[tuple[str, str, bool]]:
    """Each title, its page and whether it is open. Without word pairs, no tab needs them."""
    tabs = _TABS_WITH_CLAIMS if network.claims else _TABS_WITHOUT_CLAIMS
    tabs = tabs if network.edges or not network.claims else tabs[:3]
    return [(title, f"explorer:{pages[0]}", page in pages) for title, *pages in tabs]


@dataclass(frozen=True)
class Visit:
    """A request for a page of a network that the visitor may see."""

    request: HttpRequest
    network: Network

    @cached_property
    def addresses(self) -> Addresses:
        return Addresses(self.network.name, self.request.GET)

    @cached_property
    def claims(self) -> StoredClaims:
        return claims_of(self.network)

    @cached_property
    def withheld(self) -> Withheld:
        return withheld_from(self.request.user)

    @cached_property
    def other_networks(self) -> list[str]:
        others = visible_to(self.request.user).exclude(pk=self.network.pk)
        return list(others.values_list("name", flat=True))

    @cached_property
    def page(self) -> str:
        """The name of its URL, which picks the tab. A search of word pairs counts as "terms"."""
        name = self.request.resolver_match.url_name if self.request.resolver_match else ""
        return "terms" if self.request.GET.get("view") == "words" else name or ""

    def asked(self, parameters: type[Serializer]) -> dict[str, Any]:
        return parse(parameters, self.request.GET)

    def render(self, page: str, context: dict[str, Any], *, status: int = 200) -> HttpResponse:
        shared = {
            "network": self.network,
            "is_starter": self.network.name == STARTER,
            "other_networks": self.other_networks,
            "tabs": _tabs_of(self.network, self.page),
            "among_words": self.page in _WORD_PAGES or not self.network.claims,
            "addresses": self.addresses,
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
        except ScoresWithheld as withheld:
            return visit.render("withheld", {"withheld": withheld}, status=403)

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
    """The context of the page for an unknown concept, from the address or from the search."""
    match {name: part[: limits.MAX_WORD_LENGTH] for name, part in parts.items()}:
        case {"concept": concept}:
            question = SearchQuestion.about(concept)
        case {"cause": cause, "effect": effect}:
            question = SearchQuestion.between(cause, effect)
        case _:
            question = read_question(visit.asked(parameters.SearchParameters)["q"])
    return {
        "typed": question.text,
        "unknown": [phrase for phrase in question.phrases if not visit.claims.find(phrase)],
        "alternatives": alternatives(visit.claims, question),
    }
