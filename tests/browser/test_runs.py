from playwright.sync_api import expect

from causalweb.runs.models import Run


def test_a_runs_page_says_when_the_server_or_the_sign_in_is_gone(staff_page, page_errors):
    run = Run.objects.create(kind="harvest", title="Harvest the network mine")
    staff_page.goto(run.get_absolute_url())
    alert = staff_page.get_by_role("alert")

    staff_page.route("**/runs/*/", lambda route: route.abort())
    expect(alert).to_contain_text("The server does not answer")
    staff_page.unroute_all()
    expect(alert).to_have_count(0)
    assert page_errors
    page_errors.clear()

    staff_page.context.clear_cookies()
    expect(alert).to_contain_text("Your sign-in has ended")
    expect(staff_page.locator("#run")).to_contain_text("Queued")
    expect(staff_page.get_by_role("progressbar")).to_have_count(0)
    link = alert.get_by_role("link", name="Sign in again")
    assert link.get_attribute("href").endswith(f"?next={run.get_absolute_url()}")
