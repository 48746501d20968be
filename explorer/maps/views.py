"""A map's page and its downloads."""

from dataclasses import replace
from io import BytesIO
from typing import Any
from urllib.parse import urlencode

from django.http import HttpResponse, HttpResponseBase
from django.shortcuts import redirect

from causalweb.core.claims import Relation
from causalweb.core.claims.lists import OUTWEIGHING
from causalweb.core.errors import CausalwebError, InputError, NotFound
from causalweb.networks.claims import UnknownConcept
from causalweb.web.downloads import download, table_download
from causalweb.web.errors import status_of
from causalweb.web.refusals import show_refusal
from explorer.maps import formats, svg
from explorer.maps.graph import Arrow, strength
from explorer.maps.plan import MAX_CONCEPTS, MapPlan, OtherArrows
from explorer.maps.queries import Map, broader_among, map_of, sourced
from explorer.maps.steps import take
from explorer.pages import Visit, claims_page
from explorer.parameters import MapParameters
from explorer.queries.concepts import Aspect
from explorer.queries.search import SearchQuestion, alternatives

_EXAMPLES = ("flood", "fire", "stroke", "climate change", "earthquake", "obesity", "tsunami")
_EXAMPLE_CHAINS = (("smoking", "death"), ("climate change", "famine"), ("obesity", "stroke"))
_EXPANSIONS = {
    Aspect.causes: "Causes",
    Aspect.preventers: "Preventers",
    Aspect.prerequisites: "Prerequisites",
    Aspect.effects: "Effects",
    Aspect.prevented: "What it prevents",
    Aspect.dependents: "What needs it",
}
_SHOWS = {
    OtherArrows.STRONGEST: "Strongest",
    OtherArrows.REPEATED: "2+ documents",
    OtherArrows.ALL: "All",
}
_FILES = {"svg": "SVG", "dot": "DOT", "txt": "DAGitty", "csv": "CSV"}
_CSV_HEADER = ("cause", "relation", "effect", "documents", "title", "url", "file")


@claims_page
def page(visit: Visit) -> HttpResponse:
    """A step redirects to the new map's address. If it fails, the old map is shown, with why."""
    claims, asked = visit.claims, visit.asked(MapParameters)
    plan, step = asked["plan"], asked["step"]
    problem, status = "", 200
    if step:
        try:
            after = take(claims, plan, step)
        except (UnknownConcept, InputError) as error:
            status = status_of(error)
            if error.field:
                show_refusal(visit.request, _with_near_ones(visit, error))
            else:
                problem = str(error)
        else:
            if after != plan or not step.expand:
                return redirect(visit.request.path + _address(after))
            problem = f"There is nothing more to add to {plan.selected} of that kind."
    found = map_of(claims, plan)
    context = {"map": found, "step": step, "problem": problem}
    if found.plan.concepts:
        return visit.render("maps/map", context | _parts(visit, found), status=status)
    return visit.render("maps/start", context | _examples(visit), status=status)


@claims_page
def file(visit: Visit, ending: str) -> HttpResponseBase:
    asked = visit.asked(MapParameters)
    found = map_of(visit.claims, take(visit.claims, asked["plan"], asked["step"]))
    plan, arrows = found.plan, found.arrows
    if not plan.concepts:
        raise NotFound("This map has no concept that the network knows, so nothing to download.")
    name = f"{found.title[:100].lower()}.{ending}"
    if ending == "csv":
        rows = (
            (*arrow, source.document.title, source.document.url, source.document.source)
            for arrow, source in sourced(visit.claims, arrows)
        )
        return table_download(name, _CSV_HEADER, rows)
    if ending == "svg":
        note = f"Numbers count the documents of {visit.network} that assert a link. From causalweb."
        text = svg.document(plan.concepts, arrows, title=found.title, note=note)
        media_type = "image/svg+xml"
    elif ending == "dot":
        text = formats.dot(plan.concepts, arrows, title=found.title)
        media_type = "text/vnd.graphviz"
    else:
        text = formats.dagitty(plan.concepts, arrows, exposure=plan.start, outcome=plan.end)
        media_type = "text/plain"
    return download(BytesIO(text.encode()), name, f"{media_type}; charset=utf-8")


def _with_near_ones(visit: Visit, error: CausalwebError) -> CausalwebError:
    if isinstance(error, UnknownConcept) and (
        near := alternatives(visit.claims, SearchQuestion.about(error.typed))
    ):
        guesses = ", or ".join(f"“{name}”" for name in near)
        return NotFound(f"{error} Did you mean {guesses}?", field=error.field)
    return error


def _address(plan: MapPlan, **changes: str) -> str:
    return f"?{urlencode(plan.query(**changes))}"


def _examples(visit: Visit) -> dict[str, Any]:
    find = visit.claims.find
    return {
        "examples": [concept for concept in _EXAMPLES if find(concept)],
        "example_chains": [ends for ends in _EXAMPLE_CHAINS if all(map(find, ends))],
    }


def _parts(visit: Visit, found: Map) -> dict[str, Any]:
    plan = found.plan
    unselected = _address(plan, selected="")
    pages = {arrow: visit.addresses.link(arrow.cause, arrow.effect) for arrow in found.arrows}

    def paged(arrows: tuple[Arrow, ...]) -> list[tuple[Arrow, str]]:
        return [(arrow, pages[arrow]) for arrow in arrows]

    return {
        "plan": plan,
        "address": _address(plan),
        "unselected": unselected,
        "fields": plan.query(),
        "picture": svg.picture(
            plan.concepts,
            found.arrows,
            selected=plan.selected,
            node_address=lambda concept: f"{unselected}&{urlencode({'selected': concept})}#map",
            arrow_address=pages.__getitem__,
        ),
        "legend": [(svg.sample(relation), relation.verb) for relation in Relation],
        "rows": paged(found.arrows),
        "chains": [(paged(chain), strength(chain)) for chain in found.chains],
        "shows": [
            (label, _address(replace(plan, show=show)), show is plan.show)
            for show, label in _SHOWS.items()
        ],
        "files": _FILES,
        "max_concepts": MAX_CONCEPTS,
        "outweighing": OUTWEIGHING,
        "selection": plan.selected and _selection(visit, plan),
    }


def _selection(visit: Visit, plan: MapPlan) -> dict[str, Any]:
    return {
        "page": visit.addresses.concept(plan.selected),
        "broader": broader_among(visit.claims, plan.selected, plan.concepts),
        "expansions": [(aspect.name, label) for aspect, label in _EXPANSIONS.items()],
        "removal": _address(plan.without(plan.selected)),
    }
