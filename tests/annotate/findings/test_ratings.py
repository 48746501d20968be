"""Ratings from elsewhere: uploading a table, and attaching it to a dataset."""

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from annotate.models import Study
from causalweb.core.items import PairItem
from causalweb.datasets.actions import create_dataset
from causalweb.networks.actions import store_network
from tests.annotate.findings.conftest import pairs
from tests.factories import network_of

LONG = "item,rater,rating\n0,a,TRUE\n0,a,FALSE\n0,b,FALSE\n1,a,TRUE\n1,b,TRUE\n0,c,TRUE\n"


@pytest.fixture
def attach(db):
    store_network(network_of(), "starter")

    def send(ratings, items):
        create_dataset("items", items)
        to = {"dataset": "items", "slug": "s"}
        return ratings.client.post(f"{ratings.root}attach/", to, follow=True).text

    return send


def test_a_repeated_answer_is_counted_and_its_rule_stated(upload):
    ratings = upload(LONG)
    assert "Repeated answers set aside: 1. Where a judge answered" in ratings.page()
    assert ratings.rows("agreement", "pairs")[0]["cohen_kappa"]["value"] == 1


def test_an_unclear_table_asks_for_its_columns(upload, tmp_path):
    ratings = upload("what,who,said\n1,a,x\n1,b,x\n2,a,y\n2,b,y\n")
    page = ratings.client.get(ratings.root, follow=True).text
    assert "ratings.csv: it is unclear which column is for" in page
    assert "--item" not in page
    assert str(tmp_path) not in page + ratings.client.get(f"{ratings.api_root}agreement/").text
    assert ratings.figures(item="what", judge="who", label="said")["alpha"]["value"] == 1


def test_columns_that_are_picked_leave_a_fine_scale_at_the_interval_level(
    upload, command, tmp_path
):
    rows = "".join(f"{n},a,{9 * n}\n{n},b,{9 * n + 2}\n" for n in range(12))
    ratings = upload(text := f"what,who,said\n{rows}")
    controls = {"shape": "judgment", "item": "what", "judge": "who", "label": "said"}
    page = ratings.client.post(f"{ratings.root}columns/", controls, follow=True).text
    (path := tmp_path / "a.csv").write_text(text)
    told = command("agreement", path, "--item=what", "--judge=who", "--label=said")
    assert f"α (interval) is {told['alpha']:.3f}" in page
    assert "<option selected>interval" in page
    reply = ratings.client.get(f"{ratings.api_root}agreement/", controls).json()
    assert reply["columns"] == told["columns"] == {"item": "what", "judge": "who", "label": "said"}


def test_a_table_that_reads_by_itself_has_a_plain_address(upload):
    ratings = upload("item,ann,bo,cy\n1,x,x,y\n2,y,y,y\n")
    form = {"shape": "item", "item": "item", "judges": ["", "ann", "bo", "cy"]}
    assert ratings.client.post(f"{ratings.root}columns/", form).url == ratings.root
    fewer = ratings.client.post(f"{ratings.root}columns/", form | {"judges": ["ann", "bo"]})
    assert "2 judges gave 4 judgments" in ratings.client.get(fewer.url).text


def test_words_are_refused_as_a_scale(upload):
    ratings = upload(LONG)
    page = ratings.client.get(ratings.root, {"level": "interval"}).text
    assert 'data-field="level">The label &#x27;FALSE&#x27; is not a number' in page
    assert "How well the judges agreed" in page


def test_an_empty_file_is_refused(staff_client):
    response = staff_client.post("/ratings/", {"file": SimpleUploadedFile("empty.csv", b"")})
    assert "empty.csv&#x27; is empty." in response.text


@pytest.mark.parametrize(
    ("name", "level", "sentence"),
    [
        ("krippendorff-4x12.csv", "ordinal", "α (ordinal) is 0.815"),
        ("fleiss1971-diagnoses.csv", "", "the same answer 55.6% of the time"),
        ("dawid-skene1979-anesthesia.csv", "", "5 judges gave 225 judgments of 45 items"),
        ("probcopa_CANARY.jsonl", "", "307 judges gave 5,830 judgments of 210 items. Allowing"),
    ],
)
def test_published_ratings_go_through(upload, data, name, level, sentence):
    ratings = upload((data / "ratings" / name).read_text("utf-8"), name)
    assert sentence in ratings.file("report.html", level=level).decode()
    assert len(ratings.rows("agreement", "confusion")) <= 5
    assert len(ratings.rows("agreement", "pairs")) <= 45


def test_attached_ratings_are_a_finished_study(upload, attach, findings):
    ratings = upload(LONG)
    assert "3 judges gave 5 judgments of 2 items" in attach(ratings, pairs(3, label="yes"))
    assert Study.objects.get().state == "closed"
    assert findings.figures() == ratings.figures()
    assert "Repeated answers set aside: 1." in findings.page()
    assert [row["item"] for row in findings.rows("consensus", "dissent")] == ["0"]
    assert "1 disputed item" in findings.page("queue")
    assert "were collected elsewhere" in findings.page("methods")


def test_ratings_of_other_items_are_not_attached(upload, attach):
    assert "1 of the 2 rated items are not in items" in attach(upload(LONG), pairs(1))
    assert not Study.objects.exists()


def test_systems_are_ranked_against_mean_ratings(upload, attach, findings):
    edges = [("rain", "mud"), ("mud", "rain")] * 6
    items = [PairItem(key=str(n), cause=a, effect=b) for n, (a, b) in enumerate(edges)]
    rows = "".join(f"{n},{90 - n % 2 * 60 + n},{80 - n % 2 * 60}\n" for n in range(12))
    attach(upload(f"item,rater1,rater2\n{rows}"), items)
    assert findings.rows("consensus", "consensus")[0]["mean"] == 85
    scores = {row["system"]: row["rho"] for row in findings.rows("systems", "scores")}
    # Two scores, which part the twelve means into their upper and lower halves.
    assert scores["Causal strength"]["value"] == pytest.approx(3 / (143 / 12) ** 0.5)


def test_the_api_uploads_and_attaches(staff_client, upload, findings):
    create_dataset("items", pairs(2))
    file = SimpleUploadedFile("ratings.csv", LONG.encode())
    key = staff_client.post("/api/v1/ratings/", {"file": file}).json()["key"]
    to = {"dataset": "items", "slug": "s"}
    replies = [staff_client.post(f"/api/v1/ratings/{key}/attach/", to) for _ in range(2)]
    assert [reply.status_code for reply in replies] == [201, 409]
    assert findings.figures()["items"] == 2
