"""Boxes in columns from cause to effect, and ways between them that touch no box.

These are the four steps of a layered drawing: break the cycles, choose columns, order each column,
and choose heights. Nothing is random, so one map always looks the same.
"""

from bisect import bisect_right, insort
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from graphlib import TopologicalSorter
from itertools import accumulate, pairwise
from typing import NamedTuple

MARGIN = 16
_BOX_GAP, _WAY_GAP, _PORT_GAP = 16, 11, 14
_NARROWEST_GAP, _WIDEST_GAP = 64, 170
# A gap between columns is this share of the greatest height that a way climbs in it.
_RUN = 0.7
_SWEEPS = 8

Point = tuple[float, float]
Pair = tuple[str, str]


class Box(NamedTuple):
    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class Layout:
    """A way leads from its cause's side to its effect's. From its first point to its second it
    crosses a gap between columns, to the third it runs level through one, and so on by turns."""

    width: float
    height: float
    boxes: dict[str, Box]
    ways: list[list[Point]]


@dataclass(eq=False)
class _Slot:
    """A place in a column: a box, or without a width a way that passes. `y` is its middle."""

    column: int
    width: float = 0
    height: float = 0
    y: float = 0
    before: list["_Slot"] = field(default_factory=list)
    after: list["_Slot"] = field(default_factory=list)


def lay_out(sizes: Mapping[str, Point], pairs: Sequence[Pair]) -> Layout:
    """`sizes` are the boxes' least. Of a cycle's pairs, the last is the one that runs backwards."""
    forward = _forward(list(sizes), pairs)
    slots = {name: _Slot(n, *sizes[name]) for name, n in _columns(list(sizes), forward).items()}
    tracks = [_track(slots[left], slots[right]) for left, right in forward]
    columns: list[list[_Slot]] = [[] for _ in range(1 + max(s.column for s in slots.values()))]
    for slot in (*slots.values(), *(slot for track in tracks for slot in track[1:-1])):
        columns[slot.column].append(slot)
    for slot in slots.values():
        slot.height = max(slot.height, _PORT_GAP * max(len(slot.before), len(slot.after)) + 10)
    _order(columns)
    height = _settle(columns)

    widths = [max(slot.width for slot in column) for column in columns]
    strides = (width + _gap_after(column) for width, column in zip(widths, columns, strict=True))
    lefts = list(accumulate(strides, initial=MARGIN))[:-1]
    boxes = {
        name: Box(lefts[slot.column], slot.y - slot.height / 2, widths[slot.column], slot.height)
        for name, slot in slots.items()
    }
    ways = []
    for track, start, end in zip(tracks, _ports(tracks, 0, 1), _ports(tracks, -1, -2), strict=True):
        heights = [start, *(slot.y for slot in track[1:-1]), end]
        ways.append(
            [
                (lefts[slot.column] + across, y)
                for slot, y in zip(track, heights, strict=True)
                for across in (0, widths[slot.column])
            ][1:-1]
        )
    ways = [way if a == b else way[::-1] for way, a, b in zip(ways, pairs, forward, strict=True)]
    return Layout(lefts[-1] + widths[-1] + MARGIN, height, boxes, ways)


def _forward(names: list[str], pairs: Sequence[Pair]) -> list[Pair]:
    """The pairs, with each turned round that would close a cycle."""
    reach = {name: {name} for name in names}
    forward = []
    for cause, effect in pairs:
        left, right = (effect, cause) if cause in reach[effect] else (cause, effect)
        forward.append((left, right))
        for reached in reach.values():
            if left in reached:
                reached |= reach[right]
    return forward


def _columns(names: list[str], forward: list[Pair]) -> dict[str, int]:
    """Each stands right after its last cause, unless moving on would shorten more ways."""
    before = {name: [left for left, right in forward if right == name] for name in names}
    after = {name: [right for left, right in forward if left == name] for name in names}
    order = list(TopologicalSorter(before).static_order())
    columns = dict.fromkeys(names, 0)
    for name in order:
        columns[name] = max((columns[left] + 1 for left in before[name]), default=0)
    for name in reversed(order):
        if len(after[name]) > len(before[name]):
            columns[name] = min(columns[right] for right in after[name]) - 1
    used = sorted(set(columns.values()))
    return {name: used.index(column) for name, column in columns.items()}


