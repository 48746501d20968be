import pytest

from causalweb.networks.actions import change_network
from causalweb.networks.counts import counts_of
from causalweb.runs.models import Run
from tests.explorer import networks
from tests.factories import edges_of
from tests.pages import page_at

EDGE = "/explore/weather/edges/rain/flood/"


@pytest.mark.parametrize(("count_unasserted", "of_rain"), [(False, 3), (True, 5)])
def test_every_count_equals_the_statements_listed(
    client, api, db, tmp_path, count_unasserted, of_rain
):
    network = networks.prose(tmp_path, count_unasserted=count_unasserted)
    edges = edges_of(counts_of(network).load())
    assert edges["rain", "flood"] == of_rain
    for (cause, effect), count in edges.items():
        edge = api(f"prose/edges/{cause}/{effect}")
        listed = api(f"prose/edges/{cause}/{effect}/statements")
        assert edge["count"] == sum(edge["groups"].values()) == len(listed["results"]) == count
    assert len(client.get("/explore/prose/edges/rain/flood/").context["page"]) == of_rain


def test_the_page_marks_each_sentence_and_names_its_source(client, prose):
    page = client.get("/explore/prose/edges/rain/flood/").text
    assert (
        '<mark class="effect">The <b>floods</b> were</mark> <mark class="cue">caused by</mark> '
        '<mark class="cause">days of <b>rain</b></mark>.'
    ) in page
    assert "notes.txt" in page
    assert "Of 4 statements with <em>flood</em> as the effect, 3 name <em>rain</em>." in page


def test_denials_are_listed_apart(client, api, prose):
    counted, apart = client.get("/explore/prose/edges/rain/flood/").text.split("that deny it")
    assert "Light" in apart
    assert "Light" not in counted
    (denial,) = api("prose/edges/rain/flood/statements", stance="denied")["results"]
    assert denial["sentence"] == "Light rain does not cause a flood."


def test_both_directions_and_the_filled_formula(client, api, weather):
    reply = api("weather/edges/rain/flood")
    assert (reply["count"], reply["reverse"]["count"]) == (6, 1)
    page = client.get("/explore/weather/edges/rain/flood/?alpha=0.5").text
    assert "0.300 / (0.450<sup>0.5</sup> · 0.400) = <b>1.12</b>" in page


def test_an_edge_never_seen_has_zeros(client, api, weather):
    assert api("weather/edges/mud/storm").items() >= {"count": 0, "strength": 0, "g2": None}.items()
    assert "No statement counted" in client.get("/explore/weather/edges/mud/storm/").text


def test_a_network_without_sentences_says_so_and_borrows_none(client, weather, prose):
    assert page_at(client, EDGE).find("#sentences").text == (
        "Sentences This network keeps its counts but not its sentences, "
        "so there are none to read here."
    )


def test_staff_start_one_harvest_however_often_they_click(staff_client, weather):
    offer = page_at(staff_client, EDGE).find("#harvest-offer")
    assert "157 MB, and then takes about" in offer.text
    fields = {
        field.attributes["name"]: field.attributes["value"] for field in offer.find_all("input")
    }
    replies = [staff_client.post(offer.find("form").attributes["action"], fields) for _ in "12"]

    run = Run.objects.get()
    assert (run.state, run.arguments["corpus"]) == ("queued", "simple-wikipedia")
    assert run.arguments["options"]["claims"]
    assert {reply.url for reply in replies} == {page_at(staff_client, EDGE).link("See the run")}


def test_a_taken_name_is_linked_to_and_not_harvested_again(staff_client, weather, prose):
    change_network(prose, name="simple-wikipedia")
    offer = page_at(staff_client, EDGE).find("#harvest-offer")
    assert offer.link("Look this up there") == "/explore/simple-wikipedia/edges/rain/flood/"
    assert not offer.find_all("form")


def test_a_namesake_without_sentences_is_not_said_to_have_them(staff_client, weather):
    networks.counts_only("simple-wikipedia", {("rain", "mud"): 1})
    offer = page_at(staff_client, EDGE).find("#harvest-offer")
    assert "keeps no sentences" in offer.text
    assert offer.link("simple-wikipedia") == "/networks/simple-wikipedia/"


@pytest.mark.parametrize(
    ("q", "counted", "apart"),
    [
        ("HEAVY r", 1, 0),
        ("light", 0, 1),
        ("CAFÉ", 1, 0),
        ("%", 1, 0),
        ("r.in", 0, 0),
        ('"><b>', 0, 0),
        ("", 4, 2),
    ],
)
def test_sentences_are_searched_as_plain_text(client, api, db, tmp_path, q, counted, apart):
    networks.prose(tmp_path, networks.SENTENCES + "Rain caused a flood in 9% of the café.")
    assert api("prose/edges/rain/flood/statements", q=q)["count"] == counted
    page = page_at(client, "/explore/prose/edges/rain/flood/", {"q": q})
    assert len(page.find_all(".sentence")) == counted + apart
    assert ("None of them holds" in page.text) == (not counted)


def test_pages_of_statements_leave_none_out(client, api, db, tmp_path):
    networks.prose(tmp_path, "".join(f"Rain causes a flood on day {n}.\n" for n in range(45)))
    pages = (client.get(f"/explore/prose/edges/rain/flood/?page={n}") for n in (1, 2, 3))
    shown = [statement.sentence for page in pages for statement in page.context["page"]]
    assert len(set(shown)) == 45
    rest = api("prose/edges/rain/flood/statements", offset=40)["results"]
    assert [row["sentence"] for row in rest] == shown[40:]


def test_a_sample_of_statements_is_called_one(client, db, tmp_path, settings):
    settings.MAX_STATEMENTS = 5
    networks.prose(tmp_path)
    assert "stores a sample" in client.get("/explore/prose/edges/rain/flood/").text
