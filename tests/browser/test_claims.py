"""The pages of claims, as a visitor and as staff use them."""

import pytest
from playwright.sync_api import expect

from causalweb.core.claims import ClaimStance, Relation
from causalweb.core.text import Document
from causalweb.networks.actions import store_network
from tests.browser.keyboard import tab_to
from tests.browser.layout import assert_words_whole
from tests.claims import claim, network_with
from tests.explorer.networks import publish

CLAIMS = [
    *(claim("oxygen", "fire", f"Air {n}", relation=Relation.NEEDED) for n in range(3)),
    *(claim("lightning", "forest fire", f"Storm {n}", hedged=True) for n in range(7)),
    *(claim(f"spark{n}", "fire", f"Spark {k}", cue="caused") for n in range(12) for k in range(2)),
    *(claim("lightning", "fire", f"Myth {n}", stance=ClaimStance.REPORTED) for n in range(2)),
    *(claim("spark0", "fire", f"Doubt {n}", stance=ClaimStance.DENIED) for n in range(2)),
    claim("water", "fire", "Hose", relation=Relation.PREVENTS),
    claim("fire", "smoke", Document("notes.txt")),
]


@pytest.fixture
def fires(transactional_db):
    return publish(store_network(network_with(CLAIMS), "fires", said=CLAIMS))


@pytest.mark.parametrize(("width", "scheme"), [(1440, "light"), (375, "dark")])
def test_every_page_is_accessible_and_fits(
    staff_page, fires, assert_accessible, page_errors, width, scheme
):
    staff_page.set_viewport_size({"width": width, "height": 800})
    staff_page.emulate_media(color_scheme=scheme)
    for path in ("", "concepts/fire/", "links/lightning/fire/", "verdicts/", "concepts/fier/"):
        staff_page.goto(f"/explore/fires/{path}")
        staff_page.evaluate("document.querySelectorAll('details').forEach(d => d.open = true)")
        expect(staff_page.locator(".evidence:empty")).to_have_count(0)
        assert_accessible(staff_page)
        assert_words_whole(staff_page)
    assert "404" in page_errors.pop()


def test_the_keyboard_alone_leads_from_a_question_to_its_sources(page, fires):
    page.goto("/")
    tab_to(page, page.get_by_role("combobox"))
    page.keyboard.type("What causes fi")
    expect(page.locator("[role=option] span")).to_have_text(["What causes fire"])
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Enter")
    expect(page).to_have_url("/explore/fires/concepts/fire/#causes")

    row = page.locator("#causes-1")
    tab_to(page, row.locator("summary"))
    page.keyboard.press("Enter")
    expect(row.locator(".sources li")).to_have_count(3)
    expect(row).to_contain_text("Fire here includes forest fire (7).")
    tab_to(page, row.get_by_role("link", name="All the evidence"))
    page.keyboard.press("Enter")
    expect(page.locator("#answer")).to_have_text(
        "7 documents say that lightning causes fire, with a hedge."
    )

    tab_to(page, page.get_by_role("link", name="Show more"))
    page.keyboard.press("Enter")
    expect(page.locator("[id^=causes-for-]")).to_have_count(7)


def test_a_row_opens_once_however_it_is_clicked_and_more_rows_follow_the_first(page, fires):
    page.goto("/explore/fires/concepts/fire/")
    row, phrases = page.locator("#causes-1"), page.locator("#causes .phrase")
    row.locator("summary").dblclick()
    row.locator("summary").click()
    expect(row.locator(".sources li")).to_have_count(3)
    first = phrases.all_text_contents()
    page.locator("#causes").get_by_role("link", name="Show more").click()
    expect(phrases).to_have_count(13)
    assert phrases.all_text_contents()[:8] == first
    expect(page.locator("#causes-9")).to_be_in_viewport()
    page.go_back()
    expect(phrases).to_have_text(first)


def test_a_sources_link_scrolls_its_document_to_the_claim(page, transactional_db):
    address = "https://wiki.example/Fire"
    source = claim(
        "x-rays",
        "burn",
        Document("f", "", "Fire", address),
        cause_phrase="X-rays",
        effect_phrase="burns",
    )
    publish(store_network(network_with([source]), "n"))
    filler = "<p>Filler.</p>" * 300
    article = f"{filler}<p id=claim>X-rays often do cause, and causes burns.</p>{filler}"
    page.route(address, lambda route: route.fulfill(body=article, content_type="text/html"))
    page.goto("/explore/n/links/x-rays/burn/")
    page.get_by_role("link", name="Fire").click()
    expect(page.locator("#claim")).to_be_in_viewport()


def test_staff_strike_out_a_source_and_undo_it_from_the_link(staff_page, fires):
    page = staff_page
    page.goto("/explore/fires/links/oxygen/fire/")
    page.get_by_role("link", name="Strike out").first.click()
    page.get_by_label("Reason").fill("It is about rust.")
    page.get_by_role("button", name="Strike it out").click()
    expect(page.locator("#answer")).to_contain_text("2 documents say")
    page.get_by_text("1 correction by staff").click()
    expect(page.locator("#corrections")).to_contain_text("It is about rust.")
    page.get_by_role("button", name="Undo").click()
    expect(page.locator("#answer")).to_contain_text("3 documents say")
