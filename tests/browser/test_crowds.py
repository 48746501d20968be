"""A crowd study as its participants meet it."""

import pytest
from playwright.sync_api import expect

from annotate.actions.studies import create_study, set_state
from annotate.models import Judge
from annotate.presets import new_study
from tests.annotate.judges import CODES, Crowd, quiz_of

PHONE = {"viewport": {"width": 375, "height": 667}}


@pytest.fixture
def crowd_of(new_page, live_server):
    def make(size, **settings):
        back = {
            name: value.replace("https://platform.example/", f"{live_server.url}/account/signin/")
            for name, value in CODES.items()
        }
        study = create_study(new_study("s", quiz_of(size), reveal="never", **back, **settings))
        set_state(study, "open")
        return Crowd(study)

    return make


def desk(page):
    return page.locator("#desk:not([inert])")


def click(page, name, *, until):
    """A page takes no tap until it can have been seen."""
    page.locator("#desk[aria-busy=false]").get_by_role("button", name=name).click()
    expect(desk(page)).to_contain_text(until)


def start(page, address):
    page.goto(address)
    page.get_by_role("button", name="Join").click()
    expect(desk(page)).to_contain_text("What to do")
    click(page, "Start", until="0 of")


def test_a_participant_changes_browser_skips_and_then_earns_the_code(
    new_page, crowd_of, assert_accessible
):
    crowd = crowd_of(3, per_item=1, cap=2, checks=1)
    link = f"{crowd.link}?PROLIFIC_PID=5a1b&STUDY_ID=st&SESSION_ID=se"
    laptop, phone = new_page(), new_page(**PHONE)
    start(laptop, link)
    click(laptop, "Rain", until="1 of up to 3")

    phone.goto(f"{crowd.link}?PROLIFIC_PID={{{{%PROLIFIC_PID%}}}}")
    expect(desk(phone)).to_contain_text("is a placeholder")
    phone.goto(f"{crowd.link}?PROLIFIC_PID=other")
    expect(desk(phone)).to_contain_text("The study is full")
    expect(desk(phone)).to_contain_text("FU11")
    assert_accessible(phone)

    phone.goto(link.replace("5a1b", "5A1B"))
    for _ in range(3):
        click(phone, "Skip", until="1 of up to 3")
    click(phone, "Skip", until="answer the 2 items that you skipped")
    expect(desk(phone)).not_to_contain_text("C0DE")
    assert_accessible(phone)
    click(phone, "Answer what I skipped", until="1 of up to 3")
    click(phone, "Rain", until="2 of up to 3")

    laptop.goto(link)
    click(laptop, "Rain", until="C0DE")
    assert_accessible(laptop)
    laptop.get_by_role("link", name="Return to the platform").click()
    laptop.wait_for_url("**/?cc=C0DE")
    assert Judge.objects.get().checked == 1


def test_someone_who_types_a_name_keeps_a_link_waits_and_is_ended_early(
    new_page, staff_page, crowd_of, assert_accessible
):
    crowd, page = crowd_of(3, per_item=1), new_page(**PHONE)
    crowd.join("dropout").next()
    page.goto(crowd.link)
    page.get_by_label("Your name").fill("Ann")
    page.get_by_role("button", name="Join").dblclick()
    own = page.locator("#own-link a").inner_text()
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 375

    page = new_page()
    page.goto(own)
    click(page, "Start", until="0 of")
    click(page, "Rain", until="1 of")
    click(page, "Rain", until="An item may come free")
    crowd.wait(16)
    click(page, "Look again", until="2 of up to 3")
    set_state(crowd.study, "closed")
    page.goto(own)
    expect(desk(page)).to_contain_text("3NDED")
    expect(desk(page)).not_to_contain_text("C0DE")

    staff_page.goto("/studies/s/judges/")
    assert_accessible(staff_page)
    with staff_page.expect_download() as download:
        staff_page.get_by_role("link", name="CSV").click()
    assert "J2,Ann,,,ended,3NDED" in download.value.path().read_text()
