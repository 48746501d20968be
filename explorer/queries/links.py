"""All that is claimed of one ordered pair of concepts, and of their narrower forms."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from causalweb.core.claims import ClaimStance, Relation
from causalweb.core.claims.concepts import noun_of
from causalweb.core.network import Edge, find_edge
from causalweb.core.network.search import find_term
from causalweb.core.text.peoples import names_a_people
from causalweb.networks.claims import StoredClaims, claims_of
from causalweb.networks.corrections.queries import about_edge
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Network
from explorer.queries.sources import Source, by_document, each_as_a_source
from explorer.queries.verdicts import LinkVerdicts, cases_of
from explorer.turns import in_turn


@dataclass(frozen=True)
class Evidence:
    """The sources of one relation, a document each. `unasserted` ones report it or ask it."""

    cause: str
    effect: str
    relation: Relation
    asserted: list[Source]
    denied: list[Source]
    unasserted: list[Source]

    @property
    def hedged(self) -> int:
        return sum(source.claim.hedged for source in self.asserted)

    @property
    def both_sides(self) -> list[Source]:
        return in_turn([self.asserted, self.denied])

    @property
    def forms(self) -> list[tuple[str, list[tuple[str, int]]]]:
        """For each end, the other forms that the asserting sources have, and how many have each."""
        ends = (
            (self.cause, _other_forms(self.cause, (source.cause for source in self.asserted))),
            (self.effect, _other_forms(self.effect, (source.effect for source in self.asserted))),
        )
        return [(end, forms.most_common()) for end, forms in ends if forms]


@dataclass(frozen=True)
class Link:
    """`evidence` has the best attested relation first."""

    cause: str
    effect: str
    case: LinkVerdicts
    evidence: list[Evidence]

    @property
    def documents(self) -> dict[str, int]:
        """How many assert each relation."""
        asserted = {part.relation: len(part.asserted) for part in self.evidence}
        return {relation.value: asserted.get(relation, 0) for relation in Relation}


def link_named(network: Network, cause: str, effect: str) -> Link | None:
    """The link between two texts, if each is a concept and some document speaks of both."""
    if not network.claims:
        return None
    claims = claims_of(network)
    start, end = claims.find(cause), claims.find(effect)
    link = link_between(claims, start, end) if start and end else None
    return link if link and link.evidence else None


def link_between(claims: StoredClaims, cause: str, effect: str) -> Link:
    case = cases_of(claims, [(cause, effect)])[cause, effect]
    return Link(cause, effect, case, evidence_of(claims, cause, effect))


def evidence_of(claims: StoredClaims, cause: str, effect: str, text: str = "") -> list[Evidence]:
    """With a `text`, only from the claims whose sentence holds it."""
    found = claims.between([cause], [effect])
    found = found.filter(sentence__icontains=text) if text else found
    sources = by_document(each_as_a_source(claims, found))

    def having(relation: Relation, *stances: ClaimStance) -> list[Source]:
        return [s for s in sources if s.claim.relation == relation and s.claim.stance in stances]

    parts = [
        Evidence(
            cause,
            effect,
            relation,
            asserted=having(relation, ClaimStance.ASSERTED),
            denied=having(relation, ClaimStance.DENIED),
            unasserted=having(relation, ClaimStance.REPORTED, ClaimStance.ASKED),
        )
        for relation in Relation
        if having(relation, *ClaimStance)
    ]
    return sorted(parts, key=lambda part: -len(part.asserted) - len(part.denied))


def best_sources(evidence: list[Evidence]) -> list[Source]:
    """The best source of each relation and stance, then the second best, so that a short list
    leaves out no dissent."""
    return in_turn(kind for e in evidence for kind in (e.asserted, e.denied, e.unasserted))


def _other_forms(concept: str, forms: Iterable[str]) -> Counter[str]:
    return Counter(form for form in forms if form != concept and not names_a_people(form))


def edge_for(network: Network, cause: str, effect: str) -> Edge | None:
    """The word pair that is nearest to a link: of each concept as a whole, or else of its noun."""
    counts = counts_of(network)
    start, end = (find_term(counts, c) or find_term(counts, noun_of(c)) for c in (cause, effect))
    if not (start and end) or start == end or about_edge(network, start, end):
        return None
    return find_edge(counts, start, end)
