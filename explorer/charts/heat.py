from collections.abc import Container, Iterable, Sequence
from textwrap import fill
from typing import Any

import numpy as np

from causalweb.web import charts
from causalweb.web.charts import Chart
from explorer.addresses import Links
from explorer.charts.traces import figure
from explorer.queries.texts import Reasons

_HEAT_MAP_TERMS = 12
# A longer phrase takes several lines.
_LINE_LETTERS = 20
# In pixels. Where columns are narrow their terms stand upright, and take height from the rows.
_ROW_HEIGHT, _LETTER_WIDTH, _TITLE_HEIGHT = 38, 8, 50
# The title of the rows is as long as this many of them.
_LEAST_ROWS = 3


def heat_maps(
    explanations: Sequence[Reasons], known: Container[str], links: Links
) -> list[Chart | None]:
    """One for each explanation that has an edge, all on one scale so that they can be compared."""
    top = max((float(found.scores.max(initial=0)) for found in explanations), default=0)
    return [
        _heat_map(f"heat-map-{number}", found, top, known, links) if found.size else None
        for number, found in enumerate(explanations, 1)
    ]


def _heat_map(
    name: str, explanation: Reasons, top: float, known: Container[str], links: Links
) -> Chart:
    causes = _telling(explanation.cause_terms, explanation.causes)
    effects = _telling(explanation.effect_terms, explanation.effects)
    shown = np.isin(explanation.causes, causes) & np.isin(explanation.effects, effects)
    pairs = {(pair.cause, pair.effect): pair for pair in explanation.pairs(shown)}
    grid = [[pairs.get((cause, effect)) for effect in effects] for cause in causes]
    trace = {
        "type": "heatmap",
        "z": [[pair.score if pair else 0 for pair in row] for row in grid],
        "text": [[f"{pair.count:,}" if pair else "" for pair in row] for row in grid],
        "customdata": [
            [links.edge(c, e) if c in known and e in known else None for e in effects]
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
    return Chart(name, figure([trace], layout), description, height)


def _telling(terms: Sequence[str], strongest_first: Iterable[str]) -> list[str]:
    """The terms in the text's order. Of a long text, those in its strongest pairs."""
    order = dict.fromkeys(terms) | dict.fromkeys(strongest := list(strongest_first))
    kept = list(dict.fromkeys([*strongest, *terms]))[:_HEAT_MAP_TERMS]
    return [term for term in order if term in kept]


def _term_axis(terms: Sequence[str], title: str) -> dict[str, Any]:
    ticks = {"tickvals": list(range(len(terms))), "ticktext": [_label(term) for term in terms]}
    return {**ticks, "title": {"text": title}, "ticks": "", "showgrid": False, "zeroline": False}


def _label(term: str) -> str:
    return fill(term, _LINE_LETTERS, break_long_words=False)
