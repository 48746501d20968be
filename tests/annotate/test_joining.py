import re

import pytest
from django.test import Client

from annotate.actions import joining, judges
from annotate.actions.studies import load_practice_studies, set_state, update_study
from annotate.exports import judges_table, long_table
from annotate.models import Judge
from causalweb.datasets.actions import load_practice_datasets
from tests.annotate.judges import Script


def records(table):
    return [dict(zip(table.header, row, strict=True)) for row in table.rows]


def test_consent_comes_first_on_a_crowd_link_and_is_exported_with_its_time(open_study, client):
    study, _ = open_study(1, 1, consent="We **keep** your answers.", completion_code="C0DE")
    link = judges.issue_shared_link(study) + "?PROLIFIC_PID=p-77"
    assert "We <strong>keep</strong> your answers." in client.get(link).text
    assert "Consent comes first" in client.post(link, {"participant": "p-77"}).text
    assert not study.judges.filter(name="p-77").exists()

    own = client.post(link, {"participant": "p-77", "consent": "true"}).url
    judge = study.judges.get(name="p-77")
    Script(judges.JudgeInvitation(judge, own.split("/")[-2])).answer_all()
    assert "C0DE" in client.get(link, follow=True).text
    assert judge.consented_at is not None
    assert records(judges_table(study))[1]["consented_at"] == judge.consented_at
    assert records(long_table(study))[0]["consented_at"] == judge.consented_at


def test_consent_comes_first_on_a_personal_link(open_study):
    _, ann, bob = open_study(judges=2, consent="Agree?")
    assert "Agree?" in ann.page("review/").text
    assert ann.get("next").status_code == 409
    assert "What to do" in ann.client.post(ann.path, {"consent": "true"}, follow=True).text
    assert bob.post("consent").status_code == 204
    assert ann.next()
    assert bob.next()


def test_knowing_a_participants_id_does_not_give_their_place(open_study, client):
    study, _ = open_study(judges=1)
    link = judges.issue_shared_link(study)
    client.post(link, {"participant": "p-1"})
    assert "has joined this study already" in Client().post(link, {"participant": "p-1"}).text
    assert client.post(link, {"participant": "p-2"}).status_code == 302
    assert study.judges.count() == 3


def test_a_script_joins_by_the_shared_link_while_the_study_is_open(open_study, client):
    study, _ = open_study(judges=1)
    route = "/api/v1/studies/pilot/join/{}/".format(judges.issue_shared_link(study).split("/")[-2])

    def join(name):
        return client.post(route, {"participant": name}, content_type="application/json")

    assert join("a").json()["token"].startswith("cw_")
    set_state(study, "paused")
    assert join("b").status_code == 409
    judges.revoke_shared_link(study)
    assert join("c").status_code == 404


def test_links_are_shown_once_and_can_be_revoked_and_replaced(open_study, staff_client, client):
    open_study(judges=1)
    page = "/studies/pilot/judges/"

    def links(reply):
        return re.findall(r"<code data-link>(.*?)</code>", reply.text)

    first, second = links(staff_client.post(page, {"names": "Ada\r\n\r\n Bo "}))
    assert not links(staff_client.get(page))
    assert not Judge.objects.filter(token_hash=first.split("/")[-2]).exists()
    staff_client.post(f"{page}2/", {"do": "revoke"})
    [third] = links(staff_client.post(f"{page}3/", {"do": "link"}))
    assert [client.get(link).status_code for link in (first, second, third)] == [404, 404, 200]
    assert "has joined" in staff_client.post(page, {"names": "Cy\nAda"}).text
    assert Judge.objects.count() == 3


def test_a_removed_judges_judgments_stay_under_the_pseudonym(open_study, staff_client):
    study, ann = open_study(2, 1)
    ann.answer_all()
    assert staff_client.delete("/api/v1/studies/pilot/judges/1/").status_code == 204
    assert ann.get("next").status_code == 401
    assert study.judges.get().name == ""
    assert [row["judge"] for row in records(long_table(study))] == ["J1", "J1"]


@pytest.mark.parametrize("kind", ["choice", "direction", "pair"])
def test_any_visitor_practises_and_sees_two_systems(network, client, kind, settings):
    load_practice_datasets()
    load_practice_studies()
    start = f"/studies/practice-{kind}/practise/"
    assert start in client.get("/studies/").text
    home = client.post(start).url
    page = client.post(home, follow=True)
    assert "Causal strength" not in page.text
    sheet = page.context["sheet"]
    fields = {"assignment": sheet.assignment.pk, "answer": sheet.first.choices[0].value}
    shown = client.post(f"{home}1/", fields, follow=True).text
    assert "Causal strength" in shown
    assert "PMI" in shown
    assert client.post(start).url == home
    settings.PRIVATE = True
    assert "signin" in Client().post(start).url.replace("-", "")


