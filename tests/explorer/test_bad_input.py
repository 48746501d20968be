"""What is asked badly gets 400 with the cause, and odd text stays text."""

import csv
import io
import re
from html import unescape

import pytest

from explorer.addresses import Addresses
from tests.explorer.networks import counts_only
from tests.pages import page_at

MEGABYTE = "rain " * 200_000


@pytest.mark.parametrize(
    ("page", "route", "query", "cause"),
    [
        ("terms/flood", "terms/flood/causes", {"lambda": "nan"}, "λ: 'nan' is not a number"),
        ("terms/flood", "terms/flood/effects", {"limit": -1}, "Limit: Give 1 or more"),
        ("terms/flood", "terms/flood/causes", {"limit": 1001}, "Give 1,000 or less"),
        ("terms/flood", "terms/flood/causes", {"sort": "size"}, "Sort: 'size' is not one of"),
        ("edges/rain/flood", "edges/rain/flood", {"alpha": 2}, "α: Give 1 or less"),
        ("pairs", "pairs", {"min_g2": "inf"}, "Least G²: 'inf' is not a number"),
        ("pairs", "pairs", {"min_count": "9" * 30}, "Least count: Give"),
        ("chains", "chains", {"cause": "rain", "effect": "rains"}, "both start and end"),
        ("try", "scores", {"cause": MEGABYTE, "effect": "mud"}, "limit of 1,000 characters"),
        ("try", "scores", {"cause": "rain"}, "Effect: Fill this in"),
        ("try", "scores", {"cause": "rain", "effect": "mud", "premise": "sun"}, "or else all of"),
        ("try", "explanation", {"cause": "rain", "effect": "mud", "system": "x"}, "Choose from"),
        ("extract", "extract", {"text": MEGABYTE}, "limit of 5,000 characters"),
        (
            "extract",
            "extract",
            {"text": "Rain.", "cues": "mine.toml"},
            "Cues: 'mine.toml' is not one of",
        ),
    ],
    ids=lambda value: str(value)[:30],
)
def test_a_bad_parameter_is_named(client, weather, page, route, query, cause):
    shown = page_at(client, f"/explore/weather/{page}/", query, status=400)
    assert cause in shown.find(".error").text
    assert shown.find_all("form")
    reply = client.get(f"/api/v1/networks/weather/{route}/", query)
    assert reply.status_code == 400
    assert cause.rpartition(": ")[2] in reply.json()["detail"]


@pytest.mark.parametrize("body", [{"text": MEGABYTE}, ["rain"], "{"], ids=["long", "list", "cut"])
def test_a_bad_body_is_refused(client, weather, body):
    response = client.post("/api/v1/networks/weather/extract/", body, "application/json")
    assert response.status_code == 400
    assert response.json()["detail"]


@pytest.mark.parametrize(
    "term", ["<script>alert(1)</script>", "=SUM(A1)", "100%", "%2F", "a/b?c#d", "..", "~2F", "雨"]
)
def test_an_odd_term_stays_text_and_keeps_its_links(client, db, term):
    counts_only("odd", {(term, "flood"): 5, ("rain", term): 4, ("rain", "mud"): 9})
    links = Addresses("odd", {})
    for address in (links.term(term), links.edge(term, "flood"), links.edge("rain", term)):
        page = client.get(address).text
        assert term in unescape(re.search("<h1.*</h1>", page)[0])
        assert "<script>alert" not in page
        for twin in re.findall(r'href="(/api/v1/networks/[^"]*)"', page):
            assert client.get(unescape(twin)).status_code == 200
    table = client.get("/api/v1/networks/odd/terms/flood/causes/?format=csv").getvalue()
    (row,) = csv.DictReader(io.StringIO(table.decode("utf-8-sig")))
    assert row["term"] == ("'" if term.startswith("=") else "") + term


def test_an_odd_sentence_stays_text(client, prose):
    page = client.get("/explore/prose/edges/hail/dent/").text
    assert "&lt;script&gt;" in page
    assert "<script>alert" not in page
    table = client.get("/api/v1/networks/prose/edges/hail/dent/statements/?format=csv").getvalue()
    assert b"'=SUM(A1) <script>alert(1)</script> hail causes 100% of dents." in table


def test_a_percent_sign_is_no_wildcard(api, weather):
    assert api("weather/terms", q="%")["results"] == []
