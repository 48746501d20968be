from collections.abc import Sequence

from causalweb.core.network import Role
from causalweb.web import charts
from causalweb.web.charts import Chart
from explorer.addresses import Links
from explorer.charts.traces import HOVER, Trace, backdrop, described, figure, short
from explorer.queries.terms import Side

_GRAPH_NEIGHBOURS = 10
_ROLE_COLOURS = {Role.CAUSE: "var(--cause)", Role.EFFECT: "var(--effect)"}


def neighbourhood(sides: Sequence[Side], links: Links) -> Chart:
    """The term in the middle, with its causes on the left and its effects on the right."""
    most = max(edge.count for side in sides for edge in side.results[:_GRAPH_NEIGHBOURS])
    traces = [trace for side in sides for trace in _wing(side, most, links)]
    centre = {
        **{"x": 0, "y": 0, "text": short(sides[0].term), "showarrow": False, "borderpad": 6},
        **{"bgcolor": charts.INK, "font": {"size": 15, "weight": 600, "color": charts.SURFACE}},
    }
    layout = {
        "xaxis": {"visible": False, "range": [-2, 2]},
        "yaxis": {"visible": False, "range": [_GRAPH_NEIGHBOURS / 2, -_GRAPH_NEIGHBOURS / 2]},
        "annotations": [centre],
        "showlegend": False,
        "hoverdistance": 90,  # so that a click on a name counts as one on its mark
    }
    description = "Causes on the left, effects on the right. Click a term to walk to it."
    return Chart("neighbourhood", figure(traces, layout), description, height=440)


def _wing(side: Side, most: int, links: Links) -> list[Trace]:
    edges, colour = side.results[:_GRAPH_NEIGHBOURS], _ROLE_COLOURS[side.role]
    x = -1 if side.role is Role.CAUSE else 1
    heights = [place - (len(edges) - 1) / 2 for place in range(len(edges))]
    steps = [step / 12 for step in range(13)]
    curves = [
        backdrop(
            [x * step for step in steps],
            [y * step**2 * (3 - 2 * step) for step in steps],
            mode="lines",
            opacity=0.35,
            line={"color": colour, "width": 1 + 7 * edge.count / most, "shape": "spline"},
        )
        for edge, y in zip(edges, heights, strict=True)
    ]
    nodes = {
        "type": "scatter",
        "mode": "markers+text",
        "x": [x] * len(edges),
        "y": heights,
        "text": [short(edge.term) for edge in edges],
        "textposition": "middle left" if side.role is Role.CAUSE else "middle right",
        "hovertext": [described(edge) for edge in edges],
        "hovertemplate": HOVER,
        "customdata": [links.term(edge.term) for edge in edges],
        "marker": {"color": colour, "size": 12, "symbol": "triangle-right"},
        "cliponaxis": False,
    }
    return [*curves, nodes]
