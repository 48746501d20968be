import pytest
from playwright.sync_api import expect

from annotate.findings.actions import settle
from annotate.models import Adjudication
from causalweb.accounts.models import User
from causalweb.core.items import PairItem
from tests.annotate.findings.conftest import asked, judged_study, own_study

pytestmark = pytest.mark.usefixtures("staff_page")


def test_a_study_goes_from_agreement_to_a_report_on_disk(
    page, new_page, assert_accessible, tmp_path
):
    study = judged_study("yn" * 6, "yn" * 5 + "ny", "n" * 12, "yn" * 5 + "--", systems=["cs"])
    study.judges.filter(number=3).update(excluded=True, exclusion_reason="Always no")

    page.goto("/studies/s/findings/")
    expect(page.locator("#heat-map[data-drawn]")).to_contain_text("0.67")
    assert_accessible(page)
    page.get_by_label("Count excluded judges").check()
    expect(page.get_by_text("4 judges gave 46 judgments")).to_be_visible()
    page.get_by_label("Count excluded judges").uncheck()
    expect(page.get_by_text("3 judges gave 34 judgments")).to_be_visible()

    page.get_by_role("link", name="Adjudicate").click()
    dispute = page.locator(".dispute").first
    dispute.get_by_label("Yes").check()
    assert_accessible(page)
    dispute.get_by_label("Note").press("Enter")
    page.get_by_role("link", name="See the 1 settled").click()
    expect(dispute).to_contain_text("Settled by researcher")
    page.get_by_role("link", name="Back to the open ones").click()
    expect(page.get_by_role("heading", name="1 disputed item")).to_be_visible()

    page.get_by_role("link", name="Report").click()
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the report").click()
    download.value.save_as(report := tmp_path / "report.html")
    offline, requests = new_page(offline=True), []
    offline.on("request", lambda request: requests.append(request.url))
    offline.goto(report.as_uri())
    expect(offline.locator("#heat-map[data-drawn]")).to_contain_text("0.67")
    expect(offline.locator(".chart:not([data-drawn])")).to_have_count(0)
    expect(offline.get_by_text("except for 1 item that we adjudicated")).to_be_visible()
    assert [url for url in requests if not url.startswith(("data:", "blob:"))] == [report.as_uri()]


def test_an_unclear_table_is_mended_on_a_phone(page, assert_accessible, tmp_path):
    path = tmp_path / "mine.csv"
    path.write_text("item;who;label\n1;<b>a;x\n1;b;x\n1;c;x\n2;<b>a;y\n2;b;y\n2;c;x\n")
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto("/ratings/")
    page.get_by_label("A CSV").set_input_files(path)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("alert")).to_contain_text("which column is for 'judge'")
    assert_accessible(page)
    page.locator("#role-judge").select_option("who")
    page.get_by_role("button", name="Measure agreement").click()
    expect(page.locator("#heat-map[data-drawn] .xtick").first).to_have_text("<b>a")
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 375


def test_a_ruling_loses_nothing_and_overwrites_nothing_unseen(page, page_errors, assert_accessible):
    study = judged_study("yyy", "nnn")
    page.goto("/studies/s/findings/queue/")
    first, second, third = (page.locator(".dispute").nth(n) for n in range(3))
    for card, note in ((first, "Plain"), (second, "Mine"), (third, "Half a thought")):
        card.get_by_label("Yes").check()
        card.get_by_label("Note").fill(note)
    first.get_by_role("button", name="Settle").dblclick()
    expect(first).to_contain_text("Settled by researcher as “Yes”")
    first.get_by_role("button", name="Reopen").hover()
    page.mouse.down(click_count=2)  # the second click of a slow double click
    page.mouse.up(click_count=2)
    expect(page.get_by_role("heading", name="2 disputed items")).to_be_visible()

    settle(study, "1", answer="no", note="<b>Theirs", user=User(username="bo"))
    second.get_by_role("button", name="Settle").click()
    expect(second.get_by_role("alert")).to_contain_text("bo settled this item as “No”")
    expect(second.get_by_role("alert")).to_be_focused()
    assert Adjudication.objects.count() == 2
    assert_accessible(page)
    second.get_by_role("button", name="Replace their ruling").click()
    expect(second.get_by_role("listitem")).to_contain_text(["Note: Mine", "Note: <b>Theirs"])
    first.get_by_role("button", name="Reopen").click()
    expect(first.get_by_role("listitem")).to_contain_text(["Reopened by", "Note: Plain"])
    expect(page.get_by_role("alert")).to_have_count(0)

    page.context.set_offline(True)
    third.get_by_role("button", name="Settle").click()
    expect(third.get_by_role("alert")).to_contain_text("not saved")
    expect(third.get_by_label("Note")).to_have_value("Half a thought")
    expect(third.get_by_label("Yes")).to_be_checked()
    assert Adjudication.objects.count() == 4
    assert "409" in page_errors[0]
    page_errors.clear()


def test_a_reader_goes_from_question_to_question_on_a_phone(page, assert_accessible):
    questions = [asked("rating", "slider", min=0, max=9), asked("marks", "span")]
    items = [PairItem(key="k", cause="rain", effect="mud", sentence="<i>Rain makes mud.")]
    own_study(questions, items, *[[(n, {"cause": [3, 7], "effect": [14, 17]})] for n in (1, 2)])
    page.set_viewport_size({"width": 375, "height": 700})
    page.goto("/studies/s/findings/consensus/")
    expect(page.get_by_text("The means run from 1.50")).to_be_visible()
    page.get_by_role("link", name="marks").click()
    expect(page.locator("mark.cause").first).to_have_text("Rain")
    expect(page.locator(".listed dd").first).to_contain_text("<i>Rain")
    assert_accessible(page)
    assert page.evaluate("document.documentElement.scrollWidth") == 375
