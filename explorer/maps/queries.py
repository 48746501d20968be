"""A plan's concepts as a network has them, and the links between them."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import product

from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Case, Q, QuerySet, When
from django.db.models.functions import Left

from causalweb.core.claims import ClaimStance, Relation
from causalweb.core.claims.concepts import concept_named
from causalweb.core.claims.lists import are_kin
from causalweb.core.claims.verdicts import is_disputed
from causalweb.core.network import Role
from causalweb.networks.cache import kept
from causalweb.networks.claims import StoredClaims
from causalweb.networks.models import Claim
from explorer.maps.graph import (
    Arrow,
    ArrowChain,
    Pin,
    cycles,
    outweighed,
    shortcuts,
    strongest_chains,
    thinned,
)
from explorer.maps.plan import MapPlan, OtherArrows
from explorer.queries.links import ClaimSource, by_document, each_as_a_source

CHAINS_SHOWN = 6
# Beside the pinned arrows. More than this cannot be read, and take long to lay out.
MAX_OTHER_ARROWS = 80


@dataclass(frozen=True)
class Map:
    """`arrows` are drawn, and `left_out` more are not. One that is not pinned needs `floor`
    documents, unless it is all that a concept has.

    `unknown` are the names in the address that the network does not have.
    """

    plan: MapPlan
    arrows: tuple[Arrow, ...]
    floor: int
    left_out: int
    unknown: tuple[str, ...]

    @property
    def title(self) -> str:
        plan = self.plan
        return f"From {plan.start} to {plan.end}" if plan.start else f"Map of {plan.concepts[0]}"

    @cached_property
    def chains(self) -> list[ArrowChain]:
        return strongest_chains(self.arrows, self.plan.start, self.plan.end, limit=CHAINS_SHOWN)

    @cached_property
    def cycles(self) -> list[tuple[str, ...]]:
        return cycles(self.arrows)


def map_of(claims: StoredClaims, asked: MapPlan) -> Map:
    plan = as_named(claims, asked)
    arrows = arrows_among(claims, frozenset(plan.concepts))
    # A concept with an arrow is known, which saves a look-up for nearly all.
    linked = {end for arrow in arrows for end in (arrow.cause, arrow.effect)}
    unknown = [name for name in plan.concepts if name not in linked and not claims.find(name)]
    plan = plan.without(*unknown)
    needless = _echoes(claims, plan.concepts, arrows)
    if plan.show is OtherArrows.STRONGEST:
        needless |= outweighed(arrows) | shortcuts(arrows, plan.pins)
    drawn, floor = thinned(
        [arrow for arrow in arrows if arrow.pin in plan.pins or arrow not in needless],
        plan.pins,
        floor=1 if plan.show is OtherArrows.ALL else 2,
        room=len(plan.concepts) // 3 + 1
        if plan.show is OtherArrows.STRONGEST
        else MAX_OTHER_ARROWS,
    )
    unknown += [typed for typed in asked.concepts if typed and not concept_named(typed)]
    return Map(plan, tuple(drawn), floor, len(arrows) - len(drawn), tuple(unknown))


def as_named(claims: StoredClaims, plan: MapPlan) -> MapPlan:
    name = namer(claims)
    return plan.renamed(lambda typed: name(claims.named(typed)))


def namer(claims: StoredClaims, concepts: Iterable[str] = ()) -> Callable[[str], str]:
    """Gives every wording of one thing the name that came first, so that they share a node."""
    names = {claims.lineage(concept): concept for concept in concepts}
    return lambda concept: names.setdefault(claims.lineage(concept), claims.title(concept))


def asserted(claims: QuerySet[Claim]) -> QuerySet[Claim]:
    return claims.filter(stance=ClaimStance.ASSERTED)


# Kept, since selecting a node shows the same concepts again.
@kept()
def arrows_among(claims: StoredClaims, concepts: frozenset[str]) -> list[Arrow]:
    """Every arrow between two of the concepts, each with its narrower forms.

    A link that its denials dispute is no arrow: a picture or a file would pass it on without them.
    """
    if len(concepts) < 2:
        return []
    own = {name: tuple(claims.roots(name)) for name in concepts}
    roots = sorted({root for starts in own.values() for root in starts}, reverse=True)
    over = [[name for name in concepts if root.startswith(own[name])] for root in roots]

    # Most claims of these causes have another effect. One look-up of its first letters tells that
    # sooner than a comparison with every root.
    letters = min(map(len, roots))
    found = claims.between(sorted(concepts), sorted(concepts))
    found = found.alias(opening=Left("effect_lineage", letters))
    found = found.filter(opening__in={root[:letters] for root in roots})
    ends = _place(Role.CAUSE, roots), _place(Role.EFFECT, roots)
    rows = found.values_list(*ends, "relation", "stance").annotate(keys=ArrayAgg("document_key"))

    said: dict[str, dict[Pin, set[int]]] = defaultdict(lambda: defaultdict(set))
    for cause_root, effect_root, relation, stance, keys in rows:
        for cause, effect in product(over[cause_root], over[effect_root]):
            said[stance][Pin(cause, Relation(relation), effect)].update(keys)
    lineages = {name: claims.lineage(name) for name in concepts}
    return [
        Arrow(*link, len(keys))
        for link, keys in said[ClaimStance.ASSERTED].items()
        if not are_kin(lineages[link.cause], lineages[link.effect])
        and not is_disputed(len(keys), len(said[ClaimStance.DENIED][link]))
    ]


def _place(role: Role, roots: list[str]) -> Case:
    """The place of the first root that an end falls under. Narrower roots must come first."""
    lookup = f"{role}_lineage__startswith"
    return Case(*(When(Q(**{lookup: root}), then=place) for place, root in enumerate(roots)))


def broader_among(claims: StoredClaims, concept: str, concepts: Iterable[str]) -> list[str]:
    own = claims.lineage(concept)
    return [name for name in concepts if name != concept and own.startswith(claims.lineage(name))]


def _echoes(claims: StoredClaims, concepts: tuple[str, ...], arrows: list[Arrow]) -> set[Arrow]:
    """The arrows that say nothing new, since a narrower concept's has all their documents."""
    over = {name: [name, *broader_among(claims, name, concepts)] for name in concepts}
    return {
        Arrow(cause, arrow.relation, effect, arrow.documents)
        for arrow in arrows
        for cause in over[arrow.cause]
        for effect in over[arrow.effect]
        if (cause, effect) != (arrow.cause, arrow.effect)
    }


def sourced(claims: StoredClaims, arrows: Sequence[Arrow]) -> Iterator[tuple[Arrow, ClaimSource]]:
    """Each arrow with each of the documents that it counts."""
    found = asserted(claims.of_links((arrow.cause, arrow.effect) for arrow in arrows))
    sources = each_as_a_source(claims, found)
    for arrow in arrows:
        causes, effects = (tuple(claims.roots(end)) for end in (arrow.cause, arrow.effect))
        own = (
            source
            for source in sources
            if source.claim.cause_lineage.startswith(causes)
            and source.claim.effect_lineage.startswith(effects)
            and source.claim.relation == arrow.relation
        )
        yield from ((arrow, source) for source in by_document(own))
