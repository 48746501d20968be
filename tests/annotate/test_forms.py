"""The researcher's forms: their refusals, pages that are out of date, and every button."""

import re

import pytest
from django.db import transaction

from annotate import queries, scores
from annotate.actions import judges, studies
from annotate.actions.ratings import attach_ratings
from annotate.builder import Builder
from annotate.findings import publishing
from annotate.findings.actions import score_judged_items
from annotate.findings.queries import FindingsOptions
from annotate.models import Study
from annotate.presets import PRESETS, new_questions, new_study
from causalweb.core.stats import Level, Ratings
from causalweb.core.systems import system_classes
from causalweb.runs.models import Run
from tests.annotate.judges import quiz_of
from tests.annotate.test_questions import archived, imported
from tests.pages import page_at, parsed

PILOT = "/studies/pilot/"


def sent_by(form):
    """What a browser sends for a form as it is shown, without the token that tells a repeat."""
    values = form.sent
    del values["csrfmiddlewaretoken"]
    return values


def buttons(client, address):
    """For each button of the page that posts: its words, and a function that presses it."""
    for form in page_at(client, address).find("main").find_all("form"):
        for button in form.find_all("button") if form.attributes.get("method") == "post" else ():
            given = button.attributes
            action = given.get("formaction") or form.attributes.get("action") or address
            own = {given["name"]: given.get("value", "")} if "name" in given else {}
            if given.get("type") != "button":
                sent = sent_by(form) | own
                yield (
                    button.text,
                    lambda a=action, s=sent, **typed: client.post(a, s | typed, follow=True),
                )


@pytest.fixture
def button(staff_client):
    """The first button with these words, as the page has it now."""
    return lambda tab, words: next(p for w, p in buttons(staff_client, PILOT + tab) if w == words)


def refusals(reply):
    assert reply.status_code in (400, 404, 409)
    found = parsed(reply.text).find("main").find_all(".error")
    return {e.attributes["data-field"]: e.text for e in found if "data-field" in e.attributes}


def link_in(reply):
    return re.search(r"<code data-link>(.*?)</code>", reply.text)[1]


@pytest.mark.parametrize(
    ("typed", "field", "words"),
    [
        ({"slug": "a b"}, "slug", "cannot be a name"),
        ({"slug": "pilot"}, "slug", "already a study"),
        ({"title": " "}, "title", "Title: Fill this in."),
        ({"cap": -1}, "cap", "Most items for one judge: Give 1 or more."),
        ({"seed": "x"}, "seed", "Give a whole number."),
        ({"training": 101}, "training", "Give 100 or less."),
        ({"checks": 50}, "checks", "too few to spare"),
        ({"stop_after": 2}, "stop_after", "never fail 2"),
        ({"full_url": "platform"}, "full_url", "starts with https://"),
        ({"systems": []}, "systems", "systems to show"),
        ({"network": ""}, "network", "Choose a network"),
        ({"q0-prompt": ""}, "q0-prompt", "Question 1, “Prompt”: Write what it asks."),
        ({"q0-prompt": "{cause}?"}, "q0-prompt", "Question 1: It needs each item's 'cause'"),
        ({"q0-name": "a b"}, "q0-name", "“Column in exports”: Use a to z"),
        ({"q0-options": ""}, "q0-options", "Write its options"),
        ({"q0-options": "a\nA"}, "q0-options", "same value"),
        ({"q0-options": "a\nb"}, "q0-graded", "must be among its values"),
        ({"q0-type": "slider", "q0-max": ""}, "q0-max", "“To”: Give a number."),
        ({"q0-type": "slider", "q0-step": 7}, "q0-step", "Steps of 7"),
    ],
)
def test_a_new_study_is_refused_at_the_field_at_fault(
    open_study, staff_client, typed, field, words
):
    open_study(judges=0)
    [(_, create)] = buttons(staff_client, "/studies/-/new/?dataset=quiz-5")
    reply = create(consent="My own words", **typed)
    [(found, message)] = refusals(reply).items()
    assert (found, words in message.replace(" :", ":")) == (field, True), message
    assert f'name="{field}"' in reply.text
    assert "My own words" in reply.text
    assert Study.objects.count() == 1


def test_a_wrong_address_of_a_new_study_shows_a_form_that_works(network, staff_client):
    for name in ("preset", "network", "copy"):
        reply = staff_client.get("/studies/-/new/", {"dataset": quiz_of(2).name, name: "gone"})
        assert list(refusals(reply)) == [name]
        assert 'action="/studies/-/new/?dataset=quiz-2"' in reply.text
    assert "Choose the items" in staff_client.get("/studies/-/new/?dataset=gone").text


