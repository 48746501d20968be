import re

import pytest
from playwright.sync_api import expect

from tests.browser.layout import assert_words_whole
from tests.explorer.test_map import PAGE, store_health

LABELS_THAT_STICK_OUT = """[...document.querySelectorAll(".node")].filter(node => {
  const [box, label] = [...node.children].map(part => part.getBoundingClientRect());
  return label.width > box.width || label.height > box.height;
}).map(node => node.ariaLabel)"""


@pytest.fixture(autouse=True)
def health(transactional_db):
    store_health()


def node(page, concept):
    return page.locator(f'.node[data-concept="{concept}"]')


def select(page, concept):
    node(page, concept).click()
    expect(node(page, concept)).to_have_attribute("aria-current", "true")


@pytest.mark.parametrize(("width", "scheme"), [(1440, "light"), (375, "dark")])
def test_a_map_is_accessible_and_fits(new_page, assert_accessible, width, scheme):
    page = new_page(viewport={"width": width, "height": 800}, color_scheme=scheme)
    for query in ("", "?concept=stroke", "?concept=cancer", "?cause=smoking&effect=death"):
        page.goto(PAGE + query)
        assert_accessible(page)
        assert_words_whole(page)
        assert page.evaluate(LABELS_THAT_STICK_OUT) == []
        assert page.evaluate("document.documentElement.scrollWidth") <= width


@pytest.mark.parametrize("has_script", [True, False])
def test_each_step_has_an_address_and_back_undoes_it(new_page, has_script):
    page = new_page(java_script_enabled=has_script, reduced_motion="reduce")
    page.goto(f"{PAGE}?concept=smoking")
    select(page, "stroke")
    page.get_by_role("link", name="Preventers").click()
    select(page, "exercise")
    page.get_by_role("link", name="Remove").click()
    expect(node(page, "exercise")).to_have_count(0)
    page.go_back()
    expect(node(page, "exercise")).to_be_visible()

    page.get_by_label("Add a concept").fill("asbestos")
    page.get_by_role("button", name="Add").click()
    expect(page).to_have_url(re.compile("node=exercise&node=asbestos"))
    page.reload()
    page.locator('.tally[data-cause="exercise"]').click()
    expect(page).to_have_url(re.compile("/links/exercise/stroke/$"))


def test_a_double_click_expands_once(page):
    page.goto(f"{PAGE}?concept=nausea")
    page.locator("#expand-causes").dblclick(delay=150)
    expect(page.locator("#map")).to_have_attribute("aria-busy", "false")
    expect(page.locator(".node")).to_have_count(9)


def test_the_keyboard_goes_from_a_concept_to_its_actions_and_back(page):
    page.goto(f"{PAGE}?concept=smoking")
    node(page, "stroke").press("Enter")
    expect(page.locator(".map-selected a")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(node(page, "raised intracranial pressure")).to_be_visible()
    expect(page.locator("#expand-causes")).to_be_focused()
    page.keyboard.press("Escape")
    expect(node(page, "stroke")).to_be_focused()


def test_an_unknown_concept_keeps_the_map_and_its_address(page, page_errors):
    page.goto(f"{PAGE}?concept=smoking")
    address = page.url
    field = page.get_by_label("Add a concept")
    field.fill("cancr")
    field.press("Enter")
    expect(field).to_have_accessible_error_message(re.compile("'cancr'. Did you mean “cancer”"))
    expect(node(page, "cancer")).to_be_visible()
    assert page.url == address
    assert "404" in page_errors.pop()

    field.fill("stroke")
    field.press("Enter")
    expect(node(page, "stroke")).to_be_visible()
    expect(page.get_by_role("alert")).to_have_count(0)
