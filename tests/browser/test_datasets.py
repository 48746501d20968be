from playwright.sync_api import expect

from causalweb.datasets.actions import load_practice_datasets


def test_a_table_goes_from_upload_to_a_sample(page, staff_page, assert_accessible, tmp_path):
    load_practice_datasets()
    path = tmp_path / "Mine.csv"
    path.write_text("From;To;Verdict\nhail;<b>dents</b>;yes\nfog;hail;no\nwind;waves;yes\n")

    page.goto("/datasets/")
    assert_accessible(page)
    page.get_by_label("One file").set_input_files(path)
    page.get_by_role("button", name="Preview").click()
    expect(page.get_by_role("alert")).to_contain_text("no benchmark format")
    page.locator("#role-cause").select_option("From")
    expect(page.get_by_role("alert")).to_contain_text("which column is for 'effect'")
    page.locator("#role-effect").select_option("To")
    page.get_by_label("Name").fill("weather")
    page.locator("#role-label").select_option("Verdict")
    expect(page.get_by_role("status")).to_contain_text("3 pair items, 3 with a gold label")
    assert_accessible(page)
    page.get_by_role("button", name="Import").click()

    expect(page.get_by_role("heading", level=1)).to_have_text("weather")
    expect(page.locator(".items > li").first).to_contain_text("hail causes <b>dents</b>")
    page.get_by_label("Gold label").select_option("yes")
    page.get_by_role("button", name="Filter").click()
    expect(page.locator(".items > li")).to_have_count(2)
    page.get_by_text("Make a dataset from a sample").click()
    page.get_by_role("spinbutton", name="Items").fill("1")
    assert_accessible(page)
    page.get_by_role("button", name="Draw the sample").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("weather-sample")
    expect(page.locator(".items > li")).to_contain_text(["gold: yes"])

    page.once("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Delete").click()
    expect(page.get_by_role("status")).to_have_text("Deleted weather-sample, with 1 item.")
