import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from causalweb.core.text.line_breaks import unwrap

PARAGRAPHS = [
    "The long-awaited thaw came early to Bergen that year, and Mr. Olsen said that melting snow "
    "had caused the river to burst its banks. Because the bridge was under water, Anna and I "
    "took the well-worn path over the hill. It was a slow climb.",
    "If the wind turns to the north in April, the orchards along Hardanger Fjord lose their "
    "blossom--and a poor harvest leads to higher prices in Oslo by the end of September.",
]


@given(st.integers(25, 120), st.sampled_from(["\n", "\r\n", " \n  "]), st.booleans())
def test_wrapped_paragraphs_read_as_they_were(width, line_end, lower):
    paragraphs = [paragraph.lower() if lower else paragraph for paragraph in PARAGRAPHS]
    wrapped = "\n\n".join(line_end.join(textwrap.wrap(text, width)) for text in paragraphs)
    assert [line for line in unwrap(wrapped).splitlines() if line] == paragraphs


def test_a_title_over_wrapped_text_stays_apart():
    text = "The Thaw\n" + textwrap.fill(PARAGRAPHS[0], 60)
    assert unwrap(text).splitlines() == ["The Thaw", PARAGRAPHS[0]]


def test_a_sentence_broken_by_hand():
    assert unwrap("Heavy rain\ncaused floods in\nLeeds.") == "Heavy rain caused floods in Leeds.\n"


@pytest.mark.parametrize(
    "text",
    [
        "Rain causes floods\nSmoke causes coughs\nFrost causes damage",
        "rain causes floods\nsmoke causes coughs\nfrost causes damage",
        "rain causes floods.\nsmoke causes coughs.\nfrost causes damage.",
        "Storm Causes Chaos on Roads\nWhy Do Cats Purr?\nStrike Leads to Long Delays\nMarkets Fall",
        "On the Causes of Floods in Wales\nRain causes floods.\nSmoke\nIt causes coughs.",
        "why is it so\nmy old cat causes trouble in London.\nok\nrain causes floods\nhelp",
    ],
)
def test_lines_that_stand_alone_are_not_glued(text):
    assert unwrap(text) == text
