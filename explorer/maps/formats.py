"""A map as text for Graphviz and for DAGitty."""

import re
from collections.abc import Sequence

from causalweb.core.claims import Relation
from explorer.maps.graph import Arrow, cycles
from explorer.maps.svg import STYLES, layout_of, thickness

_DOT_STYLES = {
    Relation.CAUSES: "style=solid, arrowhead=normal",
    Relation.PREVENTS: "style=dashed, arrowhead=tee",
    Relation.NEEDED: "style=dotted, arrowhead=odot",
    Relation.ENOUGH: "style=solid, arrowhead=diamond",
}
_CONTROLS = re.compile(r"[\x00-\x1f\x7f]")


def dot(concepts: Sequence[str], arrows: Sequence[Arrow], *, title: str) -> str:
    lines = ["rankdir=LR", "node [shape=box, style=rounded]", *map(_dot_string, concepts)]
    for arrow in arrows:
        lines.append(
            f"{_dot_string(arrow.cause)} -> {_dot_string(arrow.effect)} "
            f"[relation={arrow.relation}, documents={arrow.documents}, "
            f'label="{arrow.verb} ({arrow.documents})", {_DOT_STYLES[arrow.relation]}, '
            f'color="{STYLES[arrow.relation].colour}", penwidth={thickness(arrow.documents)}]'
        )
    return f"digraph {_dot_string(title)} {{\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def dagitty(
    concepts: Sequence[str], arrows: Sequence[Arrow], *, exposure: str = "", outcome: str = ""
) -> str:
    """DAGitty has one kind of arrow and no comments. It passes over options that it does not know,
    so those name the cycles, which keep a graph from being a DAG."""
    lines = [
        f"cycle{number}={_dagitty_string(' -> '.join(cycle))}"
        for number, cycle in enumerate(cycles(arrows), 1)
    ]
    for concept, box in layout_of(concepts, arrows).boxes.items():
        role = {exposure: "exposure,", outcome: "outcome,"}.get(concept, "")
        x, y = (box.left + box.width / 2) / 100, (box.top + box.height / 2) / 100
        lines.append(f'{_dagitty_string(concept)} [{role}pos="{x:.2f},{y:.2f}"]')
    for cause, effect in dict.fromkeys((arrow.cause, arrow.effect) for arrow in arrows):
        lines.append(f"{_dagitty_string(cause)} -> {_dagitty_string(effect)}")
    return "dag {\n" + "".join(f"{line}\n" for line in lines) + "}\n"


def _dot_string(text: str) -> str:
    """Graphviz reads HTML's entities in a plain string too."""
    plain = _CONTROLS.sub(" ", text).replace("&", "&amp;")
    return '"' + re.sub(r'["\\]', r"\\\g<0>", plain) + '"'


def _dagitty_string(text: str) -> str:
    """Only a quote has an escape. A space keeps a last backslash from escaping the closing one,
    and two reserved words from being refused."""
    space = " " * (text.endswith("\\") or text in ("graph", "node"))
    return '"' + _CONTROLS.sub(" ", text).replace('"', '\\"') + space + '"'
