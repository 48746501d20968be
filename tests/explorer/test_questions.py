import pytest
from hypothesis import given
from hypothesis import strategies as st

from causalweb.networks.actions import store_network
from explorer.queries.search import read_question
from tests.claims import claim, network_with
from tests.explorer.networks import publish
from tests.pages import page_at


@pytest.mark.parametrize(
    ("typed", "phrase", "aspect"),
    [
        ("heart attack", "heart attack", ""),
        ("What is  a heart attack?", "a heart attack", ""),
        ("what causes cancer", "cancer", "causes"),
        ("WHAT CAN LEAD TO hair loss??", "hair loss", "causes"),
        ("What are the main causes of floods?", "floods", "causes"),
        ("what caused the famine", "the famine", "causes"),
        ("what is the most common cause of stroke", "stroke", "causes"),
        ("how do earthquakes happen", "earthquakes", "causes"),
        ("what is enough for death", "death", "causes"),
        ("what reduces stress", "stress", "preventers"),
        ("what are the symptoms of diabetes", "diabetes", "effects"),
        ("risk factors for stroke", "stroke", "causes"),
        ("what is malaria caused by", "malaria", "causes"),
        ("why do we get headaches", "headaches", "causes"),
        ("Why do earthquakes happen?", "earthquakes", "causes"),
        ("what prevents stroke", "stroke", "preventers"),
        ("how to prevent tooth decay", "tooth decay", "preventers"),
        ("How can rust be prevented?", "rust", "preventers"),
        ("what’s needed for fire", "fire", "prerequisites"),
        ("what does photosynthesis require", "photosynthesis", "prerequisites"),
        ("what does smoking lead to", "smoking", "effects"),
        ("side effects of aspirin", "aspirin", "effects"),
        ("what does aspirin prevent", "aspirin", "prevented"),
        ("what is oxygen needed for", "oxygen", "dependents"),
    ],
)
def test_a_question_about_one_thing(typed, phrase, aspect):
    question = read_question(typed)
    assert (question.phrases, question.aspect) == ([phrase], aspect)


@pytest.mark.parametrize(
    "form",
    [
        "{c} -> {e}",
        "{c}→{e}",
        "Does {c} cause {e}?",
        "can {c} lead to {e}",
        "why does {c} cause {e}",
        "{c} causes {e}",
        "does {c} really cause {e}",
        "how does {c} affect {e}",
        "{c} and {e}",
        "{c} can prevent {e}",
        "does {c} reduce the risk of {e}",
        "is {e} caused by {c}",
        "is {c} a cause of {e}",
        "is {c} a necessary condition for {e}",
        "Is {c} necessary for {e}?",
        "is {c} necessary or sufficient for {e}",
        "is {c} enough to cause {e}",
        "does {e} need {c}",
    ],
)
def test_a_question_about_two_has_its_cause_first(form):
    question = read_question(form.format(c="lack of sleep", e="high blood pressure"))
    assert question.phrases == ["lack of sleep", "high blood pressure"]
    assert question.reworded(["rain", "mud"]) == form.format(c="rain", e="mud")


_WORDS = ["what", "does", "cause", "is", "of", "for", "needed", "->", "?", "rain", "İß", "\n", "("]


@given(st.lists(st.sampled_from(_WORDS), max_size=9).map(" ".join))
def test_any_text_is_a_question_that_its_own_phrases_leave_as_it_is(typed):
    question = read_question(typed)
    assert question.reworded(question.phrases) == question.text == " ".join(typed.split())


@pytest.fixture
def health(db):
    claims = [
        claim("smoking", "lung cancer", "Tobacco"),
        claim("smoking", "lung cancer", "Lung"),
        claim("smoking", "heart attack"),
        claim("smog", "lung disease"),
        claim("smuggler", "crime"),
        claim("special needs education", "inclusion"),
    ]
    return publish(store_network(network_with(claims), "health"))


@pytest.mark.parametrize(
    ("typed", "page"),
    [
        ("Heart Attacks", "concepts/heart%20attack/"),
        ("what causes cancer", "concepts/cancer/#causes"),
        ("what prevents heart attacks?", "concepts/heart%20attack/#preventers"),
        ("does smoking cause cancer", "links/smoking/cancer/"),
        ("smoking and cancer", "links/smoking/cancer/"),
        ("special needs education", "concepts/special%20needs%20education/"),
    ],
)
def test_a_search_opens_the_page_that_answers_it(client, health, typed, page):
    assert client.get("/explore/health/search/", {"q": typed}).url == f"/explore/health/{page}"


def test_among_word_pairs_a_question_opens_a_term_or_an_edge(client, health, weather):
    for name, view in (("weather", "claims"), ("health", "words")):
        for typed, page in (
            ("what causes floods", "terms/flood"),
            ("does rain cause floods", "edges/rain/flood"),
        ):
            reply = client.get(f"/explore/{name}/search/", {"q": typed, "view": view})
            assert reply.url == f"/explore/{name}/{page}/"
    assert 'name="view" value="words"' in client.get("/explore/health/terms/flood/").text


@pytest.mark.parametrize(
    ("address", "offered"),
    [
        ("search/?q=does smokng cause lung cancr", "does smoking cause lung cancer"),
        ("search/?q=what causes bone cancer", "what causes cancer"),
        ("concepts/hart attack/", "heart attack"),
        ("links/smoking/lung canser/", "smoking -> lung cancer"),
    ],
)
def test_an_unknown_phrase_is_named_and_one_click_mends_it(client, health, address, offered):
    page = page_at(client, f"/explore/health/{address}", status=404)
    assert page.find("h1").text.startswith("Nothing on “")
    assert client.get(page.link(offered), follow=True).status_code == 200


@pytest.mark.parametrize("typed", ["?", "the", "what causes", "-> ->", "<b>x</b>", "é" * 200])
def test_a_search_for_nothing_known_says_so(client, health, typed):
    page = page_at(client, "/explore/health/search/", {"q": typed}, status=404)
    assert "No claim of health names" in page.text
    assert not page.find_all("b")


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("Sm", ["smoking", "smog"]),
        ("what causes lung", ["what causes lung cancer", "what causes lung disease"]),
        ("is smoking enough for hear", ["is smoking enough for heart attack"]),
        ("is cancer caused by smok", ["is cancer caused by smoking"]),
        ("%", []),
    ],
)
def test_suggestions_finish_what_is_typed_and_name_no_person(api, health, typed, offered):
    assert [row["text"] for row in api("health/concepts", q=typed)["results"]] == offered


def test_another_networks_examples_are_its_own_best_attested(client, health):
    chips = page_at(client, "/explore/health/").find("#examples").find_all("a")
    assert [chip.text for chip in chips[:2]] == ["smoking", "lung cancer"]
    assert {client.get(a.attributes["href"], follow=True).status_code for a in chips} == {200}


def test_a_network_without_claims_leads_on_to_its_word_pairs(client, weather):
    page = page_at(client, "/explore/weather/links/rain/flood/", status=404)
    onward = client.get(page.link("Look this up among its word pairs"))
    assert onward.url == "/explore/weather/edges/rain/flood/"
    assert "Necessary and sufficient" not in client.get("/explore/weather/").text
