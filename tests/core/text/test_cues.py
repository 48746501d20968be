import pytest

from causalweb.core.errors import InputError
from causalweb.core.text import Extractor, default_lexicon, load_cues

PAPER = load_cues("paper")
EXTENDED = load_cues("extended")


def test_the_papers_table():
    assert (len(PAPER.cues), len(PAPER.groups)) == (53, 17)
    assert EXTENDED.cues[:53] == PAPER.cues


@pytest.mark.parametrize(
    ("cues", "cue"),
    [(PAPER, cue) for cue in PAPER.cues] + [(EXTENDED, cue) for cue in EXTENDED.cues],
    ids=lambda value: getattr(value, "pattern", None) or value.name,
)
def test_every_wording_of_every_cue(cues, cue):
    extractor = Extractor(cues, default_lexicon())
    for wording in cue.wordings():
        first, second = ("rain", "floods") if wording.cause_first else ("floods", "rain")
        text = f"{wording.opening} {first} {wording.middle} {second} {wording.closing}"
        [statement] = extractor.statements(text.strip().replace(" ,", ",").capitalize() + ".")
        assert (statement.cause_terms, statement.effect_terms) == (("rain",), ("flood",))
        assert (statement.cue, statement.group) == (wording.words, cue.group)
        assert statement.asserted


@pytest.fixture
def cue_file(tmp_path):
    def write(text, name="mine.cues"):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


def test_a_users_own_cues(cue_file):
    cues = load_cues(cue_file("causalweb cues 1\n[spark]\nA spark(s)/sparked (off) B # a note\n"))
    text = "Taxes sparked off riots. A war was sparked by greed. Rain causes floods."
    found = Extractor(cues, default_lexicon()).statements(text)
    assert [(s.cue, s.group, s.cause_terms, s.effect_terms) for s in found] == [
        ("sparked off", "spark", ("tax",), ("riot",)),
        ("sparked by", "spark", ("greed",), ("war",)),
    ]
    assert cues.name == "mine.cues"


def test_the_digest_follows_the_cues_and_not_the_layout(cue_file):
    clean = load_cues(cue_file("causalweb cues 1\ninclude paper\n[x]\nA fuels B\n"))
    typed = "\ufeff# mine\r\n\r\nCausalweb Cues 1\r\nInclude paper\r\n[ x ]\r\n  A\tfuels  B \r\n"
    assert load_cues(cue_file(typed, "typed.txt")).digest == clean.digest
    assert len({clean.digest, PAPER.digest, EXTENDED.digest}) == 3


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: a cue file starts with"),
        ("A causes B", "line 1: a cue file starts with"),
        ("causalweb cues 2\nA causes B", "not 'causalweb cues 2'"),
        ("causalweb cues 1\n", "no cue in it"),
        ("causalweb cues 1\n\ncauses", "line 3: .* one A"),
        ("causalweb cues 1\nA, B", "a word to look for"),
        ("causalweb cues 1\nIf A B", "between A and B"),
        ("causalweb cues 1\nIf A then B too", "not both"),
        ("causalweb cues 1\nA .* B", "not a word"),
        ("causalweb cues 1\nA" + " DET" * 40 + " B", "more than 1,000 ways"),
    ],
)
def test_a_bad_cue_file(cue_file, text, message):
    with pytest.raises(InputError, match=message):
        load_cues(cue_file(text))


def test_an_unknown_cue_set():
    with pytest.raises(InputError, match="paper, extended or a cue file"):
        load_cues("papr")
