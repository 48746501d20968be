import pytest

from causalweb.networks.actions import store_network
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
