"""Published figures, and the least that the starter network must reach."""

import pytest

from causalweb.core.evaluation import evaluate
from causalweb.core.items import read_items
from causalweb.core.network import read_network
from causalweb.core.systems import Resources, create_system, default_weights
from causalweb.core.text import lexicon_for
from causalweb.networks.starter import DATA


@pytest.fixture(scope="module")
def starter(data):
    network = read_network(DATA / "starter.cwn")
    resources = Resources(counts=network, lexicon=lexicon_for(network.recipe, network.vocabulary))

    def figures(*paths, tag=None):
        items = [item for path in paths for item in read_items(data / path).items]
        system = create_system("cs", resources, default_weights(items[0].kind))
        return evaluate(system, [item for item in items if not tag or tag in item.tags]).figures

    return figures


def test_starter_on_copa_dev(starter):
    assert starter("copa/copa-dev.xml").accuracy.value >= 0.56


def test_starter_on_ecare(starter):
    assert starter("ecare/train.jsonl").accuracy.value >= 0.59


def test_starter_on_semeval_directions(starter):
    figures = starter("semeval/TRAIN_FILE.TXT", tag="single-word")
    assert figures.n == 920
    assert figures.covered >= 550
    assert figures.accuracy_covered.value >= 0.72


def test_starter_on_conceptnet(starter):
    figures = starter("conceptnet/dev1.txt", "conceptnet/dev2.txt")
    assert figures.n == 364
    assert figures.auc.value >= 0.68


def test_the_published_gutenberg_answers_score_294_of_500(network, data, command):
    command("import_items", data / "copa/copa-test.xml", "--name", "copa")
    found = command("evaluate", "copa", "--answers", data / "copa/PMIgutenbergW5.test")
    assert (found["n"], found["accuracy"], found["times_run"]) == (500, 294 / 500, 1)
