from plotly import graph_objects as go

from causalweb.networks import queries
from causalweb.networks.models import Network
from causalweb.web.charts import Chart


def cue_groups(network: Network) -> Chart:
    """Figure 2 of Luo et al. 2016, turned on its side so that the groups' names can be read."""
    groups = queries.cue_groups(network)[::-1]
    bars = [
        go.Bar(
            name=name,
            x=[getattr(group, key) for group in groups],
            y=[group.name for group in groups],
            orientation="h",
            hovertemplate="%{y}: %{x:,}<extra></extra>",
        )
        for name, key in (("Distinct pairs", "edges"), ("All pairs", "evidences"))
    ]
    layout = {"yaxis": {"type": "category"}, "bargap": 0.25, "legend": {"traceorder": "reversed"}}
    return Chart(
        "cue-groups",
        go.Figure(bars, layout=layout),
        "The pairs of terms that each cue group found.",
        height=90 + 33 * len(groups),
    )
