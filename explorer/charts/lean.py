"""Necessity against sufficiency, with the diagonal where the two scores are equal."""

import math
from collections.abc import Sequence
from textwrap import fill
from typing import Any

import numpy as np

from causalweb.core.network import Edge
from causalweb.web import charts
from causalweb.web.charts import Chart
from causalweb.web.numbers import significant
from explorer.addresses import Links
from explorer.charts.traces import Trace, figure
from explorer.queries.pairs import Ranking
from explorer.queries.terms import Side
from explorer.turns import in_turn

_MOST_POINTS = 600
_MOST_LABELS = 40
_HOVER_LETTERS = 32


def term_map(sides: Sequence[Side], links: Links) -> Chart:
    edges = in_turn(side.results for side in sides)[:_MOST_POINTS]
    labels: dict[Edge, str] = {
        edge: f"{edge.term} →" if edge.term == edge.cause else f"→ {edge.term}"
        for edge in sorted(edges, key=lambda edge: -edge.count)[:_MOST_LABELS]
    }
    return _map("scatter", edges, labels, links, 440)


def ranking_map(ranking: Ranking, links: Links) -> Chart:
    """The listed pairs among the best attested of the rest."""
    listed = in_turn(ranking.lists.values())[:_MOST_POINTS]
    best = ranking.edges[np.argsort(-ranking.edges.g2)[:_MOST_POINTS]]
    edges = {(edge.cause, edge.effect): edge for edge in (*listed, *best)}
    labels: dict[Edge, str] = {
        edge: f"{edge.cause} → {edge.effect}" for edge in listed[:_MOST_LABELS]
    }
    return _map("map", list(edges.values())[:_MOST_POINTS], labels, links, 560)


def _map(
    name: str, edges: Sequence[Edge], labels: dict[Edge, str], links: Links, height: int
) -> Chart:
    """`labels` are given in order of importance."""
    necessary = [edge for edge in edges if _is_necessary(edge)]
    sufficient = [edge for edge in edges if not _is_necessary(edge)]
    figures = [value for edge in edges for value in (edge.necessity, edge.sufficiency)]
    low, high = min(figures) / 1.6, max(figures) * 1.6
    diagonal = {"mode": "lines", "line": {"color": charts.MUTED, "width": 1, "dash": "dot"}}
    traces = [
        _backdrop([low, high], [low, high], **diagonal),
        _points(necessary, links, "Necessity is higher", charts.NECESSITY, "diamond"),
        _points(sufficient, links, "Sufficiency is higher", charts.SUFFICIENCY, "circle"),
        _labels(labels),
    ]
    steps = (1, 2, 5) if high / low < 300 else (1,)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
    ticks = [step * 10**power for power in powers for step in steps]
    axis = {"type": "log", "tickvals": ticks, "ticktext": [f"{tick:,g}" for tick in ticks]}
    layout = {
        "xaxis": {**axis, "title": {"text": "Sufficiency score"}},
        "yaxis": {**axis, "title": {"text": "Necessity score"}},
    }
    description = "A mark for each edge, larger with its count. Click one to open it."
    return Chart(name, figure(traces, layout), description, height)


def _points(edges: Sequence[Edge], links: Links, name: str, colour: str, symbol: str) -> Trace:
    fewest = min((edge.count for edge in edges), default=1)
    sizes = [min(18, 8 + 1.5 * math.log2(edge.count / fewest)) for edge in edges]
    return {
        "type": "scatter",
        "mode": "markers",
        "name": name,
        "x": [edge.sufficiency for edge in edges],
        "y": [edge.necessity for edge in edges],
        "hovertext": [_described(edge) for edge in edges],
        "hovertemplate": "%{hovertext}<extra></extra>",
        "customdata": [links.edge(edge.cause, edge.effect) for edge in edges],
        "marker": {"color": colour, "symbol": symbol, "size": sizes, "opacity": 0.65},
    }


def _labels(labels: dict[Edge, str]) -> Trace:
    """Each on the side away from the diagonal. charts.js turns or hides those without room."""
    return _backdrop(
        [edge.sufficiency for edge in labels],
        [edge.necessity for edge in labels],
        meta="labels",
        mode="markers+text",
        marker={"size": 12, "opacity": 0},  # keeps the text off the mark
        text=list(labels.values()),
        textposition=["middle left" if _is_necessary(edge) else "middle right" for edge in labels],
        textfont={"size": 12, "shadow": "auto"},
    )


def _backdrop(x: Sequence[float], y: Sequence[float], **style: Any) -> Trace:
    return {"type": "scatter", "x": x, "y": y, "hoverinfo": "skip", "showlegend": False, **style}


def _described(edge: Edge) -> str:
    ends = fill(f"{edge.cause} → {edge.effect}", _HOVER_LETTERS)
    return (
        f"{ends}\ncount {edge.count:,}\n"
        f"necessity {significant(edge.necessity)}\nsufficiency {significant(edge.sufficiency)}"
    )


def _is_necessary(edge: Edge) -> bool:
    return edge.necessity >= edge.sufficiency
