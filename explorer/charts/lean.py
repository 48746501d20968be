"""Necessity against sufficiency, with the diagonal where an edge leans neither way."""

import math
from collections.abc import Iterable, Sequence
from itertools import chain, zip_longest
from typing import Any

import numpy as np

from causalweb.core.network import Edge
from causalweb.web import charts
from causalweb.web.charts import Chart
from explorer.addresses import Links
from explorer.charts.traces import HOVER, Trace, backdrop, described, figure, short
from explorer.queries.pairs import Ranking
from explorer.queries.terms import Side

_MOST_POINTS = 600
_MOST_LABELS = 40
# As shares of a small plot.
_LETTER_WIDTH = 0.022
_LINE_HEIGHT = 0.04


def term_map(sides: Sequence[Side], links: Links) -> Chart:
    edges = _in_turn(side.results for side in sides)[:_MOST_POINTS]
    labels = {
        edge: f"{edge.term} →" if edge.term == edge.cause else f"→ {edge.term}"
        for edge in sorted(edges, key=lambda edge: -edge.count)[:_MOST_LABELS]
    }
    return _map("scatter", edges, labels, links, 440)


def ranking_map(ranking: Ranking, links: Links) -> Chart:
    """The listed pairs among the best attested of the rest."""
    listed = _in_turn(ranking.lists.values())[:_MOST_POINTS]
    best = ranking.edges[np.argsort(-ranking.edges.g2)[:_MOST_POINTS]]
    edges = {(edge.cause, edge.effect): edge for edge in (*listed, *best)}
    labels = {edge: f"{edge.cause} → {edge.effect}" for edge in listed[:_MOST_LABELS]}
    return _map("map", list(edges.values())[:_MOST_POINTS], labels, links, 560)


def _in_turn(lists: Iterable[Sequence[Edge]]) -> list[Any]:
    return [edge for edge in chain.from_iterable(zip_longest(*lists)) if edge]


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
        backdrop([low, high], [low, high], **diagonal),
        _points(necessary, links, "Leans necessary", charts.NECESSITY, "diamond"),
        _points(sufficient, links, "Leans sufficient", charts.SUFFICIENCY, "circle"),
        _labels(labels, decades=math.log10(high / low)),
    ]
    steps = (1, 2, 5) if high / low < 300 else (1,)
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)))
    ticks = [step * 10**power for power in powers for step in steps]
    axis = {"type": "log", "tickvals": ticks, "ticktext": [f"{tick:,g}" for tick in ticks]}
    layout = {
        "xaxis": {**axis, "title": {"text": "Sufficiency"}},
        "yaxis": {**axis, "title": {"text": "Necessity"}},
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
        "hovertext": [described(edge) for edge in edges],
        "hovertemplate": HOVER,
        "customdata": [links.edge(edge.cause, edge.effect) for edge in edges],
        "marker": {"color": colour, "symbol": symbol, "size": sizes, "opacity": 0.65},
    }


def _labels(labels: dict[Edge, str], *, decades: float) -> Trace:
    """As many as stay clear of each other on a phone, each on the side away from the diagonal."""
    placed: dict[Edge, tuple[float, float, float]] = {}
    for edge, label in labels.items():
        x, y = math.log10(edge.sufficiency) / decades, math.log10(edge.necessity) / decades
        width = _LETTER_WIDTH * len(short(label))
        left, right = (x - width, x) if _is_necessary(edge) else (x, x + width)
        if all(
            abs(y - height) > _LINE_HEIGHT or right < start or end < left
            for start, end, height in placed.values()
        ):
            placed[edge] = left, right, y
    return backdrop(
        [edge.sufficiency for edge in placed],
        [edge.necessity for edge in placed],
        mode="markers+text",
        marker={"size": 12, "opacity": 0},  # keeps the text off the mark
        text=[short(labels[edge]) for edge in placed],
        textposition=["middle left" if _is_necessary(edge) else "middle right" for edge in placed],
        textfont={"size": 12, "shadow": "auto"},
    )


def _is_necessary(edge: Edge) -> bool:
    return edge.necessity >= edge.sufficiency
