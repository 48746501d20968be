"""Charts are plotly figures built in Python, and drawn by static/js/charts.js.

Give a figure its text as it is: `Chart.spec` is the one place that escapes it. A newline breaks a
line. A point's `customdata` is the address that a click on it opens.
"""

import math
from dataclasses import dataclass
from html import escape
from typing import Any

import numpy as np
from plotly import graph_objects as go
from plotly import io as plotly_io

# Design tokens, which the browser resolves for its light or dark scheme.
NECESSITY = "var(--necessity)"
SUFFICIENCY = "var(--sufficiency)"
ACCENT = "var(--accent)"
INK = "var(--ink)"
MUTED = "var(--muted)"
LINE = "var(--line)"
SURFACE = "var(--surface)"
SERIES = tuple(f"var(--series-{number})" for number in range(1, 7))

# Our own markup and addresses. Users' text reaches a template only by way of %{text} and the like.
_NOT_TEXT = {"customdata", "hovertemplate", "texttemplate"}

# charts.js holds the theme. plotly's own would add 7 kB and 30 ms to every figure.
plotly_io.templates.default = None


@dataclass(frozen=True)
class Chart:
    """A figure for `{% chart %}`. The name is its element's id and its file name."""

    name: str
    figure: go.Figure
    description: str
    height: int = 380

    @property
    def spec(self) -> dict[str, Any]:
        data = [trace.to_plotly_json() for trace in self.figure.data]
        return _escaped({"data": data, "layout": self.figure.layout.to_plotly_json()})


def _escaped(value: Any) -> Any:
    match value:
        case str():
            return escape(value, quote=False).replace("\n", "<br>")
        case dict():
            return {k: _plain(v) if k in _NOT_TEXT else _escaped(v) for k, v in value.items()}
        case list() | tuple():
            return [_escaped(inner) for inner in value]
        case np.ndarray() | np.generic():
            return _escaped(value.tolist())
        case float() if not math.isfinite(value):
            return None
    return value


def _plain(value: Any) -> Any:
    return value.tolist() if isinstance(value, np.ndarray) else value
