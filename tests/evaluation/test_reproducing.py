from dataclasses import replace

import pytest
from django.core.management import CommandError

from causalweb.core.items import PairItem
from causalweb.datasets.actions import create_dataset
from causalweb.evaluation.paper.reproduction import sections_of
from causalweb.networks.actions import store_network
from tests.factories import WEATHER, network_of


def rows(sections, key):
    [section] = [section for section in sections if section["key"] == key]
    return {row["label"]: row for row in section["rows"]}


def test_with_no_benchmark_each_section_says_what_it_needs(network, offline, staff_client, drain):
    staff_client.post("/evaluations/paper/", {"network": "starter", "questions": "", "seed": 0})
    run = drain()
    sections = sections_of(run)

    assert sorted(section.key for section in sections) == [
        *(f"figure-{number}" for number in range(2, 6)),
        *(f"table-{number}" for number in range(2, 7)),
    ]
    for section in sections:
        assert section.needs, section.key
        assert all(staff_client.get(need.url).status_code == 200 for need in section.needs)
        assert section.key == "figure-2" or {row.status for row in section.rows} == {"not run"}
    page = staff_client.get(f"/evaluations/paper/{run.pk}/").text
    assert "copa-test.xml could not be downloaded" in page
    assert "70.2%" in page


def test_other_questions_windows_and_judgments_are_substitutes(quiz, offline, command):
    windows = replace(network_of({("sun", "mud"): 1, ("joy", "song"): 1}), recipe={"window": 10})
    store_network(windows, "near")
    # The tags are those of another network: this one gets rain -> mud right.
    judged = [("rain", "mud", "yes", "network-wrong"), ("damage", "storm", "no", "network-right")]
    items = [PairItem(key=c, cause=c, effect=e, label=y, tags=(tag,)) for c, e, y, tag in judged]
    create_dataset("consensus", items)

    sections = command("reproduce_paper", "--questions", "quiz")["sections"]

    table_3, table_6 = rows(sections, "table-3"), rows(sections, "table-6")
    assert {
        label: row["value"] for label, row in table_3.items() if row["status"] != "not run"
    } == {
        "Windows: PMI, W = 10": 0.3,
        "Windows: strength, λ = 0.5": 0.3,
        "Network: strength, λ = 1.0": 0.6,
    }
    assert "same protocol" not in {row["status"] for row in table_3.values()}
    assert rows(sections, "figure-4")["100% of the evidence, λ = 0.9"]["value"] == 0.6
    assert table_6["Common sense, of pairs got right"]["ours"] == "1 of 1"
    assert table_6["Common sense, of pairs got wrong"]["ours"] == "0 of 1"
    with pytest.raises(CommandError, match="holds no judgments for Table 6"):
        command("reproduce_paper", "--judgments", "quiz")


def test_on_the_real_benchmarks_a_repeat_gives_the_same_report(
    db, data, settings, staff_client, drain
):
    settings.DATA_FOLDER = data
    real = {("virus", "infection"): 4, ("eat", "full"): 2, ("exercise", "sweat"): 3}
    groups = {"cause": WEATHER, "if": real}
    store_network(network_of(WEATHER | real, groups=groups), "starter")
    runs = []
    for _ in range(2):
        staff_client.post("/api/v1/evaluations/paper/", {"seed": 1}, "application/json")
        runs.append(drain())
    first, second = ([(r.label, r.ours) for s in sections_of(run) for r in s.rows] for run in runs)

    assert first == second
    sections = runs[0].result["sections"]
    assert (
        rows(sections, "table-3")["Network: strength, λ tuned on COPA dev"]["status"]
        == "same protocol"
    )
    assert rows(sections, "table-3")["ConceptNet: fuzzy match"]["status"] == "substitute data"
    assert rows(sections, "table-5")["Strength, λ = 0.9"]["note"].startswith("412 items")
    assert rows(sections, "table-6")["Control: majority class"]["ours"].startswith("65.5%")
    assert "storm → damage (count 5)" in [row["ours"] for row in rows(sections, "table-2").values()]
    assert rows(sections, "figure-2")["Groups with the most pairs"]["ours"] == "cause, if"
    page = staff_client.get(f"/evaluations/paper/{runs[0].pk}/").text
    assert all(f'id="figure-{number}-chart"' in page for number in (2, 3, 4))
    latex = staff_client.get(f"/evaluations/paper/{runs[0].pk}/table-3.tex").getvalue().decode()
    assert r"Gigaword: UTDHLT SVM & 63.4\% & -- & not run" in latex
    assert (
        staff_client.get(f"/api/v1/evaluations/paper/{runs[0].pk}/table-9/csv/").status_code == 404
    )
