"""The pages of a concept and of a link."""

from urllib.parse import unquote

import pytest

from causalweb.core.claims import ClaimStance, Relation
from causalweb.core.text import Document
from causalweb.networks.actions import store_network
from tests.claims import claim, network_with
from tests.explorer.networks import publish
from tests.pages import csv_at, page_at

CLAIMS = [
    claim("rain", "flood", "Rain", sentence="In a flood year, rain causes flood damage or flood."),
    claim("heavy rain", "flood", "Monsoon", hedged=True, sentence="Heavy rain can cause a flood."),
    claim("heavy rain", "flood", "Monsoon", hedged=True),
    claim("rain", "flash flood", Document("notes.txt")),
    claim("rain", "flood", "Desert", stance=ClaimStance.DENIED),
    claim("rain", "flood", "Myth", stance=ClaimStance.REPORTED),
    claim("rain", "flood", "Water", relation=Relation.NEEDED),
    claim("flood", "rain", "Evaporation"),
    claim("dam", "flood", "Dam", relation=Relation.PREVENTS),
]


@pytest.fixture
def quoted(db):
    return publish(store_network(network_with(CLAIMS), "quoted", said=CLAIMS))


@pytest.fixture
def bare(db):
    return publish(store_network(network_with(CLAIMS), "bare"))


def texts(element, selector):
    return [found.text for found in element.find_all(selector)]


def test_a_concept_has_its_lists_and_says_which_are_empty(client, quoted):
    page = page_at(client, "/explore/quoted/concepts/Floods/")
    lists = {card.attributes["id"]: texts(card, ".phrase") for card in page.find_all(".side")}
    assert lists == {
        "causes": ["rain"],
        "effects": ["rain"],
        "preventers": ["dam"],
        "prerequisites": ["rain"],
    }
    assert texts(page.find("#causes"), ".number") == ["3 documents"]
    assert "one document" in page.find("#preventers").text
    assert "one document" not in page.find("#causes").text
    dam = page_at(client, "/explore/quoted/concepts/dam/")
    assert texts(dam.find("#prevented"), ".phrase") == ["flood"]
    assert "No document names a cause of it." in dam.find("#causes").text


def test_a_row_opens_to_the_forms_and_sources_of_its_own_relation(client, quoted):
    page = page_at(client, "/explore/quoted/concepts/flood/")
    causes, needed = (
        page_at(client, page.find(card).find("details").attributes["hx-get"])
        for card in ("#causes", "#prerequisites")
    )
    assert texts(causes, ".forms") == [
        "Rain here includes heavy rain (1).",
        "Flood here includes flash flood (1).",
    ]
    assert [text.split()[0] for text in texts(causes, ".cited")] == ["Rain", "Desert", "Monsoon"]
    assert texts(needed, ".cited") == ["Water example.org"]


def test_a_row_counts_narrower_forms_that_have_rows_of_their_own(api, db):
    claims = [claim("smoking", "cancer", title) for title in "ABC"]
    claims += [claim("smoking", "lung cancer", title) for title in "CDE"]
    claims += [claim("smoking", "heart attack", title) for title in "ABC"]
    publish(store_network(network_with([*claims, claim("smoking", "attack")]), "n"))
    rows = api("n/concepts/smoking/effects")["results"]
    assert {row["concept"]: row["documents"] for row in rows} == {
        "cancer": 5,
        "lung cancer": 3,
        "heart attack": 3,
    }


def test_a_prerequisite_says_why_it_counts_fewer_than_its_link(client, db):
    claims = [claim("wood", end, end, relation=Relation.NEEDED) for end in ("fire", "forest fire")]
    publish(store_network(network_with(claims), "n"))
    row = page_at(client, "/explore/n/concepts/fire/").find("#prerequisites").find("details")
    assert "This row counts 1" in page_at(client, row.attributes["hx-get"]).text


def test_a_concept_is_not_called_by_words_that_its_count_ignores(client, api, db):
    claims = [claim("severe injury", "death", title) for title in "ABC"]
    publish(store_network(network_with(claims), "n"))
    assert api("n/links/mild injury/death")["cause"] == "injury"
    assert api("n/concepts/death/causes")["results"][0]["concept"] == "injury"
    assert "includes severe injury (3)" in page_at(client, "/explore/n/links/injury/death/").text