def _track(left: _Slot, right: _Slot) -> list[_Slot]:
    track = [left, *(_Slot(column) for column in range(left.column + 1, right.column)), right]
    for one, following in pairwise(track):
        one.after.append(following)
        following.before.append(one)
    return track


def _order(columns: list[list[_Slot]]) -> None:
    """Sort each column by its neighbours' places, to and fro, and keep what crosses least."""
    for column in columns:
        _number(column)
    tried = []
    for sweep in range(_SWEEPS):
        is_back = sweep % 2
        for column in columns[::-1] if is_back else columns:
            column.sort(key=lambda slot: _mean(slot.after if is_back else slot.before, slot.y))
            _number(column)
        tried.append((sum(map(_crossings, columns)), [column.copy() for column in columns]))
    columns[:] = min(tried, key=lambda attempt: attempt[0])[1]


def _number(column: list[_Slot]) -> None:
    for place, slot in enumerate(column):
        slot.y = (place + 0.5) / len(column)


def _mean(slots: list[_Slot], default: float) -> float:
    return sum(slot.y for slot in slots) / len(slots) if slots else default


def _crossings(column: list[_Slot]) -> int:
    """Among the ways from this column to the next."""
    count = 0
    ends: list[float] = []
    for slot in column:
        for y in sorted(following.y for following in slot.after):
            count += len(ends) - bisect_right(ends, y)
            insort(ends, y)
    return count


def _settle(columns: list[list[_Slot]]) -> float:
    """Move every slot towards its neighbours, and give the drawing's height."""
    for column in columns:
        _place(column, [0] * len(column))
    for sweep in range(_SWEEPS):
        for column in columns[::-1] if sweep % 2 else columns:
            _place(column, [_mean(slot.before + slot.after, slot.y) for slot in column])
    top = min(column[0].y - column[0].height / 2 for column in columns)
    for column in columns:
        for slot in column:
            slot.y += MARGIN - top
    return max(column[-1].y + column[-1].height / 2 for column in columns) + MARGIN


def _place(column: list[_Slot], wishes: Sequence[float]) -> None:
    """As near to the wished heights as order and gaps allow: slots that would touch move as one."""
    offsets = [0.0]
    for upper, lower in pairwise(column):
        gap = _BOX_GAP if upper.width or lower.width else _WAY_GAP
        offsets.append(offsets[-1] + gap + (upper.height + lower.height) / 2)
    runs: list[tuple[float, int]] = []
    for wish, offset in zip(wishes, offsets, strict=True):
        total, count = wish - offset, 1
        while runs and runs[-1][0] / runs[-1][1] > total / count:
            more, others = runs.pop()
            total, count = total + more, count + others
        runs.append((total, count))
    shifts = (total / count for total, count in runs for _ in range(count))
    for slot, offset, shift in zip(column, offsets, shifts, strict=True):
        slot.y = offset + shift


def _gap_after(column: list[_Slot]) -> float:
    climbs = (abs(slot.y - following.y) for slot in column for following in slot.after)
    return min(max(_RUN * max(climbs, default=0), _NARROWEST_GAP), _WIDEST_GAP)


def _ports(tracks: list[list[_Slot]], own: int, beside: int) -> list[float]:
    """The height at which each track meets the box at one of its ends, so that none cross there."""
    sharing: dict[_Slot, list[int]] = {}
    for number in sorted(range(len(tracks)), key=lambda number: tracks[number][beside].y):
        sharing.setdefault(tracks[number][own], []).append(number)
    ports = [0.0] * len(tracks)
    for box, numbers in sharing.items():
        for place, number in enumerate(numbers):
            ports[number] = box.y + (place - (len(numbers) - 1) / 2) * _PORT_GAP
    return ports
