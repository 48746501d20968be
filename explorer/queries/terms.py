"""Terms: finding the one that was typed, and its causes and effects in one network or in two."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypedDict, Unpack

import numpy as np

from causalweb.core.errors import InputError, NotFound, quoted
from causalweb.core.network import Edge, Edges, Role, Weights, neighbours
from causalweb.core.network.counts import Integers
from causalweb.core.network.floors import Floor, is_among, tiers, without_peoples
from causalweb.core.network.ranking import Figure, ranked
from causalweb.core.network.search import Lookup, look_up, sister_forms, total_count, whole_term
from causalweb.networks.corrections.queries import hidden_edges
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Network
from explorer.limits import MAX_ROWS, MAX_WORD_LENGTH, in_turn

# A question's terms by parameter: `term` alone, or `cause` and `effect`.
Terms = dict[str, str]

# The first fitted floor leaves about this many of a term's causes or effects.
_BEST_ATTESTED = 15


@dataclass(frozen=True)
class TermSuggestion:
    """`count` sums the term's edges, as cause and as effect."""

    term: str
    count: int


class UnknownTerm(NotFound):
    """A text is no term. `lookups` has all that were typed, by parameter, found or not."""

    def __init__(self, network: Network, lookups: dict[str, Lookup]) -> None:
        self.lookups = lookups
        self.failed = [lookup for lookup in lookups.values() if not lookup.term]
        super().__init__(" ".join(_in_words(network, lookup) for lookup in self.failed))

    @property
    def alike(self) -> list[Terms]:
        """The question, with terms that resemble what was typed."""
        return self._mended((name, t) for name, found in self._unknown for t in found.alike)

    @property
    def parts(self) -> list[Terms]:
        """The question, with one word of a phrase in the phrase's place."""
        parts = self._mended((name, t) for name, found in self._unknown for t in found.parts)
        return [terms for terms in parts if terms not in self.alike]

    @property
    def _unknown(self) -> list[tuple[str, Lookup]]:
        return [(name, lookup) for name, lookup in self.lookups.items() if not lookup.term]

    def _mended(self, changes: Iterable[tuple[str, str]]) -> list[Terms]:
        """Where both ends are unknown, the other takes its likeliest term, so one click does."""
        best = {name: next(iter(f.suggestions), f.typed) for name, f in self.lookups.items()}
        questions = (best | {name: term} for name, term in changes)
        return list({tuple(terms.values()): terms for terms in questions}.values())


def get_terms(network: Network, **typed: str) -> list[str]:
    """The term for each text, in the order given. The keywords name the question's parameters."""
    counts = counts_of(network)
    if any(len(t) > MAX_WORD_LENGTH and t not in counts.vocabulary for t in typed.values()):
        raise NotFound(f"{network.name} has no such term: it passes {MAX_WORD_LENGTH} characters.")
    lookups = {name: look_up(counts, text) for name, text in typed.items()}
    terms = [lookup.term for lookup in lookups.values() if lookup.term]
    if len(terms) < len(typed):
        raise UnknownTerm(network, lookups)
    return terms


def get_term(network: Network, typed: str) -> str:
    [term] = get_terms(network, term=typed)
    return term


def suggestions(network: Network, lookup: Lookup) -> list[TermSuggestion]:
    counts = counts_of(network)
    return [TermSuggestion(term, total_count(counts, term)) for term in lookup.suggestions]


def see_also(network: Network, term: str) -> list[str]:
    """A verb and its -ing noun are two terms, which a reader of either will want to know."""
    counts = counts_of(network)
    parts = counts.lexicon.parts_of_speech
    return [
        form for form in sister_forms(counts, term) if "verb" in parts(min(form, term, key=len))
    ]


def _in_words(network: Network, lookup: Lookup) -> str:
    message = f"{quoted(lookup.typed)} is not a term of {network.name}. {lookup.problem}"
    return f"{message} Try {', '.join(lookup.suggestions)}." if lookup.suggestions else message


class ListOptions(TypedDict):
    weights: Weights
    floor: Floor | None
    sort: str
    limit: int


@dataclass(frozen=True)
class NeighbourEdge(Edge):
    """An edge seen from one end. `term` is the other end, and `floor` that of its `tier`."""

    term: str
    tier: int
    floor: Floor


@dataclass(frozen=True)
class NeighbourList:
    """A term's causes or its effects: `role` is theirs.

    `floor` is the lowest that the results reach, and `passing` of the term's `edges` pass it.
    With `withholds`, some were left out for naming a people, and not for want of evidence.
    `hidden` counts the edges that staff hid, which the other figures leave out.
    """

    term: str
    role: Role
    floor: Floor
    edges: int
    passing: int
    withholds: bool
    hidden: int
    has_more: bool
    results: list[NeighbourEdge]

    @property
    def top(self) -> float:
        """The largest necessity or sufficiency listed, which scales the bars."""
        return max(max(edge.necessity, edge.sufficiency) for edge in self.results)


