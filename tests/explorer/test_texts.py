import pytest
from django.core.management import call_command

from causalweb.core.systems import text_systems
from tests.explorer.networks import PARAGRAPH, TEXTS, counts_only
from tests.pages import page_at


def test_every_system_scores_two_texts_and_missing_words_are_named(api, weather):
    reply = api("weather/scores", cause="The rain in Zorkville", effect="floods and giraffes")
    assert [row["system"] for row in reply["results"]] == list(text_systems())
    assert reply["missing"] == [
        {"word": "Zorkville", "reason": "not in the vocabulary"},
        {"word": "giraffes", "reason": "never seen with a cue"},
    ]


def test_the_page_the_routes_and_the_command_say_what_a_score_leaves_out(
    client, api, command, capsys, weather
):
    texts = {"cause": "No stom, nor stomps", "effect": "floods"}
    score = ["score", *texts.values(), "--network", "weather"]
    replies = api("weather/scores", **texts), api("weather/explanation", **texts), command(*score)
    for reply in replies:
        assert [found["word"] for found in reply["missing"]] == ["stom", "stomps"]
        assert (reply["stop_words"], reply["suggestions"]) == (["No", "nor"], {"stom": ["storm"]})
    call_command(*score)
    assert "“stom” is not in the vocabulary. Try storm." in capsys.readouterr().out
    page = client.get("/explore/weather/try/", texts).text
    assert "<i>No</i>, <i>nor</i>." in page
    assert 'href="?cause=No+storm%2C+nor+stomps&amp;effect=floods">storm</a>' in page


def test_a_word_within_a_known_phrase_is_not_missing(api, db):
    counts_only("phrases", {("zika virus", "fever"): 2})
    reply = api("phrases/scores", cause="Zika virus", effect="fever")
    assert reply["results"][0]["scores"][0] > 0
    assert reply["missing"] == []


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


@pytest.mark.parametrize(
    ("texts", "expected"),
    [
        (
            {"cause": "Heavy rain was used.", "effect": "It made floods."},
            "their words. 40 statements name “rain” in the cause and “flood” in the effect.",
        ),
        ({"cause": "cough", "effect": "virus"}, "but 90 have them the other way round."),
        ({"cause": "rain", "effect": "make"}, "Little evidence either way."),
        ({"cause": "frost", "effect": "crack"}, "Little evidence either way."),
        ({"cause": "flood", "effect": "rain"}, "No evidence either way."),
        ({"cause": "the", "effect": "Zorkville"}, "No evidence either way."),
        (
            {"premise": "A flood.", "first": "A virus.", "second": "Rain."},
            "favours the second alternative as the cause. 40 statements name “rain”",
        ),
        (
            {"premise": "A virus.", "first": "A cough.", "second": "Rain.", "asks_for": "effect"},
            "favours the first alternative as the effect. 90 statements name “virus”",
        ),
        ({"premise": "make", "first": "rain", "second": "virus"}, "Too little evidence to choose."),
        ({"premise": "flood", "first": "rain", "second": "no heavy rain"}, "cannot tell"),
        ({"premise": "flood", "first": "virus", "second": "frost"}, "No evidence for either"),
        ({"cause": "No rain", "effect": "flood"}, "cannot answer this. They leave out “No”,"),
        ({"cause": "rain", "effect": "It didn’t flood."}, "They leave out “didn’t”,"),
        (
            {"premise": "A flood.", "first": "It never rained.", "second": "A virus."},
            "cannot answer this. They leave out “never”,",
        ),
        ({"cause": "Another rain.", "effect": "A notable flood."}, "links two of their words"),
    ],
)
def test_the_page_and_the_route_answer_in_plain_words(client, api, db, texts, expected):
    clear = {("rain", "flood"): 40, ("virus", "cough"): 90, ("cough", "virus"): 20}
    by_chance = {("cook", "make"): 9000, ("rain", "make"): 50, ("frost", "crack"): 1}
    counts_only("n", clear | by_chance)
    summary = api("n/scores", **texts)["summary"]
    assert expected in summary
    assert page_at(client, "/explore/n/try/", texts).find("#answer").text.startswith(summary)