@pytest.mark.parametrize(
    ("concept", "broader"),
    [("lung cancer", ["cancer"]), ("hepatitis b", []), ("carbon dioxide", []), ("cancer", [])],
)
def test_only_a_kind_of_happening_is_offered_as_broader(client, db, concept, broader):
    publish(store_network(network_with([claim(concept, "harm")]), "n"))
    assert (
        texts(page_at(client, f"/explore/n/concepts/{concept}/").find(".headword"), "a") == broader
    )


def test_no_people_is_listed_mapped_or_offered(client, api, db):
    claims = [claim("muslim", "riot", title) for title in "AB"]
    claims += [claim("famine", "death"), claim("famine", "death of irish people", "Ireland")]
    publish(store_network(network_with([*claims, claim("spanish flu", "death")]), "n"))
    assert "describes a prejudice" in client.get("/explore/n/concepts/muslims/").text
    assert api("n/concepts/muslim/effects")["results"] == []
    assert api("n/map", concept="muslim")["links"] == []
    assert "muslim" not in client.get("/explore/n/concepts/muslin/").text
    assert not page_at(client, "/explore/n/links/famine/death/").find_all(".forms")
    assert api("n/concepts/spanish flu/effects")["results"]


def test_a_denied_link_opens_to_both_sides_and_is_on_no_map(client, api, db):
    claims = [claim("vaccine", "autism", title) for title in "ABC"]
    claims += [claim("vaccine", "autism", title, stance=ClaimStance.DENIED) for title in "DEFG"]
    publish(store_network(network_with([*claims, claim("mutation", "autism")]), "n"))
    assert (
        "denied"
        in page_at(client, "/explore/n/links/vaccine/autism/evidence/").find(".sources").text
    )
    assert api("n/map", concept="autism")["concepts"] == ["autism", "mutation"]
    assert api("n/map", node=["vaccine", "autism"], pins="0c1", show="all")["links"] == []


def test_a_link_that_prevents_has_no_verdicts_on_its_page(client, quoted):
    assert "Necessary?" in client.get("/explore/quoted/links/rain/flood/").text
    assert "Necessary?" not in client.get("/explore/quoted/links/dam/flood/").text


def test_an_edge_without_sentences_leads_to_its_links_sources(client, bare):
    sentences = page_at(client, "/explore/bare/edges/rain/flood/").find("#sentences")
    assert sentences.link("See that link") == "/explore/bare/links/rain/flood/"
    assert "See that link" not in client.get("/explore/bare/edges/storm/flood/").text


def test_trying_two_concepts_as_texts_leads_to_their_link(client, quoted):
    answer = page_at(client, "/explore/quoted/try/?cause=Rain&effect=floods").find("#answer")
    assert answer.link("See that link") == "/explore/quoted/links/rain/flood/"


def test_show_more_extends_one_list_and_its_download(client, db):
    claims = [claim(f"cause{n}", "flood", f"Page {k}") for n in range(40) for k in range(n % 5 + 1)]
    claims += [claim("flood", f"effect{n}") for n in range(12)]
    publish(store_network(network_with(claims), "n"))
    address = "/explore/n/concepts/flood/"
    first = page_at(client, address).find("#causes")
    more = page_at(client, address + first.link("Show more").partition("#")[0])
    longer = texts(more.find("#causes"), ".phrase")
    assert (len(longer), longer[:8]) == (32, texts(first, ".phrase"))
    assert len(texts(more.find("#effects"), ".phrase")) == 8
    assert [row["concept"] for row in csv_at(client, more.find("#causes").link("CSV"))] == longer
    assert "Show more" not in page_at(client, address, {"causes": 40}).find("#causes").text


def test_a_link_opens_with_a_sentence_and_parts_its_evidence(client, quoted):
    page = page_at(client, "/explore/quoted/links/rain/flood/")
    assert page.find("#answer").text == (
        "3 documents say that rain causes flood , 1 of them with a hedge, and 1 denies it."
    )
    assert texts(page.find("#causes"), "h3") == [
        "For 3 documents",
        "Against 1 document",
        "Only reported or asked 1 document",
    ]
    assert page.find("#directions").rows == [
        ["rain causes flood", "3", "1", "1"],
        ["rain is needed for flood", "1", "0", "0"],
        ["flood causes rain", "1", "0", "0"],
    ]
    assert page.find("#word-pair").link("rain → flood") == "/explore/quoted/edges/rain/flood/"


def test_a_link_that_is_mostly_denied_says_that_first(client, db):
    denials = [claim("vaccine", "autism", title, stance=ClaimStance.DENIED) for title in "AB"]
    publish(store_network(network_with([claim("vaccine", "autism"), *denials]), "n"))
    answer = page_at(client, "/explore/n/links/vaccine/autism/").find("#answer").text
    assert answer == "2 documents deny that vaccine causes autism , and 1 asserts it."


