import pytest
from playwright.sync_api import expect

from causalweb.datasets.queries import get_dataset
from causalweb.runs.models import Run
from tests.core.tables.test_reader import xlsx


@pytest.fixture
def upload(staff_page, tmp_path):
    def send(address, name, content):
        (path := tmp_path / name).write_bytes(content)
        staff_page.goto(address)
        staff_page.locator("[type=file]").set_input_files(path)
        staff_page.get_by_role("button", name="Preview").click()
        staff_page.locator("#preview").wait_for()
        return staff_page

    return send


def test_import_stores_what_the_controls_show_before_the_preview_does(upload):
    page = upload("/datasets/", "a.csv", b"premise,question,a1,a2,label\nWet.,cause,Rain.,Sun.,1\n")
    expect(page.get_by_role("status")).to_contain_text("1 is the first answer")
    page.route(lambda url: "count_from" in url, lambda route: None)  # a refresh that never comes
    page.get_by_label("Answers count from").select_option("0")
    page.get_by_role("button", name="Import").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("a")
    assert get_dataset("a").items.get().label == "2"


def test_a_double_click_starts_one_run(upload):
    page = upload("/networks/-/harvest/", "a.txt", b"Ice causes falls.")
    page.get_by_label("Name").fill("mine")

    def answer_slowly(route):
        reply = route.fetch(max_redirects=0)
        page.wait_for_timeout(500)
        route.fulfill(response=reply)

    page.route(page.url, answer_slowly)
    button = page.get_by_role("button", name="Harvest")
    button.evaluate("button => { button.click(); setTimeout(() => button.click(), 200); }")
    page.wait_for_url("**/runs/*/")
    assert Run.objects.count() == 1


def test_a_sheet_and_its_judges_are_picked_and_outlast_a_reload(
    upload, assert_accessible, page_errors
):
    rows = [["item", "Ann", "Bo", "Final"], [1, "x", "y", "x"], [2, "y", "y", "y"]]
    page = upload("/ratings/", "a.xlsx", xlsx(pilot=[["a", "b"], [1, 2]], main=rows))
    expect(page.get_by_role("alert")).to_contain_text("several sheets hold a table")
    page.get_by_label("Sheet").select_option("main")
    expect(page.get_by_role("alert")).to_contain_text("'Final' may or may not hold answers")
    assert_accessible(page)
    page.get_by_role("checkbox", name="Final").check()
    expect(page.get_by_role("status")).to_contain_text("by 3 judges")
    page.reload()
    expect(page.get_by_role("status")).to_contain_text("by 3 judges")
    page.get_by_role("checkbox", name="Final").uncheck()
    page.get_by_role("button", name="Measure agreement").click()
    expect(page.locator("main")).to_contain_text("2 judges gave 4 judgments")
    page.wait_for_load_state()  # or the script that sends the form may not be there yet
    page.get_by_label("Level").select_option("ordinal")
    expect(page.get_by_role("alert")).to_contain_text("is not a number")
    assert "400" in page_errors.pop()
    page.get_by_role("link", name="Change the columns").click()
    expect(page.get_by_role("checkbox", name="Final")).not_to_be_checked()


@pytest.mark.parametrize(
    ("address", "content", "shown"),
    [
        ("/networks/-/harvest/", b"id,text\n1,<b>Ice</b> causes falls.\n", "<b>Ice</b> causes"),
        ("/networks/-/import/", b"source,target,weight\n<b>ice,fall,12\n", "<b>ice"),
    ],
)
def test_a_networks_preview_shows_text_as_text_on_a_phone(
    upload, assert_accessible, address, content, shown
):
    page = upload(address, "a.csv", content)
    page.set_viewport_size({"width": 375, "height": 700})
    expect(page.locator(".excerpt, .brief")).to_contain_text(shown)
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
