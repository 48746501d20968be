import pytest

from causalweb.core.corpus import harvest
from causalweb.core.errors import InputError
from causalweb.core.text import TermChoices, lexicon_for

TEXT = "COVID-19 causes anosmia and brain fog. Microplastics cause harm to patients in Germany."


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_text(text)
        return tmp_path / name

    return write


def test_lost_words_are_reported_even_where_no_pair_is_left(write):
    text = f"{TEXT} Ice causes falls. Bags lead to microplastics."
    with harvest([write("a.txt", text)]) as result:
        assert result.report.dropped_words == [("microplastics", 2), ("covid", 1)]


@pytest.mark.parametrize(
    ("choices", "added", "removed"),
    [
        ({"terms": {"covid-19", "microplastic", "brain fog"}}, {"brain fog"}, set()),
        ({"open_vocabulary": True}, {"germany"}, set()),
        ({"open_vocabulary": True, "stop_words": {"patient", "germany"}}, set(), {"patient"}),
    ],
)
def test_texts_find_the_terms_that_the_harvest_kept(write, choices, added, removed):
    usual = {"covid-19", "microplastic", "anosmia", "brain", "fog", "harm", "patient"}
    with harvest([write("a.txt", TEXT)], choices=TermChoices.from_recipe(choices)) as result:
        network = result.network
    assert set(network.vocabulary) == (usual | added) - removed
    found = lexicon_for(network.recipe, network.vocabulary).terms(TEXT)
    assert set(found) - {"cause"} == set(network.vocabulary)


def test_a_list_as_people_save_it(write):
    path = write("terms.csv", '\ufeff# mine\r\nCOVID ;;\r\n\r\n"Brain  fog",\r\nmRNA # new\r\n')
    assert TermChoices.from_files(path, None).terms == {"covid", "brain fog", "mrna"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a\nrain, wind\n", "line 2: 'rain, wind' is not one"),
        ("rain\t12", "line 1"),
        ("#", "empty"),
    ],
)
def test_a_bad_list(write, text, message):
    with pytest.raises(InputError, match=message):
        TermChoices.from_files(write("terms.txt", text), None)
