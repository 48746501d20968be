"""The guards that every other browser test relies on can really fail."""

import pytest


@pytest.mark.parametrize(
    ("html", "reported"),
    [
        ("<script>console.error('logged')</script>", "logged"),
        ("<script>throw new Error('uncaught')</script>", "uncaught"),
        (
            """<meta http-equiv="Content-Security-Policy" content="default-src 'self'">
            <script>1</script>""",
            "Content Security Policy",
        ),
    ],
    ids=["console", "exception", "policy"],
)
def test_an_error_in_a_page_is_caught(page, page_errors, html, reported):
    page.set_content(html)
    page.wait_for_timeout(100)
    assert reported in "".join(page_errors)
    page_errors.clear()


def test_axe_tells_a_labelled_field_from_an_unlabelled_one(page, assert_accessible):
    start = "<html lang='en'><title>Search</title>"
    page.set_content(start + "<label>Term <input></label>")
    assert_accessible(page)
    page.set_content(start + "<input>")
    with pytest.raises(AssertionError, match="label"):
        assert_accessible(page)
