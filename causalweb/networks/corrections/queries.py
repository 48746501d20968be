from dataclasses import dataclass, replace

from django.db.models import Count, Q, QuerySet

from causalweb.core.claims.concepts import lineage_of
from causalweb.core.claims.lists import are_kin
from causalweb.core.claims.overlay import Overlay
from causalweb.core.errors import NotFound
from causalweb.core.network import Role
from causalweb.core.network.corrections import CorrectionKind
from causalweb.core.network.formats.link_table import Note
from causalweb.networks.claims import StoredClaims, numbered
from causalweb.networks.models import Claim, Correction, Network

_FORMS_SHOWN = 8


def corrections_of(network: Network, *, undone: bool = False) -> QuerySet[Correction]:
    """The newest first."""
    corrections = network.corrections.filter(undone_at__isnull=not undone)
    return corrections.select_related("made_by", "undone_by")


def get_correction(network: Network, pk: int) -> Correction:
    if correction := network.corrections.filter(pk=pk).first():
        return correction
    raise NotFound(f"The network {network} has no correction {pk}.")


def about_link(claims: StoredClaims, cause: str, effect: str) -> list[Correction]:
    """The corrections that take claims from a link's page, or join one of its ends."""
    ends = claims.under(Role.CAUSE, cause) & claims.under(Role.EFFECT, effect)
    return _bearing_on(claims, ends, cause, effect)


def about_concept(claims: StoredClaims, concept: str) -> list[Correction]:
    """The corrections that take claims from a concept's page, or join it."""
    return _bearing_on(claims, at_either_end(claims, concept), concept)


def about_edge(network: Network, cause: str, effect: str) -> list[Correction]:
    """The correction that hides the edge, if there is one."""
    hidden = corrections_of(network).filter(kind=CorrectionKind.EDGE)
    return list(hidden.filter(cause=cause, effect=effect))


def hidden_edges(network: Network) -> set[tuple[str, str]]:
    """Each as its cause and its effect, for `floors.without_edges`."""
    hidden = corrections_of(network).filter(kind=CorrectionKind.EDGE)
    return set(hidden.values_list("cause", "effect"))


def joins_of(network: Network, concept: str) -> list[Correction]:
    """The correction that joins the concept to another, if there is one."""
    joins = corrections_of(network).filter(kind=CorrectionKind.JOIN)
    return [join for join in joins if lineage_of(join.concept) == lineage_of(concept)]


def at_either_end(claims: StoredClaims, concept: str) -> Q:
    return claims.under(Role.CAUSE, concept) | claims.under(Role.EFFECT, concept)


def link_notes(network: Network) -> list[Note]:
    """Each correction of the claims in words, with the claims that it withdraws or moves."""
    claims = uncorrected(network)
    notes: list[Note] = []
    for correction in corrections_of(network).exclude(kind=CorrectionKind.EDGE).reverse():
        numbers = correction.withdrawn
        if correction.kind == CorrectionKind.JOIN:
            moved = claims.all().filter(at_either_end(claims, correction.concept))
            numbers = list(moved.values_list("number", flat=True))
        notes.append((f"{correction}: {correction.reason}", numbers))
    return notes


def uncorrected(network: Network) -> StoredClaims:
    return StoredClaims(network, Overlay())


def with_withdrawn(claims: StoredClaims) -> StoredClaims:
    """The same claims and joins, as if none had been struck or hidden."""
    return replace(claims, overlay=Overlay(joins=claims.overlay.joins))


@dataclass(frozen=True)
class Reach:
    """How much a correction takes with it. `commonest` are links, each with its claims' number."""

    claims: int
    documents: int
    links: int
    commonest: list[tuple[str, str, int]]


def reach_of(claims: StoredClaims, found: QuerySet[Claim]) -> Reach:
    links = found.values_list("cause", "effect").annotate(claims=Count("number"))
    commonest = links.order_by("-claims", "cause", "effect")[:_FORMS_SHOWN]
    names = claims.names(end for link in commonest for end in link[:2])
    return Reach(
        **found.aggregate(claims=Count("number"), documents=Count("document_key", distinct=True)),
        links=links.count(),
        commonest=[(names[cause], names[effect], count) for cause, effect, count in commonest],
    )


def _bearing_on(claims: StoredClaims, ends: Q, *concepts: str) -> list[Correction]:
    overlay, lineages = claims.overlay, list(map(claims.lineage, concepts))
    joined = [
        old
        for old, new in overlay.joins
        if any(are_kin(lineage_of(new), own) or lineage_of(old).startswith(own) for own in lineages)
    ]
    withdrawn = claims.network.claim_set.filter(ends, numbered(overlay.withdrawn))
    numbers = list(withdrawn.values_list("number", flat=True))
    bearing = Q(concept__in=joined) | Q(withdrawn__overlap=numbers)
    return list(corrections_of(claims.network).filter(bearing)) if joined or numbers else []


def standing_for(draft: Correction) -> Correction | None:
    """The correction in force that does all that this one would."""
    same = Q(subject=draft.subject)
    if draft.withdrawn:
        same |= Q(kind=draft.kind, withdrawn__contains=draft.withdrawn)
    return corrections_of(draft.network).filter(same).first()
