import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from django.db import connection

from causalweb.core.errors import InputError
from causalweb.core.items import PairItem
from causalweb.core.network import Weights
from causalweb.core.progress import silent
from causalweb.core.systems import System as Implementation
from causalweb.core.systems import registry
from causalweb.datasets.actions import create_dataset, delete_dataset, sample_dataset
from causalweb.datasets.queries import core_items
from causalweb.evaluation.actions import add_answers, delete_results, start_evaluation
from causalweb.evaluation.models import Result
from causalweb.evaluation.plans import Plan
from causalweb.networks.actions import delete_network, store_network
from causalweb.systems import queries
from causalweb.systems.models import Prediction, System
from causalweb.systems.predictions import predictions, save
from tests.evaluation.conftest import CHOICES, pairs
from tests.factories import network_of


@pytest.fixture
def plugin(monkeypatch):
    """A slow system of another package. It counts what it is asked, and can break down."""

    class Counting(Implementation):
        name, title, description = "counting", "Counting", "Counts."
        uses_network, is_slow = False, True
        asked, fails_after, factor = [], None, 1

        def score(self, pairs):
            if self.fails_after is not None and len(self.asked) >= self.fails_after:
                raise InputError("Out of order.")
            self.asked.extend(pairs)
            return [self.factor * len(cause) for cause, _ in pairs]

    known = registry._found()
    monkeypatch.setattr(registry, "_found", lambda: [*known, Counting])
    return Counting


@pytest.fixture
def hundred(network):
    rows = [("x" * n, "y", "yes" if n > 50 else "no") for n in range(1, 101)]
    return create_dataset("hundred", pairs(*rows))


def run(dataset, network, name, **options):
    plan = Plan(datasets=[dataset], networks=[network], systems=[name], **options)
    return start_evaluation(plan, watch=silent).results.get()


def test_a_run_that_fails_late_keeps_its_predictions_and_resumes(plugin, hundred, network):
    plugin.fails_after = 64
    with pytest.raises(InputError, match="Out of order"):
        run(hundred, network, "counting")
    assert (Prediction.objects.count(), Result.objects.count()) == (64, 0)

    plugin.fails_after = None
    assert run(hundred, network, "counting").figures.auc.value == 1
    assert len(plugin.asked) == len(set(plugin.asked)) == 100


def test_a_package_that_names_no_version_is_asked_afresh(plugin, hundred, network):
    first = run(hundred, network, "counting")
    plugin.factor = -1  # as when it has been trained again
    assert run(hundred, network, "counting").figures.auc.value == 0
    assert predictions(first.system, [hundred.items.first().to_core()])[0].scores == (1,)

    delete_results(Result.objects.all())
    assert not Prediction.objects.exists()


def test_a_version_lets_a_sample_keep_its_predictions(plugin, hundred, network):
    plugin.version = "1"
    first = run(hundred, network, "counting")
    sample = sample_dataset(hundred, name="ten", size=10, seed=1)
    assert run(sample, network, "counting").figures.n == 10
    assert len(plugin.asked) == 100

    plugin.version = "2"
    run(sample, network, "counting")
    assert len(plugin.asked) == 110
    with pytest.raises(InputError, match="has changed since it was chosen"):
        predictions(first.system, CHOICES)


def test_explanations_are_added_without_scoring_again(plugin, hundred, network):
    system, items = run(hundred, network, "counting").system, list(core_items(hundred.items.all()))
    assert len(predictions(system, items, explained=True)[0].explanations) == 1
    assert len(plugin.asked) == 100


def test_only_what_plays_a_part_tells_systems_apart(network):
    dry = store_network(network_of({("sun", "mud"): 1}), "dry")
    twin = store_network(network_of(), "twin")

    def digests(name):
        settings = [
            (network, Weights(), {}),
            (twin, Weights(), {"scope": "another"}),
            (dry, Weights(), {}),
            (network, Weights(lambda_=0.1), {}),
            (network, Weights(), {"drop_shared": True}),
        ]
        found = [queries.configure(name, *given, **more).digest for *given, more in settings]
        return [found.index(digest) for digest in found]

    assert digests("cs") == [0, 0, 2, 3, 4]
    assert digests("pmi") == [0, 0, 2, 0, 4]
    assert digests("chance") == [0, 0, 0, 0, 0]