def test_another_preset_takes_the_questions_that_were_typed_and_no_others():
    def of(preset):
        return Builder.of(new_questions(PRESETS[preset].questions))

    earlier, later = of("direction"), of("direction-alone")
    earlier.change("add")
    earlier.values["1"] |= {"typed": "yes", "type": "text", "prompt": "Why?", "name": "why"}
    earlier.values["1"] |= {"after": "0", "answers": ["2"]}
    later.values["0"]["prompt"] = "The preset's?"
    later.take_typed(earlier)
    first, why = later.questions
    assert (first["prompt"], why["settings"]["depends_on"]["answers"]) == ("The preset's?", ["2"])

    later.values["0"] |= {"typed": "yes", "prompt": "Mine?"}
    for last in (of("direction"), Builder.of([])):
        last.take_typed(later)
        assert [question["prompt"] for question in last.questions] == ["Mine?", "Why?"]


def test_the_other_forms_are_refused_on_their_own_pages(open_study, button, staff_client):
    _, ann = open_study(judges=1)
    ann.answer_all()
    for tab, words, typed, field, message in [
        ("judges/", "Exclude", {"reason": "  "}, "reason", "Give a reason"),
        ("judges/", "Add judges", {"names": " "}, "names", "at least one name"),
        ("judges/", "Add judges", {"names": "Bo\nname 0"}, "names", "already, as J1"),
        ("findings/consensus/", "Freeze", {"name": "a b"}, "name", "cannot be a name"),
    ]:
        reply = button(tab, words)(**typed)
        assert message in refusals(reply)[field]
        assert sent_by(next(f for f in parsed(reply.text).find_all("form") if words in f.text))[
            field
        ] == [typed[field]]
    reply = staff_client.post("/studies/-/import/", {"slug": "kept"})
    assert refusals(reply) == {"file": "Archive: Choose a file."}
    assert 'value="kept"' in reply.text


def test_findings_are_shown_without_a_judge_who_does_not_count(open_study, staff_client):
    study, *scripts = open_study(2, 4, per_item=None)
    for script in scripts:
        script.answer_all()
    judges.exclude(study.judges.get(number=2), "A bot")
    address = f"{PILOT}findings/?first=J2&second=J9&blind=1"
    reply = staff_client.get(address)
    assert refusals(reply).keys() == {"first", "second"}
    assert "J2 is excluded" in refusals(reply)["first"]
    assert "3 judges gave 6 judgments" in reply.text
    assert 'pairs.csv?blind=1"' in reply.text
    assert staff_client.get(f"{PILOT}findings/?first=J2&excluded=1").status_code == 200


def test_a_stale_page_replaces_and_revokes_no_link_that_it_did_not_show(open_study, button, client):
    open_study(judges=1)
    make = button("judges/", "Make a shared link")
    first = link_in(make())
    assert "still works" in refusals(make())[""]
    assert client.get(first).status_code == 200

    for replacing, revoking in [
        ("Replace it", "Revoke it"),
        ("Issue a new link", "Revoke the link"),
    ]:
        replace, revoke = button("judges/", replacing), button("judges/", revoking)
        link = link_in(replace())
        assert [press().status_code for press in (replace, revoke)] == [409, 409]
        assert client.get(link).status_code == 200
        revoke = button("judges/", revoking)
        assert [revoke().status_code for _ in range(2)] == [200, 200]
        assert client.get(link).status_code == 404


def test_a_stale_page_reopens_nothing_and_withdraws_nothing(open_study, button):
    study, ann = open_study(judges=1)
    ann.answer_all()
    pause, close = button("", "Pause"), button("", "Close")
    assert all("The study is paused." in pause().text for _ in range(2))
    assert "The study is closed." in close().text
    assert "it is closed" in refusals(pause())[""]

    reopen = button("", "Reopen")
    publishing.publish(queries.get_study("pilot"), FindingsOptions())
    assert "would withdraw its published findings" in refusals(reopen())[""]
    assert publishing.published_findings(study.slug)
    assert "withdrew its published findings" in button("", "Reopen")().text


def test_stale_settings_and_questions_undo_nothing_and_drop_nothing(open_study, button):
    study, ann = open_study(judges=1, instructions="Two\nlines")
    save, save_questions = button("settings/", "Save"), button("questions/", "Save the questions")
    assert "Saved" in save(cap=4, seed=7).text
    assert "Saved" in save(title="New").text
    study.refresh_from_db()
    assert (study.cap, study.seed, study.title) == (4, 7, "New")

    assert all("Saved" in save_questions(**{"q0-prompt": "Hers?"}).text for _ in range(2))
    assert "other questions" in refusals(save_questions(**{"q0-prompt": "His?"}))[""]

    ann.answer(ann.next())
    assert "fixed: “Instructions”." in refusals(save(instructions="Late"))["instructions"]
    assert "Saved" in save(title="Newer").text


