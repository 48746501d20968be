from playwright.sync_api import expect

from annotate.actions.judges import add_judges, issue_shared_link
from annotate.actions.studies import create_study, set_state
from annotate.models import Judge
from annotate.presets import new_study
from tests.annotate.judges import Script, quiz_of
from tests.explorer.networks import counts_only
from tests.factories import WEATHER


def open_study():
    counts_only("starter", WEATHER)
    study = create_study(new_study("pilot", quiz_of(1), title="The pilot", per_item=None))
    set_state(study, "open")
    return study


def start(page):
    page.get_by_role("button", name="Start").click()
    expect(page.locator("#desk")).to_contain_text("Flood 0.")


def blind_judges():
    return [judge.name for judge in Judge.objects.all() if judge.is_blind]


def test_a_browser_that_has_seen_the_scores_starts_no_blind_judge(page, new_page):
    study = open_study()
    ann, bob = map(Script, add_judges(study, ["Ann", "Bob"]))
    ann.answer_all()
    ann.post("reveal")
    page.goto(f"{ann.path}review/")
    expect(page.locator("#desk")).to_contain_text("Causal strength")

    link = issue_shared_link(study)
    for browser, name in [(page, "Ann again"), (new_page(), "Cy")]:
        browser.goto(link)
        browser.locator("[name=participant]").fill(name)
        browser.keyboard.press("Enter")
        start(browser)
    page.goto(bob.path)
    start(page)
    assert blind_judges() == ["Cy"]


def test_a_judge_is_asked_before_the_explorer_opens(page, page_errors, assert_accessible):
    [ann] = add_judges(open_study(), ["Ann"])
    page.goto(ann.path)
    start(page)
    address = "/explore/starter/try/?cause=rain&effect=flood"
    page.goto(address)
    expect(page.locator("main")).to_contain_text("used to judge “The pilot”")
    assert_accessible(page)
    page.get_by_role("button", name="Go back").click()
    expect(page.locator("#desk")).to_contain_text("Flood 0.")
    assert blind_judges() == ["Ann"]

    page.goto(address)
    page.get_by_role("button", name="Open it").dblclick()
    expect(page.locator("[data-error]")).to_contain_text("withheld for now")
    assert blind_judges() == []
    assert all("403" in error for error in page_errors)
    page_errors.clear()
    page.get_by_label("Effect").fill("mud")
    page.get_by_role("button", name="Score").click()
    expect(page.locator("#answer")).to_be_visible()
