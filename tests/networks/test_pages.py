import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from causalweb.core.network.corrections import CorrectionKind
from causalweb.networks import actions
from causalweb.networks.corrections.actions import correct
from causalweb.networks.models import Adjacency, Network
from tests.factories import WEATHER, network_of
from tests.uploads import preview_of, send

pytestmark = pytest.mark.django_db


@pytest.fixture
def network():
    return actions.store_network(network_of(groups={"=cause<b>": WEATHER}), "weather")


def text_file(name="a.txt", text="Rain causes mud, so boots get dirty."):
    return SimpleUploadedFile(name, text.encode())


@pytest.mark.parametrize(
    "address",
    ["/networks/weather/", "/networks/weather/cue-groups.csv", "/api/v1/networks/weather/"],
)
def test_a_network_is_for_staff_until_published(network, client, staff_client, address):
    assert client.get(address).status_code == 404
    assert staff_client.get(address).status_code == 200
    staff_client.post("/networks/weather/change/", {"published": "true"})
    assert client.get(address).status_code == 200


@pytest.mark.parametrize(
    "address", ["/networks/", "/networks/-/networks.csv", "/api/v1/networks/", "/networks/other/"]
)
def test_no_list_names_an_unpublished_network(network, client, staff_client, address):
    assert b"weather" not in client.get(address).getvalue()
    assert b"weather" in staff_client.get(address).getvalue()


def test_a_private_site_shows_strangers_nothing(network, client, settings):
    actions.change_network(network, published=True)
    settings.PRIVATE = True
    assert client.get("/networks/").status_code == 302
    assert client.get("/api/v1/networks/").status_code == 401


def test_a_groups_name_stays_text(network, staff_client):
    assert "<b>" not in staff_client.get("/networks/weather/").text
    assert b"'=cause<b>,6,20" in staff_client.get("/networks/weather/cue-groups.csv").getvalue()


@pytest.mark.parametrize(
    ("method", "address"),
    [
        ("post", "/networks/weather/change/"),
        ("post", "/networks/weather/delete/"),
        ("post", "/networks/-/harvest/"),
        ("post", "/networks/-/import/"),
        ("get", "/networks/-/harvest/abc/"),
        ("get", "/networks/-/import/abc/"),
        ("post", "/networks/-/merge/"),
        ("post", "/api/v1/networks/-/merge/"),
        ("get", "/api/v1/networks/-/catalog/"),
        ("get", "/api/v1/networks/weather/edges.tsv"),
        ("get", "/networks/weather/edges.tsv"),
        ("patch", "/api/v1/networks/weather/"),
        ("delete", "/api/v1/networks/weather/"),
        ("post", "/api/v1/networks/-/harvest/"),
        ("post", "/api/v1/networks/-/import/"),
    ],
)
def test_only_staff_change_networks(network, client, method, address):
    actions.change_network(network, published=True)
    reply = getattr(client, method)(address)
    assert reply.status_code == 401 or reply.url.startswith("/account/signin/")


def test_renaming_keeps_to_free_and_sound_names(network, staff_client):
    actions.store_network(network_of(), "starter")

    def rename(old, new):
        address = f"/api/v1/networks/{old}/"
        return staff_client.patch(address, {"name": new}, "application/json").status_code

    assert rename("weather", "starter") == rename("starter", "mine") == 409
    assert rename("weather", "a b") == 400
    assert rename("weather", "climate.v2") == 200
    assert staff_client.get("/api/v1/networks/climate.v2/").json()["edges"] == 6


def test_deleting_takes_the_edges_along(network, staff_client):
    assert "is deleted" in staff_client.post("/networks/weather/delete/", follow=True).text
    assert not Adjacency.objects.exists()


def test_uploaded_text_is_harvested_by_a_run(staff_client, drain):
    files = [text_file(), text_file("b.txt", "Fire causes smoke.")]
    form = {"name": "mine", "files": files, "cues": "extended"}
    page = send(staff_client, "/networks/-/harvest/", form).url
    assert not Network.objects.exists()

    drain()

    assert staff_client.get(page).context["result_url"] == "/networks/mine/"
    assert Network.objects.get().report["statements"] == 3


@pytest.mark.parametrize("name", ["edges.tsv", "edges.parquet", "edges.cwn"])
@pytest.mark.parametrize("root", ["", "/api/v1"])
def test_a_downloaded_network_uploads_as_the_same(network, staff_client, drain, root, name):
    file = SimpleUploadedFile(name, staff_client.get(f"{root}/networks/weather/{name}").getvalue())
    reply = staff_client.post("/api/v1/networks/-/import/", {"name": "copy", "file": file})
    assert reply.status_code == 202
    drain()
    assert Network.objects.get(name="copy").digest == network.digest


def test_a_bad_file_fails_its_run_under_the_name_it_was_sent_with(staff_client, drain):
    file = text_file("mine.tsv", "rain\tmud\t3\n" * 200 + "fire\n")
    send(staff_client, "/networks/-/import/", {"name": "bad", "file": file})
    assert drain().error.startswith("mine.tsv, line 201: the row has only 1")


