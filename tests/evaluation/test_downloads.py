"""Each download has the rows and figures that its page shows, in the page's order."""

import json
import re
from dataclasses import replace

import pytest

from causalweb.core.items import DirectionItem
from causalweb.core.tables.latex import escape_latex
from causalweb.datasets.actions import create_dataset
from causalweb.evaluation.serializers import ResultSerializer
from causalweb.networks.actions import store_network
from tests.evaluation.conftest import pairs
from tests.factories import WEATHER, network_of
from tests.pages import assert_same_rows, csv_at, in_latex, latex_at, page_at, read_latex
from tests.pdflatex import faults_of

# Causal strength has an AUC of 13/16 on these, which lies half way between 0.812 and 0.813.
PAIRS = [
    *(("flood", "rain", "yes"), ("storm", "damage", "yes"), ("storm", "flood", "yes")),
    *(("flood", "damage", "yes"), ("rain", "mud", "no"), ("mud", "rain", "no")),
    *(("joy", "mud", "no"), ("ice", "sun", "no")),
]


@pytest.fixture
def datasets(quiz):
    tagged = [replace(item, tags=(f"part-{n % 2}",)) for n, item in enumerate(pairs(*PAIRS))]
    create_dataset("edges", tagged)
    create_dataset("tuning", pairs(("rain", "flood", "yes"), ("sun", "mud", "no")))
    ways = [DirectionItem(key=c + e, first=c, second=e, label="1") for c, e in WEATHER]
    create_dataset("ways", ways)


def figures(cells):
    return [
        figure for cell in cells for figure in re.findall(r"\d[\d.,]*\\?%?|–|--|undefined", cell)
    ]


@pytest.mark.parametrize(
    ("dataset", "form"),
    [
        ("quiz", {}),
        ("quiz", {"subset": "asks-for-cause", "lambda": 0.2}),
        ("ways", {}),
        ("edges", {}),
        ("edges", {"tune_on": "tuning"}),
    ],
)
def test_leaderboards(datasets, evaluate, staff_client, dataset, form):
    run = evaluate(dataset, **form)["cs"].run_id
    evaluate(dataset, systems="cs", alpha=0.1, **form)
    board = f"/evaluations/datasets/{dataset}/?subset={form.get('subset', '')}"
    sizes = []
    for address in (f"/evaluations/runs/{run}/", board):
        page = page_at(staff_client, address)
        table = page.find(".results")
        names = table.find("tbody").find_all("th")
        shown = [figures(row[2:]) for row in table.rows]
        sizes.append(len(shown))

        rows = csv_at(staff_client, page.link("CSV"))
        assert [name.find("a").text for name in names] == [row["title"] for row in rows]
        assert_same_rows(shown, [list(as_on_the_page(row)) for row in rows])

        (_, *latex), _ = latex_at(staff_client, page.link("LaTeX"))
        assert [figures(row[1:]) for row in latex] == in_latex(shown)
        for name, row in zip(names, latex, strict=True):
            assert all(escape_latex(name.find(part).text) in row[0] for part in ("a", "small"))
    assert sizes[1] == sizes[0] + 1


def as_on_the_page(row):
    for name in ("auc", "accuracy") if "auc" in row else ("accuracy",):
        yield row[name]
        if row[f"{name}_low"]:
            yield from (row[f"{name}_low"], row[f"{name}_high"])
    yield from (row["n"], row["covered"])
    if "auc" not in row:
        yield from (row["ties"], row["accuracy_covered"])
    yield from (cell for name, cell in row.items() if name.startswith("tag:"))


def test_an_auc_half_way_is_rounded_alike(datasets, evaluate, staff_client):
    assert evaluate("edges", systems="cs")["cs"].figures.auc.value == 0.8125
    [_, row], _ = latex_at(staff_client, "/evaluations/datasets/edges/leaderboard.tex")
    assert row[1].startswith("0.813")


