"""What the figures share."""

from typing import Any

from plotly import graph_objects as go

Trace = dict[str, Any]


def figure(traces: list[Trace], layout: dict[str, Any]) -> go.Figure:
    # Validation takes longer than all the rest of a page, and knows no design tokens.
    return go.Figure(traces, layout, _validate=False)
