"""Makes and undoes corrections. A draft is one that is checked, but not yet saved."""

from collections.abc import Callable, Sequence
from dataclasses import asdict
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import QuerySet, Sum
from django.utils import timezone

from causalweb.accounts.models import User
from causalweb.core.claims.concepts import falls_under
from causalweb.core.claims.lists import is_listed
from causalweb.core.claims.overlay import Overlay, resolved
from causalweb.core.errors import Conflict, InputError, NotFound, quoted
from causalweb.core.network import corrections as core
from causalweb.core.network import find_edge
from causalweb.core.network.corrections import CorrectionKind
from causalweb.core.network.search import whole_term
from causalweb.networks.claims import StoredClaims, claims_of
from causalweb.networks.corrections.queries import (
    standing_for,
    uncorrected,
    with_withdrawn,
)
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Claim, Correction, Network
from causalweb.networks.queries import lock_network

# Every query of the claims names each withdrawn one.
MAX_WITHDRAWN = 5000


class Corrected(NamedTuple):
    corrections: list[Correction]
    is_new: bool


@transaction.atomic
def correct(
    network: Network, kind: CorrectionKind, *, reason: str, user: User, **asked: Any
) -> Corrected:
    """`asked` are the arguments of the kind's draft. What is in force is not made again."""
    lock_network(network)  # each is checked against the others, so one changes at a time
    wanted = _DRAFTS[kind](network, **asked)
    standing = list(map(standing_for, wanted))
    new = [draft for draft, found in zip(wanted, standing, strict=True) if not found]
    if not new:
        return Corrected(list(filter(None, standing)), is_new=False)
    core.united([*network.corrections.portable(), *(draft.portable for draft in new)])
    for draft in new:
        draft.reason, draft.made_by = reason, user
    Correction.objects.bulk_create(new)
    if kind is CorrectionKind.JOIN:
        _hide_links_again(network)
    _check_withdrawn(network)
    return Corrected(new, is_new=True)


@transaction.atomic
def undo(correction: Correction, *, user: User) -> None:
    """Undoing a correction again changes nothing."""
    network = correction.network
    lock_network(network)
    in_force = network.corrections.in_force().filter(pk=correction.pk)
    was_in_force = in_force.update(undone_at=timezone.now(), undone_by=user)
    if was_in_force and correction.kind == CorrectionKind.JOIN:
        _hide_links_again(network)
        _check_withdrawn(network)
    correction.refresh_from_db()


@transaction.atomic
def store_corrections(network: Network, corrections: Sequence[core.Correction]) -> None:
    """Store the corrections that a new network brings from its file or from its parts."""
    joins = resolved((c.concept, c.read_as) for c in corrections if c.kind is CorrectionKind.JOIN)
    claims = StoredClaims(network, Overlay(joins=joins))
    for number, correction in enumerate(corrections, 1):
        try:
            _placed(claims, correction).save()
        except NotFound as error:
            raise InputError(f"Correction {number} does not fit its network. {error}") from error
        _check_withdrawn(network)


def _hide_links_again(network: Network) -> None:
    """A join changes which claims a link's page shows."""
    claims = claims_of(network)
    for link in network.corrections.in_force().filter(kind=CorrectionKind.LINK):
        numbers = sorted(_withdrawn_by(claims, link).values_list("number", flat=True))
        if not numbers:
            raise Conflict(
                f"The hidden link from “{link.cause}” to “{link.effect}” would lose all its "
                "claims, and they would be shown again. Undo that correction first."
            )
        if numbers != link.withdrawn:
            link.withdrawn = numbers
            link.save(update_fields=["withdrawn"])


def _check_withdrawn(network: Network) -> None:
    in_force = network.corrections.in_force()
    total = in_force.aggregate(total=Sum("withdrawn__len", default=0))["total"]
    if total > MAX_WITHDRAWN:
        raise InputError(
            f"A network's corrections withdraw at most {MAX_WITHDRAWN:,} claims, "
            f"and these would withdraw {total:,}."
        )


def draft_claim(
    network: Network, claim: int, cause: str = "", effect: str = ""
) -> list[Correction]:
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
    return [_placed(claims, correction) for correction in asked]


def draft_link(network: Network, cause: str, effect: str) -> list[Correction]:
    claims = claims_of(network)
    cause, effect = claims.concept(cause), claims.concept(effect)
    return [_placed(claims, core.Correction(CorrectionKind.LINK, cause=cause, effect=effect))]


def draft_edge(network: Network, cause: str, effect: str) -> list[Correction]:
    cause, effect = (whole_term(counts_of(network), typed) for typed in (cause, effect))
    asked = core.Correction(CorrectionKind.EDGE, cause=cause, effect=effect)
    return [_placed(uncorrected(network), asked)]


def draft_join(network: Network, concept: str, read_as: str) -> list[Correction]:
    claims = uncorrected(network)
    concept, read_as = claims.concept(concept), claims.concept(read_as)
    return [_placed(claims, core.Correction(CorrectionKind.JOIN, concept=concept, read_as=read_as))]


_DRAFTS: dict[CorrectionKind, Callable[..., list[Correction]]] = {
    CorrectionKind.CLAIM: draft_claim,
    CorrectionKind.LINK: draft_link,
    CorrectionKind.EDGE: draft_edge,
    CorrectionKind.JOIN: draft_join,
}


def _placed(claims: StoredClaims, asked: core.Correction) -> Correction:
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
        found = _withdrawn_by(claims, draft)
        draft.withdrawn = sorted(found.values_list("number", flat=True))
        if not draft.withdrawn:
            raise NotFound(f"The network {network} has no such {asked.kind} {ends}.")
        if asked.kind is CorrectionKind.CLAIM:
            cited = network.document_set.filter(number__in=found.values("document"))
            draft.document = str(min(cited, key=lambda document: document.number))
    return draft


def _withdrawn_by(claims: StoredClaims, correction: Correction) -> QuerySet[Claim]:
    """The claims that it withdraws, even if another does too: that one may be undone first.

    A hidden link follows the joins, as its page does. A struck claim stays struck without them.
    """
    ends = [correction.cause], [correction.effect]
    if correction.kind == CorrectionKind.LINK:
        return with_withdrawn(claims).between(*ends)
    return uncorrected(claims.network).between(*ends).filter(**_source_of(correction))


def _source_of(row: Claim | Correction) -> dict[str, Any]:
    return {"relation": row.relation, "stance": row.stance, "document_key": row.document_key}
