import pytest
from django.core.management import CommandError, call_command
from django.urls import reverse

from causalweb.experiments import actions
from causalweb.experiments.models import VerbCount, VerbPair
from tests import planted
from tests.experiments.conftest import upload
from tests.uploads import send

API = "/api/v1/experiments/verb-pairs/"


def test_the_command_lists_pairs_from_the_least_count(command, tmp_path, capsys):
    path = planted.saved(tmp_path, planted.verbs())
    pairs = command("verb_pairs", path, "--min-count", 1)["pairs"]
    assert [(p["first"], p["second"], p["causal"], p["other"], p["q"]) for p in pairs] == [
        ("fall", "push", 12, 1, pytest.approx(418 / 422)),
        ("sing", "dance", 2, 30, pytest.approx(-348 / 372)),
    ]
    assert len(command("verb_pairs", path)["pairs"]) == 1
    assert len(command("verb_pairs", path, "--min-count", 0)["pairs"]) == 2

    call_command("verb_pairs", str(path))
    call_command("verb_pairs", str(path), "--min-count", "99")
    said = capsys.readouterr().out
    assert "fall push 12 1 0.991" in " ".join(said.split())
    assert 'No pair is in 99 or more sentences with "because"' in said


@pytest.mark.parametrize(
    ("options", "problem"), [((), 'no sentence has "because"'), (("--sample", 0), "sample: ")]
)
def test_the_command_says_what_is_wrong_and_stores_nothing(command, tmp_path, options, problem):
    with pytest.raises(CommandError, match=problem):
        command("verb_pairs", planted.saved(tmp_path, ["We ran home."]), *options)
    assert not VerbCount.objects.exists()


def test_a_run_from_the_site_leads_to_its_page(staff_client, drain):
    send(
        staff_client, "/experiments/verb-pairs/", {"files": upload(planted.verbs()), "min_count": 2}
    )
    page = staff_client.get(drain().result["url"])
    assert str(page.context["count"]) == "mine.txt"
    assert [str(pair) for pair in page.context["page"]] == ["fall … push", "sing … dance"]


def test_a_failed_run_names_the_file_as_it_was_sent(staff_client, drain):
    assert staff_client.post(API, {"files": upload(["We ran home."])}).status_code == 202
    assert drain().error.startswith('mine.txt: no sentence has "because"')


def test_a_form_comes_back_as_it_was_filled_in(staff_client):
    reply = send(
        staff_client,
        "/experiments/verb-pairs/",
        {"files": upload(["A."]), "sample": 77, "seed": -1},
    )
    assert reply.status_code == 400
    assert 'value="77"' in reply.text
    assert reply.context["refusals"] == [("Give 0 or more.", "seed", "Seed")]


def test_the_page_the_route_and_the_download_filter_alike(count, staff_client):
    query = {"min_count": 2, "verb": "Dance"}
    (pair,) = staff_client.get(count.get_absolute_url(), query).context["page"]
    (row,) = staff_client.get(f"{API}{count.pk}/pairs/", query).json()["results"]
    table = staff_client.get(f"{count.get_absolute_url()}pairs.csv", query).getvalue().splitlines()
    assert (pair.causal, row["causal"], len(row["examples"]["other"])) == (3, 3, 3)
    assert table[1].startswith(b"sing,dance,3,30,-0.9")
    assert len(table) == 2
    assert "No pair is in 99" in staff_client.get(count.get_absolute_url(), {"min_count": 99}).text


def test_a_pairs_page_marks_its_verbs_and_users_text_stays_text(count, staff_client):
    page = staff_client.get(count.pairs.get(first="sing").get_absolute_url()).text
    assert "&lt;b&gt;cat&lt;/b&gt; <mark>sang</mark> because we <mark>danced</mark>." in page
    for text in (
        page,
        *(staff_client.get(a).text for a in ("/experiments/", count.get_absolute_url())),
    ):
        assert "&lt;i&gt;mine" in text
        assert "<i>mine" not in text


def test_two_corpora_are_compared(count, staff_client, tmp_path):
    lines = [*planted.verbs()[:13], "We left."]
    other = actions.count_verbs([planted.saved(tmp_path, lines)])
    query = {"against": other.pk, "min_count": 2}
    reply = staff_client.get(f"{API}{count.pk}/overlap/", query).json()
    assert (reply["top"], reply["shared"], reply["ranked"]) == (2, [["fall", "push"]], 1)
    assert "Of the top 2 pairs here, 1 is" in staff_client.get(count.get_absolute_url(), query).text
    assert staff_client.get(f"{API}{count.pk}/trend/").json()["bands"][0]["least"] == 12


@pytest.mark.parametrize(
    ("query", "status"),
    [("min_count=1", 400), ("min_count=x", 400), ("against=x", 400), ("against=999999", 404)],
)
def test_bad_parameters_get_a_message(count, staff_client, query, status):
    assert staff_client.get(f"{count.get_absolute_url()}?{query}").status_code == status


def test_deleting_takes_the_pairs_too(count, staff_client):
    staff_client.post(f"{count.get_absolute_url()}delete/")
    assert not VerbPair.objects.exists()
    assert staff_client.get(f"{API}{count.pk}/").status_code == 404


def test_everything_is_for_staff(count, client):
    own = f"verb-pairs/{count.pk}/"
    both = [
        "verb-pairs/",
        "classifiers/",
        "implicit-cases/",
        own,
        "classifiers/a/",
        "classifiers/a/use/",
    ]
    pages = ["", f"{own}0/", f"{own}pairs.csv", f"{own}delete/", "classifiers/a/feature-sets.csv"]
    routes = [f"{own}pairs/", f"{own}trend/", f"{own}overlap/"]
    assert {client.post(f"/experiments/{a}").url.partition("?")[0] for a in both + pages} == {
        reverse("accounts:signin")
    }
    assert {client.get(f"/api/v1/experiments/{a}").status_code for a in both + routes} == {401}
    assert client.delete(f"{API}{count.pk}/").status_code == 401
