"""A newcomer's first minutes, with the real command, server and worker in a new home."""

import json
import re
import shlex
import subprocess
import sys
from urllib.request import Request, urlopen

import pytest
from playwright.sync_api import expect

from tests.conftest import REPOSITORY
from tests.processes import Launcher, serve

TUTORIAL = (REPOSITORY / "docs" / "tutorial.md").read_text()


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Launcher(tmp_path_factory.mktemp("first") / "home") as launcher:
        _, launcher.address, launcher.link = serve(launcher)
        yield launcher


def test_from_a_search_to_an_evaluation(site, browser, assert_accessible):
    page, errors = browser.new_page(), []
    page.set_default_timeout(60_000)
    page.on("pageerror", lambda error: errors.append(error))
    page.goto(site.link)
    page.get_by_role("combobox").fill("what causes stroke")
    page.keyboard.press("Enter")
    page.locator("#causes summary", has_text="high blood pressure").click()
    expect(page.locator("#causes .evidence").first).to_contain_text("call it a risk for stroke")
    page.get_by_role("combobox").fill("does smoking cause lung cancer")
    page.keyboard.press("Enter")
    expect(page.locator("#answer")).to_contain_text("say that smoking causes lung cancer")
    page.get_by_role("link", name="Map the chains between them").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("From smoking to lung cancer")

    page.get_by_role("link", name="Judge", exact=True).click()
    page.get_by_role("button", name="Practise").first.click()
    page.locator("button.option, button[name=begin]").first.wait_for()
    if (start := page.locator("button[name=begin]")).count():
        start.click()
    page.locator("button.option").first.click()
    scores = page.get_by_role("region", name="Scores side by side")
    for text in ("Your answer", "Causal strength", "PMI"):
        expect(scores).to_contain_text(text)
    assert_accessible(page)

    page.get_by_role("link", name="Leave").click()
    page.get_by_role("link", name="Evaluate", exact=True).click()
    page.get_by_role("button", name="Evaluate practice-choice").click()
    expect(page.get_by_role("row", name="Causal strength")).to_contain_text(re.compile(r"\d%"))
    assert not errors


def steps():
    """Each command of the tutorial, with the lines that it is shown to print."""
    for block in re.findall(r"```console\n(.*?)```", TUTORIAL, re.DOTALL):
        for step in re.split(r"^\$ ", block, flags=re.MULTILINE)[1:]:
            command, *shown = step.splitlines()
            yield command, shown


def answer_some(address, token, count):
    def ask(route, body=None):
        headers = {"Authorization": f"Token {token}", "Content-Type": "application/json"}
        sent = body and json.dumps(body).encode()
        with urlopen(Request(f"{address}api/v1/studies/pilot/{route}/", sent, headers)) as reply:
            return json.load(reply)

    for _ in range(count):
        served = ask("next")
        answer = served["choices"][0]["value"]
        ask("judgments", {"assignment": served["assignment"], "answer": answer})


def test_the_tutorials_commands_print_what_it_shows(site, data, tmp_path):
    define = f'causalweb() {{ {shlex.quote(sys.executable)} -m causalweb "$@"; }}'
    environment = site.environment(CAUSALWEB_DATA=str(data), PYTHONPATH=str(REPOSITORY))
    for command, shown in steps():
        done = subprocess.run(
            ["bash", "-c", f"{define}; {command}"],
            cwd=tmp_path,
            env=environment,
            capture_output=True,
            text=True,
        )
        assert done.returncode == 0, done.stderr
        assert set(shown) <= set(done.stdout.splitlines()), done.stdout
        assert "no shared items" not in done.stdout
        for token, count in zip(re.findall(r"/judge/(\w+)", done.stdout), (30, 10), strict=False):
            answer_some(site.address, token, count)
    assert len((tmp_path / "pilot.csv").read_text().splitlines()) == 1 + 30 + 10
    assert (tmp_path / "lab.backup").stat().st_size
