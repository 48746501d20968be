"""Where a refusal stands, and what it and an ended sign-in leave on the page."""

import pytest
from playwright.sync_api import expect

from causalweb.accounts.actions import create_signin_link
from causalweb.networks.actions import store_network
from causalweb.runs.models import Run
from tests.annotate.judges import quiz_of
from tests.explorer.networks import counts_only
from tests.factories import WEATHER, network_of


@pytest.fixture(autouse=True)
def refused_requests_are_expected(staff_page, page_errors):
    yield
    page_errors[:] = [error for error in page_errors if "status of 4" not in error]


def test_a_phone_has_the_refusal_under_its_field_and_the_navigation_on_one_line(staff_page):
    counts_only("weather", WEATHER)
    staff_page.set_viewport_size({"width": 375, "height": 600})
    staff_page.goto("/explore/weather/try/?premise=Rain&first=+&second=Mud")
    refusal = staff_page.get_by_role("alert")
    expect(refusal).to_be_in_viewport()
    first, second = (staff_page.get_by_label(f"{n} alternative") for n in ("First", "Second"))
    assert first.bounding_box()["y"] < refusal.bounding_box()["y"] < second.bounding_box()["y"]
    links = staff_page.get_by_role("navigation", name="Site").get_by_role("link").all()
    assert len({link.bounding_box()["y"] for link in links}) == 1


def test_refusals_under_one_line_are_in_the_order_of_their_fields(staff_page):
    counts_only("weather", WEATHER)
    staff_page.goto("/explore/weather/terms/rain/?lambda=7&alpha=-1")
    expect(staff_page.get_by_role("alert")).to_have_text(["Give 1 or less.", "Give 0 or more."])


def test_a_refusal_leaves_a_token_that_is_shown_once(staff_page):
    staff_page.goto("/account/")
    for name, then in (("script", "status"), (" ", "alert")):
        staff_page.get_by_label("What the token is for").fill(name)
        staff_page.get_by_role("button", name="Make a token").click()
        expect(staff_page.get_by_role(then)).to_be_visible()
    expect(staff_page.get_by_role("button", name="Copy")).to_be_visible()


def test_a_refusal_outlasts_the_next_poll(staff_page):
    run = Run.objects.create(kind="harvest", title="Harvest the network mine")
    staff_page.goto(run.get_absolute_url())
    staff_page.route("**/cancel/", lambda route: route.fulfill(status=409))
    staff_page.get_by_role("button", name="Cancel").click()
    expect(staff_page.get_by_role("alert")).to_be_visible()
    Run.objects.update(step="Counting pairs")
    expect(staff_page.locator("#run")).to_contain_text("Counting pairs")
    expect(staff_page.get_by_role("alert")).to_be_visible()


def test_the_builder_outlasts_its_sign_in(staff_page, staff):
    page = staff_page
    store_network(network_of(), "starter")
    page.goto(f"/studies/-/new/?dataset={quiz_of(2)}")
    page.context.clear_cookies(name="causalweb_session")
    page.get_by_label("Prompt").fill("Which one?")
    expect(page.get_by_role("alert")).to_contain_text("Your sign-in has ended")
    expect(page.get_by_label("Password")).to_have_count(0)

    other = page.context.new_page()
    other.goto(create_signin_link(staff))
    expect(other.get_by_role("link", name="Datasets", exact=True)).to_be_visible()
    page.get_by_role("button", name="Add a question").click()
    expect(page.get_by_role("group", name="Question 2", exact=True)).to_be_visible()
    expect(page.locator("#preview")).to_contain_text("Which one?")
    expect(page.get_by_role("alert")).to_have_count(0)


def test_a_file_that_cannot_be_read_is_not_offered_for_import(staff_page):
    staff_page.goto("/datasets/")
    file = {"name": "items.csv", "mimeType": "text/csv", "buffer": b'a,b\n"x"y,z\n'}
    staff_page.locator("[type=file]").set_input_files(file)
    staff_page.get_by_role("button", name="Preview").click()
    expect(staff_page.get_by_role("link", name="Upload another file")).to_be_visible()
    expect(staff_page.get_by_role("button", name="Import")).to_have_count(0)
