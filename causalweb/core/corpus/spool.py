"""Statements wait on disk between the harvest and whoever stores them."""

import pickle
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, fields
from itertools import compress
from operator import attrgetter
from typing import IO

from causalweb.core.text import Statement

_values = attrgetter(*(field.name for field in fields(Statement)))


@dataclass(frozen=True, slots=True)
class SourcedStatement(Statement):
    """`hash` is a signed 64-bit number that depends on the sentence and the cue's place alone."""

    hash: int
    source: str


def pack(statements: Sequence[Statement], hashes: Sequence[int]) -> bytes:
    return pickle.dumps([(*_values(s), h) for s, h in zip(statements, hashes, strict=True)])


class Spool:
    def __init__(self, file: IO[bytes]) -> None:
        self._file = file
        self._offsets: list[int] = []

    def add(self, packed: bytes, *, kept: list[bool], source: str) -> None:
        self._offsets.append(self._file.tell())
        pickle.dump((packed, kept, source), self._file)

    def __iter__(self) -> Iterator[SourcedStatement]:
        for offset in self._offsets:
            self._file.seek(offset)
            packed, kept, source = pickle.load(self._file)
            for values in compress(pickle.loads(packed), kept):
                yield SourcedStatement(*(*values, source))
