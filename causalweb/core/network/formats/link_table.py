"""A table with a row for each link and relation. It is written, not read."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from causalweb.core.claims import ClaimStance
from causalweb.core.claims.links import BATCH, RELATIONS, STANCES, Links
from causalweb.core.errors import InputError
from causalweb.core.files import ending, write_bytes
from causalweb.core.progress import Progress, counted, silent
from causalweb.core.tables import write_table

if TYPE_CHECKING:
    from pyarrow import Table

VERSION = 1
ENDINGS = (".csv", ".tsv", ".parquet")

# A correction in words, and the numbers of the claims that it bears on.
Note = tuple[str, Sequence[int]]


def write_links(
    links: Links, path: Path, *, notes: Sequence[Note] = (), progress: Progress = silent
) -> None:
    """With `notes`, a last column `correction` has those that bear on each row."""
    check_ending(path)
    table = _table(links, notes)
    with write_bytes(path) as stream:
        if ending(path) == ".parquet":
            import pyarrow.parquet  # slow to import

            about = {"causalweb": json.dumps({"version": VERSION, "table": "links"})}
            table = table.replace_schema_metadata(about)
            pyarrow.parquet.write_table(table, stream, compression="zstd")
        else:
            cells = (row.values() for batch in table.to_batches(BATCH) for row in batch.to_pylist())
            rows = counted(map(tuple, cells), progress, "Writing links", len(table))
            write_table(stream, table.column_names, rows, ending(path))


def check_ending(path: Path) -> None:
    if ending(path) not in ENDINGS:
        raise InputError(f"a table of links ends in one of {', '.join(ENDINGS)}.", path=path)


def _table(links: Links, notes: Sequence[Note]) -> "Table":
    import pyarrow.compute

    link = np.unique(links.pairs, return_inverse=True)[1]
    row = np.unique(link * len(RELATIONS) + links.column("relation"), return_inverse=True)[1]
    stance, document = links.column("stance"), links.column("document")
    keys = links.documents["key"].to_numpy()[document]

    def documents(chosen: NDArray[np.bool_]) -> NDArray[np.intp]:
        distinct = np.unique(np.stack([row[chosen], keys[chosen]]), axis=1)
        return np.bincount(distinct[0], minlength=row.max() + 1)

    no_url = np.asarray(pyarrow.compute.equal(links.documents["url"], ""))[document]
    no_title = np.asarray(pyarrow.compute.equal(links.documents["title"], ""))[document]
    order = np.lexsort((no_title, no_url, stance, -links.column("is_source"), row))
    first = links.claims.take(order[np.unique(row[order], return_index=True)[1]])
    source = links.documents.take(first["document"])
    asserted = stance == STANCES.index(ClaimStance.ASSERTED)
    return pyarrow.table(
        {
            "cause": links.concepts.take(first["cause"]),
            "relation": pyarrow.array(RELATIONS).take(first["relation"]),
            "effect": links.concepts.take(first["effect"]),
            "documents": documents(asserted),
            "hedged": documents(asserted & (links.column("hedged") == 1)),
            "denied": documents(stance == STANCES.index(ClaimStance.DENIED)),
            "source_title": source["title"],
            "source_url": source["url"],
            "source_file": source["source"],
            "source_stance": pyarrow.array(STANCES).take(first["stance"]),
            **{name: first[name] for name in ("cause_phrase", "cue", "effect_phrase")},
            **({"correction": _noted(row, notes)} if notes else {}),
        }
    )


def _noted(rows: NDArray[np.intp], notes: Sequence[Note]) -> list[str]:
    """The cells of the column `correction`. `rows` has each claim's row of the table."""
    cells = [""] * (rows.max() + 1)
    for note, claims in notes:
        for row in np.unique(rows[list(claims)]):
            cells[row] = f"{cells[row]} | {note}" if cells[row] else note
    return cells