PROLIFIC = "?PROLIFIC_PID=5A1b&STUDY_ID=st-1&SESSION_ID=se-1"


def resumes(address):
    """Whether the address lets a new browser in, by a GET or by its form."""
    replies = Client().get(address), Client().post(address, {"participant": "x"})
    [is_let_in] = {reply.status_code == 302 for reply in replies}
    return is_let_in


def test_the_platforms_link_resumes_anywhere_and_shuts_no_browser_out(crowd_of, client):
    crowd = crowd_of(3, per_item=1, cap=3)
    assert "Join" in client.get(crowd.link + PROLIFIC).text
    assert not Judge.objects.exists()
    first = client.post(crowd.link + PROLIFIC).url
    client.post(first)
    second, third = (
        Client().get(crowd.link + q).url for q in (PROLIFIC, PROLIFIC.replace("A1b", "a1B"))
    )
    assert second == third != first
    for home in (first, second):
        assert Client().get(home).url == f"{home}1/"
    reply = crowd.ask(PROLIFIC[1:])
    assert (reply.status_code, reply.json()["token"]) == (200, second.split("/")[-2])
    stored = str(list(Judge.objects.values()))
    assert "cw_" not in stored
    assert Judge.objects.count() == 1
    assert resumes(judges.issue_shared_link(crowd.study) + PROLIFIC)
    assert Client().get(first).status_code == 302


def test_an_id_resumes_only_the_judge_who_came_with_it(crowd_of):
    crowd = crowd_of(9)
    judges.add_judges(crowd.study, ["Invited"])
    crowd.ask(participant="Typed"), crowd.ask("participant=Bare"), crowd.ask(PROLIFIC[1:])
    for query in (
        *("participant=Bare", "workerId=bare&assignmentId=new"),
        *("participant=invited", "PROLIFIC_PID=Invited", "participant=typed"),
        *("participant=5A1b", "PROLIFIC_PID=5A1b", "PROLIFIC_PID=5A1b&SESSION_ID=other"),
    ):
        assert not resumes(f"{crowd.link}?{query}")
        assert crowd.ask(query).status_code == 409
    for name in ("invited", "TYPED", "Bare", "5a1b"):
        assert "has joined" in Client().post(crowd.link, {"participant": name, "visit": "v"}).text
        assert crowd.ask("SESSION_ID=se-1", participant=name).status_code == 409
    assert Judge.objects.count() == 4


def test_an_id_without_a_session_leads_back_only_in_its_browser(crowd_of, client):
    link = crowd_of(3).link + "?participant=17"
    form = {"visit": client.get(link).context["visit"]}
    Client().post(link, form)  # a first click, whose reply the browser drops
    home = client.post(link, form).url
    assert client.get(link).url == home
    assert "Keep your own link" in client.get(home).text
    assert not resumes(link)
    assert "has joined this study already" in Client().get(link).text


@pytest.mark.parametrize("wish", ["revoke", "remove", "exclude", "link"])
def test_staff_shut_every_browser_of_a_judge_out(crowd_of, staff_client, wish):
    crowd = crowd_of(3)
    homes = [Client().post(crowd.link + PROLIFIC).url for _ in range(2)]
    staff_client.post("/studies/pilot/judges/1/", {"do": wish, "reason": "A bot"})
    again = Client().get(crowd.link + PROLIFIC)
    assert again.status_code == (302 if wish == "link" else 200)
    assert ("ST0P" in again.text, "Join" in again.text) == (wish == "exclude", wish == "remove")
    for home in homes:
        reply = Client().get(home)
        assert reply.status_code == 404 or "has ended" in reply.text
    if wish != "link":
        assert set(crowd.study.tasks.values_list("free", flat=True)) == {3}


def test_a_second_click_on_join_leads_to_the_same_judge(crowd_of, client):
    crowd = crowd_of(3, max_judges=1)
    form = {"participant": "Ann", "visit": client.get(crowd.link).context["visit"]}
    for _ in range(2):  # the browser drops the first reply, with its cookie
        welcome = Client().post(crowd.link, form, follow=True)
        assert "Keep your own link" in welcome.text
        assert welcome.context["own_link"].endswith(welcome.redirect_chain[0][0])
    assert Judge.objects.count() == 1


