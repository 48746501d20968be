"""The forms for corrections. Each shows what the correction would change, and asks why."""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from causalweb.accounts.access import StaffRequest, View, staff_only
from causalweb.core.errors import CausalwebError
from causalweb.core.network import find_edge
from causalweb.core.network.corrections import MAX_TEXT_LENGTH, CorrectionKind
from causalweb.networks.claims import claims_of
from causalweb.networks.corrections import actions, drafts, queries, serializers
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Correction, Network
from causalweb.networks.queries import get_network, reading
from causalweb.web.parameters import in_words, parse


def _form_page(view: Callable[[StaffRequest, Network], HttpResponse]) -> View:
    @never_cache
    @staff_only
    @wraps(view)
    def page(request: StaffRequest, name: str) -> HttpResponse:
        with reading(network := get_network(name)):
            return view(request, network)

    return page


@_form_page
def strike_claim(request: StaffRequest, network: Network) -> HttpResponse:
    asked = parse(serializers.StrikeSerializer, request.GET)
    wanted = drafts.of_claim(network, **asked)
    claims = queries.uncorrected(network)
    struck = claims.all().filter(number__in=[n for draft in wanted for n in draft.withdrawn])
    context = {
        "claim": struck.get(number=asked["claim"]),
        "drafts": wanted,
        "reach": queries.reach_of(claims, struck),
    }
    return _ask(request, network, CorrectionKind.CLAIM, asked, _standing(wanted), context)


@_form_page
def hide_link(request: StaffRequest, network: Network) -> HttpResponse:
    asked = parse(serializers.EndsSerializer, request.GET)
    [link], claims = drafts.of_link(network, **asked), claims_of(network)
    reach = queries.reach_of(claims, claims.between([link.cause], [link.effect]))
    context = {"link": link, "reach": reach}
    return _ask(request, network, CorrectionKind.LINK, asked, _standing([link]), context)


@_form_page
def hide_edge(request: StaffRequest, network: Network) -> HttpResponse:
    asked = parse(serializers.EndsSerializer, request.GET)
    [draft] = drafts.of_edge(network, **asked)
    edge = find_edge(counts_of(network), draft.cause, draft.effect)
    return _ask(request, network, CorrectionKind.EDGE, asked, _standing([draft]), {"edge": edge})


@_form_page
def join_concepts(request: StaffRequest, network: Network) -> HttpResponse:
    asked = parse(serializers.ConceptSerializer, request.GET)
    claims = claims_of(network)
    concept = queries.uncorrected(network).concept(asked["concept"])
    reach = queries.reach_of(claims, claims.all().filter(queries.at_either_end(claims, concept)))
    context = {"concept": concept, "reach": reach}
    return _ask(
        request, network, CorrectionKind.JOIN, asked, queries.joins_of(network, concept), context
    )


@require_POST
@staff_only
def undo(request: StaffRequest, name: str, pk: int) -> HttpResponse:
    network = get_network(name)
    correction = queries.get_correction(network, pk)
    try:
        actions.undo(correction, user=request.user)
    except CausalwebError as error:
        messages.error(request, str(error))
    else:
        messages.success(request, f"Undone: {correction}.")
    return redirect(_way_back(request, network))


def _ask(
    request: StaffRequest,
    network: Network,
    kind: CorrectionKind,
    asked: dict[str, Any],
    standing: list[Correction],
    context: dict[str, Any],
) -> HttpResponse:
    """`standing` are the corrections in force that leave nothing to ask."""
    back = _way_back(request, network)
    errors: dict[str, str] = {}
    if request.method == "POST" and not (errors := _submit(request, network, kind, asked)):
        return redirect(back)
    context |= {"network": network, "standing": standing, "back": back}
    context |= {"errors": errors, "longest": MAX_TEXT_LENGTH}
    page = f"networks/corrections/{kind}.html"
    return render(request, page, context, status=400 if errors else 200)


def _submit(
    request: StaffRequest, network: Network, kind: CorrectionKind, asked: dict[str, Any]
) -> dict[str, str]:
    """Makes the correction, or gives the refusal by the field that it belongs beside."""
    is_join = kind is CorrectionKind.JOIN
    # A browser counts a line break as one character, and sends two.
    typed = {name: " ".join(text.split()) for name, text in request.POST.dict().items()}
    form = (serializers.ReadAsSerializer if is_join else serializers.ReasonSerializer)(data=typed)
    if not form.is_valid():
        return {field: in_words(problems) for field, problems in form.errors.items()}
    try:
        outcome = actions.correct(network, kind, user=request.user, **asked, **form.validated_data)
    except CausalwebError as error:
        return {"read_as" if is_join else "whole": str(error)}
    for correction in outcome.corrections:
        messages.success(request, f"{'' if outcome.is_new else 'Done already: '}{correction}.")
    return {}


def _standing(wanted: list[Correction]) -> list[Correction]:
    found = list(filter(None, map(drafts.standing_for, wanted)))
    return found if len(found) == len(wanted) else []


def _way_back(request: StaffRequest, network: Network) -> str:
    asked = request.POST.get("next") or request.GET.get("next", "")
    is_ours = url_has_allowed_host_and_scheme(asked, {request.get_host()}, request.is_secure())
    is_address = asked.startswith(("/", "http://", "https://"))
    return asked if is_ours and is_address else network.get_absolute_url()
