import re

import pytest
from django.test import Client

from annotate.actions import judges
from annotate.actions.studies import load_practice_studies, set_state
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
