from collections.abc import Iterable
from itertools import zip_longest
from typing import TypeVar

Row = TypeVar("Row")


def in_turn(lists: Iterable[Iterable[Row]]) -> list[Row]:
    """The first of each list, then the second of each, so that a short result has some of all."""
    return [row for turn in zip_longest(*lists) for row in turn if row is not None]
