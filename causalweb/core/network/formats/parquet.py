"""A table with a row for each edge: cause, effect, count, necessity and sufficiency.

A network with hidden edges has a column `correction` too.
"""

import json
from pathlib import Path

from causalweb.core.errors import InputError, located
from causalweb.core.files import write_bytes
from causalweb.core.network.corrections import edge_notes
from causalweb.core.network.formats.edge_list import EdgeList
from causalweb.core.network.memory import Network
from causalweb.core.network.strength import DEFAULT_WEIGHTS, all_edges
from causalweb.core.progress import Progress
from causalweb.core.tables import Match
from causalweb.core.tables.parquet import open_parquet

VERSION = 1

_KEY = b"causalweb"
_COLUMNS = ("cause", "effect", "count")
_ROWS_AT_ONCE = 1_000_000


def read(match: Match, edges: EdgeList, progress: Progress) -> None:
    """Add the edges by whole columns, which is many times quicker than by rows."""
    table, done = match.table, 0
    names = [table.header[column] for column in match.columns.values()]
    with open_parquet(table.path) as file, located(edges.path):
        _check_version((file.metadata.metadata or {}).get(_KEY))
        for batch in file.iter_batches(_ROWS_AT_ONCE, columns=names):
            edges.extend(*(batch[name].cast("string") for name in names))
            progress("Reading edges", done := done + len(batch), file.metadata.num_rows)


def write(network: Network, path: Path, progress: Progress) -> None:
    import pyarrow.parquet

    about = {"version": VERSION, "alpha": DEFAULT_WEIGHTS.alpha, "digest": network.digest}
    types = ["string", "string", "int64", "float64", "float64"]
    fields = zip([*_COLUMNS, "necessity", "sufficiency"], types, strict=True)
    schema = pyarrow.schema(fields, metadata={_KEY: json.dumps(about)})
    if notes := edge_notes(network.corrections, network.vocabulary):
        schema = schema.append(pyarrow.field("correction", "string"))
    terms = pyarrow.array(network.vocabulary.terms)
    with (
        write_bytes(path) as stream,
        pyarrow.parquet.ParquetWriter(stream, schema, compression="zstd") as writer,
    ):
        for edges in all_edges(network, progress, "Writing edges"):
            pair = terms.take(edges.causes), terms.take(edges.effects)
            columns = [*pair, edges.counts, edges.necessity, edges.sufficiency]
            if notes:
                ends = zip(edges.causes.tolist(), edges.effects.tolist(), strict=True)
                columns.append([notes.get(edge, "") for edge in ends])
            writer.write_batch(pyarrow.record_batch(columns, schema=schema))


def _check_version(about: bytes | None) -> None:
    if about and (version := json.loads(about)["version"]) > VERSION:
        raise InputError(f"the file has format version {version}. Upgrade causalweb to read it.")
