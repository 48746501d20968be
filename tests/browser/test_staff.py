from playwright.sync_api import expect

from causalweb.accounts.actions import invite
from tests.accounts.people import PASSWORD


def test_from_an_invitation_to_coming_back_by_password(page, page_errors, assert_accessible):
    page.goto(invite("Ann").link)
    expect(page.get_by_role("heading", level=1)).to_have_text("Your work")
    assert_accessible(page)
    page.get_by_role("link", name="Set a password").click()
    page.get_by_label("New password", exact=True).fill(PASSWORD)
    page.get_by_label("New password again").fill(PASSWORD)
    assert_accessible(page)
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Sign out").click()
    page.get_by_role("link", name="Sign in", exact=True).wait_for()

    page.goto("/runs/")
    page.get_by_label("User name").fill("ann")
    page.get_by_label("Password").fill("wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("do not match")
    assert all("400" in error for error in page_errors)
    page_errors.clear()
    page.get_by_label("Password").fill(PASSWORD)
    page.keyboard.press("Enter")
    expect(page.get_by_role("heading", level=1)).to_have_text("Runs")
