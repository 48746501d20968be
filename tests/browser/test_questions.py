"""The widgets of every type, and that nothing which a judge enters is lost or misread."""

import json
import time

import pytest
from playwright.sync_api import expect

from annotate.models import Assignment, Judge, Judgment
from causalweb.core.items import DirectionItem
from causalweb.datasets.actions import create_dataset
from causalweb.networks.actions import store_network
from tests.annotate.asking import FIRSTS, asking, judge_of
from tests.annotate.judges import quiz_of
from tests.browser.test_judging import PHONE, press
from tests.factories import network_of

SENTENCE = "😀 Heavy rain,\r\nthen 大雨导致洪水"
CLICK = ("mousePressed", "mouseReleased")
QUESTIONS = [
    asking("odds", "slider", min=0, max=100, low="Never", high="Surely"),
    asking("kinds", "multiple", "slow", "sure", after={"question": "odds", "min": 50}),
    asking("why", "text", after={"question": "kinds", "answers": ["sure"]}),
    asking("parts", "span"),
    asking("rating", "scale", 0, 1, 2, required=False),
    asking("again", "single", "yes", "no"),
]


@pytest.fixture(autouse=True)
def network(new_page):
    store_network(network_of(), "starter")


def stored():
    judgment = Judgment.objects.get(is_current=True)
    parts = json.loads(judgment.details.pop("parts"))
    spans = [SENTENCE[each["start"] : each["end"]] for each in parts.values()]
    return judgment.answer, spans, judgment.details


def test_every_widget_by_keyboard_and_then_by_touch(new_page, assert_accessible):
    item = DirectionItem(key="k", first="rain", second="洪水", sentence=SENTENCE)
    link = judge_of(create_dataset("one", [item]), *QUESTIONS).path
    page = new_page()
    page.goto(link)
    press(page, "Enter", until="The odds?")
    press(page, "Enter", until="Give a number from 0 to 100")
    press(page, "7", "3", "Enter", "1", "2", "Tab", until="The why?")
    page.keyboard.type("frcs 1")  # all shortcuts, anywhere else
    keys = ["Tab", "ArrowRight", "Space", "ArrowRight", "Space", "2", "End", "Space", "ArrowLeft"]
    press(page, *keys, "Enter", until="Effect 洪水")
    assert_accessible(page)
    press(page, "Tab", "Tab", "Tab", "Tab", "0", "2", "Enter", until="Thank you")
    details = {"kinds": '["slow", "sure"]', "why": "frcs 1", "rating": "0", "again": "no"}
    assert stored() == ("73", ["Heavy rain", "洪水"], details)

    phone = new_page(**PHONE, color_scheme="dark")
    phone.goto(f"{link}1/")
    expect(phone.get_by_label("The why?").last).to_have_value("frcs 1")
    phone.get_by_role("slider").tap(position={"x": 2, "y": 20})
    expect(phone.get_by_text("The kinds?")).to_be_hidden()
    expect(phone.get_by_text("The why?")).to_be_hidden()
    for question in ("The parts?", "The rating?"):
        phone.get_by_role("group", name=question).get_by_role("button", name="Clear").tap()
    for name in ("大", "雨", "Effect not marked", "😀"):
        phone.get_by_role("button", name=name, exact=True).tap()
    assert_accessible(phone)
    assert phone.evaluate("document.documentElement.scrollWidth") == 375
    phone.get_by_role("button", name="Next").tap()
    expect(phone.get_by_text("Thank you")).to_be_visible()
    assert stored() == ("0", ["大雨", "😀"], {"again": "no"})


class Thumb:
    """Presses twice. The second press waits for the next page, and has the time of 250 ms later."""

    def __init__(self, page):
        self.page, self.devtools = page, page.context.new_cdp_session(page)

    def tap(self, target, *, until):
        target.tap(trial=True)
        box = target.bounding_box()
        point = {"x": box["x"] + box["width"] / 2, "y": box["y"] + box["height"] / 2}
        events = [{"type": each, "button": "left", "clickCount": 1, **point} for each in CLICK]
        self._twice("Input.dispatchMouseEvent", events, until)

    def key(self, key, *, until):
        events = [{"type": "keyDown", "key": key, "text": key[0]}, {"type": "keyUp", "key": key}]
        self._twice("Input.dispatchKeyEvent", events, until)

    def _twice(self, method, events, until):
        press(self.page, until="")
        now = time.time()
        for stamp in (now, now + 0.25):
            for event in events:
                self.devtools.send(method, {**event, "timestamp": stamp})
            press(self.page, until=until)


def test_a_second_press_does_not_land_on_the_next_page(new_page):
    page = new_page(**PHONE)
    page.goto(judge_of(quiz_of(3), FIRSTS["scale"][0]).path)
    thumb = Thumb(page)
    thumb.key("Enter", until="Flood 0.")
    thumb.tap(page.get_by_role("button", name="2"), until="Flood 1.")
    thumb.key("s", until="Flood 2.")
    thumb.key("3", until="Thank you")
    thumb.key("c", until="Make your answers final?")
    press(page, "c", "Enter", "Enter", until="Make your answers final?")
    page.get_by_role("button", name="Show the scores").dblclick()
    press(page, "r", until="Your answers")
    assert list(Assignment.objects.order_by("pk").values_list("status", flat=True)) == [
        *("answered", "skipped", "answered")
    ]
    assert Judge.objects.get().saw_scores_at is None
    seen = """async () => {
        const { src } = document.querySelector("script[src*=judging]");
        const { seenAt } = await import(new URL("judging-guard.js", src));
        return [20, 150, 250, 2000].map((shown) => seenAt(0, shown));
    }"""
    assert page.evaluate(seen) == [350, 350, 500, 2350]  # so presses 400 ms apart all count


def test_what_is_entered_outlasts_every_way_of_leaving(new_page, page_errors):
    link = judge_of(quiz_of(3), FIRSTS["single"][0], asking("why", "text")).path
    page = new_page()
    saved, why, comment = "#saved", "[name='details.why']", "#comment"
    page.goto(link)
    press(page, "Enter", until="Flood 0.")
    press(page, "1", "x", "Control+Enter", until="Flood 1.")

    press(page, "f", "2", "y", until="Flood 1.")
    page.go_back()
    press(page, until="Flood 0.")
    press(page, "2", until="Flood 0.")
    page.go_forward()
    press(page, until="Flood 1.")
    assert Judgment.objects.get(is_current=True).answer == "b"
    page.fill(comment, "Reloaded")
    page.reload()
    press(page, until="Draft saved")
    expect(page.locator(comment)).to_have_value("Reloaded")

    page.context.set_offline(True)
    page.fill(why, "In a tunnel")
    expect(page.locator(saved)).to_contain_text("only on this device")
    page.route("**/*", lambda route: route.abort())
    page.close()
    page.context.set_offline(False)
    page = page.context.new_page()
    page.goto(link)
    expect(page.locator(why)).to_have_value("In a tunnel")

    other = new_page()
    other.goto(link)
    expect(other.locator(why)).to_have_value("In a tunnel")
    expect(other.get_by_label("Flag")).to_be_checked()
    with other.expect_response("**/2/"):
        other.fill(comment, "Later")
    page.fill(comment, "Stale")
    expect(page.locator(comment)).to_have_value("Later\nStale")
    assert all(error.startswith("Failed to load resource") for error in page_errors)
    page_errors.clear()
