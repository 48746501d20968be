"""GraphML, for Gephi, Cytoscape and NetworkX. It is written, not read."""

import re
from pathlib import Path
from xml.sax.saxutils import escape

from causalweb.core.files import write_bytes
from causalweb.core.network.corrections import edge_notes
from causalweb.core.network.memory import Network
from causalweb.core.network.strength import DEFAULT_WEIGHTS, all_edges
from causalweb.core.progress import Progress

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


def write(network: Network, path: Path, progress: Progress) -> None:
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
