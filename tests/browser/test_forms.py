"""What forms.js does for every form. tests/web/test_every_form.py has the server's side of each."""

import re

import pytest
from playwright.sync_api import expect

from causalweb.accounts.actions import create_signin_link
from causalweb.datasets.actions import create_dataset
from causalweb.runs.models import Run
from tests.evaluation.conftest import choice
from tests.explorer.networks import counts_only
from tests.factories import WEATHER


@pytest.fixture
def start(staff_page):
    counts_only("weather", WEATHER)
    create_dataset("quiz", [choice("1", "It flooded.", "Music.", "The rain.", "2")])
    staff_page.set_viewport_size({"width": 375, "height": 600})
    staff_page.goto("/evaluations/start/")
    staff_page.get_by_role("checkbox", name="weather").check()
    staff_page.get_by_label("Seed").fill("7")
    return staff_page.get_by_role("button", name="Start the run")


def forgive(page_errors, *words):
    page_errors[:] = [error for error in page_errors if not any(map(error.__contains__, words))]


def test_a_refusal_is_in_view_beside_its_field_and_then_a_double_click_starts_one_run(
    staff_page, start, page_errors, assert_accessible
):
    start.click()
    refusal, quiz = staff_page.get_by_role("alert"), staff_page.get_by_role("checkbox", name="quiz")
    expect(refusal).to_be_in_viewport()
    expect(quiz).to_be_focused()
    expect(quiz).to_have_accessible_error_message(refusal.inner_text())
    expect(staff_page.get_by_label("Seed")).to_have_value("7")
    assert_accessible(staff_page)

    quiz.check()
    start.dblclick()
    staff_page.wait_for_url("**/runs/*/")
    assert Run.objects.get().arguments["seed"] == 7
    forgive(page_errors, "400")


def test_a_reply_that_is_lost_can_be_asked_for_again(staff_page, start, page_errors):
    def lose(route):
        route.fetch()
        route.abort()

    staff_page.get_by_role("checkbox", name="quiz").check()
    staff_page.route("**/evaluations/start/", lose, times=1)
    start.click()
    expect(staff_page.get_by_role("alert")).to_contain_text("did not answer")
    start.click()
    expect(staff_page.get_by_text("done only once")).to_be_visible()
    assert Run.objects.count() == 1
    forgive(page_errors, "ERR_FAILED")


def test_a_form_outlasts_its_sign_in(staff_page, start, staff, page_errors):
    staff_page.get_by_role("checkbox", name="quiz").check()
    staff_page.context.clear_cookies(name="causalweb_session")
    start.click()
    expect(staff_page.get_by_role("alert")).to_contain_text("sign-in has ended")
    other = staff_page.context.new_page()
    other.goto(create_signin_link(staff))
    expect(other.get_by_role("link", name="Datasets", exact=True)).to_be_visible()
    start.click()
    staff_page.wait_for_url("**/runs/*/")
    assert Run.objects.get().arguments["seed"] == 7
    forgive(page_errors, "403")


def test_a_reload_after_a_token_makes_no_other(staff_page, staff):
    staff_page.goto("/account/")
    staff_page.get_by_label("What the token is for").fill("script")
    staff_page.get_by_role("button", name="Make a token").dblclick()
    expect(staff_page.get_by_role("button", name="Copy")).to_be_in_viewport()
    staff_page.reload()
    expect(staff_page.get_by_role("cell", name="script")).to_have_count(1)
    assert staff.api_tokens.count() == 1


def test_a_refused_address_shows_its_form_as_it_was_typed(staff_page, page_errors):
    counts_only("weather", WEATHER)
    staff_page.goto("/explore/weather/chains/?cause=rain&effect=rains")
    expect(staff_page.get_by_label("From")).to_have_value("rain")
    to = staff_page.get_by_label("To", exact=True)
    expect(to).to_have_value("rains")
    expect(to).to_have_accessible_error_message(re.compile("both start and end"))
    forgive(page_errors, "400")
