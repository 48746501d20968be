"""The charts of the findings. They take unescaped text, since `Chart` escapes it."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from plotly import graph_objects as go

from annotate.findings.document import COEFFICIENT, cell
from causalweb.core.stats import Estimate
from causalweb.evaluation.charts import error_bars
from causalweb.web import charts
from causalweb.web.charts import Chart

_HOVER = "%{hovertext}<extra></extra>"
_MARGIN = {"l": 16, "r": 16, "t": 12, "b": 56}
_LABEL_LENGTH = 22
_MOST_DOTS = 200

Spec = dict[str, Any]
Pair = tuple[str, str]


def heat_map(judges: Sequence[str], figures: Mapping[Pair, Estimate], description: str) -> Chart:
    """Each pair of judges once, below the diagonal."""
    grid = [[(a, b) for a in judges[:-1]] for b in judges[1:]]

    def each(read: Callable[[Pair, Estimate], Any], blank: str | None = "") -> list[list[Any]]:
        return [[read(p, figures[p]) if p in figures else blank for p in row] for row in grid]

    trace = {
        "type": "heatmap",
        "z": each(lambda _, figure: figure.value, None),
        "text": each(lambda _, f: "–" if f.value is None else cell(f.value, "z.2f").text),
        "hovertext": each(lambda p, f: f"{p[0]} and {p[1]}\n{cell(f)}\n{f.n:,} shared items"),
        "colorscale": [[0, "var(--bad)"], [0.5, "var(--sunken)"], [1, charts.ACCENT]],
        **{"texttemplate": "%{text}", "hovertemplate": _HOVER, "hoverongaps": False},
        **{"zmin": -1, "zmax": 1, "showscale": False, "xgap": 2, "ygap": 2},
        **{"opacity": 0.55, "textfont": {"color": charts.INK}},  # legible on every shade
    }
    layout = {"xaxis": _names(judges[:-1]), "yaxis": _rows(judges[1:])}
    return _chart("heat-map", [trace], layout, description, 60 + 36 * len(judges))


def histogram(name: str, values: ArrayLike, *, x: str, y: str, description: str) -> Chart:
    counts, edges = np.histogram(values, bins=20)
    trace = {
        "type": "bar",
        **{"x": (edges[:-1] + edges[1:]) / 2, "y": counts, "marker": {"color": charts.ACCENT}},
        "hovertemplate": "%{y:,} near %{x:.3r}<extra></extra>",
    }
    layout = {"xaxis": axis(x), "yaxis": axis(y), "bargap": 0.08}
    return _chart(name, [trace], layout, description, 260)


def intervals(
    name: str, figures: Mapping[str, Estimate], *, spec: str, x: Spec, description: str
) -> Chart:
    """A dot for each figure, on a line as long as its interval."""
    estimates = list(figures.values())
    texts = [f"{title}\n{cell(figure, spec)}" for title, figure in figures.items()]
    marker = {"color": charts.ACCENT, "size": 10}
    trace = _dots([each.value for each in estimates], list(range(len(figures))), marker, texts)
    trace["error_x"] = error_bars(estimates) | {"color": charts.ACCENT, "thickness": 2}
    layout = {"xaxis": x, "yaxis": _rows(list(figures))}
    return _chart(name, [trace], layout, description, 80 + 34 * len(figures))


def human_range(people: Sequence[float], systems: Mapping[str, Sequence[float]]) -> Chart:
    """Each system's agreement with each judge, over the band that pairs of judges span."""
    rows = {"Two judges": people, **systems}
    traces = []
    for row, (title, values) in enumerate(rows.items()):
        shown = np.quantile(values, np.linspace(0, 1, min(len(values), _MOST_DOTS)))
        jitter = np.random.default_rng(0).uniform(-0.2, 0.2, len(shown))
        colour, mean = charts.SERIES[1] if row else charts.ACCENT, float(np.mean(values))
        texts = [f"{title}\nπ {cell(value)}" for value in shown.tolist()]
        traces.append(
            _dots(shown, row + jitter, {"color": colour, "opacity": 0.6, "size": 8}, texts)
        )
        tick = {"symbol": "line-ns", "size": 22, "line": {"color": charts.INK, "width": 2}}
        traces.append(_dots([mean], [row], tick, [f"{title}\nmean π {cell(mean, COEFFICIENT)}"]))
    band = {
        **{"type": "rect", "x0": min(people), "x1": max(people), "yref": "paper", "y0": 0, "y1": 1},
        **{"fillcolor": charts.ACCENT, "opacity": 0.12, "line": {"width": 0}, "layer": "below"},
    }
    layout = {"xaxis": axis("Scott's π"), "yaxis": _rows(list(rows)), "shapes": [band]}
    description = (
        "A dot is the agreement of two judges, or of a system with one judge, and a bar their "
        "mean. The band spans the judges' own pairs."
    )
    return _chart("human-range", traces, layout, description, 90 + 46 * len(rows))


def lean(network: Sequence[float], people: Sequence[float], texts: Sequence[str]) -> Chart:
    colours = [
        charts.NECESSITY if vote > 0 else charts.SUFFICIENCY if vote < 0 else charts.MUTED
        for vote in people
    ]
    trace = _dots(network, people, {"color": colours, "opacity": 0.6, "size": 9}, texts)
    layout = {
        "xaxis": axis("← sufficient · the network's lean · necessary →"),
        "yaxis": axis("← sufficient · people · necessary →") | {"range": [-1.1, 1.1]},
    }
    description = (
        "A dot is an edge. Across is the logarithm of its necessity over its sufficiency. Upward "
        "is the share of its judges who said necessary, minus the share who said sufficient."
    )
    return _chart("lean", [trace], layout, description, 400)


def axis(title: str, **more: Any) -> Spec:
    return {"title": {"text": title, "font": {"size": 13}}, **more}


def percent_axis(title: str, **more: Any) -> Spec:
    return axis(title, tickformat=".0%", **more)


def _chart(name: str, traces: list[Spec], layout: Spec, description: str, height: int) -> Chart:
    # Validation is slow, and knows no design tokens.
    figure = go.Figure(traces, layout | {"showlegend": False, "margin": _MARGIN}, _validate=False)
    return Chart(name, figure, description, height)


def _dots(x: Any, y: Any, marker: Spec, texts: Sequence[str]) -> Spec:
    hover = {"hovertext": texts, "hovertemplate": _HOVER}
    return {"type": "scatter", "x": x, "y": y, "mode": "markers", "marker": marker, **hover}


def _names(names: Sequence[str]) -> Spec:
    texts = [n if len(n) <= _LABEL_LENGTH else f"{n[: _LABEL_LENGTH - 1]}…" for n in names]
    ticks = {"tickvals": list(range(len(names))), "ticktext": texts}
    return {**ticks, "ticks": "", "showgrid": False, "zeroline": False}


def _rows(names: Sequence[str]) -> Spec:
    return {**_names(names), "range": [len(names) - 0.5, -0.5]}
