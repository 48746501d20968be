from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from django.db import transaction
from django.db.models import Sum
from django.utils import timezone

from causalweb.accounts.models import User
from causalweb.core.claims.overlay import Overlay, resolved
from causalweb.core.errors import Conflict, InputError, NotFound
from causalweb.core.network import corrections as core
from causalweb.core.network.corrections import CorrectionKind
from causalweb.networks.claims import StoredClaims, claims_of
from causalweb.networks.corrections import drafts
from causalweb.networks.models import Correction, Network
from causalweb.networks.queries import lock_network

# Every query of the claims names each withdrawn one.
MAX_WITHDRAWN = 5000

_DRAFTS: dict[CorrectionKind, Callable[..., list[Correction]]] = {
    CorrectionKind.CLAIM: drafts.of_claim,
    CorrectionKind.LINK: drafts.of_link,
    CorrectionKind.EDGE: drafts.of_edge,
    CorrectionKind.JOIN: drafts.of_join,
}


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
    standing = list(map(drafts.standing_for, wanted))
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
    if (
        in_force.update(undone_at=timezone.now(), undone_by=user)
        and correction.kind == CorrectionKind.JOIN
    ):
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
            drafts.placed(claims, correction).save()
        except NotFound as error:
            raise InputError(f"Correction {number} does not fit its network. {error}") from error
        _check_withdrawn(network)


def _hide_links_again(network: Network) -> None:
    """A join changes which claims a link's page shows."""
    claims = claims_of(network)
    for link in network.corrections.in_force().filter(kind=CorrectionKind.LINK):
        numbers = sorted(drafts.withdrawn_by(claims, link).values_list("number", flat=True))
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