@dataclass(frozen=True)
class Placing:
    """An edge in one network. `rank` is its row in the term's longest list, if it has one."""

    rank: int | None = None
    count: int = 0
    strength: float = 0


@dataclass(frozen=True)
class ComparedTerm:
    role: Role
    term: str
    cause: str
    effect: str
    here: Placing
    there: Placing


@dataclass(frozen=True)
class ComparedList:
    rows: list[ComparedTerm]
    has_more: bool


@dataclass(frozen=True)
class _Listing:
    """All of a term's `edges` in one role, and enough `tiers` to fill a list, each in order.

    Those that staff hid are not among them, and `hidden` has their other ends.
    """

    edges: Edges
    hidden: list[str]
    listable: int
    tiers: list[tuple[Floor, Edges]]

    def terms(self, role: Role, limit: int) -> list[str]:
        reached = self.tiers if limit > _BEST_ATTESTED else self.tiers[:1]
        ids = np.concatenate([_ends(edges, role) for _, edges in reached])
        return [self.edges.network.vocabulary[term_id] for term_id in ids[:limit]]


def side_of(network: Network, term: str, role: Role, **asked: Unpack[ListOptions]) -> NeighbourList:
    listing, floor, limit = _listing(network, term, role, asked), asked["floor"], asked["limit"]
    results: list[NeighbourEdge] = []
    for number, (applied, edges) in enumerate(listing.tiers, 1):
        results += [
            NeighbourEdge(**vars(edge), term=getattr(edge, role), tier=number, floor=applied)
            for edge in edges[: limit - len(results)]
        ]
    passing = sum(len(edges) for _, edges in listing.tiers)
    return NeighbourList(
        term=term,
        role=role,
        floor=applied,
        edges=len(listing.edges),
        passing=passing,
        withholds=not floor and passing < len(applied.admit(listing.edges)),
        hidden=len(listing.hidden),
        has_more=limit < MAX_ROWS and len(results) < listing.listable,
        results=results,
    )


def compare(
    networks: tuple[Network, Network], term: str, role: Role, **asked: Unpack[ListOptions]
) -> ComparedList:
    """The first `limit` neighbours in either network, with where each stands in both."""
    if networks[0] == networks[1]:
        raise InputError(f"Cannot compare {networks[0]} with itself. Choose another network.")
    limit, asked["limit"] = asked["limit"], MAX_ROWS
    listings = [_listing(n, whole_term(counts_of(n), term), role, asked) for n in networks]

    # A row for an edge that one network hides would say that it had never seen it.
    left_out = {*listings[0].hidden, *listings[1].hidden}

    def leading(length: int) -> list[str]:
        terms = in_turn(listing.terms(role, length) for listing in listings)
        return list(dict.fromkeys(other for other in terms if other not in left_out))

    # The default lists may differ in length, and what fills up the shorter must follow both.
    others = list(dict.fromkeys(leading(min(limit, _BEST_ATTESTED)) + leading(limit)))
    here, there = (_placings(listing, role, others) for listing in listings)
    rows = [
        ComparedTerm(
            role=role,
            term=other,
            cause=other if role is Role.CAUSE else term,
            effect=term if role is Role.CAUSE else other,
            here=here.get(other, Placing()),
            there=there.get(other, Placing()),
        )
        for other in others
    ]
    return ComparedList(rows, has_more=len(rows) < len(leading(MAX_ROWS)))


def _listing(network: Network, term: str, role: Role, asked: ListOptions) -> _Listing:
    """A short list keeps to the best attested, and a longer one is filled from lower tiers."""
    own_role = Role.EFFECT if role is Role.CAUSE else Role.CAUSE
    edges = neighbours(counts_of(network), term, own_role, asked["weights"])
    is_hidden = is_among(edges, hidden_edges(network))
    edges, hidden = edges[~is_hidden], [getattr(edge, role) for edge in edges[is_hidden]]
    floor = asked["floor"]
    listable = floor.admit(edges) if floor else without_peoples(edges, term)
    reached, rows = [], 0
    for applied, added in tiers(listable, floor, keep=_BEST_ATTESTED):
        reached.append((applied, ranked(added, Figure(asked["sort"]))))
        rows += len(added)
        if asked["limit"] <= max(rows, _BEST_ATTESTED):
            break
    return _Listing(edges, hidden, len(listable), reached)


def _placings(listing: _Listing, role: Role, terms: list[str]) -> dict[str, Placing]:
    edges = listing.edges
    ids = [edges.network.vocabulary.id(term) for term in terms]
    ranks = {term: rank for rank, term in enumerate(listing.terms(role, MAX_ROWS), 1)}
    found = {getattr(edge, role): edge for edge in edges[np.isin(_ends(edges, role), ids)]}
    return {t: Placing(ranks.get(t), edge.count, edge.strength) for t, edge in found.items()}


def _ends(edges: Edges, role: Role) -> Integers:
    return edges.causes if role is Role.CAUSE else edges.effects
