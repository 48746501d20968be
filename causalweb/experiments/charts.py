from collections.abc import Sequence

from plotly import graph_objects as go

from causalweb.experiments.models import Training, VerbCount, VerbPair
from causalweb.web.charts import ACCENT, MUTED, Chart

MOST_POINTS = 3000

_DOTTED = {"type": "line", "line": {"color": MUTED, "dash": "dot", "width": 1.5}}
_LOG = {"type": "log", "dtick": 1, "tickformat": ",d"}


def curves(count: VerbCount) -> Chart:
    sides = [
        ("With “because”", count.causal, ACCENT, "solid"),
        ("Without", count.other, MUTED, "dash"),
    ]
    lines = [
        go.Scatter(
            x=[rank for rank, _ in side["curve"]],
            y=[times for _, times in side["curve"]],
            name=name,
            mode="lines",
            line={"color": colour, "dash": dash},
            hovertemplate="Rank %{x:,}: %{y:,} sentences<extra></extra>",
        )
        for name, side, colour, dash in sides
    ]
    layout = {"xaxis": _LOG | {"title": "Rank of the pair"}, "yaxis": _LOG | {"title": "Sentences"}}
    return Chart(
        "rank-frequency",
        go.Figure(lines, layout=layout),
        "Each pair's count against its rank. Zipf's law would give a straight line.",
    )


def q_by_count(count: VerbCount, pairs: Sequence[VerbPair]) -> Chart:
    points = go.Scatter(
        x=[pair.causal for pair in pairs],
        y=[pair.q for pair in pairs],
        mode="markers",
        marker={"color": ACCENT, "opacity": 0.45, "size": 6},
        text=[str(pair) for pair in pairs],
        customdata=[pair.get_absolute_url() for pair in pairs],
        hovertemplate="%{text}: Q %{y:.2f} in %{x:,} sentences<extra></extra>",
    )
    level = {"y0": count.baseline, "y1": count.baseline, "x0": 0, "x1": 1, "xref": "paper"}
    layout = {
        "xaxis": _LOG | {"title": "Sentences with “because”", "dtick": "D2"},
        "yaxis": {"title": "Yule's Q", "range": [-1.05, 1.05]},
        "shapes": [_DOTTED | level],
    }
    which = f"the {MOST_POINTS:,} commonest pairs" if len(pairs) == MOST_POINTS else "each pair"
    return Chart(
        "q-by-count",
        go.Figure([points], layout=layout),
        f"Q against frequency for {which}. The dotted line is the baseline.",
    )


def trials(trained: Training) -> Chart:
    tried = [trial for trial in reversed(trained.trials) if trial["held_out"]["interval"]]
    series = [("held_out", "Held-out sentences", ACCENT, "circle", 0.15)]
    if trained.questions:
        series.append(("questions", trained.questions, MUTED, "diamond", -0.15))
    points = [
        go.Scatter(
            x=[figure["value"] for figure in figures],
            y=[place + shift for place in range(len(tried))],
            error_x={
                "array": [figure["interval"][1] - figure["value"] for figure in figures],
                "arrayminus": [figure["value"] - figure["interval"][0] for figure in figures],
                "color": colour,
                "thickness": 1.5,
                "width": 0,
            },
            name=name,
            mode="markers",
            marker={"color": colour, "symbol": symbol, "size": 9},
            hovertemplate="%{x:.1%}<extra></extra>",
        )
        for key, name, colour, symbol, shift in series
        for figures in [[trial[key] for trial in tried]]
    ]
    names = [trial["features"] for trial in tried]
    layout = {
        "xaxis": {"title": "Accuracy", "tickformat": ".3~%"},
        "yaxis": {"tickvals": list(range(len(tried))), "ticktext": names, "zeroline": False},
        "shapes": [_DOTTED | {"x0": 0.5, "x1": 0.5, "y0": 0, "y1": 1, "yref": "paper"}],
    }
    return Chart(
        "feature-sets",
        go.Figure(points, layout=layout),
        "Each feature set's accuracy, with 95% intervals. The dotted line is chance.",
        height=120 + 36 * len(tried),
    )
