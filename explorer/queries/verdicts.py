"""Gathers from a stored network what the verdicts on its links draw on."""

from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from django.db.models import Aggregate, Count, Q, QuerySet

from causalweb.core.claims import ClaimStance, Relation
from causalweb.core.claims.concepts import gist_in
from causalweb.core.claims.lists import are_kin
from causalweb.core.claims.verdicts import (
    LEAST_DOCUMENTS,
    MANY_CAUSES,
    OCCASIONAL_CUE,
    Background,
    Case,
    Neighbour,
    Tally,
    Testimony,
)
from causalweb.core.network import Role
from causalweb.networks.claims import StoredClaims
from causalweb.networks.models import Claim

Pair = tuple[str, str]


class Mode(Aggregate):
    """The commonest value."""

    name = "mode"
    template = "mode() WITHIN GROUP (ORDER BY %(expressions)s)"


def cases_of(claims: StoredClaims, pairs: Sequence[Pair]) -> dict[Pair, Case]:
    """Each pair is a cause and an effect. One query reads all claims from any of the causes to any
    of the effects, so the pairs should share an end."""
    causes, effects = ({pair[end] for pair in pairs} for end in (0, 1))
    rows = claims.between(list(causes), list(effects)).values_list(
        "cause_lineage", "effect_lineage", "relation", "stance", "hedged", "cue", "document_key"
    )
    read = claims.overlay.read
    said = [Testimony(read(row[0]), read(row[1]), *row[2:]) for row in rows]
    cases = {}
    for cause, effect in pairs:
        start, end = claims.lineage(cause), claims.lineage(effect)
        own = [c for c in said if c.cause.startswith(start) and c.effect.startswith(end)]
        tally = Tally.of(start, end, own)
        is_thin = max(tally.causes, tally.needed) < LEAST_DOCUMENTS
        background = Background() if is_thin else _background(claims, effect)
        cases[cause, effect] = Case(cause, effect, start, tally, background)
    return cases


@lru_cache(maxsize=2048)
def _background(claims: StoredClaims, effect: str) -> Background:
    """Cached, since a few effects such as "death" are in most lists and have the most claims."""
    into = claims.all().filter(claims.exactly(Role.EFFECT, effect))
    # Most causes have one claim. The index alone tells which do not, with no row read.
    repeated = into.values("cause_lineage").alias(claims=Count("*")).filter(claims__gt=1)
    named = _neighbours(claims, effect, into.filter(cause_lineage__in=repeated))
    causes, preventers, prerequisites = (
        [neighbour for neighbour in named[relation] if neighbour.documents >= LEAST_DOCUMENTS]
        for relation in (Relation.CAUSES, Relation.PREVENTS, Relation.NEEDED)
    )
    every = _neighbours(claims, effect, into)[Relation.CAUSES] if len(causes) < MANY_CAUSES else []
    return Background(causes, preventers, prerequisites, rare_causes=every[len(causes) :])


def _neighbours(
    claims: StoredClaims, effect: str, into: QuerySet[Claim]
) -> dict[str, list[Neighbour]]:
    """By relation, the best attested first."""
    is_occasional = Q(hedged=True) | Q(cue__regex=OCCASIONAL_CUE)
    rows = (
        into.filter(stance=ClaimStance.ASSERTED, cause_is_listed=True)
        .values_list("relation", "cause_lineage")
        .annotate(
            form=Mode("cause"),
            documents=Count("document_key", distinct=True),
            occasional=Count("document_key", distinct=True, filter=is_occasional),
        )
        .order_by("-documents", "cause_lineage")
    )
    names, own = claims.names(row[2] for row in rows), claims.lineage(effect)
    found: dict[str, list[Neighbour]] = defaultdict(list)
    for relation, stored, form, *counts in rows:
        if not are_kin(lineage := claims.overlay.read(stored), own):
            name = claims.overlay.name(names[form])
            found[relation].append(Neighbour(name, gist_in(lineage), *counts))
    return found
