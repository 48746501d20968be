import pytest

from causalweb.core.errors import InputError
from causalweb.core.experiments.clauses import ByConnective, linked_clauses
from causalweb.core.experiments.implicit import sample_implicit
from causalweb.core.parsing.pipeline import load_pipeline
from tests import planted


def clauses(sentence):
    sorter = ByConnective(("because", "but", "so"))
    found = sorter(sentence) and linked_clauses(load_pipeline()(sentence))
    return found and [sentence[start:end] for start, end in found]


@pytest.mark.parametrize(
    ("sentence", "expected"),
    [
        ("We left because it rained.", ["We left", "it rained"]),
        ("It rained, so we left!", ["It rained", "we left"]),
        ("Note: it rained, but we stayed; nobody minded.", ["it rained", "we stayed"]),
        ("We left because of the rain that she had foretold.", None),
        ("We left not because it rained.", None),
        ("Because it rained, we left.", None),
        ("We left because it rained, but she stayed.", None),
        ("He has a small but strong dog that he likes.", None),
        ("He was tired but kept running.", None),
        ("She hid it, so that we would search.", None),
        ("When I am happy, so is she.", None),
    ],
)
def test_only_a_connective_between_two_clauses_counts(sentence, expected):
    assert clauses(sentence) == expected


def test_implicit_cases_show_no_connective_and_keep_the_writers_direction(tmp_path):
    path = planted.saved(tmp_path, planted.passages())
    items, _ = sample_implicit([path], size=2)
    by_tag = {item.tags[0]: item for item in items}

    assert sorted(item.tags[0] for item in items) == sorted(["because", "so", "but", "none"] * 2)
    assert all(f"{item.first}. {item.second}." in item.sentence for item in items)
    for tag in ("because", "so"):
        item = by_tag[tag]
        assert item.pairs()[item.label == "2"][0] == "The road was flooded"
        assert item.sentence.startswith("It was night")
        assert item.sentence.endswith("lit a lamp.")
        assert f" {tag} " in item.note
    assert by_tag["but"].label is by_tag["none"].label is None
    assert by_tag["none"].sentence in path.read_text()
    assert items == sample_implicit([path], size=2)[0] != sample_implicit([path], size=2, seed=1)[0]


def test_text_with_no_clause_pairs_is_told_so(tmp_path):
    with pytest.raises(InputError, match="no two clauses are linked"):
        sample_implicit([planted.saved(tmp_path, ["The dog slept in the garden."])])
