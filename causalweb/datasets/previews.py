"""What an upload would give, shown before anything is stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from causalweb.core.errors import InputError
from causalweb.core.items import Kind, Reading, digest, read_items
from causalweb.core.items.columns import PARTS, likely_kind, usual_columns
from causalweb.core.items.formats import is_table
from causalweb.core.tables import Table, read_table
from causalweb.datasets import catalog, imports, queries
from causalweb.datasets.models import Dataset, Details
from causalweb.web.uploads import without_folders

SHOWN = 10


@dataclass
class Preview:
    """`columns` has every part of the kind: its column in `table`, or "" for none.

    A large upload is read only as far as it is shown, and is then not `whole`.
    """

    whole: bool
    table: Table | None = None
    kind: Kind | None = None
    columns: dict[str, str] = field(default_factory=dict)
    reading: Reading | None = None
    problem: str = ""
    known: Details = field(default_factory=Details)
    twin: Dataset | None = None

    @property
    def labelled(self) -> int:
        return sum(item.label is not None for item in self.reading.items) if self.reading else 0


def preview(paths: Sequence[Path], chosen: Mapping[str, str]) -> Preview:
    """`chosen` may hold a kind, and a column for any part. The rest is guessed."""
    seen = Preview(whole=imports.is_quick(paths))
    try:
        if all(map(is_table, paths)):
            seen.table = read_table(paths[0])
            seen.kind, seen.columns = _matching(seen.table, chosen)
        limit = None if seen.whole else SHOWN
        seen.reading = read_items(*paths, kind=seen.kind, columns=seen.columns, limit=limit)
    except InputError as error:
        seen.problem = without_folders(str(error))
    if seen.reading and seen.whole:
        content = digest(seen.reading.items)
        seen.known, seen.twin = catalog.known_details(content), queries.with_digest(content)
    return seen


def _matching(table: Table, chosen: Mapping[str, str]) -> tuple[Kind, dict[str, str]]:
    usual = usual_columns(table)
    kinds = {kind.value: kind for kind in Kind}
    kind = kinds.get(chosen.get("kind", "")) or likely_kind(usual) or Kind.PAIR
    return kind, {part: chosen.get(part, usual.get(part, "")) for part in PARTS[kind]}
