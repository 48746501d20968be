import pytest

from causalweb.core.corpus.readers.wikitext import article_text


@pytest.mark.parametrize(
    ("markup", "lines"),
    [
        ("deep<br />snow and thin<BR>ice", ["deep snow and thin ice"]),
        ("<ul><li>snow</li><li>ice</li></ul>", ["snow", "ice"]),
        ("; Snow : frozen rain", ["Snow", "frozen rain"]),
        ("snow<ref>Atlas</ref>and{{clear}}ice<sup>b</sup>", ["snow and ice b"]),
        ("[[flood]]s of H<sub>2</sub>O in sp<!-- sic -->ring", ["floods of H2O in spring"]),
        ("__NOTOC__\n== Thaw<ref>Atlas</ref> ==\nIce&nbsp;melts.", ["Thaw", "Ice melts."]),
        ("[https://example.org thick ice] [https://example.org]", ["thick ice"]),
        ("{{nobr|[[sea ice|Pack ice]]}} and {{lang|fr|verglas}}", ["Pack ice and verglas"]),
        ("{{W|Hailstone|hail}} and {{ill|black ice|de|Glatteis}}", ["hail and black ice"]),
        ("a fall of {{cvt|20|cm|in}}{{snd}}or more", ["a fall of 20 cm – or more"]),
        ("It said: {{quote|text=Ice melts.|author=Atlas}}", ["It said:", "Ice melts."]),
        ("wet {{glossary word|sleet}} fell", ["wet sleet fell"]),
        ("{{Glossary word|Sleet}} fell", ["Sleet fell"]),
        ("{{Main|Winter}}\nIce melts.{{why|Heat}}", ["Ice melts."]),
        ("Ice {{efn|Or snow}} melts {{sfn|Atlas|1990}} {{cite web|title=Thaw}}", ["Ice melts"]),
    ],
)
def test_words_are_neither_glued_nor_lost(markup, lines):
    read = [" ".join(line.split()) for line in article_text(markup).splitlines()]
    assert list(filter(None, read)) == lines


@pytest.mark.parametrize(
    "aside", ["<ref>Atlas</ref>", "[[File:a.png|thumb|A [[glacier]]]]", "<math>x</math>"]
)
@pytest.mark.parametrize(
    "around",
    ["<small>%s</small>", "<div><b>%s</b></div>", "{{nowrap|%s}}", "[[Thaw|%s]]", "==%s=="],
)
def test_references_and_captions_stay_out_at_any_depth(around, aside):
    assert article_text(around % f"Ice melts.{aside}").strip() == "Ice melts."