def test_the_text_column_is_picked_on_the_page(staff_client, drain):
    table = "id,title,summary\n1,Ice,Ice causes falls.\n"
    url = preview_of(staff_client, "/networks/-/harvest/", table, "a.csv", "files")
    asked = staff_client.post(url, {"name": "mine"}).context["problem"]
    assert asked.endswith("is for 'text'. Choose from 'id', 'title', 'summary'.")
    assert staff_client.get(url, {"text": "summary"}).context["texts"] == ["Ice causes falls."]
    staff_client.post(url, {"name": "mine", "text": "summary"})
    assert drain().state == "done"
    assert "text from &#x27;summary&#x27;" in staff_client.get("/networks/mine/").text


def test_tables_may_call_their_text_by_different_usual_names(staff_client, drain):
    files = [
        text_file("a.csv", "text\nIce causes falls."),
        text_file("b.csv", "body\nSun causes burns."),
    ]
    send(staff_client, "/networks/-/harvest/", {"files": files, "name": "mine", "text": "text"})
    drain()
    assert Network.objects.get().report["statements"] == 2


def test_the_columns_of_edges_are_picked_on_the_page(staff_client, drain):
    url = preview_of(staff_client, "/networks/-/import/", "b,a,seen\nmud,rain,3\n", "a.csv")
    controls = {"shape": "terms", "cause": "a", "effect": "b", "count": "seen"}
    assert staff_client.get(url, controls).context["edges"] == [("rain", "mud", 3)]
    staff_client.post(url, controls | {"name": "mine"})
    drain()
    assert staff_client.get("/networks/mine/edges.tsv").getvalue() == b"rain\tmud\t3\n"


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"name": "weather"}, "already a network"),
        ({"cues": "notes.txt"}, "is not one of"),
        ({"cue_file": text_file("my.cues")}, "my.cues, line 1"),
        ({"cue_file": text_file("my.cues", "")}, "'my.cues' is empty."),
        ({"span_length": 0}, "Give 1 or more."),
    ],
)
def test_the_form_refuses_what_no_run_could_use(network, staff_client, drain, fields, message):
    reply = send(
        staff_client, "/networks/-/harvest/", {"name": "a", "files": text_file(), **fields}
    )
    [refusal] = reply.context["refusals"]
    assert [refusal.field] == list(fields)
    assert message in refusal.message
    assert "/" not in refusal.message
    assert drain() is None


def test_a_published_network_is_imported_from_the_data_folder(
    staff_client, drain, settings, tmp_path
):
    settings.DATA_FOLDER = tmp_path
    form = {"name": "paper", "published": "causalnet"}
    refused = staff_client.post("/networks/-/import/", form)
    assert f"save it in {tmp_path}/networks" in refused.text

    (tmp_path / "networks").mkdir()
    (tmp_path / "networks" / "CausalNet.txt").write_text("rain\tmud\t3\n")
    assert "Import CausalNet.txt" in staff_client.get("/networks/-/import/").text
    staff_client.post("/networks/-/import/", form)
    drain()

    assert "Luo, Sha, Zhu, Hwang and Wang 2016" in staff_client.get("/networks/paper/").text
    assert staff_client.get("/api/v1/networks/-/catalog/").json()[0]["local_copy"]


@pytest.mark.parametrize(
    ("page", "field"),
    [
        ("/networks/-/harvest/", "files"),
        ("/networks/-/import/", "file"),
        ("/experiments/verb-pairs/", "files"),
    ],
)
def test_an_empty_or_missing_file_is_refused_by_name(staff_client, page, field):
    for form, message in (
        ({field: text_file(text="")}, "'a.txt' is empty."),
        ({}, "Choose a file."),
    ):
        [refusal] = staff_client.post(page, form).context["refusals"]
        assert (refusal.field, refusal.message) == (field, message)


@pytest.mark.parametrize("ticked", [[], ["weather"]])
def test_a_refused_merge_keeps_its_name_and_ticks(network, staff_client, ticked):
    reply = staff_client.post("/networks/-/merge/", {"name": "sum", "networks": ticked})
    [refusal] = reply.context["refusals"]
    assert (refusal.field, refusal.message) == ("networks", "Choose two or more to merge.")
    assert 'value="sum"' in reply.text
    assert ('value="weather" checked' in reply.text) == bool(ticked)


@pytest.mark.parametrize(
    ("form", "said"),
    [
        ({"name": "sky", "description": "Blue"}, "Saved sky."),
        ({"published": "true"}, "Published weather."),
        ({"published": "false"}, "Withdrew weather."),
    ],
)
def test_a_change_is_confirmed(network, staff_client, form, said):
    assert said in staff_client.post("/networks/weather/change/", form, follow=True).text


def test_a_refused_change_keeps_what_was_typed(network, staff_client):
    reply = staff_client.post("/networks/weather/change/", {"name": "a b", "description": "Blue"})
    assert reply.status_code == 400
    assert 'value="a b"' in reply.text
    assert ">Blue</textarea>" in reply.text


def test_deleting_says_what_goes_and_may_be_asked_twice(network, staff_client, staff):
    correct(network, CorrectionKind.EDGE, cause="rain", effect="flood", reason="No", user=staff)
    assert "With it: 6 edges and 1 correction." in staff_client.get("/networks/weather/").text
    for _ in range(2):
        assert "is deleted" in staff_client.post("/networks/weather/delete/", follow=True).text
