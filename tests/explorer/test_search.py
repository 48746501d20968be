import re
from dataclasses import replace

import pytest
from django.core.management import call_command

from causalweb.core.text import Lexicon
from causalweb.core.text.lexicon import TermChoices
from causalweb.networks.actions import store_network
from tests.explorer.networks import counts_only, publish
from tests.factories import network_of


@pytest.mark.parametrize("typed", ["flood", "FLOODS", " Flooded ", "the flood"])
def test_any_form_finds_its_term(client, api, prose, typed):
    assert api("prose/terms", q=typed)["term"] == "flood"
    assert client.get("/explore/prose/search/", {"q": typed}).url == "/explore/prose/terms/flood/"


def test_the_start_of_a_word_suggests_the_commonest_first(api, prose):
    assert [found["term"] for found in api("prose/terms", q="Flo")["results"]] == [
        "flood",
        "flooding",
    ]


def test_a_search_that_is_too_long_is_refused_on_a_page_with_its_field(client, prose):
    response = client.get("/explore/prose/search/", {"q": "a" * 1000})
    assert response.status_code == 400
    assert [(each.field, each.label) for each in response.context["refusals"]] == [("q", "Search")]
    assert 'name="q"' in response.text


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
    assert f"“{typed}” is {reason}." in page.text
    assert (reply.json()["reason"], reply.json()["suggestions"]) == (reason, suggestions)


@pytest.mark.parametrize(
    ("typed", "mended"),
    [
        ("search/?q=flod", "search/?q=flood"),
        ("edges/rain/flod/", "edges/rain/flood/"),
        ("search/?q=stom+->+floods", "search/?q=storm+-%3E+flood"),
        ("search/?q=stom+->+flod", "search/?q=storm+-%3E+flood"),
        ("terms/flod/compare/?sort=count", "terms/flood/compare/?sort=count"),
        ("chains/?cause=rain&effect=flod", "chains/?cause=rain&amp;effect=flood"),
        ("chains/?cause=acid+rain&effect=mud", "chains/?cause=rain&amp;effect=mud"),
        ("pairs/?term=flod&pos=any", "pairs/?term=flood&amp;pos=any"),
    ],
)
def test_a_suggestion_keeps_the_question(client, prose, typed, mended):
    assert f'href="/explore/prose/{mended}"' in client.get(f"/explore/prose/{typed}").text


@pytest.mark.parametrize(
    ("typed", "term"),
    [
        ("Heavy  Rain", "heavy rain"),
        ("the flash floods", "flash flood"),
        ("a vitamin A", "vitamin a"),
        ("very heavy rain", None),
        ("heavy rain warning", None),
        ("vitamin A deficiency", None),
    ],
)
def test_an_imported_phrase_is_found_if_it_is_all_that_was_typed(api, db, typed, term):
    counts_only("phrases", {("heavy rain", "flash flood"): 2, ("vitamin a", "rain"): 1})
    assert api("phrases/terms", q=typed)["term"] == term


def test_an_event_is_found_with_its_determiner(api, db):
    recipe = TermChoices(events=frozenset({"catch cold"})).recipe() | {"lexicon": Lexicon.version}
    network = replace(network_of({("rain", "catch cold"): 2}), recipe=recipe)
    publish(store_network(network, "events"))
    assert api("events/terms", q="Caught a cold")["term"] == "catch cold"
    for typed in ("never caught a cold", "caught no cold"):
        assert api("events/terms", q=typed)["term"] is None


CUT_SHORT = [
    ("Zika rain", "Zika", "not in the vocabulary"),
    ("acid rain", "acid", "never seen with a cue"),
    ("no rain", "no", "a stop word"),
    ("rain A", "A", "a stop word"),
    ("rain 2", "2", "not in the vocabulary"),
    ("non-rain", "non", "a stop word"),
    ("rain damage", "rain damage", "more than one term"),
]


@pytest.mark.parametrize(("typed", "word", "reason"), CUT_SHORT)
def test_no_page_or_route_answers_for_part_of_a_phrase(client, api, weather, typed, word, reason):
    shared = [
        (f"edges/{typed}/mud", {}),
        (f"edges/storm/{typed}", {}),
        (f"terms/{typed}/compare", {"other": "weather"}),
        ("chains", {"cause": typed, "effect": "mud"}),
        ("chains", {"cause": "storm", "effect": typed}),
        ("pairs", {"term": typed}),
    ]
    searches = [("search", {"q": q}) for q in (typed, f"{typed} -> mud", f"storm → {typed}")]
    for path, query in [*shared, *searches, (f"terms/{typed}", {})]:
        page = client.get(f"/explore/weather/{path}/", query)
        assert page.status_code == 404, path
        assert f"“{word}” is {reason}." in page.text, path
    below = [f"terms/{typed}/{side}" for side in ("causes", "effects")]
    below += [f"edges/{typed}/mud/{part}" for part in ("statements", "nearest")]
    for path, query in [*shared, *((path, {}) for path in below)]:
        reply = client.get(f"/api/v1/networks/weather/{path}/", query)
        assert reply.status_code == 404, path
        assert reply.json()["missing"] == [{"word": word, "reason": reason}]
        assert "rain" in reply.json()["suggestions"]
    found = api("weather/terms", q=typed)
    assert (found["term"], found["missing"]) == (None, [{"word": word, "reason": reason}])


@pytest.mark.parametrize(("typed", "word", "reason"), CUT_SHORT)
def test_the_pair_command_does_not_either(command, capsys, weather, typed, word, reason):
    found = command("pair", typed, "mud", "--network", "weather")
    assert (found["count"], found["unknown"]) == (0, [typed.lower()])
    call_command("pair", typed, "mud", "--network", "weather")
    assert re.search(f"“{word}” is {reason}. Try .*rain", capsys.readouterr().out)


def test_both_unknown_ends_are_named_and_the_question_stays_in_the_box(client, weather):
    page = client.get("/explore/weather/search/", {"q": "stom -> mudd"}).text
    assert "“stom” is not in the vocabulary." in page
    assert "“mudd” is not in the vocabulary." in page
    assert 'value="stom -&gt; mudd"' in page


def test_a_comparison_says_what_the_other_network_has_for_the_term(client, api, weather):
    counts_only("phrases", {("acid rain", "rust"): 2, ("flooding", "rust"): 1})
    for term, there, notice in [
        ("acid rain", None, "its columns are empty"),
        ("flooding", "flood", "its columns are those of “flood”"),
    ]:
        reply = api(f"phrases/terms/{term}/compare", other="weather")
        assert reply["other_term"] == there
        assert any(row["other_count"] for row in reply["results"]) == bool(there)
        assert notice in client.get(f"/explore/phrases/terms/{term}/compare/?other=weather").text


def test_links_from_a_networks_pages_stay_with_it(staff_client, weather):
    counts_only("starter", {("sun", "tan"): 1})
    for address in ("/networks/", "/networks/weather/"):
        assert 'href="/explore/weather/">Explore' in staff_client.get(address).text
    start = staff_client.get("/explore/weather/").text
    form = staff_client.get(re.search(r'href="(/evaluations/start/[^"]*)"', start)[1]).text
    assert re.findall(r'name="networks" value="(\w+)" checked', form) == ["weather"]
