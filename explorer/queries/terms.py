"""Terms: finding the one that was typed, and its causes and effects in one network or in two."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import TypedDict, Unpack

import numpy as np

from causalweb.core.errors import InputError, NotFound, quoted
from causalweb.core.network import Edge, Edges, Role, Weights, neighbours
from causalweb.core.network.floors import Floor, is_among, tiers, without_peoples
from causalweb.core.network.ranking import Figure, ranked
from causalweb.core.network.search import Lookup, look_up, sister_forms, whole_term
from causalweb.networks.corrections.queries import hidden_edges
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Network
from causalweb.systems.withholding import Withheld
from explorer.limits import MAX_ROWS, MAX_WORD_LENGTH, in_turn

# A question's terms by parameter: `term` alone, or `cause` and `effect`.
Terms = dict[str, str]

# The first fitted floor leaves about this many of a term's causes or effects.
_BEST_ATTESTED = 15


class UnknownTerm(NotFound):
    """A text is no term. `lookups` has all that were typed, by parameter, found or not."""

    def __init__(self, network: Network, lookups: dict[str, Lookup]) -> None:
        self.lookups = lookups
        self.failed = [lookup for lookup in lookups.values() if not lookup.term]
        super().__init__(" ".join(_in_words(network, lookup) for lookup in self.failed))

    @property
    def alike(self) -> list[Terms]:
        """The question, with terms that resemble what was typed."""
        return self._mended(lambda lookup: lookup.alike)

    @property
    def parts(self) -> list[Terms]:
        """The question, with one word of a phrase in the phrase's place."""
        return [t for t in self._mended(lambda lookup: lookup.parts) if t not in self.alike]

    def _mended(self, offers: Callable[[Lookup], Iterable[str]]) -> list[Terms]:
        """Where both ends are unknown, the other takes its likeliest term, so one click does."""
        best = {name: next(iter(f.suggestions), f.typed) for name, f in self.lookups.items()}
        unknown = {name: lookup for name, lookup in self.lookups.items() if not lookup.term}
        questions = (best | {name: term} for name in unknown for term in offers(unknown[name]))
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
    withheld: Withheld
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

    `floor` is the lowest that the results reach, and `passing` of `all_edges` pass it.
    With `withholds`, some were left out for naming a people, and not for want of evidence.
    `hidden` has the other ends of the edges that staff hid, which the other fields leave out.
    """

    term: str
    role: Role
    floor: Floor
    all_edges: Edges
    passing: int
    withholds: bool
    hidden: list[str]
    has_more: bool
    results: list[NeighbourEdge]

    @property
    def edges(self) -> int:
        return len(self.all_edges)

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


def side_of(network: Network, term: str, role: Role, **asked: Unpack[ListOptions]) -> NeighbourList:
    """A short list keeps to the best attested, and a longer one is filled from lower tiers."""
    floor, limit = asked["floor"], asked["limit"]
    own_role = Role.EFFECT if role is Role.CAUSE else Role.CAUSE
    edges = neighbours(counts_of(network), term, own_role, asked["weights"])
    edges = asked["withheld"].without(network, edges)
    is_hidden = is_among(edges, hidden_edges(network))
    edges, hidden = edges[~is_hidden], [getattr(edge, role) for edge in edges[is_hidden]]
    listable = floor.admit(edges) if floor else without_peoples(edges, term)
    results: list[NeighbourEdge] = []
    passing = 0
    for number, (applied, added) in enumerate(tiers(listable, floor, keep=_BEST_ATTESTED), 1):
        results += [
            NeighbourEdge(**vars(edge), term=getattr(edge, role), tier=number, floor=applied)
            for edge in ranked(added, Figure(asked["sort"]))[: limit - len(results)]
        ]
        passing += len(added)
        if limit <= max(passing, _BEST_ATTESTED):
            break
    return NeighbourList(
        term=term,
        role=role,
        floor=applied,
        all_edges=edges,
        passing=passing,
        withholds=not floor and passing < len(applied.admit(edges)),
        hidden=hidden,
        has_more=limit < MAX_ROWS and len(results) < len(listable),
        results=results,
    )


def compare(
    networks: tuple[Network, Network], term: str, role: Role, **asked: Unpack[ListOptions]
) -> ComparedList:
    """The first `limit` neighbours in either network, with where each stands in both."""
    if networks[0] == networks[1]:
        raise InputError(
            f"Cannot compare {networks[0]} with itself. Choose another network.", field="other"
        )
    limit, asked["limit"] = asked["limit"], MAX_ROWS
    sides = [side_of(n, whole_term(counts_of(n), term), role, **asked) for n in networks]

    # A row for an edge that one network hides would say that it had never seen it.
    left_out = {*sides[0].hidden, *sides[1].hidden}

    def leading(length: int) -> list[str]:
        edges = in_turn(side.results[:length] for side in sides)
        reached = (edge.term for edge in edges if edge.tier == 1 or length > _BEST_ATTESTED)
        return list(dict.fromkeys(other for other in reached if other not in left_out))

    # The default lists may differ in length, and what fills up the shorter must follow both.
    others = list(dict.fromkeys(leading(min(limit, _BEST_ATTESTED)) + leading(limit)))
    here, there = (_placings(side, others) for side in sides)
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


def _placings(side: NeighbourList, terms: list[str]) -> dict[str, Placing]:
    edges, role = side.all_edges, side.role
    ends = edges.causes if role is Role.CAUSE else edges.effects
    ids = [edges.network.vocabulary.id(term) for term in terms]
    ranks = {edge.term: rank for rank, edge in enumerate(side.results, 1)}
    found = {getattr(edge, role): edge for edge in edges[np.isin(ends, ids)]}
    return {t: Placing(ranks.get(t), edge.count, edge.strength) for t, edge in found.items()}
