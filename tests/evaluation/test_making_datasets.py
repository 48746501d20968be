from django.urls import reverse

from causalweb.core.items import DirectionItem
from causalweb.datasets.actions import create_dataset
from causalweb.datasets.queries import get_dataset, tag_counts
from causalweb.evaluation import actions
from causalweb.systems import queries as systems
from tests.evaluation.conftest import CHOICES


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
    assert staff_client.post("/api/v1/evaluations/disagreements/", form).status_code == 409
    alone = form | {"systems": "cs", "name": "other"}
    assert "two systems" in staff_client.post("/evaluations/disagreements/", alone).text


def test_edges_are_sampled_from_the_page_and_the_api(network, staff_client, drain):
    form = {"name": "edges", "size": 5, "min_count": 1}
    staff_client.post(reverse("evaluation:sample_edges"), form)
    assert tag_counts(get_dataset(drain().result["name"])) == {
        f"strength-{n}": 1 for n in range(1, 6)
    }
    staff_client.post("/api/v1/evaluations/edge-sample/", form | {"name": "more", "size": 50})
    assert "Draw fewer" in drain().error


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
