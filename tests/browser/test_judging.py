import pytest
from playwright.sync_api import expect

from annotate.actions.judges import add_judges, issue_shared_link
from annotate.actions.studies import create_study, set_state
from annotate.models import Assignment, Judgment
from annotate.presets import new_study
from causalweb.core.items import DirectionItem
from causalweb.datasets.actions import create_dataset
from causalweb.networks.actions import store_network
from tests.annotate.judges import quiz_of
from tests.factories import network_of

PHONE = {"viewport": {"width": 375, "height": 667}, "is_mobile": True, "has_touch": True}


@pytest.fixture
def study_of(new_page):
    def make(dataset, **settings):
        store_network(network_of(), "starter")
        in_order = {"shuffle_items": False, "shuffle_options": False}
        study = create_study(new_study("pilot", dataset, **in_order, **settings))
        set_state(study, "open")
        return study

    return make


def link_to(study):
    return add_judges(study, ["Ann"])[0].path


def press(page, *keys, until):
    """A page takes no key until it can have been seen."""
    ready = page.locator("#desk[aria-busy=false]")
    if "/judge/" in page.url:
        ready.wait_for()
    for key in keys:
        page.keyboard.press(key)
    expect(ready).to_contain_text(until)


def answers():
    rows = Judgment.objects.filter(task__role="item").order_by("pk")
    return list(rows.values_list("task__item__key", "answer", "is_current"))


def test_a_whole_study_by_keyboard_alone(page, study_of, assert_accessible):
    easy = {"training": 1, "gold_dataset": quiz_of(1)}
    study = study_of(quiz_of(3), consent="May we?", completion_code="C0DE", **easy)
    page.goto(issue_shared_link(study))
    assert_accessible(page)
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")  # past the masthead
    page.keyboard.press("Tab")
    page.keyboard.type("Ann")
    press(page, "Enter", until="What to do")
    assert_accessible(page)

    press(page, "Enter", until="Training 1 of 1")
    press(page, "2", until="The expected answer is: Rain.")
    assert_accessible(page)
    press(page, "Enter", until="0 of up to 3")
    press(page, "1", until="Flood 1.")
    press(page, "f", "c", until="Flood 1.")
    page.keyboard.type("Is 1 or 2 meant?")
    press(page, "Escape", "s", until="Flood 2.")
    press(page, "ArrowLeft", until="Is 1 or 2 meant?")
    press(page, "ArrowLeft", until="Flood 0.")
    press(page, "2", until="Flood 1.")
    press(page, "ArrowRight", until="Flood 2.")
    press(page, "1", until="C0DE")
    assert_accessible(page)
    press(page, "c", until="Make your answers final?")
    press(page, "Tab", "Space", "Tab", "Enter", until="1 of 2 picks agree with you")
    assert_accessible(page)
    press(page, "Tab", "Tab", "Tab", "Tab", "Enter", until="Both systems picked “Rain”.")
    press(page, "h", "i", until="rain → flood")
    assert_accessible(page)

    assert answers() == [("q0", "1", False), ("q0", "2", True), ("q2", "1", True)]
    noted = Assignment.objects.get(flagged=True)
    assert (noted.status, noted.comment) == ("skipped", "Is 1 or 2 meant?")


def test_carmas_form_by_keyboard_alone(page, study_of, assert_accessible):
    item = DirectionItem(key="k", first="rain", second="mud", sentence="Mud came of the rain.")
    page.goto(link_to(study_of(create_dataset("clauses", [item]), preset="carma")))
    press(page, "Enter", until="“[effect] because [cause]”")
    press(page, "1", until="“mud because rain”")
    assert_accessible(page)
    press(page, "1", "2", "3", "1", "Enter", until="Thank you")
    details = {"it_is_because": "yes", "because": "no", "so": "unknown", "counterfactual": "yes"}
    assert Judgment.objects.values_list("answer", "details").get() == ("1", details)


def test_a_phone_that_loses_its_connection_loses_no_answer(
    new_page, study_of, page_errors, assert_accessible
):
    page = new_page(**PHONE, color_scheme="dark")
    page.goto(link := link_to(study_of(quiz_of(3), reveal="after")))
    rain, next_item = (
        page.get_by_role("button", name="Rain."),
        page.get_by_role("button", name="Next"),
    )
    page.get_by_role("button", name="Start").tap()
    for target in (rain, page.get_by_role("button", name="Skip")):
        assert target.bounding_box()["height"] >= 44

    page.get_by_label("Comment").fill("Typed in a tunnel")
    page.context.set_offline(True)
    rain.tap()
    expect(page.get_by_role("alert")).to_contain_text("kept on this device")
    assert answers() == []
    page.context.set_offline(False)
    expect(page.get_by_text("Both systems agreed with you.")).to_be_in_viewport()
    expect(page.get_by_role("alert")).to_be_hidden()
    assert page.evaluate("document.documentElement.scrollWidth") == 375
    assert_accessible(page)

    # The answer arrives but its reply does not, and then the server asks for patience.
    next_item.tap()
    expect(page.get_by_text("Flood 1.")).to_be_visible()
    page.route("**/2/", lambda route: route.fulfill(status=429), times=1)
    page.route("**/2/", lambda route: (route.fetch(), route.abort()), times=1)
    rain.tap()
    next_item.tap()

    # The tab is closed before the connection is back.
    expect(page.get_by_text("Flood 2.")).to_be_visible()
    page.context.set_offline(True)
    rain.tap()
    expect(page.get_by_role("alert")).to_be_visible()
    page.close()
    page.context.set_offline(False)
    page = page.context.new_page()
    page.goto(link)
    page.get_by_role("button", name="Next").tap()
    expect(page.get_by_text("Your 3 answers are saved.")).to_be_visible()

    assert answers() == [(f"q{n}", "1", True) for n in range(3)]
    assert Assignment.objects.get(number=1).comment == "Typed in a tunnel"
    assert all(error.startswith("Failed to load resource") for error in page_errors)
    page_errors.clear()


def test_a_researcher_sets_a_study_up_and_watches_it(page, staff_page, new_page, assert_accessible):
    store_network(network_of(), "starter")
    judge = new_page()
    page.goto(quiz_of(2).get_absolute_url())
    page.get_by_role("link", name="Have judges answer it").click()
    assert_accessible(page)
    page.get_by_role("button", name="Create the study").click()
    page.get_by_role("button", name="Open").click()
    page.get_by_role("link", name="Invite judges").click()
    page.get_by_label("Names, one a line").fill("Ann")
    page.get_by_role("button", name="Add judges").click()
    judge.goto(page.locator("[data-link]").inner_text())
    assert_accessible(page)
    page.get_by_role("link", name="Progress").click()

    press(judge, "Enter", until="0 of up to 2")
    press(judge, "1", until="1 of up to 2")
    expect(page.get_by_role("row", name="Ann")).to_contain_text("Started")
    assert_accessible(page)
    for tab in ("Items", "Settings", "Export"):
        page.get_by_role("link", name=tab, exact=True).click()
        assert_accessible(page)
