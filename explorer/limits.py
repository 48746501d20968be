"""How much one request may ask for, and how lists are cut to that.

Anyone can explore, so no limit grows with a network.
"""

from collections.abc import Iterable
from itertools import zip_longest
from typing import TypeVar

T = TypeVar("T")

MAX_ROWS = 1000
MAX_CHAINS = 50
MAX_SUGGESTIONS = 50
MAX_WORD_LENGTH = 200
MAX_TEXT_LENGTH = 1000
MAX_PARAGRAPH_LENGTH = 5000

# A list of concepts or of verdicts opens with this many.
FIRST_ROWS = 8
# Of a concept page's six lists, only one may be longer than this.
MAX_ROWS_BESIDE = 128
# An edge that was never seen offers this many that were.
NEAREST_EDGES = 8
# A term's statements are counted only while its summed count is no higher than this.
MAX_COUNTED_TOTAL = 50_000


def longer(rows: int) -> int:
    """The length that "Show more" asks for."""
    return min(4 * rows, MAX_ROWS)


def in_turn(lists: Iterable[Iterable[T]]) -> list[T]:
    """The first of each list, then the second of each, so that a short result has some of all."""
    return [row for turn in zip_longest(*lists) for row in turn if row is not None]
