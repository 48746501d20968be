"""What the readers of items share: what they yield, and the <e1> and <e2> marks in a sentence."""

import re
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from causalweb.core.errors import InputError
from causalweb.core.items.kinds import AnyItem, DirectionItem, Span

# A reader gives, for each record, its line and its item, or else the reason it is left out.
Records = Iterator[tuple[int, AnyItem | str]]

_MARK = re.compile(r"</?e[12]>")
_MARK_ORDERS = (["<e1>", "</e1>", "<e2>", "</e2>"], ["<e2>", "</e2>", "<e1>", "</e1>"])


class Format(NamedTuple):
    """A benchmark's own file format. `recognises` is given the first lines that are not blank."""

    name: str
    recognises: Callable[[list[str]], bool]
    read: Callable[[Path], Records]


def is_marked(sentence: str) -> bool:
    return bool(_MARK.search(sentence))


def unmark(marked: str) -> tuple[str, tuple[Span, Span]]:
    """A sentence without its <e1> and <e2> marks, and the two spans that they enclosed."""
    if (marks := _MARK.findall(marked)) not in _MARK_ORDERS:
        raise InputError("the sentence must mark <e1>one segment</e1> and <e2>another</e2>.")
    pieces = _MARK.split(marked)
    at = {mark: len("".join(pieces[:number])) for number, mark in enumerate(marks, 1)}
    return "".join(pieces), ((at["<e1>"], at["</e1>"]), (at["<e2>"], at["</e2>"]))


def mark(item: DirectionItem) -> str:
    """The reverse of `unmark`."""
    return "".join(f"<e{n}>{text}</e{n}>" if n else text for text, n in item.pieces())
