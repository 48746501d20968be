"""A section as a chart, and as a file."""

from django.http import FileResponse
from plotly import graph_objects as go

from causalweb.core.errors import NotFound, quoted
from causalweb.evaluation.paper.report import Plot, Section
from causalweb.web.charts import MUTED, Chart
from causalweb.web.downloads import latex_download, table_download

_MARKS = (("circle", "solid"), ("x-thin-open", "dash"))  # so that colour is never alone


def chart(name: str, plot: Plot) -> Chart:
    titles = {"xaxis": {"title": plot.x_title}, "yaxis": {"title": plot.y_title}}
    figure, height = go.Figure(layout=titles), 340
    for (title, points), (symbol, dash) in zip(plot.series, _MARKS, strict=True):
        x, y = ([point[side] for point in points] for side in (0, 1))
        if plot.style == "bars":  # on their side, so that their names can be read
            figure.add_bar(name=title, x=y, y=x, orientation="h")
            figure.update_xaxes(title=plot.y_title)
            figure.update_yaxes(title=None, type="category", autorange="reversed")
            height = 100 + 26 * len(points)
        else:
            mode = "lines+markers" if plot.style == "lines" else "markers"
            marker = {"symbol": symbol, "size": 7, "line": {"width": 1.5 * (dash == "dash")}}
            figure.add_scatter(name=title, x=x, y=y, mode=mode, marker=marker, line_dash=dash)
    if plot.style == "points":
        figure.update_yaxes(type="log", dtick=1)
    if plot.rule:
        level = {"y0": plot.rule, "y1": plot.rule, "x0": 0, "x1": 1, "xref": "paper"}
        figure.add_shape(type="line", line={"color": MUTED, "dash": "dot"}, **level)
    return Chart(name, figure, plot.description, height=height)


def download(sections: list[Section], key: str, ending: str) -> FileResponse:
    if not (section := next((found for found in sections if found.key == key), None)):
        keys = ", ".join(found.key for found in sections)
        raise NotFound(f"There is no section {quoted(key)}. The sections are {keys}.")
    if ending == "tex":
        cells = [(row.label, row.published, row.ours, row.status) for row in section.rows]
        header = ("", "Luo et al. 2016", "Here", "Status")
        return latex_download(f"{key}.tex", header, cells, caption=section.title)
    rows = [
        (r.label, r.published, r.ours, r.value, *(r.interval or (None, None)), r.status, r.note)
        for r in section.rows
    ]
    columns = ("row", "published", "ours", "value", "low", "high", "status", "note")
    return table_download(f"{key}.csv", columns, rows)
