from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import NamedTuple

from django.contrib.auth.models import AnonymousUser
from django.core.exceptions import ObjectDoesNotExist
from django.db.models import QuerySet
from django.template.defaultfilters import pluralize

from causalweb.accounts.models import User
from causalweb.core.claims import ClaimStance
from causalweb.core.claims.index import LinkIndex
from causalweb.core.claims.overlay import Overlay, resolved
from causalweb.core.errors import InputError, NotFound, quoted
from causalweb.core.systems import Resources
from causalweb.networks.counts import counts_of
from causalweb.networks.link_index import link_index
from causalweb.networks.models import (
    STARTER,
    Adjacency,
    Claim,
    Concept,
    Document,
    GroupCounts,
    Network,
    NotableEdges,
    Statement,
    TermTable,
)
from causalweb.networks.term_spaces import chosen_models
from causalweb.runs.deletions import Deletion, deletion_of


def visible_to(user: User | AnonymousUser) -> QuerySet[Network]:
    return Network.objects.all() if user.is_staff else Network.objects.filter(published=True)


def get_network(name: str, among: QuerySet[Network] | None = None) -> Network:
    """A network that is not `among` those given is answered as one that does not exist."""
    networks = Network.objects.all() if among is None else among
    if network := networks.filter(name=name).first():
        return network
    names = ", ".join(networks.values_list("name", flat=True))
    raise NotFound(f"There is no network called {quoted(name)}. The networks are: {names}.")


def network_for(user: User | AnonymousUser, name: str) -> Network:
    return get_network(name, visible_to(user))


def deletion_of_network(network: Network) -> Deletion:
    """Its rows by the million are not counted, since the network knows its size."""
    unnamed = (TermTable, Adjacency, GroupCounts, NotableEdges, Statement, Document, Concept, Claim)
    deletion = deletion_of(network, unnamed=unnamed)
    sizes = (("edge", network.edges), ("claim", network.claims))
    own = [f"{size:,} {word}{pluralize(size)}" for word, size in sizes if size]
    if network.statement_share or network.claim_sentences:
        own.append("their sentences")
    return replace(deletion, takes=[*own, *deletion.takes])


def lock_network(network: Network) -> None:
    """Until the transaction ends, its deletion and whoever else calls this must wait."""
    if not Network.objects.select_for_update(no_key=True).filter(pk=network.pk).exists():
        raise _deleted(network)


@contextmanager
def reading(network: Network) -> Iterator[None]:
    """Answer 404 where a read fails because the network was deleted between two of its queries."""
    try:
        yield
    except (LookupError, ValueError, ObjectDoesNotExist) as error:
        if Network.objects.filter(pk=network.pk).exists():
            raise
        raise _deleted(network) from error


def _deleted(network: Network) -> NotFound:
    return NotFound(f"The network {network} has just been deleted.")


def starter_network() -> Network | None:
    return Network.objects.filter(name=STARTER).first()


def check_word_pairs(network: Network, advice: str = "Choose another network.") -> None:
    if not network.edges:
        raise InputError(f"This needs word pairs, and {network} has only claims. {advice}")


def check_claims(network: Network) -> None:
    if not network.claims:
        raise NotFound(
            f"The network {network} has no claims, only word pairs. "
            "Claims come from a harvest, from CauseNet or from a .cwn file that holds them."
        )


def overlay_of(network: Network) -> Overlay:
    """What the corrections in force change in its claims."""
    in_force = network.corrections.in_force().order_by("pk")
    rows = list(in_force.values_list("withdrawn", "concept", "read_as"))
    withdrawn = frozenset(number for numbers, _, _ in rows for number in numbers)
    joins = resolved((concept, read_as) for _, concept, read_as in rows if concept)
    return Overlay(withdrawn, joins)


def resources_of(network: Network, overlay: Overlay | None = None) -> Resources:
    """Its claims are read through `overlay`, or else through the corrections in force."""

    def claims() -> LinkIndex:
        return link_index(network, overlay or overlay_of(network))

    counts = counts_of(network)
    return Resources(
        counts=counts,
        lexicon=counts.lexicon,
        claims=claims if network.claims else None,
        models=chosen_models(),
    )


def statements_of(network: Network, cause: str, effect: str) -> QuerySet[Statement]:
    """Every stored statement that pairs the two terms, whatever its stance."""
    if cause == effect:
        return Statement.objects.none()
    term_id = counts_of(network).vocabulary.id
    return network.statement_set.filter(
        cause_terms__contains=[term_id(cause)], effect_terms__contains=[term_id(effect)]
    ).order_by("pk")


def claims_by_stance(network: Network) -> list[tuple[str, int]]:
    """How many claims of each stance the harvest found, the asserted first."""
    found = network.report.get("claims") or {}
    return [(stance, found[stance]) for stance in ClaimStance if stance in found]


class CueGroup(NamedTuple):
    name: str
    edges: int
    evidences: int

    @property
    def distinct_share(self) -> float | None:
        return self.edges / self.evidences if self.evidences else None


def cue_groups(network: Network) -> list[CueGroup]:
    """The group with the most evidences comes first."""
    return sorted((CueGroup(**group) for group in network.groups), key=lambda g: -g.evidences)
