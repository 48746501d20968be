import pytest

from causalweb.core.systems import text_systems
from tests.explorer.networks import PARAGRAPH, TEXTS


def test_every_system_scores_two_texts_and_missing_words_are_named(api, weather):
    reply = api("weather/scores", cause="The rain in Zorkville", effect="floods and giraffes")
    assert [row["system"] for row in reply["results"]] == list(text_systems())
    assert reply["missing"] == [
        {"word": "Zorkville", "reason": "not in the vocabulary"},
        {"word": "giraffes", "reason": "never seen with a cue"},
    ]


@pytest.mark.parametrize(("asks_for", "answer"), [("cause", "1"), ("effect", "2")])
def test_the_question_decides_between_the_alternatives(client, weather, asks_for, answer):
    question = {
        "premise": "A flood.",
        "first": "A storm.",
        "second": "Damage.",
        "asks_for": asks_for,
    }
    reply = client.post("/api/v1/networks/weather/scores/", question, "application/json").json()
    assert reply["results"][0]["answer"] == answer


def test_the_term_pairs_add_up_to_the_score(api, weather):
    texts = {"cause": "rain storm", "effect": "flood damage mud"}
    pairs = api("weather/explanation", **texts)["results"]
    assert len(pairs) == 4
    scores = api("weather/scores", **texts)["results"][0]["scores"]
    assert scores == [pytest.approx(sum(pair["score"] for pair in pairs))]


def test_each_cell_of_the_heat_map_links_to_its_edge(client, weather):
    page = client.get("/explore/weather/try/", {"cause": "rain storm", "effect": "mud giraffe"})
    ((_, _, chart),) = page.context["parts"]
    (cells,) = chart.spec["data"]
    assert [row[0] for row in cells["text"]] == ["3", ""]
    assert [row[0] for row in cells["customdata"]] == [
        "/explore/weather/edges/rain/mud/",
        "/explore/weather/edges/storm/mud/",
    ]


def test_each_system_can_explain_itself(client, weather):
    for name, system in text_systems().items():
        assert (
            f"behind “{system.title}”"
            in client.get(f"/explore/weather/try/?{TEXTS}&system={name}").text
        )


def test_a_paragraph_shows_its_statements(client, weather):
    found = client.get(f"/api/v1/networks/weather/extract/?{PARAGRAPH}").json()["results"]
    assert [(row["cause_terms"], row["effect_terms"], row["stance"]) for row in found] == [
        (["rain"], ["mud"], "asserted"),
        (["frost"], ["flood"], "denied"),
    ]
    assert "denied, so not counted" in client.get(f"/explore/weather/extract/?{PARAGRAPH}").text
    wrapped = {"text": "Heavy rain\r\ncauses deep\r\nmud."}
    (found,) = client.get("/api/v1/networks/weather/extract/", wrapped).json()["results"]
    assert found["sentence"] == "Heavy rain causes deep mud."
