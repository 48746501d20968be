"""Writing a network's edges for other programs: as the paper's TSV, as Parquet or as GraphML."""

import json
import re
from pathlib import Path
from xml.sax.saxutils import escape

from causalweb.core.files import write_bytes
from causalweb.core.network.corrections import edge_notes
from causalweb.core.network.counts import Role
from causalweb.core.network.memory import Network
from causalweb.core.network.strength import DEFAULT_WEIGHTS, all_edges
from causalweb.core.progress import Progress
from causalweb.core.tables.delimited import guard

# Of both the Parquet table and the GraphML.
VERSION = 1

_KEYS = """\
<?xml version="1.0" encoding="UTF-8"?>
<graphml xmlns="http://graphml.graphdrawing.org/xmlns">
<key id="v" for="graph" attr.name="causalweb_version" attr.type="int"/>
<key id="a" for="graph" attr.name="alpha" attr.type="double"/>
<key id="l" for="node" attr.name="label" attr.type="string"/>
<key id="c" for="edge" attr.name="count" attr.type="long"/>
<key id="n" for="edge" attr.name="necessity" attr.type="double"/>
<key id="s" for="edge" attr.name="sufficiency" attr.type="double"/>
"""
_CORRECTION_KEY = '<key id="x" for="edge" attr.name="correction" attr.type="string"/>\n'
_GRAPH = f"""\
<graph edgedefault="directed">
<data key="v">{VERSION}</data>
<data key="a">{DEFAULT_WEIGHTS.alpha}</data>
"""
_NODE = '<node id="t{}"><data key="l">{}</data></node>\n'
_EDGE = (
    '<edge source="t{}" target="t{}"><data key="c">{}</data>'
    '<data key="n">{:.6g}</data><data key="s">{:.6g}</data>{}</edge>\n'
)
_NOT_XML = re.compile("[\0-\x1f\ufffe\uffff]")


def write_tsv(network: Network, path: Path, progress: Progress) -> None:
    terms = [_quoted(term) for term in network.vocabulary]
    with write_bytes(path) as stream:
        for row in network.rows(range(len(terms)), Role.CAUSE):
            cause = terms[row.term]
            edges = zip(row.neighbours.tolist(), row.counts.tolist(), strict=True)
            stream.write("".join([f"{cause}\t{terms[to]}\t{n}\n" for to, n in edges]).encode())
            progress("Writing terms", row.term + 1, len(terms))


def write_parquet(network: Network, path: Path, progress: Progress) -> None:
    """A network with hidden edges gets a column `correction` too."""
    import pyarrow.parquet

    about = {"version": VERSION, "alpha": DEFAULT_WEIGHTS.alpha, "digest": network.digest}
    types = ["string", "string", "int64", "float64", "float64"]
    fields = zip(["cause", "effect", "count", "necessity", "sufficiency"], types, strict=True)
    schema = pyarrow.schema(fields, metadata={b"causalweb": json.dumps(about)})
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


def write_graphml(network: Network, path: Path, progress: Progress) -> None:
    notes = edge_notes(network.corrections, network.vocabulary)
    marks = {edge: f'<data key="x">{_text(note)}</data>' for edge, note in notes.items()}
    with write_bytes(path) as stream:
        stream.write((_KEYS + (_CORRECTION_KEY if marks else "") + _GRAPH).encode())
        for number, term in enumerate(network.vocabulary):
            stream.write(_NODE.format(number, _text(term)).encode())
        for edges in all_edges(network, progress, "Writing edges"):
            columns = edges.causes, edges.effects, edges.counts, edges.necessity, edges.sufficiency
            rows = zip(*(column.tolist() for column in columns), strict=True)
            stream.write("".join(_EDGE.format(*r, marks.get(r[:2], "")) for r in rows).encode())
        stream.write(b"</graph>\n</graphml>\n")


def _text(text: str) -> str:
    return escape(_NOT_XML.sub("\ufffd", text))


def _quoted(term: str) -> str:
    return '"{}"'.format(guard(term).replace('"', '""')) if '"' in term else guard(term)
