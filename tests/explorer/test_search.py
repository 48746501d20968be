import pytest

from tests.explorer.networks import counts_only


@pytest.mark.parametrize("typed", ["flood", "FLOODS", " Flooded ", "the flood"])
def test_any_form_finds_its_term(client, api, prose, typed):
    assert api("prose/terms", q=typed)["term"] == "flood"
    assert client.get("/explore/prose/search/", {"q": typed}).url == "/explore/prose/terms/flood/"


def test_the_start_of_a_word_suggests_the_commonest_first(api, prose):
    assert [found["term"] for found in api("prose/terms", q="Flo")["results"]] == [
        "flood",
        "flooding",
    ]


def test_an_arrow_opens_an_edge(client, prose):
    response = client.get("/explore/prose/search/", {"q": "rains -> Floods"})
    assert response.url == "/explore/prose/edges/rain/flood/"


@pytest.mark.parametrize(
    ("typed", "reason", "suggestions"),
    [
        ("flod", "not in the vocabulary", ["flood"]),
        ("the", "a stop word", []),
        ("giraffes", "never seen with a cue", []),
        ("heavy rain", "more than one term", ["heavy", "rain"]),
    ],
)
def test_an_unknown_word_gets_404_with_the_reason(client, prose, typed, reason, suggestions):
    page = client.get(f"/explore/prose/terms/{typed}/")
    reply = client.get(f"/api/v1/networks/prose/terms/{typed}/causes/")
    assert page.status_code == reply.status_code == 404
    assert f"It is {reason}" in page.text
    assert (reply.json()["reason"], reply.json()["suggestions"]) == (reason, suggestions)


@pytest.mark.parametrize(
    ("typed", "mended"),
    [
        ("search/?q=flod", "search/?q=flood"),
        ("edges/rain/flod/", "edges/rain/flood/"),
        ("chains/?cause=rain&effect=flod", "chains/?cause=rain&amp;effect=flood"),
    ],
)
def test_a_suggestion_keeps_the_question(client, prose, typed, mended):
    assert f'href="/explore/prose/{mended}"' in client.get(f"/explore/prose/{typed}").text


def test_an_imported_term_of_several_words_is_found(api, db):
    counts_only("phrases", {("heavy rain", "flash flood"): 2})
    assert api("phrases/terms", q="Heavy  Rain")["term"] == "heavy rain"
