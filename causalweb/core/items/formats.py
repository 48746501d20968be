"""Telling a file's format by its content, and gathering the items of one file or several."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path

from causalweb.core.errors import InputError, quoted
from causalweb.core.files import open_text
from causalweb.core.items import conceptnet, copa, semeval, tabular
from causalweb.core.items.kinds import AnyItem, ChoiceItem, DirectionItem, Kind, Records
from causalweb.core.progress import Progress, silent
from causalweb.core.tables import Account, Choices, Match
from causalweb.core.tables.account import account_of, joined
from causalweb.core.tables.reader import is_text

MAX_ITEMS = 1_000_000

# Each benchmark's own format: a test of the file's first lines that are not blank, and its reader.
_FORMATS = {
    "COPA XML": (copa.recognises, copa.read),
    "SemEval-2010 task 8": (semeval.recognises, semeval.read),
    "ConceptNet 5 dump": (conceptnet.recognises_dump, conceptnet.read_dump),
    "ConceptNet 4": (conceptnet.recognises_statements, conceptnet.read_statements),
    "ConceptNet triples": (conceptnet.recognises_triples, conceptnet.read_triples),
}


@dataclass(frozen=True)
class ItemsRead:
    """The items that were read, and an account of how."""

    items: tuple[AnyItem, ...]
    account: Account

    @property
    def kind(self) -> Kind:
        return self.items[0].kind

    @property
    def format(self) -> str:
        return self.account["format"]

    @property
    def left_out(self) -> Mapping[str, int]:
        """How many records were left out for each reason."""
        return self.account["left_out"]


def read_items(
    path: Path,
    *more: Path,
    kind: Kind | None = None,
    columns: Mapping[str, str] | None = None,
    sheet: str = "",
    count_from: int | None = None,
    limit: int | None = None,
    progress: Progress = silent,
) -> ItemsRead:
    """The items of a file, or of several joined. There is at least one, and ids are unique.

    `columns` gives a table's column for each part of an item that has no usual name. With a
    `limit`, each file is read only until it has given that many items.
    """
    choices = Choices(columns=columns or {}, shape=kind or "", sheet=sheet, count_from=count_from)
    readings: dict[Path, ItemsRead] = {}
    for file in (path, *more):
        progress(f"Reading {file.name}")
        readings[file] = reading = _gather(file, *_open(file, choices), limit, progress)
        if reading.kind is not (wanted := kind or readings[path].kind):
            problem = f"it holds {reading.kind} items, where {wanted} items are wanted."
            raise InputError(problem, path=file)
    return _join(readings) if more else readings[path]


def match_table(path: Path, choices: Choices) -> Match | None:
    """The file's columns, unless it is in a benchmark's own format."""
    return None if _format_of(path) and not choices.columns else tabular.match_items(path, choices)


def _format_of(path: Path) -> str | None:
    if not is_text(path):
        return None
    with open_text(path) as text:
        head = list(islice(filter(str.strip, text.read(16_384).splitlines()), 20))
    return next((name for name, (fits, _) in _FORMATS.items() if head and fits(head)), None)


def _open(path: Path, choices: Choices) -> tuple[Account, Records]:
    if not choices.columns and (name := _format_of(path)):
        _, read = _FORMATS[name]
        return account_of(name), read(path)
    match = tabular.match_items(path, choices)
    return match.account(), tabular.read(match)


def _gather(
    path: Path, account: Account, records: Records, limit: int | None, progress: Progress
) -> ItemsRead:
    found: dict[str, tuple[int, AnyItem]] = {}
    left_out = Counter(account["left_out"])
    for done, (line, item) in enumerate(records, 1):
        if done % 10_000 == 0:
            progress(f"Reading {path.name}", done)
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
            f" Left out of this {account['format']}: {reasons}." if reasons else ""
        )
        raise InputError(problem, path=path)
    items = tuple(_with_usual_tags(item) for _, item in found.values())
    return ItemsRead(items, account | {"left_out": dict(left_out)})


def _with_usual_tags(item: AnyItem) -> AnyItem:
    """The item with the tags that follow from its text, whatever format it came in."""
    match item:
        case ChoiceItem():
            tag = f"asks-for-{item.asks_for}"
        case DirectionItem() if len(f"{item.first} {item.second}".split()) == 2:
            tag = "single-word"
        case _:
            return item
    return item if tag in item.tags else replace(item, tags=(*item.tags, tag))


def _join(readings: Mapping[Path, ItemsRead]) -> ItemsRead:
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
    account = joined([reading.account for reading in readings.values()])
    return ItemsRead(tuple(items), account | {"left_out": dict(left_out)})


def _prefixes(paths: Sequence[Path]) -> list[str]:
    stems = ["-".join(path.name.partition(".")[0].split())[:40] for path in paths]
    return stems if len(set(stems)) == len(stems) else [str(n + 1) for n in range(len(stems))]


def _check_count(count: int, path: Path) -> None:
    if count > MAX_ITEMS:
        raise InputError(f"a dataset may have {MAX_ITEMS:,} items at most. Split it.", path=path)
