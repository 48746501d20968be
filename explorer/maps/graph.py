"""Arrows between concepts: which of them to draw, and the chains and cycles that they make."""

from collections import defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from causalweb.core.claims import Relation
from causalweb.core.claims.lists import OUTWEIGHING


class Pin(NamedTuple):
    """An arrow that the reader asked for. It is drawn however few documents it has."""

    cause: str
    relation: Relation
    effect: str


class Arrow(NamedTuple):
    """One relation of a link, with the distinct documents that assert it."""

    cause: str
    relation: Relation
    effect: str
    documents: int

    @property
    def pin(self) -> Pin:
        return Pin(self.cause, self.relation, self.effect)

    @property
    def prevents(self) -> bool:
        return self.relation is Relation.PREVENTS

    @property
    def verb(self) -> str:
        return self.relation.verb


ArrowChain = tuple[Arrow, ...]


def strongest_first(arrows: Iterable[Arrow]) -> list[Arrow]:
    return sorted(arrows, key=lambda arrow: (-arrow.documents, arrow))


def outweighed(arrows: Iterable[Arrow]) -> set[Arrow]:
    """The arrows whose opposite, or whose reverse, has far more documents: mostly misreadings."""
    ranked = strongest_first(arrows)
    most = {(a.cause, a.effect, a.prevents): a.documents for a in reversed(ranked)}

    def against(arrow: Arrow) -> int:
        opposite = arrow.cause, arrow.effect, not arrow.prevents
        reverse = arrow.effect, arrow.cause, arrow.prevents
        return max(most.get(opposite, 0), most.get(reverse, 0))

    return {arrow for arrow in ranked if against(arrow) >= OUTWEIGHING * arrow.documents}


def shortcuts(arrows: Iterable[Arrow], pins: Iterable[Pin]) -> set[Arrow]:
    """The arrows that say "causes" where pinned arrows already lead, by way of other concepts.

    One whose reverse is pinned is none, since the map would then show only one direction.
    """
    paths = _shortest_paths((pin.cause, pin.effect) for pin in pins)
    return {
        arrow
        for arrow in arrows
        if arrow.relation is Relation.CAUSES
        and len(paths.get((arrow.cause, arrow.effect), ())) > 2
        and len(paths.get((arrow.effect, arrow.cause), ())) != 2
    }


def thinned(
    arrows: Sequence[Arrow], pins: Collection[Pin], *, floor: int, room: int
) -> tuple[list[Arrow], int]:
    """The pinned arrows, those that reach a floor, and the best of a concept that has no other.

    The floor rises until no more than `room` arrows are there by reaching it, and is returned too.
    """
    ranked = strongest_first(arrows)
    others = [arrow for arrow in ranked if arrow.pin not in pins]
    if len(others) > room:
        floor = max(floor, others[room].documents + 1)
    kept = [arrow for arrow in ranked if arrow.pin in pins or arrow.documents >= floor]
    linked = {end for arrow in kept for end in (arrow.cause, arrow.effect)}
    for arrow in others:
        if not linked >= {arrow.cause, arrow.effect}:
            kept.append(arrow)
            linked |= {arrow.cause, arrow.effect}
    return strongest_first(kept), floor


def strongest_chains(
    arrows: Iterable[Arrow], start: str, end: str, *, limit: int
) -> list[ArrowChain]:
    """Paths of up to three links, each as strong as its weakest.

    A direct link is always one. Others that hang on one document count only if all do.
    """
    onward: dict[str, dict[str, Arrow]] = defaultdict(dict)
    for arrow in strongest_first(arrows):
        onward[arrow.cause].setdefault(arrow.effect, arrow)
    chains = {
        stops: tuple(onward[cause][effect] for cause, effect in pairwise((start, *stops, end)))
        for stops in _stops(onward, start, end)
    }

    def is_detour(stops: tuple[str, ...]) -> bool:
        """One of its two stops makes as strong a chain by itself."""
        shorter = (chains[stop,] for stop in stops if len(stops) > 1 and (stop,) in chains)
        return any(strength(chain) >= strength(chains[stops]) for chain in shorter)

    ranked = sorted((chains[stops] for stops in chains if not is_detour(stops)), key=_weaker)
    floor = min(2, strength(ranked[0])) if ranked else 0
    direct = [chains[()]] if () in chains else []
    longer = [chain for chain in ranked if len(chain) > 1 and strength(chain) >= floor]
    return sorted((direct + longer)[:limit], key=_weaker)


def strength(chain: ArrowChain) -> int:
    return min(arrow.documents for arrow in chain)


def _weaker(chain: ArrowChain) -> tuple[object, ...]:
    return -strength(chain), len(chain), -sum(arrow.documents for arrow in chain), chain


def _stops(onward: dict[str, dict[str, Arrow]], start: str, end: str) -> Iterator[tuple[str, ...]]:
    if end in onward[start]:
        yield ()
    for first in onward[start].keys() - {start, end}:
        if end in onward[first]:
            yield (first,)
        for second in onward[first].keys() - {start, first, end}:
            if end in onward[second]:
                yield first, second


def cycles(arrows: Iterable[Arrow]) -> list[tuple[str, ...]]:
    """Short cycles that together hold every arrow on any cycle. Each ends where it starts."""
    pairs = sorted({(arrow.cause, arrow.effect) for arrow in arrows})
    paths = _shortest_paths(pairs)
    found: list[tuple[str, ...]] = []
    named: set[tuple[str, str]] = set()
    for cause, effect in pairs:
        if (cause, effect) not in named and (back := paths.get((effect, cause))):
            found.append((cause, *back))
            named.update(pairwise(found[-1]))
    return sorted(found, key=len)


def _shortest_paths(pairs: Iterable[tuple[str, str]]) -> dict[tuple[str, str], tuple[str, ...]]:
    """By their two ends, for all that have one."""
    onward: dict[str, list[str]] = {}
    for cause, effect in sorted(pairs):
        onward.setdefault(cause, []).append(effect)
    paths = {}
    for start in onward:
        queue: deque[tuple[str, ...]] = deque([(start,)])
        while queue:
            path = queue.popleft()
            if (start, path[-1]) not in paths:
                paths[start, path[-1]] = path
                queue.extend((*path, there) for there in onward.get(path[-1], ()))
    return paths
