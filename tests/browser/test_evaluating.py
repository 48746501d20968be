from pathlib import Path
from urllib.parse import urlencode

from playwright.sync_api import expect

from causalweb.datasets.actions import create_dataset
from causalweb.networks.actions import store_network
from tests.endpoint import endpoint
from tests.evaluation.conftest import CHOICES
from tests.factories import network_of

__all__ = ["endpoint"]


def test_a_click_leads_from_a_run_to_an_edge(
    page, staff_page, settings, drain, data, assert_accessible
):
    settings.DATA_FOLDER = data
    store_network(network_of(), "starter")
    create_dataset("quiz", CHOICES)

    page.goto("/evaluations/")
    assert_accessible(page)
    page.get_by_role("button", name="Evaluate quiz").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    drain()
    expect(page.get_by_role("row", name="Causal strength")).to_contain_text("60.0%")
    page.wait_for_selector(".chart[data-drawn]")
    assert_accessible(page)
    with page.expect_download() as saved:
        page.get_by_role("button", name="SVG").click()
    assert "Majority class" in Path(saved.value.path()).read_text()

    for box in page.get_by_role("checkbox").all():
        box.set_checked(
            box.get_attribute("aria-label").startswith(("Compare Causal", "Compare Maj"))
        )
    page.get_by_role("button", name="Compare the ticked").click()
    page.get_by_role("link", name="Only B right (1)").click()
    assert_accessible(page)
    page.get_by_role("link", name="also-right").click()
    assert_accessible(page)
    page.get_by_role("link", name="storm → damage").click()
    expect(page.get_by_role("heading", level=1)).to_contain_text("damage")

    page.goto("/evaluations/")
    page.get_by_role("button", name="Get and evaluate COPA").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    drain()
    expect(page.get_by_role("heading", name="copa-dev")).to_be_visible()


def test_refusals_are_in_view_and_keep_the_ticks(
    page, staff_page, page_errors, command, assert_accessible
):
    store_network(network_of(), "starter")
    create_dataset("quiz", CHOICES)
    create_dataset("taken", CHOICES[:1])
    ids = [command("evaluate", "quiz", "--seed", seed)["id"] for seed in range(13)]
    page.set_viewport_size({"width": 375, "height": 600})

    page.goto(f"/evaluations/compare/?{urlencode({'results': ids}, doseq=True)}")
    expect(page.get_by_role("alert")).to_have_text("Tick 2 to 12 systems. You have ticked 13.")
    expect(page.get_by_role("alert")).to_be_in_viewport()
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(13)
    assert_accessible(page)
    page.get_by_role("checkbox").last.uncheck()
    page.get_by_role("button", name="Compare the ticked").click()
    page.get_by_label("Name for these").fill("taken")
    page.get_by_role("button", name="Send to a new study").click()
    expect(page.locator(".controls .refusal")).to_be_in_viewport()
    expect(page.get_by_label("Name for these")).to_be_focused()
    assert ("409" in page_errors.pop(), "400" in page_errors.pop()) == (True, True)

    page.goto("/evaluations/disagreements/")
    page.get_by_label("Name", exact=True).fill("mine")
    page.get_by_role("checkbox", name="Chance").first.check()
    page.get_by_role("combobox", name="Dataset").select_option("taken")
    page.wait_for_url("**/*dataset=taken*")
    expect(page.get_by_role("checkbox", checked=True)).to_have_count(1)
    expect(page.get_by_label("Name", exact=True)).to_have_value("mine")


def test_a_chat_model_is_added_tried_and_run(
    page, staff_page, staff, endpoint, drain, assert_accessible
):
    staff.is_superuser = True
    staff.save()
    store_network(network_of(), "starter")
    create_dataset("quiz", CHOICES)

    page.goto("/evaluations/models/")
    assert_accessible(page)
    for label, text in {"Name": "lab", "Model": "tiny", "Endpoint": endpoint.url}.items():
        page.get_by_label(label, exact=True).fill(text)
    page.get_by_role("button", name="Add the model").dblclick()
    page.get_by_role("button", name="Save and try it on three items").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    drain()
    expect(page.get_by_text("It is <b>brief</b>.")).to_have_count(6)
    assert_accessible(page)

    page.get_by_role("link", name="Evaluate it").click()
    page.get_by_role("button", name="Start the run").click()
    page.get_by_role("button", name="Make 4 calls").click()
    expect(page.get_by_role("progressbar")).to_be_visible()
    drain()
    expect(page.get_by_role("row", name="lab")).to_contain_text("300 tokens in and 50 out")
    assert len(endpoint.requests) == 10
