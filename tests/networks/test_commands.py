import pytest
from django.core.management import CommandError

from causalweb.core.network import find_edge, read_network
from causalweb.networks import actions
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Adjacency, Network, Statement
from causalweb.networks.queries import statements_of
from tests.factories import WEATHER, edges_of, network_of

pytestmark = pytest.mark.django_db

TEXT = """\
Heavy rain causes floods.
The floods were caused by rain and wind.
Rain does not cause floods in the desert.
The road was wet because rain fell \\ all\tnight.
"""


@pytest.fixture
def text(tmp_path):
    (tmp_path / "weather.txt").write_text(TEXT)
    return tmp_path / "weather.txt"


def test_the_papers_first_example_gives_its_five_pairs(command):
    # Sentence (1) of Luo et al. 2016.
    sentence = "The storm caused a tremendous amount of damage on the landing beaches."
    (statement,) = command("extract", sentence)
    assert statement["cause_terms"] == ["storm"]
    assert statement["effect_terms"] == ["tremendous", "amount", "damage", "landing", "beach"]
    assert (statement["cue"], statement["asserted"]) == ("caused", True)


def test_a_harvest_stores_counts_cue_groups_and_statements(command, text):
    result = command("harvest", text, "--name", "weather")
    network = Network.objects.get()

    assert (result["statements"], result["denied"]) == (3, 1)
    assert not network.published
    assert counts_of(network).by_group("rain", "flood") == {"cause": 2}
    stances = statements_of(network, "rain", "flood").values_list("stance", flat=True)
    assert list(stances) == ["asserted", "asserted", "denied"]
    (wet,) = statements_of(network, "rain", "wet")
    assert (wet.source, wet.sentence[slice(*wet.cue_span)]) == ("weather.txt", "because")
    assert "\\ all" in wet.sentence


def test_each_edges_count_is_the_number_of_its_statements(command, text):
    command("harvest", text, "--name", "weather")
    network = Network.objects.get()
    edges = edges_of(counts_of(network).load())
    listed = {
        pair: statements_of(network, *pair).filter(stance="asserted").count() for pair in edges
    }
    assert listed == edges != {}


def test_past_the_limit_a_sample_of_the_statements_is_stored(command, tmp_path, settings):
    settings.MAX_STATEMENTS = 100
    (tmp_path / "a.txt").write_text("".join(f"Rain caused {n} floods.\n" for n in range(400)))
    command("harvest", tmp_path / "a.txt", "--name", "many")

    assert command("pair", "rain", "flood", "--network", "many")["count"] == 400
    assert Network.objects.get().statement_share == 0.25
    assert 70 < Statement.objects.count() < 130


@pytest.mark.parametrize("name", ["out.tsv", "out.cwn"])
def test_an_exported_network_imports_as_the_same(command, text, tmp_path, name):
    harvested = command("harvest", text, "--name", "weather")
    command("export_network", "weather", tmp_path / name)
    imported = command("import_network", tmp_path / name, "--name", "copy")
    whole, pairs = harvested["digest"], counts_of(Network.objects.get(name="weather")).load().digest
    assert imported["digest"] == read_network(tmp_path / name).digest
    assert imported["digest"] == (whole if name == "out.cwn" else pairs)


def test_cue_groups_survive_the_database():
    groups = {"because": {("a", "b"): 1}, "cause": {("a", "b"): 70_000, ("c", "a"): 1}}
    network = network_of({("a", "b"): 70_001, ("c", "a"): 1}, groups=groups)
    loaded = counts_of(actions.store_network(network, "groups")).load()
    assert {name: edges_of(loaded, matrix) for name, matrix in loaded.groups.items()} == groups


def test_notable_edges_are_those_furthest_above_chance(monkeypatch):
    monkeypatch.setattr("causalweb.networks.bulk.NOTABLE_EDGES", 2)
    notable = counts_of(actions.store_network(network_of(), "weather")).notable
    assert [(edge.cause, edge.effect) for edge in notable] == [("rain", "mud"), ("rain", "flood")]


def test_pair_and_score_read_the_stored_network_like_the_one_in_memory(command):
    actions.store_network(network_of(), "starter")
    edge = find_edge(network_of(), "rain", "flood")

    assert command("pair", "Rains", "FLOODS")["strength"] == edge.strength
    assert command("pair", "rain", "flood", "--lambda", 1)["strength"] == edge.necessity
    assert command("pair", "rain", "snow")["unknown"] == ["snow"]
    assert command("score", "It rained.", "A flood.")["score"] == edge.strength / 2


def test_texts_find_an_imported_networks_own_terms(command):
    actions.store_network(network_of(WEATHER | {("covid", "cough"): 4}), "theirs")
    assert command("score", "COVID", "coughs", "--network", "theirs")["score"] > 0


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["harvest", "gone.txt", "--name", "new"], "no such file"),
        (["harvest", "gone.txt", "--name", "taken"], "already a network called 'taken'"),
        (["import_network", "gone.tsv", "--name", "a/b"], "cannot be a name"),
        (["export_network", "gone", "a.tsv"], "The networks are: taken"),
        (["pair", "a", "b", "--lambda", "nan"], "from 0 to 1"),
    ],
)
def test_bad_input_gets_one_message(command, arguments, message):
    actions.store_network(network_of(), "taken")
    with pytest.raises(CommandError, match=message):
        command(*arguments)
    assert Network.objects.count() == 1


def test_a_harvest_that_fails_at_the_end_leaves_nothing(command, text, monkeypatch):
    monkeypatch.setattr(actions, "store_statements", lambda *arguments: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        command("harvest", text, "--name", "weather")
    assert not Network.objects.exists()
    assert not Adjacency.objects.exists()
