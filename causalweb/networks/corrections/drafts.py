"""From what staff ask for, or a file holds, to corrections that are checked but not yet saved."""

from dataclasses import asdict
from typing import Any

from django.db.models import Q, QuerySet

from causalweb.core.claims.concepts import falls_under
from causalweb.core.claims.lists import is_listed
from causalweb.core.errors import InputError, NotFound, quoted
from causalweb.core.network import corrections as core
from causalweb.core.network import find_edge
from causalweb.core.network.corrections import CorrectionKind
from causalweb.core.network.search import whole_term
from causalweb.networks.claims import StoredClaims, claims_of
from causalweb.networks.corrections.queries import corrections_of, uncorrected, with_withdrawn
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Claim, Correction, Network


def of_claim(network: Network, claim: int, cause: str = "", effect: str = "") -> list[Correction]:
    """All that the claim's document says of the link in the same relation and stance.

    A link's page shows one of those, and the next would take its place. The link is the claim's
    own, unless a broader one is named. Forms that fall under no other get a correction each.
    """
    claims = with_withdrawn(claims_of(network))
    if not (struck := next(iter(claims.all().filter(number=claim)), None)):
        raise NotFound(f"The network {network} has no claim {claim}.")
    own = claims.names([struck.cause, struck.effect])
    cause = claims.concept(cause) if cause else own[struck.cause]
    effect = claims.concept(effect) if effect else own[struck.effect]
    source = _source_of(struck)
    alike = list(claims.between([cause], [effect]).filter(**source))
    if struck not in alike:
        raise InputError(f"Claim {claim} is not about the link from “{cause}” to “{effect}”.")
    names = claims.names(end for found in alike for end in (found.cause, found.effect))
    broadest: list[tuple[str, str]] = []
    for found in sorted(alike, key=lambda c: (len(c.cause_lineage + c.effect_lineage), c.number)):
        ends = names[found.cause], names[found.effect]
        if not any(all(map(falls_under, ends, broader)) for broader in broadest):
            broadest.append(ends)
    asked = (
        core.Correction(CorrectionKind.CLAIM, cause=c, effect=e, **source) for c, e in broadest
    )
    return [placed(claims, correction) for correction in asked]


def of_link(network: Network, cause: str, effect: str) -> list[Correction]:
    claims = claims_of(network)
    cause, effect = claims.concept(cause), claims.concept(effect)
    return [placed(claims, core.Correction(CorrectionKind.LINK, cause=cause, effect=effect))]


def of_edge(network: Network, cause: str, effect: str) -> list[Correction]:
    cause, effect = (whole_term(counts_of(network), typed) for typed in (cause, effect))
    return [
        placed(
            uncorrected(network), core.Correction(CorrectionKind.EDGE, cause=cause, effect=effect)
        )
    ]


def of_join(network: Network, concept: str, read_as: str) -> list[Correction]:
    claims = uncorrected(network)
    concept, read_as = claims.concept(concept), claims.concept(read_as)
    return [placed(claims, core.Correction(CorrectionKind.JOIN, concept=concept, read_as=read_as))]


def placed(claims: StoredClaims, asked: core.Correction) -> Correction:
    """An unsaved row, with the claims that it withdraws. It must find something to correct."""
    network = claims.network
    draft = Correction(network=network, subject=asked.subject, **asdict(asked))
    ends = f"from {quoted(asked.cause)} to {quoted(asked.effect)}"
    if asked.kind is CorrectionKind.JOIN:
        for concept in (asked.concept, asked.read_as):
            if uncorrected(network).concept(concept) != concept:
                raise NotFound(f"The network {network} has no concept {quoted(concept)}.")
        if is_listed(asked.concept) != is_listed(asked.read_as):
            unlisted = min(asked.concept, asked.read_as, key=is_listed)
            raise InputError(
                f"Lists leave out {quoted(unlisted)}, as they do persons, peoples and bare words "
                "such as “disease”. It cannot be joined with a concept that they show."
            )
    elif asked.kind is CorrectionKind.EDGE:
        if not find_edge(counts_of(network), asked.cause, asked.effect).count:
            raise NotFound(f"The network {network} has no edge {ends}.")
    else:
        found = withdrawn_by(claims, draft)
        draft.withdrawn = sorted(found.values_list("number", flat=True))
        if not draft.withdrawn:
            raise NotFound(f"The network {network} has no such {asked.kind} {ends}.")
        if asked.kind is CorrectionKind.CLAIM:
            cited = network.document_set.filter(number__in=found.values("document"))
            draft.document = str(min(cited, key=lambda document: document.number))
    return draft


def withdrawn_by(claims: StoredClaims, correction: Correction) -> QuerySet[Claim]:
    """The claims that it withdraws, even if another does too: that one may be undone first.

    A hidden link follows the joins, as its page does. A struck claim stays struck without them.
    """
    ends = [correction.cause], [correction.effect]
    if correction.kind == CorrectionKind.LINK:
        return with_withdrawn(claims).between(*ends)
    return uncorrected(claims.network).between(*ends).filter(**_source_of(correction))


def _source_of(row: Claim | Correction) -> dict[str, Any]:
    return {"relation": row.relation, "stance": row.stance, "document_key": row.document_key}


def standing_for(draft: Correction) -> Correction | None:
    """The correction in force that does all that this one would."""
    same = Q(subject=draft.subject)
    if draft.withdrawn:
        same |= Q(kind=draft.kind, withdrawn__contains=draft.withdrawn)
    return corrections_of(draft.network).filter(same).first()
