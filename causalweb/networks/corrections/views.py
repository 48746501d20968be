"""The forms for corrections. Each shows what the correction would change, and asks why."""

from collections.abc import Callable
from typing import Any

from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.http import url_has_allowed_host_and_scheme
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST
from rest_framework.serializers import Serializer

from causalweb.accounts.access import StaffRequest, staff_only
from causalweb.core.errors import about
from causalweb.core.network import find_edge
from causalweb.core.network.corrections import MAX_TEXT_LENGTH, CorrectionKind
from causalweb.networks.claims import claims_of
from causalweb.networks.corrections import actions, queries, serializers
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Correction, Network
from causalweb.networks.queries import get_network, reading
from causalweb.web.parameters import parse


def _about_claim(network: Network, **asked: Any) -> dict[str, Any]:
    wanted, claims = actions.draft_claim(network, **asked), queries.uncorrected(network)
    struck = claims.all().filter(number__in=[n for draft in wanted for n in draft.withdrawn])
    return {
        "claim": struck.get(number=asked["claim"]),
        "drafts": wanted,
        "reach": queries.reach_of(claims, struck),
        "standing": _standing(wanted),
    }


def _about_link(network: Network, cause: str, effect: str) -> dict[str, Any]:
    [link], claims = actions.draft_link(network, cause, effect), claims_of(network)
    reach = queries.reach_of(claims, claims.between([link.cause], [link.effect]))
    return {"link": link, "reach": reach, "standing": _standing([link])}


def _about_edge(network: Network, cause: str, effect: str) -> dict[str, Any]:
    [draft] = actions.draft_edge(network, cause, effect)
    edge = find_edge(counts_of(network), draft.cause, draft.effect)
    return {"edge": edge, "standing": _standing([draft])}


def _about_join(network: Network, concept: str) -> dict[str, Any]:
    claims, concept = claims_of(network), queries.uncorrected(network).concept(concept)
    reach = queries.reach_of(claims, claims.all().filter(queries.at_either_end(claims, concept)))
    return {"concept": concept, "reach": reach, "standing": queries.joins_of(network, concept)}


# What each form's address holds, and what it shows of that. `standing` are the corrections in
# force that leave nothing to ask.
_FORMS: dict[CorrectionKind, tuple[type[Serializer], Callable[..., dict[str, Any]]]] = {
    CorrectionKind.CLAIM: (serializers.StrikeSerializer, _about_claim),
    CorrectionKind.LINK: (serializers.EndsSerializer, _about_link),
    CorrectionKind.EDGE: (serializers.EndsSerializer, _about_edge),
    CorrectionKind.JOIN: (serializers.ConceptSerializer, _about_join),
}


@never_cache
@staff_only
def form(request: StaffRequest, name: str, kind: CorrectionKind) -> HttpResponse:
    network, (asks, subject) = get_network(name), _FORMS[kind]
    asked, back = parse(asks, request.GET), _way_back(request, network)
    with reading(network):
        context = subject(network, **asked)
        if request.method == "POST":
            _submit(request, network, kind, asked)
            return redirect(back)
        context |= {"network": network, "back": back, "longest": MAX_TEXT_LENGTH}
        return render(request, f"networks/corrections/{kind}.html", context)


@require_POST
@staff_only
def undo(request: StaffRequest, name: str, pk: int) -> HttpResponse:
    network = get_network(name)
    correction = queries.get_correction(network, pk)
    actions.undo(correction, user=request.user)
    messages.success(request, f"Undone: {correction}.")
    return redirect(_way_back(request, network))


def _submit(
    request: StaffRequest, network: Network, kind: CorrectionKind, asked: dict[str, Any]
) -> None:
    is_join = kind is CorrectionKind.JOIN
    # A browser counts a line break as one character, and sends two.
    typed = {name: " ".join(text.split()) for name, text in request.POST.dict().items()}
    told = parse(serializers.ReadAsSerializer if is_join else serializers.ReasonSerializer, typed)
    with about("read_as" if is_join else ""):
        outcome = actions.correct(network, kind, user=request.user, **asked, **told)
    for correction in outcome.corrections:
        messages.success(request, f"{'' if outcome.is_new else 'Done already: '}{correction}.")


def _standing(wanted: list[Correction]) -> list[Correction]:
    found = list(filter(None, map(queries.standing_for, wanted)))
    return found if len(found) == len(wanted) else []


def _way_back(request: StaffRequest, network: Network) -> str:
    asked = request.POST.get("next") or request.GET.get("next", "")
    is_ours = url_has_allowed_host_and_scheme(asked, {request.get_host()}, request.is_secure())
    is_address = asked.startswith(("/", "http://", "https://"))
    return asked if is_ours and is_address else network.get_absolute_url()
