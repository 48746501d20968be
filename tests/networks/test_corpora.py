"""The catalog of corpora, against a server that stands in for Hugging Face."""

import io

import pyarrow as pa
import pytest
from django.core.management import CommandError
from pyarrow import parquet

from causalweb.networks.corpora import portion_of
from causalweb.networks.models import Network, Statement
from causalweb.runs.models import Run
from tests.pages import page_at
from tests.website import answer, drop, well

pytestmark = pytest.mark.django_db

PAGE, ROUTE = "/networks/-/harvest/", "/api/v1/networks/-/corpora/"
WIKI = "/datasets/wikimedia/wikipedia/resolve/b04c8d1ceb2f5cd4588862100d08de323dccfbaa/20231101"
WEB = "/datasets/HuggingFaceFW/fineweb-edu/resolve/87f09149ef4734204d70ed1d046ddc9ca3f2b8f9/sample"
ARTICLE = {"id": "7", "url": "https://example.org/wiki/Weather", "title": "Weather"}
WEB_PAGE = {
    "id": "<urn:uuid:7>",
    "dump": "CC-MAIN-2013-20",
    "url": "https://example.org/",
    "score": 3.5,
}
FILES = {
    f"{WIKI}.simple/train-00000-of-00001.parquet": ARTICLE | {"text": "Rain causes floods."},
    f"{WIKI}.en/train-00000-of-00041.parquet": ARTICLE | {"text": "Ice causes accidents."},
    f"{WIKI}.en/train-00001-of-00041.parquet": ARTICLE | {"text": "Wind causes waves."},
    f"{WEB}/10BT/000_00000.parquet": {"text": "Fire causes smoke."} | WEB_PAGE,
}


@pytest.fixture(autouse=True)
def hub(website, settings):
    settings.HF_ENDPOINT = website.url
    for number, (path, row) in enumerate(FILES.items()):
        parquet.write_table(pa.Table.from_pylist([row]), content := io.BytesIO())
        website.redirects[path] = f"/cdn/{number}?signature=secret"
        website.files[f"/cdn/{number}"] = content.getvalue()
    return website


def sentences():
    return sorted(Statement.objects.values_list("sentence", flat=True))


def test_a_key_alone_makes_a_network_with_sentences_and_credit(command, hub):
    hub.faults = [answer(503), well, well, well, drop(100)]
    result = command("harvest", "--corpus", "simple-wikipedia")
    network = Network.objects.get(name="simple-wikipedia")
    assert (result["claims"], sentences()) == (1, ["Rain causes floods."])
    assert "Wikipedia's contributors" in network.description
    assert "CC BY-SA 3.0" in network.description
    assert "secret" not in str(network.recipe)
    assert hub.ranges[-1] == "bytes=100-"


def test_the_first_files_under_another_name(command):
    command(
        "harvest", "--corpus=wikipedia", "--files=2", "--name=two", "--no-claims", "--workers=2"
    )
    assert Network.objects.get(name="two").description.startswith("English Wikipedia, 2 of 41")
    assert sentences() == ["Ice causes accidents.", "Wind causes waves."]


def test_the_whole_is_every_file():
    assert portion_of("wikipedia").urls[-1].endswith(".en/train-00040-of-00041.parquet")
    assert portion_of("fineweb-edu").urls[-1].endswith("/sample/10BT/013_00000.parquet")


@pytest.mark.parametrize(
    ("arguments", "problem"),
    [
        ("--corpus wiki", "no corpus 'wiki'. It has simple-wikipedia, wikipedia, fineweb-edu"),
        ("a.txt --corpus wikipedia", "either paths or --corpus"),
        ("--corpus wikipedia --files 42", "Take 1 to 41"),
        ("--corpus wikipedia --files 0", "Take 1 to 41"),
        ("--corpus simple-wikipedia --files 2", "has 1 file"),
        ("a.txt --name a --files 2", "--files goes with --corpus"),
        ("a.txt", "with --name"),
        ("--name a", "--corpus with one of simple-wikipedia"),
        ("--corpus wikipedia --no-claims --patterns mine", "--patterns is for claims"),
    ],
)
def test_a_wrong_command_fetches_nothing(command, hub, arguments, problem):
    with pytest.raises(CommandError, match=problem):
        command("harvest", *arguments.split())
    assert not hub.requests


def test_the_page_gives_licence_size_and_time(staff_client, monkeypatch):
    monkeypatch.setattr("causalweb.networks.corpora.core_count", lambda: 2)
    card = page_at(staff_client, PAGE).find_all(".card")[0].text
    assert "157 MB in 1 file" in card
    assert "About 9 minutes" in card
    assert "CC BY-SA 3.0" in card


def test_asking_twice_starts_one_run(staff_client, drain):
    form = {"corpus": "fineweb-edu", "name": "web", "files": 1}
    assert staff_client.post(PAGE, form).url == staff_client.post(PAGE, form).url
    [refusal] = staff_client.post(PAGE, form | {"files": 2}).context["refusals"]
    assert (refusal.field, "already making" in refusal.message) == ("name", True)
    assert drain() == Run.objects.get()
    assert sentences() == ["Fire causes smoke."]
    assert Network.objects.get(name="web").claims == 1


@pytest.mark.parametrize(
    "wrong", [{"name": "<b>a</b>"}, {"files": "99"}, {"files": "../a"}, {"corpus": "<b>/../a"}]
)
def test_a_wrong_value_is_refused_once_on_the_page(staff_client, wrong):
    reply = staff_client.post(PAGE, {"corpus": "wikipedia", "name": "mine", "files": 2} | wrong)
    assert reply.status_code == (404 if "corpus" in wrong else 400)
    assert reply.text.count('role="alert"') == 1
    assert "<b>" not in reply.text
    assert not Run.objects.exists()


def test_the_routes(staff_client, drain):
    def post(key, **options):
        return staff_client.post(f"{ROUTE}{key}/harvest/", options, "application/json").status_code

    listed = {corpus["key"]: corpus["files"] for corpus in staff_client.get(ROUTE).json()}
    assert listed == {"simple-wikipedia": 1, "wikipedia": 41, "fineweb-edu": 14}
    assert (post("wiki"), post("wikipedia", files=42)) == (404, 400)
    assert post("wikipedia", files=1, claims=False) == 202
    drain()
    assert (Network.objects.get(name="wikipedia").claims, len(sentences())) == (0, 1)
    assert post("wikipedia") == 409


def test_a_refusal_fails_the_run_with_its_status(staff_client, hub, drain):
    hub.faults = [answer(403)]
    staff_client.post(PAGE, {"corpus": "simple-wikipedia"})
    assert "00001.parquet: cannot be fetched (the server answers 403 Forbidden" in drain().error


def test_only_staff_see_or_start_one(client):
    assert client.get(ROUTE).status_code == 401
    assert client.post(f"{ROUTE}wikipedia/harvest/").status_code == 401
    assert client.post(PAGE, {"corpus": "wikipedia"}).url.startswith("/account/signin/")
    assert "#corpora" not in client.get("/networks/").text
