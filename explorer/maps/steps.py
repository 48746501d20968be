"""What a reader can do to a map. Each step makes a new plan of the old one."""

from dataclasses import dataclass, replace

from causalweb.core.claims.lists import are_kin
from causalweb.core.errors import InputError, quoted
from causalweb.networks.claims import StoredClaims
from explorer.maps.chains import likely_stops
from explorer.maps.graph import Arrow, Pin, outweighed, strongest_chains, strongest_first
from explorer.maps.plan import MAX_CONCEPTS, Plan
from explorer.maps.queries import CHAINS_SHOWN, arrows_among, as_named, namer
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


@dataclass(frozen=True)
class Step:
    concept: str = ""
    expand: Aspect | None = None
    cause: str = ""
    effect: str = ""

    def __bool__(self) -> bool:
        return any(vars(self).values())


def take(claims: StoredClaims, asked: Plan, step: Step) -> Plan:
    plan = as_named(claims, asked)
    if step.concept:
        plan = _add(claims, plan, claims.concept(step.concept))
    if step.cause or step.effect:
        if not (step.cause and step.effect):
            raise InputError("A chain has two ends. Name where it starts, and where it ends.")
        plan = _join(claims, plan, claims.concept(step.cause), claims.concept(step.effect))
    if step.expand:
        if not plan.selected:
            raise InputError("Select one of the map's concepts, and then expand it.")
        plan = _undisputed(claims, plan, _expand(claims, plan, step.expand))
    return plan


def _add(claims: StoredClaims, plan: Plan, concept: str) -> Plan:
    concept = namer(claims, plan.concepts)(concept)
    added = replace(plan.adding([concept]), selected=concept)
    return added if plan.concepts else _undisputed(claims, added, _surround(claims, added))


def _surround(claims: StoredClaims, plan: Plan) -> Plan:
    """With the best rows of its lists. Those of one document only fill a map that has too few."""
    rows = (_rows(claims, plan, aspect, limit) for aspect, limit in _FIRST_ROWS.items())
    name = namer(claims, plan.concepts)
    for arrow in strongest_first(arrow for arrows in rows for arrow in arrows):
        cause, effect = name(arrow.cause), name(arrow.effect)
        is_new = not {cause, effect} <= set(plan.concepts)
        if is_new and (arrow.documents > 1 or len(plan.concepts) < _FEWEST):
            plan = plan.adding([cause, effect], [Pin(cause, arrow.relation, effect)])
    return plan


def _expand(claims: StoredClaims, plan: Plan, aspect: Aspect) -> Plan:
    """A row that is on the map already gets its arrow, and leaves its place to the next."""
    # A full map is given one concept more than it can hold, and so says that it is full.
    size = len(plan.concepts) + max(1, min(_EXPANSION, MAX_CONCEPTS - len(plan.concepts)))
    for arrow in _rows(claims, plan, aspect, size):
        if len(plan.concepts) < size:
            plan = plan.adding([arrow.cause, arrow.effect], [arrow.pin])
    return plan


def _rows(claims: StoredClaims, plan: Plan, aspect: Aspect, limit: int) -> list[Arrow]:
    """The start of one of the selected concept's lists."""
    name, arrows = namer(claims, plan.concepts), []
    for entry in entries_of(claims, plan.selected, aspect, limit=limit):
        cause, effect = aspect.ends(plan.selected, name(entry.concept))
        arrows.append(Arrow(cause, aspect.relation, effect, entry.documents))
    return arrows


def _undisputed(claims: StoredClaims, before: Plan, after: Plan) -> Plan:
    """Without the new rows that get no arrow. Showing the map asks for the same arrows next."""
    drawn = {arrow.pin for arrow in arrows_among(claims, frozenset(after.concepts))}
    pins = before.pins | (after.pins & drawn)
    kept = {*before.concepts, *(end for pin in pins for end in (pin.cause, pin.effect))}
    return replace(after, pins=pins).without(*(set(after.concepts) - kept))


def _join(claims: StoredClaims, plan: Plan, cause: str, effect: str) -> Plan:
    if are_kin(claims.lineage(cause), claims.lineage(effect)):
        raise InputError(
            f"{quoted(cause)} and {quoted(effect)} are one concept, or one is a form of the other. "
            "A chain needs two different ends."
        )
    name = namer(claims, plan.concepts)
    start, end = name(cause), name(effect)
    stops = map(name, likely_stops(claims, start, end))
    arrows = arrows_among(claims, frozenset([start, end, *stops]))
    doubtful = {a for a in outweighed(arrows) if (a.cause, a.effect) != (start, end)}
    chains = strongest_chains(set(arrows) - doubtful, start, end, limit=CHAINS_SHOWN)
    used = [arrow for chain in chains for arrow in chain]
    joined = plan.adding([start, end, *(a.effect for a in used)], (a.pin for a in used))
    return replace(joined, start=start, end=end, selected="")
