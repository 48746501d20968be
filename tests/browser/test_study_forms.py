from playwright.sync_api import expect

from annotate.actions.studies import create_study
from annotate.models import Study
from annotate.presets import PRESETS, new_study
from causalweb.core.systems import system_classes
from causalweb.networks.actions import store_network
from tests.annotate.judges import quiz_of
from tests.factories import network_of


def test_what_was_typed_survives_another_preset_and_a_refusal(staff_page, page_errors):
    page = staff_page
    store_network(network_of(), "starter")
    page.goto(f"/studies/-/new/?dataset={quiz_of(2)}")
    page.get_by_label("Name", exact=True).fill("mine")
    page.get_by_label("PMI").uncheck()
    page.get_by_role("button", name="Add a question").click()
    added = page.get_by_role("group", name="Question 2", exact=True)
    added.get_by_label("Answered by").select_option("text")
    added.get_by_label("Prompt").fill("Any doubt?")

    page.get_by_role("link", name="Graded plausibility").click()
    expect(page.get_by_role("group", name="Question 4", exact=True)).to_be_visible()
    page.get_by_text("Consent and crowds").click()
    address = page.get_by_label("Return address on finishing")
    address.fill("platform")
    page.get_by_text("Consent and crowds").click()
    page.get_by_role("button", name="Create the study").click()
    expect(address).to_be_focused()
    expect(page.get_by_role("alert")).to_be_in_viewport()
    assert ["400" in error for error in page_errors] == [True]
    page_errors.clear()

    address.fill("")
    page.get_by_role("button", name="Create the study").click()
    expect(page.get_by_text("Created mine as a draft.")).to_be_visible()
    study, preset = Study.objects.get(), PRESETS["plausibility"]
    assert (study.systems, study.title) == (["cs"], preset.study_title)
    assert study.instructions == preset.instructions.strip()
    prompts = [question["prompt"] for question in preset.questions]
    assert [question.prompt for question in study.questions] == [*prompts, "Any doubt?"]


def test_a_study_can_be_opened_as_soon_as_its_scores_are_there(staff_page, monkeypatch, drain):
    monkeypatch.setattr(system_classes()["pmi"], "is_slow", True)
    store_network(network_of(), "starter")
    staff_page.clock.install()
    staff_page.goto(create_study(new_study("s", quiz_of(2))).get_absolute_url())
    expect(staff_page.get_by_text("It cannot open without")).to_be_visible()
    drain()
    staff_page.clock.fast_forward(5000)
    staff_page.get_by_role("button", name="Open").click()
    expect(staff_page.get_by_text("The study is open.")).to_be_visible()
