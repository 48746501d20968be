"""The explorer's charts: necessity against sufficiency, and heat maps of two texts' terms.

Whatever a click on one opens is also a link in a table beside it.
"""

import math
from collections.abc import Container, Iterable, Sequence
from textwrap import fill
from typing import Any

import numpy as np
from plotly import graph_objects as go

from causalweb.core.network import Edge
from causalweb.web import charts
from causalweb.web.charts import Chart
from causalweb.web.numbers import significant
from explorer.addresses import Addresses
from explorer.limits import in_turn
from explorer.queries.pairs import Ranking
from explorer.queries.terms import NeighbourList
from explorer.queries.texts import Reasons

Trace = dict[str, Any]

_MOST_POINTS = 600
_MOST_LABELS = 40
_HOVER_LETTERS = 32

_HEAT_MAP_TERMS = 12
# A longer phrase takes several lines.
_LINE_LETTERS = 20
# In pixels. Where columns are narrow their terms stand upright, and take height from the rows.
_ROW_HEIGHT, _LETTER_WIDTH, _TITLE_HEIGHT = 38, 8, 50
# The title of the rows is as long as this many of them.
_LEAST_ROWS = 3


def _figure(traces: list[Trace], layout: dict[str, Any]) -> go.Figure:
    # Validation takes longer than all the rest of a page, and knows no design tokens.
    return go.Figure(traces, layout, _validate=False)


def term_scatter(sides: Sequence[NeighbourList], addresses: Addresses) -> Chart:
    edges = in_turn(side.results for side in sides)[:_MOST_POINTS]
    labels: dict[Edge, str] = {
        edge: f"{edge.term} →" if edge.term == edge.cause else f"→ {edge.term}"
        for edge in sorted(edges, key=lambda edge: -edge.count)[:_MOST_LABELS]
    }
    return _scatter("scatter", edges, labels, addresses, 440)


def ranking_scatter(ranking: Ranking, addresses: Addresses) -> Chart:
    """The listed pairs among the best attested of the rest."""
    listed = in_turn(ranking.lists.values())[:_MOST_POINTS]
    best = ranking.edges[np.argsort(-ranking.edges.g2)[:_MOST_POINTS]]
    edges = {(edge.cause, edge.effect): edge for edge in (*listed, *best)}
    labels: dict[Edge, str] = {
        edge: f"{edge.cause} → {edge.effect}" for edge in listed[:_MOST_LABELS]
    }
    return _scatter("map", list(edges.values())[:_MOST_POINTS], labels, addresses, 560)


def _scatter(
    name: str, edges: Sequence[Edge], labels: dict[Edge, str], addresses: Addresses, height: int
) -> Chart:
    """With the diagonal where the two scores are equal. `labels` come in order of importance."""
    necessary = [edge for edge in edges if _is_necessary(edge)]
    sufficient = [edge for edge in edges if not _is_necessary(edge)]
    figures = [value for edge in edges for value in (edge.necessity, edge.sufficiency)]
    low, high = min(figures) / 1.6, max(figures) * 1.6
    diagonal = {"mode": "lines", "line": {"color": charts.MUTED, "width": 1, "dash": "dot"}}
    traces = [
        _backdrop([low, high], [low, high], **diagonal),
        _points(necessary, addresses, "Necessity is higher", charts.NECESSITY, "diamond"),
        _points(sufficient, addresses, "Sufficiency is higher", charts.SUFFICIENCY, "circle"),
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
    return Chart(name, _figure(traces, layout), description, height)


def _points(
    edges: Sequence[Edge], addresses: Addresses, name: str, colour: str, symbol: str
) -> Trace:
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
        "customdata": [addresses.edge(edge.cause, edge.effect) for edge in edges],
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


def heat_maps(
    explanations: Sequence[Reasons], known: Container[str], addresses: Addresses
) -> list[Chart | None]:
    """A chart for each explanation that has an edge, all on one scale."""
    top = max((float(found.scores.max(initial=0)) for found in explanations), default=0)
    return [
        _heat_map(f"heat-map-{number}", found, top, known, addresses) if found.size else None
        for number, found in enumerate(explanations, 1)
    ]


def _heat_map(
    name: str, explanation: Reasons, top: float, known: Container[str], addresses: Addresses
) -> Chart:
    causes = _leading_terms(explanation.cause_terms, explanation.causes)
    effects = _leading_terms(explanation.effect_terms, explanation.effects)
    shown = np.isin(explanation.causes, causes) & np.isin(explanation.effects, effects)
    pairs = {(pair.cause, pair.effect): pair for pair in explanation.pairs(shown)}
    grid = [[pairs.get((cause, effect)) for effect in effects] for cause in causes]
    trace = {
        "type": "heatmap",
        "z": [[pair.score if pair else 0 for pair in row] for row in grid],
        "text": [[f"{pair.count:,}" if pair else "" for pair in row] for row in grid],
        "customdata": [
            [addresses.edge(c, e) if c in known and e in known else None for e in effects]
            for c in causes
        ],
        "texttemplate": "%{text}",
        "hovertemplate": "adds %{z:.3r}<extra></extra>",
        "colorscale": [[0, "var(--sunken)"], [1, charts.ACCENT]],
        **{"zmin": 0, "zmax": top or 1, "showscale": False, "xgap": 2, "ygap": 2},
    }
    layout = {
        "xaxis": {**_term_axis(effects, "Effect terms"), "side": "top", "autotickangles": [0, -90]},
        "yaxis": {**_term_axis(causes, "Cause terms"), "autorange": "reversed"},
    }
    description = "Colour is what a pair adds, and the number its count. Click to open it."
    longest = max(len(line) for term in effects for line in _label(term).splitlines())
    height = _TITLE_HEIGHT + _LETTER_WIDTH * longest + _ROW_HEIGHT * max(len(causes), _LEAST_ROWS)
    return Chart(name, _figure([trace], layout), description, height)


def _leading_terms(terms: Sequence[str], strongest_first: Iterable[str]) -> list[str]:
    """The terms in the text's order. Of a long text, those in its strongest pairs."""
    order = dict.fromkeys(terms) | dict.fromkeys(strongest := list(strongest_first))
    kept = list(dict.fromkeys([*strongest, *terms]))[:_HEAT_MAP_TERMS]
    return [term for term in order if term in kept]


def _term_axis(terms: Sequence[str], title: str) -> dict[str, Any]:
    ticks = {"tickvals": list(range(len(terms))), "ticktext": [_label(term) for term in terms]}
    return {**ticks, "title": {"text": title}, "ticks": "", "showgrid": False, "zeroline": False}


def _label(term: str) -> str:
    return fill(term, _LINE_LETTERS, break_long_words=False)