@pytest.mark.parametrize(
    ("dataset", "systems", "query"),
    [
        ("quiz", ["cs"], {}),
        ("quiz", ["cs"], {"show": "right", "tag": "asks-for-cause"}),
        ("quiz", ["majority", "cs"], {"show": "only-first"}),
        ("ways", ["cs", "pmi"], {}),
        ("edges", ["cs"], {"show": "no-evidence", "tag": "part-1"}),
    ],
)
def test_scored_items(datasets, evaluate, staff_client, dataset, systems, query):
    results = evaluate(dataset, systems=systems)
    ids = [results[system].pk for system in systems]
    address = "/evaluations/compare/" if ids[1:] else f"/evaluations/results/{ids[0]}/"
    page = page_at(staff_client, address, {"results": ids, **query})
    rows, table = csv_at(staff_client, page.link("Download as CSV")), page.find(".scored")
    assert_same_rows(
        [[key, *figures(scores)] for key, _, *scores in table.rows],
        [[row["id"], *(cell for name, cell in row.items() if "score" in name)] for row in rows],
    )
    for (_, question, *verdicts), row in zip(table.rows, rows, strict=True):
        texts = [row[n] for n in row if n in ("premise", "first", "second", "cause", "effect")]
        assert re.search(".*".join(map(re.escape, texts)), question)
        answers = [cell for name, cell in row.items() if name.endswith("answer")]
        assert [v.startswith("right") for v in verdicts] == [a == row["gold"] for a in answers]


def test_the_papers_tables_and_charts(db, data, settings, staff_client, drain, tmp_path):
    settings.DATA_FOLDER = data
    real = {("virus", "infection"): 4, ("eat", "full"): 2, ("exercise", "sweat"): 3}
    store_network(network_of(WEATHER | real, groups={"cause": WEATHER, "if": real}), "starter")
    staff_client.post("/api/v1/evaluations/paper/", {}, "application/json")
    page = page_at(staff_client, f"/evaluations/paper/{drain().pk}/")
    assert not re.search(r"\s--[a-z]", page.text)

    sections, charts, written = page.find_all("section"), 0, []
    assert len(sections) == 9
    for section in sections:
        rows = csv_at(staff_client, section.link("CSV"))
        columns = ("row", "published", "ours", "status", "note")
        assert section.rows == [[row[name] for name in columns] for row in rows]
        for row in (row for row in rows if " to " in row["ours"]):
            assert_same_rows([figures([row["ours"]])], [[row["value"], row["low"], row["high"]]])

        (_, *latex), caption = latex_at(staff_client, section.link("LaTeX"))
        for (*seen, status, note), row in zip(in_latex(section.rows), latex, strict=True):
            assert row == [*seen, f"{status} [{note}]" if note else status]
        assert not re.match(r"Table|Figure", caption)
        written.append(staff_client.get(section.link("LaTeX")).getvalue().decode())

        for chart in section.find_all(".chart"):
            charts += 1
            drawn = [
                [trace["name"], *map(str, point[:: -1 if trace["type"] == "bar" else 1])]
                for trace in json.loads(chart.find("script").text)["data"]
                for point in zip(trace["x"], trace["y"], strict=True)
            ]
            points = csv_at(staff_client, section.link("The chart as CSV"))
            assert_same_rows(drawn, [list(point.values()) for point in points])
    assert charts >= 3
    assert faults_of(written, tmp_path) == []


def test_leaderboards_fit_the_page(datasets, evaluate, staff_client, tmp_path):
    tags = [f"κ≥{n}-" + "unbroken" * (n // 2) for n in range(20)]
    create_dataset("w" * 60, [replace(i, tags=tags[n::8]) for n, i in enumerate(pairs(*PAIRS))])
    written = []
    for dataset in ("quiz", "ways", "w" * 60):
        evaluate(dataset)
        reply = staff_client.get(f"/evaluations/datasets/{dataset}/leaderboard.tex")
        written.append(reply.getvalue().decode())
    assert len(read_latex(written[-1])[0][0]) == 5 + len(tags)
    assert faults_of(written, tmp_path) == []


def test_a_figure_that_is_undefined_says_why(network, evaluate, staff_client):
    create_dataset("edges", pairs(("joy", "ice", "yes"), ("rain", "mud", "yes")))
    create_dataset("ways", [DirectionItem(key="1", first="joy", second="ice", label="1")])
    for dataset, figure, reason in (
        ("edges", "auc", "every item is positive"),
        ("edges", "accuracy", "no threshold has been fitted on a development set"),
        ("ways", "accuracy_covered", "no item is covered"),
    ):
        result = evaluate(dataset, systems="cs")["cs"]
        assert f"undefined {reason}" in page_at(staff_client, result.get_absolute_url()).text
        assert ResultSerializer(result).data["figures"]["reasons"][figure] == reason
        page = page_at(staff_client, f"/evaluations/datasets/{dataset}/")
        assert f"undefined {reason}" in page.find(".results").rows[0]
        [row] = csv_at(staff_client, page.link("CSV"))
        assert f"{figure}: {reason}" in row["reasons"].split("; ")
        [_, row], _ = latex_at(staff_client, page.link("LaTeX"))
        assert f"undefined [Undefined: {reason}.]" in row
    assert "AUC undefined: every item is positive" in page_at(staff_client, "/evaluations/").text