def test_two_concepts_without_a_link_point_to_the_other_direction(client, quoted):
    page = page_at(client, "/explore/quoted/links/flood/dam/")
    assert page.find("#answer").text.startswith("No document says")
    assert page.link("the other way round") == "/explore/quoted/links/dam/flood/"


def test_a_sentence_is_marked_where_its_parts_lie_closest(client, db):
    sentence = "In a flood year, Rain causes flood damage."
    claims = [claim("rain", "flood", sentence=sentence)]
    publish(store_network(network_with(claims), "n", said=claims))
    assert (
        'In a flood year, <mark class="cause">Rain</mark> <mark class="cue">causes</mark> '
        '<mark class="effect">flood</mark> damage.'
    ) in client.get("/explore/n/links/rain/flood/").text


def test_a_documents_other_sentences_lie_under_its_source(client, quoted):
    page = page_at(client, "/explore/quoted/links/rain/flood/")
    assert (
        page.find(".repeats").text == "1 more sentence in this document Heavy rain causes flood ."
    )


def test_sentences_can_be_searched_on_the_page_and_in_its_download(client, quoted):
    page = page_at(client, "/explore/quoted/links/rain/flood/", {"q": "CAN cause"})
    assert [text.split()[0] for text in texts(page, ".cited")] == ["Monsoon"]
    assert [row["title"] for row in csv_at(client, page.link("CSV"))] == ["Monsoon"]
    assert page.find("#answer").text.startswith("3 documents")
    assert (
        "No sentence of this link holds “%”"
        in page_at(client, "/explore/quoted/links/rain/flood/?q=%25").text
    )


def test_without_sentences_a_source_has_its_phrases_and_staff_an_offer(
    client, staff_client, bare, quoted
):
    page = page_at(client, "/explore/bare/links/rain/flood/")
    assert texts(page, ".sentence")[0] == "Rain … causes … flood"
    assert "In a flood year" not in page.text
    assert "Search the sentences" not in page.text
    assert not page.find_all("#harvest-offer")
    assert page_at(staff_client, "/explore/bare/links/rain/flood/").find_all("#harvest-offer")
    assert not page_at(staff_client, "/explore/quoted/links/rain/flood/").find_all("#harvest-offer")


@pytest.mark.parametrize(
    ("url", "wording", "start", "first"),
    [
        ("https://a.org/x", {}, "https://a.org/x#:~:", "Rain causes flood"),
        (
            "https://a.org/x#top",
            {"cause_first": False, "cue": "due to"},
            "https://a.org/x#top:~:",
            "flood due to Rain",
        ),
        (
            "https://a.org/",
            {"cause_phrase": "rain", "cue": "Without"},
            "https://a.org/#:~:",
            "Without rain flood",
        ),
        (
            "https://a.org/",
            {"cause_phrase": "x-rays, & 5%"},
            "https://a.org/#:~:",
            "x-rays, & 5% causes flood",
        ),
    ],
)
def test_a_sources_link_points_at_its_words(client, db, url, wording, start, first):
    source = claim("rain", "flood", Document("f", "", "Title", url), **wording)
    publish(store_network(network_with([source]), "n"))
    address = page_at(client, "/explore/n/links/rain/flood/").link("Title")
    assert address.startswith(start)
    directives = address.removeprefix(start).split("&")
    assert unquote(directives[0]) == f"text={first}"
    assert all(d.startswith("text=") and not set(d) & set("-,") for d in directives)


def test_a_stored_name_that_looks_like_a_plural_opens_as_itself(client, db):
    publish(store_network(network_with([claim("omen", "fear"), claim("oman", "trade")]), "n"))
    link = page_at(client, "/explore/n/concepts/fear/").link("All the evidence")
    assert page_at(client, link).find("#answer").text.startswith("1 document says that omen causes")


def test_users_text_stays_text(client, db):
    odd = "<script>alert(1)</script>"
    document = Document(odd, "", odd, f'https://a.org/"{odd}')
    claims = [claim(f"a/b {odd} rain", "flood", document, cue=odd, sentence=f"{odd} causes flood.")]
    publish(store_network(network_with(claims), "n", said=claims))
    concept = page_at(client, "/explore/n/concepts/flood/")
    link = concept.link("All the evidence")
    assert odd in page_at(client, link).text
    for address in (
        "/explore/n/concepts/flood/",
        link,
        concept.find("details").attributes["hx-get"],
    ):
        assert odd not in client.get(address).text
