"""What a reader can do to a map. Each step makes a new plan of the old one."""

from dataclasses import dataclass, replace

from django.db.models import Count, Q

from causalweb.core.claims import Relation
from causalweb.core.claims.lists import are_kin
from causalweb.core.errors import InputError, about, quoted
from causalweb.core.network import Role
from causalweb.networks.claims import StoredClaims
from explorer.maps.graph import Arrow, Pin, outweighed, strongest_chains, strongest_first
from explorer.maps.plan import MAX_CONCEPTS, MapPlan
from explorer.maps.queries import CHAINS_SHOWN, arrows_among, as_named, asserted, namer
from explorer.queries.concepts import Aspect, entries_of

# How many concepts one expansion adds.
_EXPANSION = 4
# How many rows of each list a new map can have, and how many concepts it should have at least.
_FIRST_ROWS = {
    Aspect.causes: 5,
    Aspect.effects: 5,
    Aspect.preventers: 2,
    Aspect.prevented: 3,
    Aspect.prerequisites: 3,
    Aspect.dependents: 2,
}
_FEWEST = 5
# A chain leaves its start, and reaches its end, by one of this many best attested links.
_BREADTH = 200


@dataclass(frozen=True)
class Step:
    concept: str = ""
    expand: Aspect | None = None
    cause: str = ""
    effect: str = ""

    def __bool__(self) -> bool:
        return any(vars(self).values())


def take(claims: StoredClaims, asked: MapPlan, step: Step) -> MapPlan:
    plan = as_named(claims, asked)
    if step.concept:
        with about("concept"):
            plan = _add(claims, plan, claims.concept(step.concept))
    if step.cause or step.effect:
        if not (step.cause and step.effect):
            raise InputError(
                "A chain has two ends. Name where it starts, and where it ends.",
                field="effect" if step.cause else "cause",
            )
        with about("cause"):
            cause = claims.concept(step.cause)
        with about("effect"):
            plan = _join(claims, plan, cause, claims.concept(step.effect))
    if step.expand:
        if not plan.selected:
            raise InputError("Select one of the map's concepts, and then expand it.")
        plan = _undisputed(claims, plan, _expand(claims, plan, step.expand))
    return plan


def _add(claims: StoredClaims, plan: MapPlan, concept: str) -> MapPlan:
    concept = namer(claims, plan.concepts)(concept)
    added = replace(plan.adding([concept]), selected=concept)
    return added if plan.concepts else _undisputed(claims, added, _surround(claims, added))


def _surround(claims: StoredClaims, plan: MapPlan) -> MapPlan:
    """Add the best rows of the concept's lists. Rows of one document only fill a sparse map."""
    rows = (_rows(claims, plan, aspect, limit) for aspect, limit in _FIRST_ROWS.items())
    name = namer(claims, plan.concepts)
    for arrow in strongest_first(arrow for arrows in rows for arrow in arrows):
        cause, effect = name(arrow.cause), name(arrow.effect)
        is_new = not {cause, effect} <= set(plan.concepts)
        if is_new and (arrow.documents > 1 or len(plan.concepts) < _FEWEST):
            plan = plan.adding([cause, effect], [Pin(cause, arrow.relation, effect)])
    return plan


def _expand(claims: StoredClaims, plan: MapPlan, aspect: Aspect) -> MapPlan:
    """Add a list's next rows. One that is on the map gets its arrow, and is not counted."""
    # A full map is given one concept more than it can hold, and so says that it is full.
    size = len(plan.concepts) + max(1, min(_EXPANSION, MAX_CONCEPTS - len(plan.concepts)))
    for arrow in _rows(claims, plan, aspect, size):
        if len(plan.concepts) < size:
            plan = plan.adding([arrow.cause, arrow.effect], [arrow.pin])
    return plan


def _rows(claims: StoredClaims, plan: MapPlan, aspect: Aspect, limit: int) -> list[Arrow]:
    """The start of one of the selected concept's lists."""
    name, arrows = namer(claims, plan.concepts), []
    for entry in entries_of(claims, plan.selected, aspect, limit=limit):
        cause, effect = aspect.ends(plan.selected, name(entry.concept))
        arrows.append(Arrow(cause, aspect.relation, effect, entry.documents))
    return arrows


def _undisputed(claims: StoredClaims, before: MapPlan, after: MapPlan) -> MapPlan:
    """Drop the new concepts that get no arrow, since their link is disputed."""
    drawn = {arrow.pin for arrow in arrows_among(claims, frozenset(after.concepts))}
    pins = before.pins | (after.pins & drawn)
    kept = {*before.concepts, *(end for pin in pins for end in (pin.cause, pin.effect))}
    return replace(after, pins=pins).without(*(set(after.concepts) - kept))


def _join(claims: StoredClaims, plan: MapPlan, cause: str, effect: str) -> MapPlan:
    if are_kin(claims.lineage(cause), claims.lineage(effect)):
        raise InputError(
            f"{quoted(cause)} and {quoted(effect)} are one concept, or one is a form of the other. "
            "A chain needs two different ends."
        )
    name = namer(claims, plan.concepts)
    start, end = name(cause), name(effect)
    stops = map(name, _likely_stops(claims, start, end))
    arrows = arrows_among(claims, frozenset([start, end, *stops]))
    doubtful = {a for a in outweighed(arrows) if (a.cause, a.effect) != (start, end)}
    chains = strongest_chains(set(arrows) - doubtful, start, end, limit=CHAINS_SHOWN)
    used = [arrow for chain in chains for arrow in chain]
    joined = plan.adding([start, end, *(a.effect for a in used)], (a.pin for a in used))
    return replace(joined, start=start, end=end, selected="")


def _likely_stops(claims: StoredClaims, start: str, end: str) -> list[str]:
    """The concepts that the strongest chains between two others may pass through.

    They are counted here without their narrower forms, so some are given to spare.
    """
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
