from playwright.sync_api import expect

from annotate.definitions import definition_of
from annotate.models import Study
from causalweb.networks.actions import store_network
from tests.annotate.judges import quiz_of
from tests.factories import network_of


def test_questions_are_built_from_nothing_beside_their_preview(
    staff_page, page_errors, assert_accessible
):
    page, preview = staff_page, staff_page.locator("#preview")
    first, second = (page.get_by_role("group", name=f"Question {n}", exact=True) for n in (1, 2))
    store_network(network_of(), "starter")
    page.goto(f"/studies/-/new/?dataset={quiz_of(2)}")
    expect(preview).to_contain_text("Which is the more plausible cause?")
    page.get_by_role("link", name="From nothing").click()
    expect(preview).to_contain_text("Question 1")

    first.get_by_label("Prompt").fill("Is <b>{first}</b> likely?")
    first.get_by_label("Answered by").select_option("scale")
    first.get_by_label("Options", exact=True).fill("No\nPerhaps\nYes")
    expect(preview).to_contain_text("Is <b>Rain.</b> likely?")
    page.get_by_role("button", name="Add a question").dblclick()
    second.get_by_label("Prompt").fill("Why not?")
    second.get_by_label("Answered by").select_option("text")
    second.get_by_label("Column in exports").fill("why not")
    expect(preview).to_contain_text("Question 2, “Column in exports”")
    second.get_by_label("Ask it").select_option(label="Depending on question_1")
    second.get_by_label("No", exact=True).check()
    page.get_by_role("button", name="Create the study").click()

    expect(second.get_by_role("alert")).to_contain_text("Use a to z")
    page_errors.clear()
    second.get_by_label("Column in exports").fill("why")
    expect(preview).not_to_contain_text("Question 2")
    expect(preview.get_by_text("Why not?")).to_be_hidden()
    preview.get_by_role("radio", name="No").check()
    expect(preview.get_by_text("Why not?")).to_be_visible()
    page.get_by_label("Answers for each item").fill("7")
    page.get_by_label("PMI").uncheck()
    page.reload()
    expect(second.get_by_label("Column in exports")).to_have_value("why")
    page.get_by_role("link", name="Choose another dataset").click()
    page.go_back()
    expect(second.get_by_label("No", exact=True)).to_be_checked()
    expect(page.get_by_label("Answers for each item")).to_have_value("7")
    expect(page.get_by_label("PMI")).not_to_be_checked()
    assert_accessible(page)
    second.get_by_role("button", name="Up").click()
    expect(preview).to_contain_text("The first question is always asked")
    first.get_by_role("button", name="Down").click()
    expect(preview).to_contain_text("likely?")
    page.get_by_role("button", name="Create the study").dblclick()

    page.get_by_role("link", name="Questions").click()
    first.get_by_label("Prompt").fill("A slip")
    page.reload()
    expect(preview).to_contain_text("A slip")
    page.get_by_role("button", name="Discard it").click()
    expect(preview).to_contain_text("likely?")
    second.get_by_label("Required").uncheck()
    page.get_by_role("button", name="Save the questions").click()
    expect(page.get_by_text("Saved the questions.")).to_be_visible()
    rating, why = map(definition_of, Study.objects.get().questions)
    assert [point["text"] for point in rating["options"]] == ["No", "Perhaps", "Yes"]
    assert why == {
        "name": "why",
        "type": "text",
        "prompt": "Why not?",
        "required": False,
        "depends_on": {"question": "question_1", "answers": ["1"]},
    }