@pytest.mark.parametrize(
    "query",
    [
        "PROLIFIC_PID={{%PROLIFIC_PID%}}",
        "PROLIFIC_PID=%7B%7B%25PROLIFIC_PID%25%7D%7D",
        "PROLIFIC_PID=p&SESSION_ID={{%SESSION_ID%}}",
        "PROLIFIC_PID=p&STUDY_ID={%STUDY_ID%}",
        "participant=${workerId}",
        "participant=%25SURVEY_CODE%25",
        "participant=[ID]",
        "assignmentId=ASSIGNMENT_ID_NOT_AVAILABLE&hitId=h",
        "PROLIFIC_PID=p&SESSION_ID=" + "s" * 101,
    ],
)
def test_what_is_no_id_is_refused(crowd_of, client, query):
    crowd = crowd_of(1)
    assert "cannot go on" in client.get(f"{crowd.link}?{query}").text
    assert client.post(f"{crowd.link}?{query}", {"participant": "p"}).status_code == 400
    assert crowd.ask(query, participant="p").status_code == 400
    assert not Judge.objects.exists()


@pytest.mark.parametrize(
    ("name", "words"), [("  ", "Give your name"), ("ANN", "an initial"), ("[me]", "placeholder")]
)
def test_a_refused_name_stays_in_its_form(crowd_of, client, name, words):
    crowd = crowd_of(3)
    crowd.ask(participant="Ann")
    reply = client.post(crowd.link, {"participant": name, "visit": "v1"})
    assert reply.status_code in (400, 409)
    assert re.search(f'data-field="participant">[^<]*{words}', reply.text)
    assert f'name="participant" value="{name}"' in reply.text
    assert Judge.objects.count() == 1


def test_whoever_took_the_last_place_is_led_back_and_gets_no_other_code(crowd_of, client):
    crowd = crowd_of(3, max_judges=1)
    home = client.post(crowd.link, {"participant": "Ann"}).url
    page = client.get(crowd.link).text
    assert f'href="{home}">Go on as Ann' in page
    assert "FU11" not in page


def test_names_that_differ_in_case_are_one_name(open_study, staff_client):
    open_study(judges=1)
    for names in (["Émile", "éMILE"], ["name 0"]):
        reply = staff_client.post("/api/v1/studies/pilot/judges/", {"names": names})
        assert reply.status_code in (400, 409)
    assert Judge.objects.count() == 1


def test_a_full_study_says_so_before_consent_and_stores_nothing(crowd_of, client):
    crowd = crowd_of(2, per_item=1, cap=2, consent="May we?")
    assert crowd.join("first")
    for reply in (client.get(crowd.link + PROLIFIC), client.post(crowd.link, {"participant": "a"})):
        assert "The study is full" in reply.text
        assert "?cc=FU11" in reply.text
        assert "May we?" not in reply.text
    refused = crowd.ask(participant="a")
    assert (refused.status_code, refused.json()["code"]) == (409, "FU11")
    assert Judge.objects.count() == 1


def test_max_judges_counts_those_who_answer_and_briefly_those_who_do_not(crowd_of):
    crowd = crowd_of(4, per_item=None, max_judges=2)
    judges.add_judges(crowd.study, ["Invited"])
    ann, idle = crowd.join("ann"), crowd.join("idle")
    ann.answer(ann.next())
    held = idle.next()
    assert crowd.join("third") is None
    crowd.wait(60)
    assert crowd.join("third")
    assert crowd.join("fourth") is None
    assert idle.answer(held).status_code == 409
    assert (idle.next(), idle.standing()) == (None, ("full", "FU11"))
    assert len(ann.answer_all()) == 3
    update_study(crowd.study, max_judges=3)
    assert crowd.join("fourth")


def test_joining_again_and_again_blocks_a_study_briefly_and_leaves_few_rows(crowd_of, monkeypatch):
    monkeypatch.setattr(joining, "MAX_UNSTARTED", 7)
    crowd = crowd_of(2)
    for wave in range(3):
        flood = list(filter(None, (crowd.join(f"{wave}-{n}") for n in range(8))))
        assert len(flood) == 6
        for _ in range(joining.FIRST_LEASE_MINUTES):  # asking again and again renews nothing
            crowd.wait(1)
            flood[0].next()
    honest = crowd.join("honest")
    assert (len(honest.answer_all()), honest.standing()) == (2, ("finished", "C0DE"))
    assert Judge.objects.count() == 8
