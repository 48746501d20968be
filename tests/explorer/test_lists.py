"""What holds for every list: it has twins, and its length costs no queries."""

import csv
import io
import json
import re
from html import unescape

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext

from tests.explorer import networks
from tests.explorer.networks import CHOICE, PARAGRAPH


@pytest.mark.parametrize(
    ("page", "lists"),
    [
        ("terms/flood/?lambda=0.2&sort=count", 2),
        ("terms/flood/compare/", 1),
        ("edges/rain/flood/", 1),
        ("pairs/?pos=&term=&min_count=&per_term=", 2),
        ("chains/?cause=storm&effect=damage", 1),
        (f"try/?{CHOICE}", 2),
        (f"extract/?{PARAGRAPH}", 1),
    ],
)
def test_each_list_has_json_and_csv_twins_that_agree(client, prose, weather, page, lists):
    html = client.get(f"/explore/prose/{page}").text
    twins = re.findall(r'href="([^"]*)">JSON</a> <a href="([^"]*)">CSV', html)
    assert len(twins) == lists
    for as_json, as_csv in twins:
        results = client.get(unescape(as_json)).json()["results"]
        table = client.get(unescape(as_csv)).getvalue().decode("utf-8-sig")
        rows = list(csv.DictReader(io.StringIO(table)))
        assert len(rows) == len(results) > 0
        for row, result in zip(rows, results, strict=True):
            assert result == {
                name: cell if isinstance(result[name], str) else json.loads(cell or "null")
                for name, cell in row.items()
            }


def test_a_twin_is_asked_what_the_page_was(client, weather):
    page = client.get("/explore/weather/terms/flood/?lambda=0.2&min_count=3").text
    assert "/terms/flood/causes/?lambda=0.2&amp;min_count=3&amp;format=csv" in page


def test_queries_do_not_grow_with_the_rows_shown(client, weather, tmp_path):
    middles = ["ant", "bee", "cat", "dog", "eel", "fox", "goat", "hen", "owl", "pig", "rat", "yak"]
    text = "".join(
        f"Rain and {word} cause a flood. Rain causes the {word}. The {word} causes the {other}.\n"
        for word, other in zip(middles, reversed(middles), strict=True)
    )
    networks.prose(tmp_path, text + "Frost and ice cause cracks, falls, skids and delays.")

    def cost(address):
        client.get(address)  # a network's terms are read once
        with CaptureQueriesContext(connection) as queries:
            rows = len(re.findall("<tr|<li", client.get(address).text))
        return len(queries), rows

    for few, many in [
        *(
            (f"{page}min_count=1&limit=1", f"{page}min_count=1&limit=50")
            for page in (
                "terms/flood/?",
                "terms/flood/compare/?",
                "pairs/?per_term=20&two_way=true&",
                "chains/?cause=rain&effect=flood&",
            )
        ),
        ("edges/ant/flood/", "edges/rain/flood/"),
        ("try/?cause=ant&effect=flood", f"try/?cause={'+'.join(middles)}&effect=flood"),
    ]:
        (queries, rows), (more_queries, more_rows) = (
            cost(f"/explore/prose/{p}") for p in (few, many)
        )
        assert more_rows > rows + 5, many
        assert more_queries == queries <= 12, many
