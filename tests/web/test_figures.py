import numpy as np
import pytest
from plotly import graph_objects as go

from causalweb.web.charts import Chart
from causalweb.web.numbers import significant


@pytest.mark.parametrize(
    ("value", "text"),
    [
        (None, "–"),
        (0, "0"),
        (1, "1.00"),
        (0.012345, "0.0123"),
        (-2.5, "-2.50"),
        (99.96, "100"),
        (12345.6, "12,300"),
        (0.0000012345, "1.23e-06"),
    ],
)
def test_three_significant_digits(value, text):
    assert significant(value) == text


def test_a_chart_escapes_all_text_but_our_own_templates():
    bar = go.Bar(
        x=["<b>a</b>"],
        y=np.array([np.nan]),
        name="a&b\nc",
        hovertemplate="%{x}<extra></extra>",
        customdata=["/?a=1&b=2"],
    )
    spec = Chart("c", go.Figure(bar, layout={"title": "<a href=x>"}), "A chart").spec

    assert spec["layout"] == {"title": {"text": "&lt;a href=x&gt;"}}
    assert spec["data"] == [
        {
            "type": "bar",
            "x": ["&lt;b&gt;a&lt;/b&gt;"],
            "y": [None],
            "name": "a&amp;b<br>c",
            "hovertemplate": "%{x}<extra></extra>",
            "customdata": ["/?a=1&b=2"],
        }
    ]