def test_deleting_says_what_goes_and_takes_no_more(open_study, button, staff_client):
    study, ann, bo = open_study(2, 2)
    assert "cannot be deleted. Close it first." in staff_client.get(f"{PILOT}export/").text
    ann.answer_all()
    studies.set_state(study, "closed")
    delete = button("export/", "Delete the study")
    studies.set_state(study, "open")
    bo.answer(bo.next())
    studies.set_state(study, "closed")
    assert "Judges have answered since" in refusals(delete())[""]

    publishing.publish(study, FindingsOptions())
    page = staff_client.get(f"{PILOT}export/").text
    assert "pilot, with 3 judgments, 2 judges and its published findings?" in page
    assert "Deleted pilot." in button("export/", "Delete the study")().text


def test_scoring_is_queued_once_and_ends_with_its_study(network, button, staff, monkeypatch, drain):
    monkeypatch.setattr(system_classes()["pmi"], "is_slow", True)
    study = studies.create_study(new_study("pilot", quiz_of(2)))
    with pytest.raises(StopIteration):
        button("", "Open")
    assert studies.resume_scoring(study) == study.scoring_run
    assert score_judged_items(study, user=staff) == score_judged_items(study, user=staff)
    assert scores.SCORING.form_url(study.scoring_run) == f"{PILOT}settings/"
    studies.delete_study(study)
    assert [run.state for run in Run.objects.all()] == ["cancelled"] * 2
    assert scores.SCORING.form_url(study.scoring_run) == ""
    assert scores.SCORING.result_url(study.scoring_run) == ""


def _in_state(state, open_study, monkeypatch):
    if state == "ratings":
        ratings = Ratings.from_columns(["q0", "q0", "q1"], ["a", "b", "a"], ["1", "2", "1"])
        attach_ratings("pilot", quiz_of(2), ratings, Level.NOMINAL)
        return
    if state == "draft":
        studies.create_study(new_study("pilot", quiz_of(2)))
        return
    slug = "first" if state.startswith("imported") else "pilot"
    study, ann = open_study(12, 1, slug=slug, is_practice=state == "practice", per_item=None)
    ann.answer(ann.next())
    if state in ("paused", "closed"):
        studies.set_state(study, state)
    if state.startswith("imported"):
        archive = archived(study)
        if "without its network" in state:
            archive["network"]["digest"] = archive["systems"][1]["network"] = "0" * 64
        if "a slow system" in state:
            monkeypatch.setattr(system_classes()["pmi"], "is_slow", True)
        if "a chat model" in state:
            archive["systems"][1] |= {"kind": "instruct", "title": "Theirs"}
        Study.objects.filter(pk=imported(archive).pk).update(slug="pilot")


@pytest.mark.parametrize(
    "state",
    [
        *("draft", "open", "paused", "closed", "ratings", "practice"),
        *("imported", "imported without its network", "imported with a slow system"),
        *("imported with a chat model", "imported with a slow system, without its network"),
    ],
)
def test_every_button_that_is_offered_works(open_study, staff_client, monkeypatch, drain, state):
    _in_state(state, open_study, monkeypatch)
    pages = [
        PILOT + tab
        for tab in ("", "judges/", "export/", "findings/consensus/", "findings/publish/")
    ]
    if state != "ratings":
        pages += [f"{PILOT}settings/", f"{PILOT}questions/", "/studies/-/new/?copy=pilot"]
    offered = dict(each for page in pages for each in buttons(staff_client, page))
    assert len(offered) > 4
    for words, press in offered.items():
        with transaction.atomic():
            reply = press(names="Bo", reason="A bot")
            assert reply.status_code == 200, (words, refusals(reply))
            assert not (run := drain()) or run.state == "done", (words, run.error)
            transaction.set_rollback(True)


def test_a_previewed_study_is_named_once_among_its_datasets_users(open_study, staff_client):
    study, _ = open_study(judges=1)
    staff_client.post(f"{study.get_absolute_url()}preview/")
    assert Study.objects.count() == 2
    page = page_at(staff_client, study.dataset.get_absolute_url())
    linked = {a.attributes["href"] for a in page.find("main").find_all("a")}
    assert {link for link in linked if re.fullmatch("/studies/[^/]+/", link)} == {
        study.get_absolute_url()
    }
