"""The search of a whole network for the concepts that chains between two others pass through."""

from django.db.models import Count, Q

from causalweb.core.claims import Relation
from causalweb.core.claims.lists import are_kin
from causalweb.core.network import Role
from causalweb.networks.claims import StoredClaims
from explorer.maps.graph import Arrow, strongest_chains
from explorer.maps.queries import CHAINS_SHOWN, asserted

# A chain leaves its start, and reaches its end, by one of this many best attested links.
_BREADTH = 200


def likely_stops(claims: StoredClaims, start: str, end: str) -> list[str]:
    """Stops are counted here without their narrower forms, so there are some to spare."""
    ends = claims.lineage(start), claims.lineage(end)
    firsts = _neighbours(claims, claims.under(Role.CAUSE, start), Role.EFFECT, ends)
    lasts = _neighbours(claims, claims.under(Role.EFFECT, end), Role.CAUSE, ends)
    between = asserted(claims.all()).filter(cause_lineage__in=firsts, effect_lineage__in=lasts)
    middles = between.values_list("cause_lineage", "effect_lineage").annotate(n=_documents())
    links = [
        *((ends[0], first, count) for first, count in firsts.items()),
        *(link for link in middles if not are_kin(link[0], link[1])),
        *((last, ends[1], count) for last, count in lasts.items()),
    ]
    read = claims.overlay.read
    arrows = (Arrow(read(cause), Relation.CAUSES, read(effect), n) for cause, effect, n in links)
    chains = strongest_chains(arrows, *ends, limit=2 * CHAINS_SHOWN)
    stops = {arrow.effect for chain in chains for arrow in chain[:-1]}
    return _names(claims, [lineage for lineage in firsts | lasts if read(lineage) in stops], end)


def _documents() -> Count:
    return Count("document_key", distinct=True)


def _neighbours(claims: StoredClaims, own: Q, role: Role, ends: tuple[str, str]) -> dict[str, int]:
    """The documents of each lineage that stands in this role at the other end of a claim."""
    found = asserted(claims.all()).filter(own, **{f"{role}_is_listed": True})
    counts = found.values_list(f"{role}_lineage").annotate(n=_documents())
    return {
        lineage: count
        for lineage, count in counts.order_by("-n", f"{role}_lineage")[:_BREADTH]
        if not any(are_kin(claims.overlay.read(lineage), end) for end in ends)
    }


def _names(claims: StoredClaims, stops: list[str], end: str) -> list[str]:
    """The commonest wording of each lineage, in the claims that lead on from it."""
    onward = Q(effect_lineage__in=stops) | claims.under(Role.EFFECT, end)
    found = asserted(claims.all()).filter(onward, cause_lineage__in=stops, cause_is_listed=True)
    forms = found.values_list("cause_lineage", "cause").annotate(n=_documents())
    commonest = {lineage: form for lineage, form, _ in forms.order_by("n", "-cause")}
    return sorted(claims.names(commonest.values()).values())
