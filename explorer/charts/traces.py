"""What the figures share."""

from collections.abc import Sequence
from typing import Any

from plotly import graph_objects as go

from causalweb.core.network import Edge
from causalweb.web.numbers import significant

HOVER = "%{hovertext}<extra></extra>"

_LABEL_LENGTH = 28

Trace = dict[str, Any]


def figure(traces: list[Trace], layout: dict[str, Any]) -> go.Figure:
    # Validation takes longer than all the rest of a page, and knows no design tokens.
    return go.Figure(traces, layout, _validate=False)


def backdrop(x: Sequence[float | None], y: Sequence[float | None], **style: Any) -> Trace:
    return {"type": "scatter", "x": x, "y": y, "hoverinfo": "skip", "showlegend": False, **style}


def described(edge: Edge) -> str:
    return (
        f"{short(edge.cause)} → {short(edge.effect)}\ncount {edge.count:,}\n"
        f"necessity {significant(edge.necessity)}\nsufficiency {significant(edge.sufficiency)}"
    )


def short(label: str) -> str:
    return label if len(label) <= _LABEL_LENGTH else f"{label[: _LABEL_LENGTH - 1]}…"
