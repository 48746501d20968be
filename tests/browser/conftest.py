"""Real Chromium against the live server. Any error in a page fails the test that opened it."""

import os
import shutil

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import Locator, expect, sync_playwright

from tests.conftest import skip_outside_ci

CHROMIUM_NAMES = (
    "chromium-headless-shell",  # builds no window around a page, and so opens one far sooner
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
)
# htmx logs these when a preview drops its request for a newer one. A failure logs its own line.
SUPERSEDED = ("htmx:sendAbort", "htmx:afterRequest")
# Long enough for a busy machine: no test is a measure of speed.
PATIENCE_MS = 60_000

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture(scope="session")
def chromium_path():
    chosen = os.environ.get("CAUSALWEB_CHROMIUM")
    path = next(filter(None, map(shutil.which, [chosen] if chosen else CHROMIUM_NAMES)), None)
    if path is None:
        skip_outside_ci(
            "Chromium was not found. Install it (Debian's package is chromium-headless-shell), "
            "or set CAUSALWEB_CHROMIUM to the path of Chromium or Chrome."
        )
    return path


# Not for the whole session: Playwright keeps an event loop running in this thread, which other
# tests would trip over. It also makes Django take the test for asynchronous code.
@pytest.fixture(scope="module")
def browser(chromium_path):
    with pytest.MonkeyPatch.context() as patch, sync_playwright() as playwright:
        patch.setenv("DJANGO_ALLOW_ASYNC_UNSAFE", "1")
        chromium = playwright.chromium.launch(
            executable_path=chromium_path, args=["--disable-gpu", "--disable-quic"]
        )
        yield chromium
        chromium.close()


@pytest.fixture(scope="session", autouse=True)
def _clicks_wait_for_forms():
    """Playwright waits for the page that a form leads to, but not if forms.js sends the form."""
    click = Locator.click

    def click_and_wait(locator, **options):
        click(locator, **options)
        expect(locator.page.locator("form[aria-busy]")).to_have_count(0)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(Locator, "click", click_and_wait)
        yield


@pytest.fixture
def page_errors():
    """Console errors, policy violations and uncaught exceptions so far.

    A test that provokes one, if only by a 404, checks this list and then clears it.
    """
    return []


@pytest.fixture
def new_page(browser, live_server, transactional_db, settings, page_errors):
    """Open a page with cookies of its own. Options are those of Playwright's `new_context`."""
    settings.PUBLIC_URL = live_server.url
    contexts = []

    def note_console(message):
        # Chromium reports policy violations here too.
        if message.type == "error" and not message.text.startswith(SUPERSEDED):
            page_errors.append(f"{message.text} ({message.location['url']})")

    def open_page(**context_options):
        context = browser.new_context(**{"base_url": live_server.url, **context_options})
        context.set_default_timeout(PATIENCE_MS)
        context.on("console", note_console)
        context.on("weberror", lambda event: page_errors.append(str(event.error)))
        contexts.append(context)
        return context.new_page()

    yield open_page
    for context in contexts:
        context.close()
    assert not page_errors, "\n".join(page_errors)


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def staff_page(page, live_server, staff_client, settings):
    """`page`, signed in as staff."""
    name = settings.SESSION_COOKIE_NAME
    cookie = {"name": name, "value": staff_client.cookies[name].value, "url": live_server.url}
    page.context.add_cookies([cookie])
    return page


@pytest.fixture(scope="session")
def assert_accessible():
    """Fail on what axe-core calls a serious or critical fault in the page as it stands."""
    axe = Axe()

    def check(page):
        faults = [
            f"{violation['id']}: {node['html']}\n{node['failureSummary']}"
            for violation in axe.run(page).response["violations"]
            if violation["impact"] in ("serious", "critical")
            for node in violation["nodes"]
        ]
        assert not faults, "\n".join([page.url, *faults])

    return check
