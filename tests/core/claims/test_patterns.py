import pytest

from causalweb.core.claims import ClaimExtractor, load_patterns
from causalweb.core.errors import InputError

HEADER = "causalweb patterns 1\n"


@pytest.fixture
def patterns(tmp_path):
    def load(text, encoding="utf-8"):
        (path := tmp_path / "own.patterns").write_text(text, encoding)
        return load_patterns(path)

    return load


@pytest.mark.parametrize(
    ("lines", "text", "claim"),
    [
        ("[causes]\nA fuel B", "Unrest was fuelled by hunger.", "hunger CAUSES unrest"),
        ("[prevents]\nA BE remedy for B", "One remedy for nausea is tea.", "tea PREVENTS nausea"),
        ("[needed]\nB depend on A", "Growth does not depend on oil.", "oil NEEDED growth (denied)"),
        ("[causes]\nB thanks to A", "Prices rose thanks to war.", "war CAUSES increased price"),
    ],
)
def test_a_pattern_of_ones_own_reads_every_construction(read, patterns, lines, text, claim):
    extractor = ClaimExtractor(patterns(HEADER + lines))
    assert read(text) == set()
    assert read(text, extractor=extractor) == {claim}
    assert read("Rain causes floods.", extractor=extractor) == {"rain CAUSES flood"}


def test_a_file_as_people_type_it_gives_the_same_patterns(patterns):
    clean = patterns(HEADER + "[causes]\nA fuel B\nA BE driver of B:harm\n")
    typed = "Causalweb Patterns 1\r\n\r\n[ Causes ]\r\na  fuels b # mine\r\nA is a driver of B:Harm"
    assert patterns(typed, "utf-16").digest == clean.digest != load_patterns().digest


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("A fuel B", "line 1: a pattern file starts with"),
        ("causalweb patterns 2\n", "line 1: a pattern file starts with"),
        (HEADER, "give 1 to 1,000 patterns"),
        (HEADER + "A fuel B", "line 2: .* needs its relation"),
        (HEADER + "[helps]", "line 2: .* is no relation"),
        (HEADER + "[causes]\nA fuel A", "line 3: .* is no pattern"),
        (HEADER + "[causes]\nA blame B for B", "line 3: .* between one A and one B"),
        (HEADER + "[causes]\nA fuel.* B", "line 3: .* is not a word"),
        (HEADER + "[causes]\nA fuel B:animal", "line 3: .* asks for the kind"),
    ],
)
def test_a_bad_file_is_refused_with_its_line(patterns, text, message):
    with pytest.raises(InputError, match=message):
        patterns(text)
