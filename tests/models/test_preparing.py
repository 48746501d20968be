import pytest

from annotate.actions.studies import create_study
from annotate.presets import new_study
from annotate.scores import scores_of
from causalweb.datasets.actions import create_dataset
from causalweb.evaluation.queries import leaderboard
from causalweb.networks import actions
from causalweb.networks.term_spaces import is_prepared, prepare
from causalweb.runs.kinds import KINDS
from causalweb.runs.models import Run
from tests.evaluation.conftest import CHOICES
from tests.factories import network_of

UNSEEN = "/explore/starter/edges/hurricane/damage/"


def test_evaluate_prepares_with_no_worker(network, command, capsys):
    create_dataset("quiz", CHOICES)
    result = command("evaluate", "quiz", "--system", "generalised")
    assert (result["n"], result["covered"]) == (5, 5)
    assert "Preparing starter" in capsys.readouterr().err
    assert is_prepared(network)


def test_a_study_has_its_network_prepared_and_its_scores_stored_ahead(network, drain):
    quiz = create_dataset("quiz", CHOICES)
    study = create_study(new_study("mixed", quiz, systems=["combined"]))
    assert not is_prepared(network)
    assert drain().result["scores"] == len(CHOICES)
    [own] = scores_of(study, CHOICES[:1], make=False, keep=False)
    [_, why] = own["combined"][1].explanations
    assert ("rain", "mud") in [(pair.cause, pair.effect) for pair in why.pairs]


def test_disagreements_with_a_model_wait_among_the_long_runs(network, staff_client, drain):
    create_dataset("quiz", CHOICES)
    form = {"dataset": "quiz", "systems": ["cs", "lm"], "name": "disputed"}
    staff_client.post("/evaluations/disagreements/", form)
    assert KINDS[drain().kind].is_long


def test_two_language_models_stand_side_by_side(network, command, settings, tiny_models):
    quiz = create_dataset("quiz", CHOICES)
    for kind in ("entails", "continues"):
        settings.LM = str(tiny_models / kind)
        command("evaluate", "quiz", "--system", "lm")
    titles = {result.title for result in leaderboard(quiz).results}
    assert titles == {"Language model (entails)", "Language model (continues)"}


def test_a_study_keeps_its_model_when_the_site_changes_to_another(
    network, drain, settings, tiny_models
):
    settings.LM = str(tiny_models / "entails")
    study = create_study(new_study("mixed", create_dataset("quiz", CHOICES), systems=["lm"]))
    settings.LM = str(tiny_models / "continues")
    assert drain().state == "done"
    [(shown, found)] = scores_of(study, CHOICES[:1], make=False, keep=False)[0].values()
    assert shown.title == "Language model (entails)"
    assert found.explanations[0].note.startswith("entails")


def test_an_unseen_edge_starts_one_run_and_then_offers_the_nearest(network, client, drain):
    for _ in range(2):
        assert "is being prepared" in client.get(UNSEEN).text
    assert Run.objects.count() == 1

    assert client.get(drain().get_absolute_url()).status_code == 302  # a run is for staff

    page = client.get(UNSEEN).text
    assert ">inferred<" in page
    assert "/edges/storm/damage/" in page
    reply = client.get("/api/v1/networks/starter/edges/hurricane/damage/nearest/").json()
    first = reply["results"][0]
    assert (first["cause"], first["effect"], first["count"]) == ("storm", "damage", 5)
    assert 0.3 < first["similarity"] < 1


def test_a_seen_edge_infers_nothing(network, client):
    assert "inferred" not in client.get("/explore/starter/edges/rain/flood/").text
    assert not Run.objects.exists()


def test_visitors_do_not_start_a_failed_preparation_again(
    network, client, drain, settings, tmp_path
):
    settings.ENCODER = str(tmp_path)
    client.get(UNSEEN)
    assert "cannot be loaded" in drain().error
    assert "could not be prepared" in client.get(UNSEEN).text
    assert Run.objects.count() == 1


def test_a_cancelled_preparation_leaves_the_network_unprepared(network):
    def cancel(step, done=0, total=None):
        if total:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        prepare(network, cancel)
    assert not is_prepared(network)
    assert len(prepare(network).ids) == network.terms


def test_the_vectors_go_with_the_last_network_that_has_them(network, command):
    twins = [actions.store_network(network_of(), name) for name in ("one", "other")]
    command("score", "rain", "mud", "--system", "generalised", "--network", "one")
    actions.delete_network(twins[0])
    assert is_prepared(twins[1])
    actions.delete_network(twins[1])
    assert not is_prepared(twins[1])
