from dataclasses import replace
from random import Random

import pytest

from causalweb.core import classifier
from causalweb.core.classifier import COMBINED, FeatureSet, boost, content_words
from causalweb.core.errors import InputError
from causalweb.core.experiments.hypernyms import DEBIAN_WORDNET, is_wordnet, read_hypernyms
from causalweb.core.experiments.trials import gather_examples, try_feature_sets
from causalweb.core.systems import Resources, create_system, predict
from causalweb.core.text import default_lexicon
from tests import planted
from tests.conftest import skip_outside_ci
from tests.evaluation.conftest import choice
from tests.factories import network_of

QUESTIONS = [
    choice("right", "She left.", "The music played.", "The rain fell.", "2"),
    choice("silent", "A song.", "Joy.", "Sun.", "2"),
]


@pytest.fixture(scope="module")
def items(tmp_path_factory):
    path = planted.saved(tmp_path_factory.mktemp("corpus"), planted.connectives()[10:])
    return gather_examples([path])[0]


def test_examples_are_balanced_in_every_part_and_lack_their_connective(items):
    for part, size in {"training": 88, "development": 11, "held-out": 11}.items():
        assert [item.label for item in items if item.tags == (part,)] == ["yes", "no"] * size
    assert {item.cause.split()[1] for item in items if item.label == "yes"} == {"rain"}
    assert not any(
        word in item.cause + item.effect for item in items for word in ("because", "but")
    )


def test_too_little_text_is_told_so(tmp_path):
    with pytest.raises(InputError, match=r"too little text to train on.* at most 120 and 5\."):
        gather_examples([planted.saved(tmp_path, planted.connectives()[:125])])


def test_features_keep_the_clauses_apart():
    causes, effects = content_words("The heavy rains fell."), content_words("It flooded.")
    assert FeatureSet("", longest=2).of(causes, effects) == {
        *("cause: heavy", "cause: rain", "cause: fall", "cause: heavy rain", "cause: rain fall"),
        "effect: flood",
    }
    general = FeatureSet("", pairs=True, hypernyms={"rain": "weather"})
    assert general.of(causes, effects) == {"heavy → flood", "weather → flood", "fall → flood"}


def test_a_planted_word_is_learnt_and_hypernyms_wait_for_wordnet(items):
    trials = {trial.features: trial for trial in try_feature_sets(items, questions=QUESTIONS)}
    words = trials["word 1-grams"]
    assert (words.held_out.value, words.held_out.n, words.questions.value) == (1, 22, 0.75)
    assert (words.covered, words.ties) == (1, 1)
    assert {name for name, _ in [*words.for_because, *words.for_but]} <= {
        "cause: rain",
        "cause: music",
    }
    unavailable = [name for name, trial in trials.items() if trial.held_out.value is None]
    assert unavailable == [
        f"hypernym {kind}" for kind in ("1-grams", "2-grams", "3-grams", "pairs")
    ]


def test_held_out_examples_play_no_part_in_training(items):
    flipped = [
        replace(item, label="no" if item.label == "yes" else "yes")
        if item.tags == ("held-out",)
        else item
        for item in items
    ]
    one, other = (
        classifier.Classifier.train(COMBINED, classifier.Examples.of(i)) for i in (items, flipped)
    )
    assert one == other


def test_the_weights_give_the_odds_and_the_development_part_picks_the_rounds():
    random = Random(0)
    chances = {"a": 0.9, "b": 0.2, "c": 0.5}
    examples = [([name], random.random() < chances[name]) for name in "abc" * 1000]
    stumps = boost(examples, examples)
    for name in chances:
        labels = [label for features, label in examples if features == [name]]
        odds = 2.718281828 ** (stumps.bias + stumps.score([name]))
        assert odds / (1 + odds) == pytest.approx(sum(labels) / 1000, abs=0.005)
    assert (
        boost(examples, [(own, not label) for own, label in examples]).rounds == 1 < stumps.rounds
    )


def test_examples_that_share_no_feature_teach_nothing():
    examples = [([str(number)], number % 2 == 0) for number in range(10)]
    assert boost(examples, examples).weights == {}


def test_the_system_explains_a_score_by_its_features(items):
    resources = Resources(counts=network_of(), lexicon=default_lexicon(), training=items)
    system = create_system("because-but", resources)
    right, silent = predict(system, QUESTIONS, explain=True)

    assert (right.answer, silent.covered) == ("2", False)
    for score, why in zip(right.scores, right.explanations, strict=True):
        assert (f"({score:+.2f})" in why.note and "cause: " in why.note) or not (score or why.note)
    assert [said.answer for said in predict(system, items[:2])] == ["yes", "no"]
    with pytest.raises(InputError, match="needs 100 pair items"):
        create_system("because-but", replace(resources, training=items[:50]))


def test_a_words_hypernym_is_that_of_its_commonest_sense():
    if not is_wordnet(DEBIAN_WORDNET):
        skip_outside_ci("Install Debian's wordnet-base.")
    hypernyms = read_hypernyms(DEBIAN_WORDNET)
    words = ("dog", "rain", "push", "happy")
    assert list(map(hypernyms.get, words)) == ["canine", "precipitation", "move", None]


def test_a_folder_that_is_not_wordnet_is_told_so(tmp_path):
    with pytest.raises(InputError, match=r"must hold index\.noun"):
        read_hypernyms(tmp_path)
    for name in ("index.noun", "index.verb", "index.adj", "index.adv", "data.noun", "data.verb"):
        (tmp_path / name).write_text("some other text\n")
    with pytest.raises(InputError, match="not in WordNet's format"):
        read_hypernyms(tmp_path)
