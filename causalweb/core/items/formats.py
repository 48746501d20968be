"""Telling a file's format by its content, and gathering the items of one file or several."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import Protocol

from causalweb.core.errors import InputError, quoted
from causalweb.core.files import open_bytes
from causalweb.core.items import (
    conceptnet4,
    conceptnet5,
    conceptnet_triples,
    copa,
    semeval,
    tabular,
)
from causalweb.core.items.kinds import AnyItem, Kind
from causalweb.core.items.reading import Records, with_usual_tags
from causalweb.core.progress import Progress, silent

MAX_ITEMS = 1_000_000


class _Reader(Protocol):
    NAME: str

    def recognises(self, head: list[str]) -> bool: ...

    def read(self, path: Path) -> Records: ...


_READERS: tuple[_Reader, ...] = (copa, semeval, conceptnet5, conceptnet4, conceptnet_triples)


@dataclass(frozen=True)
class Reading:
    """The items that were read, and how many records were left out for each reason."""

    format: str
    items: tuple[AnyItem, ...]
    left_out: Mapping[str, int]

    @property
    def kind(self) -> Kind:
        return self.items[0].kind


def read_items(
    path: Path,
    *more: Path,
    kind: Kind | None = None,
    columns: Mapping[str, str] | None = None,
    limit: int | None = None,
    progress: Progress = silent,
) -> Reading:
    """The items of a file, or of several joined. There is at least one, and ids are unique.

    `columns` gives a table's column for each part of an item that has no usual name. With a
    `limit`, each file is read only until it has given that many items.
    """
    readings: dict[Path, Reading] = {}
    for file in (path, *more):
        readings[file] = reading = _gather(file, *_open(file, kind, columns or {}), limit, progress)
        if reading.kind is not (wanted := kind or readings[path].kind):
            problem = f"it holds {reading.kind} items, where {wanted} items are wanted."
            raise InputError(problem, path=file)
    return _join(readings) if more else readings[path]


def is_table(path: Path) -> bool:
    """Whether the file is read as a table, with columns to match: it is in no other format."""
    return _reader(path) is None


def _reader(path: Path) -> _Reader | None:
    with open_bytes(path) as stream:
        start = stream.read(16_384).decode("utf-8-sig", "replace")
    head = list(islice(filter(str.strip, start.splitlines()), 20))
    return next((reader for reader in _READERS if reader.recognises(head)), None)


def _open(path: Path, kind: Kind | None, columns: Mapping[str, str]) -> tuple[str, Records]:
    if not columns and (reader := _reader(path)):
        return reader.NAME, reader.read(path)
    return tabular.NAME, tabular.read(path, kind, columns)


def _gather(
    path: Path, name: str, records: Records, limit: int | None, progress: Progress
) -> Reading:
    progress(step := f"Reading {path.name}")
    found: dict[str, tuple[int, AnyItem]] = {}
    left_out: Counter[str] = Counter()
    for done, (line, item) in enumerate(records, 1):
        if done % 10_000 == 0:
            progress(step, done)
        if isinstance(item, str):
            left_out[item] += 1
        elif item.key not in found:
            found[item.key] = line, item
            _check_count(len(found), path)
            if len(found) == limit:
                break
        elif found[item.key][1] == item:
            left_out["repeats an earlier item and its id"] += 1
        else:
            problem = (
                f"the id {quoted(item.key)} is already that of another item, on line "
                f"{found[item.key][0]}. Give each item an id of its own, or match no column to id."
            )
            raise InputError(problem, path=path, line=line)
    if not found:
        reasons = "; ".join(f"{count:,} {reason}" for reason, count in left_out.items())
        problem = "it holds no items." + (
            f" Left out of this {name}: {reasons}." if reasons else ""
        )
        raise InputError(problem, path=path)
    return Reading(name, tuple(with_usual_tags(item) for _, item in found.values()), dict(left_out))


def _join(readings: Mapping[Path, Reading]) -> Reading:
    """One reading of them all. If ids clash, each is prefixed with its file's name."""
    distinct: dict[Path, tuple[AnyItem, ...]] = {}
    left_out: Counter[str] = Counter()
    for path, reading in readings.items():
        left_out.update(reading.left_out)
        if reading.items in distinct.values():
            left_out["repeats an earlier file"] += len(reading.items)
        else:
            distinct[path] = reading.items
            _check_count(sum(map(len, distinct.values())), path)
    items = [item for group in distinct.values() for item in group]
    if len({item.key for item in items}) < len(items):
        groups = zip(_prefixes(list(distinct)), distinct.values(), strict=True)
        items = [replace(i, key=f"{prefix}:{i.key}") for prefix, group in groups for i in group]
    names = dict.fromkeys(reading.format for reading in readings.values())
    return Reading(", ".join(names), tuple(items), dict(left_out))


def _prefixes(paths: Sequence[Path]) -> list[str]:
    stems = ["-".join(path.name.partition(".")[0].split())[:40] for path in paths]
    return stems if len(set(stems)) == len(stems) else [str(n + 1) for n in range(len(stems))]


def _check_count(count: int, path: Path) -> None:
    if count > MAX_ITEMS:
        raise InputError(f"a dataset may have {MAX_ITEMS:,} items at most. Split it.", path=path)
