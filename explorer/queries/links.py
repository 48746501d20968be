"""All that is claimed of one ordered pair of concepts, and of their narrower forms."""

from dataclasses import dataclass

from causalweb.core.claims import ClaimStance, Relation
from causalweb.networks.claims import StoredClaims
from explorer.queries.sources import Source, sources_of


@dataclass(frozen=True)
class Link:
    cause: str
    effect: str
    documents: dict[str, int]
    sources: list[Source]


def link_between(claims: StoredClaims, cause: str, effect: str) -> Link:
    sources = sources_of(claims, claims.between([cause], [effect]))
    asserted = [s.claim.relation for s in sources if s.claim.stance == ClaimStance.ASSERTED]
    return Link(cause, effect, {r.value: asserted.count(r) for r in Relation}, sources)
