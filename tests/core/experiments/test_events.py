import pytest

from causalweb.core.errors import InputError
from causalweb.core.experiments.events import harvest_events, phrases_of, threshold_for
from causalweb.core.network.memory import merge_networks
from causalweb.core.parsing.pipeline import load_pipeline
from causalweb.core.text import TermChoices, chosen_lexicon, lexicon_for
from tests import planted
from tests.factories import edges_of, network_of


@pytest.fixture
def network(tmp_path):
    def network(lines=None, **options):
        path = planted.saved(tmp_path, lines or planted.events())
        with harvest_events([path], **options) as made:
            return made.network

    return network


def test_a_frequent_phrase_is_one_term_and_a_rare_one_is_split(network):
    made = network()
    assert edges_of(made)["damp", "catch cold"] == 4
    assert {"break", "vase"} <= set(made.vocabulary)
    assert not {"catch", "cold"} & set(made.vocabulary)
    assert network(min_event_count=1).recipe["events"] == ["break vase", "catch cold"]


def test_neither_a_cue_nor_a_phrase_beyond_the_spans_is_an_event(network):
    far = "We ate bread and then, a long and very weary while later on that day, "
    lines = planted.varied(far + "the {who} caused damage in the {where}.", 3)
    made = network([*planted.events(), *lines])
    assert made.recipe["events"] == ["catch cold"]


def test_a_text_finds_the_events_of_a_network_and_of_a_merge(network):
    for made in (network(), merge_networks([network(), network_of()])):
        assert "catch cold" in lexicon_for(made.recipe, made.vocabulary).terms("I caught a cold.")


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("Children catch colds easily.", ("child", "catch cold", "easily")),
        ("catching the cold", ("catch cold",)),
        ("He ran away.", ("run away",)),
        ("a fine catch. Cold weather", ("fine", "catch", "cold", "weather")),
        ("the catch of a cold day", ("catch", "cold", "day")),
    ],
)
def test_only_a_determiner_may_part_an_events_words(text, terms):
    lexicon = chosen_lexicon(TermChoices(events=frozenset({"catch cold", "run away"})))
    assert lexicon.terms(text) == terms


def test_phrases_are_a_verb_with_its_object_or_adverb():
    doc = load_pipeline()("She quickly opened the door, saw him and bought a red hat.")
    assert phrases_of(doc) == [("quickly", "open"), ("open", "door")]


def test_the_threshold_grows_with_the_text():
    assert [threshold_for(size) for size in (10, 30_000, 50_000)] == [3, 3, 5]


@pytest.mark.parametrize(
    ("options", "problem"),
    [
        ({"min_event_count": 5}, "in 5 of the 5 causal sentences, so there is no event"),
        ({"min_event_count": 0}, "Give 1 or more"),
        ({"window": 5}, "cannot keep events"),
    ],
)
def test_what_can_give_no_event_is_refused(network, options, problem):
    with pytest.raises(InputError, match=problem):
        network(**options)
