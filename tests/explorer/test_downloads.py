"""Each list's CSV has the rows and figures that its page shows, in the page's order."""

import json

import pytest

from causalweb.core.items import PairItem
from causalweb.core.pretrained.space import NearEdge
from causalweb.datasets.actions import create_dataset
from explorer.queries import edges as edge_queries
from tests.explorer import networks
from tests.explorer.test_pairs import EDGES
from tests.pages import assert_same_rows, csv_at, page_at

FIGURES = ("count", "necessity", "sufficiency")


def twin(client, part):
    return csv_at(client, part.link("CSV"))


def arrow(row):
    return f"{row['cause']} → {row['effect']}"


@pytest.mark.parametrize(
    "query",
    ["", "sort=count&limit=1", "lambda=0&alpha=0.2", "sort=sufficiency&min_count=2&min_g2="],
)
@pytest.mark.parametrize("side", ["#causes", "#effects"])
def test_a_terms_lists(client, weather, side, query):
    part = page_at(client, f"/explore/weather/terms/floods/?{query}").find(side)
    columns = ("term", *FIGURES, "strength")
    assert_same_rows(part.rows, [[row[name] for name in columns] for row in twin(client, part)])


@pytest.mark.parametrize(
    "query",
    [
        "",
        "per_term=3&alpha=0.1&two_way=true",
        "pos=noun&term=&min_count=10&per_term=2&limit=1",
        "dataset=gold&per_term=2",
    ],
)
@pytest.mark.parametrize("lean", ["#necessary", "#sufficient"])
def test_both_rankings(staff_client, lean, query):
    networks.counts_only("n", EDGES)
    gold = [PairItem(key=c + e, cause=c, effect=e, label="yes") for c, e in list(EDGES)[1:5]]
    create_dataset("gold", gold)
    part = page_at(staff_client, f"/explore/n/pairs/?{query}").find(lean)
    rows = twin(staff_client, part)
    assert_same_rows(part.rows, [[arrow(r), *(r[n] for n in (*FIGURES, "ratio"))] for r in rows])
    ratios = [float(row["ratio"]) for row in rows]
    assert ratios == pytest.approx(sorted(ratios, reverse=True))
    assert min(ratios) > 1


@pytest.mark.parametrize("query", ["", "other=weather&sort=count&min_count=2&limit=1"])
def test_a_comparison(client, prose, weather, query):
    page = page_at(client, f"/explore/prose/terms/flood/compare/?{query}")
    rows, columns = twin(client, page), ("term", "rank", "count", "other_rank", "other_count")
    for role in ("cause", "effect"):
        own = [[row[name] for name in columns] for row in rows if row["role"] == role]
        assert_same_rows(page.find(f".{role}").rows, own)


@pytest.mark.parametrize("query", ["", "min_count=3", "limit=1"])
def test_chains(client, weather, query):
    page = page_at(client, f"/explore/weather/chains/?cause=storm&effect=damage&{query}")
    chains = []
    for row in twin(client, page):
        first, *rest = json.loads(row["terms"])
        links = zip(json.loads(row["counts"]), rest, strict=True)
        chains.append([" ".join([first, *(f"{n} → {term}" for n, term in links)]), row["score"]])
    assert_same_rows(page.rows, chains)


@pytest.mark.parametrize("query", ["", "system=pmi", "lambda=0.1&alpha=1"])
def test_scores_and_their_pairs(client, weather, query):
    choice = "premise=flood+damage&first=rain&second=storm+flood"
    page = page_at(client, f"/explore/weather/try/?{choice}&{query}")
    scores, picks = page.find("#scores"), {"1": "first", "2": "second", "": "neither"}
    titles = [cell.find("a").text for cell in scores.find("tbody").find_all("th")]
    assert_same_rows(
        [[title, *row[1:]] for title, row in zip(titles, scores.rows, strict=True)],
        [[r["title"], *json.loads(r["scores"]), picks[r["answer"]]] for r in twin(client, scores)],
    )
    rows = twin(client, page.find("#why"))
    for number, card in zip("12", page.find(".why").find_all("section"), strict=True):
        own = [[arrow(r), r["count"], r["score"]] for r in rows if r["alternative"] == number]
        assert_same_rows(card.rows, own)


def sentences(texts):
    """Without spaces, since a page's marks cut a sentence into pieces."""
    return ["".join(text.split()) for text in texts]


@pytest.mark.parametrize(
    ("address", "number"),
    [
        ("edges/rain/flood/", 3),
        ("edges/rain/flood/?stance=denied", 1),
        ("edges/rain/flood/?q=Caused", 2),
        ("extract/?text=Rain+causes+mud.+It+was+wet,+so+we+fell.&cues=extended", 2),
    ],
)
def test_statements(client, prose, address, number):
    page = page_at(client, f"/explore/prose/{address}")
    shown = sentences(p.text for p in page.find_all(".statements")[0].find_all(".sentence"))
    assert shown == sentences(row["sentence"] for row in twin(client, page))
    assert len(shown) == number


def test_past_the_limit_a_download_holds_the_statements_of_the_page(client, db, tmp_path):
    networks.prose(tmp_path, "".join(f"Rain caused {n} floods.\n" for n in range(1030)))
    page = page_at(client, "/explore/prose/edges/rain/flood/?page=51")
    shown = sentences(p.text for p in page.find_all(".sentence"))
    rows = sentences(row["sentence"] for row in twin(client, page))
    assert (len(rows), rows[:20]) == (30, shown)
    assert "statements 1,001 to 1,030" in page.text


def test_an_edges_json(client, weather):
    page = page_at(client, "/explore/weather/edges/rain/flood/?lambda=0.3&alpha=0.5")
    edge = client.get(page.link("JSON")).json()
    rows = [[edge[name], edge["reverse"][name]] for name in (*FIGURES, "strength", "g2")]
    assert_same_rows([row[1:] for row in page.find(".directions").rows], rows)


def test_the_nearest_edges(client, weather, monkeypatch):
    near = [NearEdge("rain", "mud", count, 1 / count) for count in range(1, 20)]
    monkeypatch.setattr(edge_queries, "is_prepared", lambda network: True)
    monkeypatch.setattr(edge_queries, "prepare", lambda network: None)
    monkeypatch.setattr(edge_queries, "nearest_edges", lambda *arguments: near)
    part = page_at(client, "/explore/weather/edges/mud/storm/?limit=2").find("#inferred")
    rows = [[arrow(row), row["count"], row["similarity"]] for row in twin(client, part)]
    assert_same_rows(part.rows, rows)
