from playwright.sync_api import expect

from tests import planted


def test_a_corpus_goes_from_upload_to_a_pairs_sentences(
    page, staff_page, assert_accessible, drain, tmp_path
):
    planted.need_pipeline()

    page.goto("/experiments/")
    page.get_by_role("link", name="Count verb pairs").click()
    page.get_by_label("Files").set_input_files(planted.saved(tmp_path, planted.verbs()))
    page.get_by_role("button", name="Preview").click()
    page.wait_for_url("**/-/*/")
    assert_accessible(page)
    page.get_by_role("button", name="Count verb pairs").click()
    page.wait_for_url("**/runs/*/")
    page.goto(drain().result["url"])

    expect(page.locator(".chart[data-drawn]")).to_have_count(2)
    assert_accessible(page)
    page.get_by_label("Fewest sentences").fill("2")
    page.get_by_role("button", name="Show").click()
    page.get_by_role("link", name="sing … dance").click()
    expect(page.locator("mark")).to_have_text(["sang", "danced"] * 5)
