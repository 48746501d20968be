import pytest
from playwright.sync_api import expect

from causalweb.networks.actions import store_network
from causalweb.runs.models import Run
from tests.factories import network_of

EDGES = {("rain", "flood"): 1_265_089, ("storm", "flood"): 894_465}
PAGES = ["", "weather/", "-/harvest/", "-/import/", "-/merge/"]


@pytest.mark.parametrize(("width", "scheme"), [(1440, "light"), (375, "dark")])
def test_every_page_is_accessible_and_fits(staff_page, assert_accessible, width, scheme):
    store_network(network_of(EDGES, groups={"consequence": EDGES}), "weather")
    staff_page.set_viewport_size({"width": width, "height": 800})
    staff_page.emulate_media(color_scheme=scheme)
    for path in PAGES:
        staff_page.goto(f"/networks/{path}")
        staff_page.locator(".chart:not([data-drawn])").wait_for(state="detached")
        assert_accessible(staff_page)
        assert staff_page.evaluate("document.documentElement.scrollWidth") <= width, path


def test_a_public_corpus_is_one_click_and_a_refusal_keeps_the_form(staff_page, page_errors):
    store_network(network_of(EDGES), "weather")
    staff_page.goto("/networks/")
    staff_page.get_by_role("link", name="another public corpus").click()
    card = staff_page.get_by_role("region", name="English Wikipedia", exact=True)
    card.get_by_label("Name").fill("weather")
    card.get_by_label("How much").select_option("3")
    card.get_by_role("button").click()

    expect(card.get_by_role("alert")).to_contain_text("already a network called 'weather'")
    expect(card.get_by_role("alert")).to_be_in_viewport()
    expect(card.get_by_label("Name")).to_have_value("weather")
    assert "409" in page_errors.pop()

    card.get_by_label("Name").fill("wiki")
    card.get_by_role("button").dblclick()
    staff_page.wait_for_url("/runs/*/")
    staff_page.reload()
    assert Run.objects.get().title.endswith("wiki from English Wikipedia, 3 of 41 files")