def test_networks_with_the_same_counts_keep_their_own_lexicon(network):
    plain = queries.configure("cs", network, Weights())
    deaf = store_network(network_of(), "deaf")
    deaf.recipe |= {"stop_words": ["rain"]}
    deaf.save()
    stored = save(queries.configure("cs", deaf, Weights()))

    assert predictions(plain, CHOICES[:1])[0].covered
    assert not predictions(System.objects.get(pk=stored.pk), CHOICES[:1])[0].covered


def test_an_edited_package_adds_nothing_to_its_old_scores(plugin, network, monkeypatch):
    system = queries.configure("counting", network, Weights(), scope="study 1")
    predictions(system, CHOICES[:1])
    monkeypatch.setattr("causalweb.systems.predictions.code_digest", lambda chosen: "edited")
    with pytest.raises(InputError, match="has changed"):
        predictions(system, CHOICES)


def test_the_majority_is_that_of_the_items_scored(quiz, network):
    whole = run(quiz, network, "majority")
    part = run(quiz, network, "majority", subset="asks-for-effect")
    assert (whole.figures.accuracy.value, part.figures.accuracy.value) == (0.8, 1)


def test_looking_stores_nothing(quiz, network):
    found = predictions(queries.system_for("cs", quiz, network), CHOICES, keep=False)
    assert found[0].answer == "2"
    assert not System.objects.exists()


def test_copies_of_a_text_keep_their_own_uploaded_answers(network, tmp_path):
    twins = [PairItem(key=key, cause="rain", effect="mud") for key in "ab"]
    (path := tmp_path / "mine.csv").write_text("id,score\na,0.1\nb,0.7\n")
    system = add_answers(create_dataset("twins", twins), path).system
    assert [found.scores for found in predictions(system, twins)] == [(0.1,), (0.7,)]


def test_a_sample_keeps_its_parents_uploaded_models(quiz, network, tmp_path):
    early = sample_dataset(quiz, name="early", size=3, seed=1)
    (path := tmp_path / "mine.txt").write_text("".join(f"{item.key} 0 1\n" for item in CHOICES))
    add_answers(quiz, path)
    late = sample_dataset(quiz, name="late", size=2, seed=2)
    wider = create_dataset("wider", [*CHOICES, replace(CHOICES[0], key="x")])

    assert [list(map(str, queries.uploads(d))) for d in (early, late, wider)] == [["mine"]] * 2 + [
        []
    ]

    for dataset in (quiz, early):
        delete_dataset(dataset)
    assert list(map(str, queries.uploads(late))) == ["mine"]
    delete_dataset(late)
    assert not System.objects.exists()


def test_a_sample_has_its_own_parents_model_of_two_with_one_name(quiz, tmp_path):
    copies = [create_dataset(name, CHOICES) for name in ("before", "after")]
    for dataset, answer in zip([copies[0], quiz, copies[1]], ["1 0", "0 1", "1 0"], strict=True):
        (path := tmp_path / "mine.txt").write_text("".join(f"{i.key} {answer}\n" for i in CHOICES))
        add_answers(dataset, path)
    [kept] = queries.uploads(sample_dataset(quiz, name="few", size=2, seed=1))
    assert kept.dataset == quiz


def test_predictions_go_with_the_last_network_that_gave_them(quiz):
    twins = [store_network(network_of({("sun", "mud"): 1}), name) for name in ("one", "other")]
    predictions(queries.system_for("cs", quiz, twins[0]), CHOICES)
    delete_network(twins[0])
    assert Prediction.objects.count() == len(CHOICES)
    delete_network(twins[1])
    assert not System.objects.exists()


@pytest.mark.django_db(transaction=True)
def test_many_who_ask_at_once_store_each_prediction_once(quiz, network):
    together = threading.Barrier(4)

    def ask(turn):
        try:
            system = queries.system_for("cs", quiz, network)
            together.wait()
            found = predictions(system, CHOICES[:: (-1) ** turn], explained=turn > 1)
            return [each.scores for each in found][:: (-1) ** turn]
        finally:
            connection.close()

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(ask, range(4))
    assert others == [first] * 3
    assert Prediction.objects.filter(explanations__isnull=False).count() == len(CHOICES)
