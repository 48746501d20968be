"""Every seeded choice of a study, with no database. The same seed chooses the same anywhere."""

import hashlib
import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TypeVar

T = TypeVar("T")

# A judge's next item is among this many positions from the first that is left for them. Items are
# thus finished roughly in order, and a study that is stopped early has whole items to analyse.
WINDOW = 50


@dataclass(frozen=True)
class Candidate:
    """An item with a free place, and the judges who hold its other places."""

    task_id: int
    position: int
    holders: list[int]


def draw(*seeds: object) -> int:
    """A number that looks random, and depends on nothing but the seeds."""
    return int.from_bytes(hashlib.blake2b(repr(seeds).encode(), digest_size=8).digest())


def shuffled(values: Iterable[T], *seeds: object) -> list[T]:
    return sorted(values, key=lambda value: draw(*seeds, value))


def pick(candidates: Sequence[Candidate], partners: Mapping[int, int], *seeds: object) -> Candidate:
    """The candidate that best evens out how many items the judge shares with each other judge.

    Always filling the first free place would pair the same judges again and again, and leave
    others with no item in common to agree on.
    """
    window = [each for each in candidates if each.position < candidates[0].position + WINDOW]
    others = partners.keys() | {judge for each in window for judge in each.holders}
    usual = sum(partners.values()) / max(len(others), 1)

    def excess(candidate: Candidate) -> float:
        return sum(partners.get(judge, 0) - usual for judge in candidate.holders)

    least = min(map(excess, window))
    best = [each for each in window if excess(each) == least]
    return best[draw(*seeds) % len(best)]


def nth_position(n: int, size: int, *seeds: object) -> int:
    """The nth position of a seeded permutation of `size` positions, without listing them all."""
    stride = next(s for s in count(draw(*seeds, "stride") % size) if math.gcd(s, size) == 1)
    return (draw(*seeds, "start") + n * stride) % size


def check_is_due(answered: int, checked: int, every: int, *seeds: object) -> bool:
    """Each run of `every` items has one check, at a place that the judge cannot foresee."""
    return answered > checked * every + draw(*seeds, checked) % every
