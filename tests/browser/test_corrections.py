import pytest
from playwright.sync_api import expect

from causalweb.core.network.corrections import CorrectionKind
from causalweb.networks.corrections.actions import correct
from tests.networks.corrections.health import store_health

PAGES = [
    "",
    "corrections/strike-claim/?claim=0",
    "corrections/hide-link/?cause=smoking&effect=cancer",
    "corrections/hide-edge/?cause=gun&effect=fire",
    "corrections/hide-edge/?cause=match&effect=fire",
    "corrections/join-concepts/?concept=germ",
]


@pytest.mark.parametrize(("width", "scheme"), [(1440, "light"), (375, "dark")])
def test_every_page_is_accessible_and_fits(staff_page, staff, assert_accessible, width, scheme):
    correct(
        store_health(),
        CorrectionKind.EDGE,
        cause="match",
        effect="fire",
        reason="x" * 500,
        user=staff,
    )
    staff_page.set_viewport_size({"width": width, "height": 800})
    staff_page.emulate_media(color_scheme=scheme)
    for path in PAGES:
        staff_page.goto(f"/networks/health/{path}")
        assert_accessible(staff_page)
        assert staff_page.evaluate("document.documentElement.scrollWidth") <= width, path


def test_an_edge_is_hidden_once_from_its_page_and_brought_back(staff_page, page_errors):
    health = store_health()
    staff_page.goto(address := "/explore/health/edges/gun/fire/?alpha=0.5")
    staff_page.get_by_role("link", name="Hide this edge").click()
    staff_page.get_by_label("Reason").fill(" ")
    staff_page.get_by_role("button", name="Hide the edge").click()
    expect(staff_page.get_by_role("alert")).to_have_text("Say why, in a few words.")
    expect(staff_page.get_by_label("Reason")).to_be_focused()
    assert "400" in page_errors.pop()

    staff_page.get_by_label("Reason").fill("Gunfire")
    staff_page.get_by_role("button", name="Hide the edge").dblclick()
    staff_page.wait_for_url(address)
    staff_page.reload()
    expect(staff_page.get_by_text("Reason: Gunfire")).to_be_visible()

    staff_page.get_by_role("button", name="Undo").dblclick()
    expect(staff_page.get_by_role("link", name="Hide this edge")).to_be_visible()
    assert health.corrections.get().undone_at
