import pytest
from django.urls import reverse

from causalweb.core.claims import ClaimStance, Relation
from causalweb.core.evaluation.samples import picks
from causalweb.core.items import DirectionItem, read_items
from causalweb.core.network.corrections import CorrectionKind
from causalweb.core.systems import Prediction
from causalweb.datasets.actions import create_dataset
from causalweb.datasets.queries import core_items, get_dataset, tag_counts
from causalweb.evaluation import actions
from causalweb.networks.actions import store_network
from causalweb.networks.corrections.actions import correct
from causalweb.runs.queries import result_url
from causalweb.systems import queries as systems
from tests.claims import claim, network_with
from tests.evaluation.conftest import CHOICES, pairs
from tests.factories import WEATHER


def test_disagreements_need_no_labels_and_keep_uploaded_systems(
    quiz, staff_client, drain, tmp_path
):
    (path := tmp_path / "first.txt").write_text("".join(f"{item.key} 1 0\n" for item in CHOICES))
    actions.add_answers(quiz, path)
    assert 'value="first"' in staff_client.get("/evaluations/disagreements/").text
    form = {"dataset": "quiz", "systems": ["cs", "first"], "name": "disputed"}

    staff_client.post("/evaluations/disagreements/", form)

    made = get_dataset(drain().result["name"])
    assert [item.key for item in made.items.all()] == ["right", "unlabelled"]
    assert "first" in [info.name for info in systems.available(made)]
    other = form | {"systems": ["cs", "pmi"]}
    assert staff_client.post("/api/v1/evaluations/disagreements/", other).status_code == 409
    alone = form | {"systems": "cs", "name": "other"}
    assert "two systems" in staff_client.post("/evaluations/disagreements/", alone).text


def test_systems_disagree_on_pair_items_with_no_threshold_and_no_labels(
    network, staff_client, drain, tmp_path
):
    texts = [*WEATHER][:4]
    edges = create_dataset("edges", pairs(*((*pair, None) for pair in texts)))
    for name, scores in (("low", (0.1, 0.2, 0.3, 0.4)), ("high", (10, 30, 20, 40))):
        rows = "".join(f"{key},{score}\n" for key, score in enumerate(scores))
        (path := tmp_path / f"{name}.csv").write_text(f"id,score\n{rows}")
        actions.add_answers(edges, path)
    assert "the higher half" in staff_client.get("/evaluations/disagreements/").text
    form = {"dataset": "edges", "systems": ["low", "high"], "name": "disputed"}

    staff_client.post("/evaluations/disagreements/", form)

    assert [item.key for item in get_dataset(drain().result["name"]).items.all()] == ["1", "2"]


@pytest.mark.parametrize(
    ("scores", "threshold", "expected"),
    [
        ([3, 0, 1, 0, 2, 0], None, ["yes", None, "no", None, None, None]),
        ([1, 1, 1, -1], None, ["yes", "yes", "yes", "no"]),
        ([5, 5], None, [None, None]),
        ([1, 2, 3, 4], 3.5, ["no", "no", "no", "yes"]),
    ],
)
def test_a_pick_on_a_pair_item_goes_by_the_threshold_or_else_by_rank(scores, threshold, expected):
    assert picks([Prediction((score,), threshold) for score in scores]) == expected


def test_edges_are_sampled_from_the_page_and_the_api(network, staff_client, drain):
    form = {"name": "edges", "size": 5, "min_count": 1}
    staff_client.post(reverse("evaluation:sample_edges"), form)
    assert tag_counts(get_dataset(drain().result["name"])) == {
        f"strength-{n}": 1 for n in range(1, 6)
    }
    staff_client.post("/api/v1/evaluations/edge-sample/", form | {"name": "more", "size": 50})
    assert "Draw fewer" in drain().error


def test_claims_are_sampled_with_their_sentences_and_sources(staff, staff_client, drain, tmp_path):
    needed = {"relation": Relation.NEEDED, "hedged": True, "sentence": "Fire may need oxygen."}
    said = [claim(cause, "flood") for cause in ("rain", "storm", "thaw", "tide", "witch")]
    said += [claim("oxygen", "fire", "Fire", **needed)]
    said += [claim("sun", "flood", stance=ClaimStance.DENIED)]
    network = store_network(network_with(said), "said", said=said)
    wrong = {"cause": "witch", "effect": "flood", "reason": "A myth.", "user": staff}
    correct(network, CorrectionKind.LINK, **wrong)

    def drawn(name, **form):
        staff_client.post(
            "/api/v1/evaluations/claim-sample/", form | {"network": "said", "name": name}
        )
        return drain().error or list(core_items(get_dataset(name).items.all()))

    every = drawn("every", size=5)
    assert {item.cause for item in every} == {"rain", "storm", "thaw", "tide", "oxygen"}
    assert drawn("fewer", size=3) == every[:3]
    assert drawn("other", size=5, seed=2) != every
    assert "has 5 such claims" in drawn("more", size=6)

    form = {"network": "said", "name": "needs", "relation": "needed", "size": 1}
    assert "said" in staff_client.get("/evaluations/claim-sample/").text
    staff_client.post("/evaluations/claim-sample/", form)
    assert result_url(drain()) == "/studies/-/new/?dataset=needs&preset=claim&network=said"
    [item] = core_items(get_dataset("needs").items.all())
    assert (item.claim, item.tags) == ("oxygen is needed for fire", ("needed", "hedged"))
    assert (item.sentence, item.note) == ("Fire may need oxygen.", "Fire, https://example.org/Fire")
    assert "Fire may need oxygen." in staff_client.get("/datasets/needs/").text
    download = staff_client.get("/api/v1/datasets/every/download/csv/")
    (path := tmp_path / "every.csv").write_bytes(download.getvalue())
    assert list(read_items(path).items) == every


def test_a_network_without_sentences_has_no_claims_to_sample(db, staff_client):
    store_network(network_with([claim("rain", "flood")]), "starter")
    assert "No claim of starter has its" in staff_client.get("/evaluations/claim-sample/").text
    reply = staff_client.post("/api/v1/evaluations/claim-sample/", {"name": "claims"})
    assert reply.status_code == 400
    assert "keeps no claim with its sentence" in reply.json()["detail"]


def test_a_sample_of_directions_leads_to_its_study(network, staff_client):
    ways = [("rain", "mud"), ("damage", "storm"), ("sun", "tan")]
    create_dataset("ways", [DirectionItem(key=a, first=a, second=b, label="1") for a, b in ways])
    form = {"dataset": "ways", "name": "sample", "size": 1, "controls": 1}

    reply = staff_client.post("/evaluations/direction-sample/", form)

    assert reply.url.startswith(f"{reverse('annotate:create')}?dataset=sample")
    assert {item.content["cause"]: item.tags for item in get_dataset("sample").items.all()} == {
        "rain": ["network-right"],
        "damage": ["network-wrong"],
        "tan": ["reversed"],
    }
    assert (
        staff_client.post("/api/v1/evaluations/direction-sample/", form | {"size": 2}).status_code
        == 400
    )
