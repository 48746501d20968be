import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from causalweb.datasets import imports

API = "/api/v1/datasets/"
ROUTES = [
    ("get", ""),
    ("post", ""),
    ("get", "pairs/"),
    ("delete", "pairs/"),
    ("get", "pairs/items/"),
    ("get", "pairs/download/csv/"),
    ("post", "pairs/sample/"),
    ("get", "-/catalog/"),
    ("post", "-/catalog/mini/"),
]


def post_file(client, text, **fields):
    return client.post(API, {"files": SimpleUploadedFile("own.csv", text.encode()), **fields})


@pytest.mark.parametrize(("method", "path"), ROUTES)
def test_only_staff_get_in(client, django_user_model, pairs, method, path):
    assert getattr(client, method)(API + path).status_code == 401
    client.force_login(django_user_model.objects.create(username="outsider"))
    assert getattr(client, method)(API + path).status_code == 403


def test_reading(staff_client, pairs):
    (listed,) = staff_client.get(API).json()["results"]
    assert listed == staff_client.get(f"{API}pairs/").json()
    assert (listed["name"], listed["kind"], listed["size"]) == ("pairs", "pair", 20)
    items = staff_client.get(f"{API}pairs/items/?tag=fifth&limit=1").json()
    assert (items["count"], items["results"][0]["content"]["cause"]) == (4, "cause 0")
    lines = staff_client.get(f"{API}pairs/download/jsonl/?label=no").getvalue().splitlines()
    assert len(lines) == 10


def test_importing_a_file(staff_client, drain, monkeypatch, folders):
    fields = {"name": "v1.0", "columns.cause": "from", "columns.effect": "to"}
    assert post_file(staff_client, "from,to\na,b\n", **fields).status_code == 201
    assert post_file(staff_client, "from,to\na,b\n", **fields).status_code == 200
    assert post_file(staff_client, "from,to\na,c\n", **fields).status_code == 409
    assert staff_client.get(f"{API}v1.0/").json()["size"] == 1
    refused = post_file(staff_client, "cause,effect\na,b,c\n", name="bad")
    assert (refused.status_code, refused.json()["detail"][:16]) == (400, "own.csv, line 2:")
    assert not list((folders.HOME / "uploads").iterdir())
    monkeypatch.setattr(imports, "QUICK_BYTES", 1)
    assert post_file(staff_client, "cause,effect\nx,y\n", name="big").status_code == 202
    assert drain().result["name"] == "big"


def test_sampling_and_deleting(staff_client, pairs):
    def sample(body):
        return staff_client.post(f"{API}pairs/sample/", body, content_type="application/json")

    assert sample({"name": "few", "size": 3}).json()["size"] == 3
    assert sample({"name": "none", "size": 0}).status_code == sample([]).status_code == 400
    assert staff_client.delete(f"{API}few/").status_code == 204
    assert staff_client.get(f"{API}few/").status_code == 404


def test_the_catalog(staff_client):
    first = staff_client.get(f"{API}-/catalog/").json()["results"][0]
    assert (first["key"], first["licence"], first["dataset"]) == ("copa-dev", "BSD 2-clause", None)
    assert staff_client.post(f"{API}-/catalog/nothing/").status_code == 404


def test_importing_a_benchmark(staff_client, publisher, drain):
    assert staff_client.post(f"{API}-/catalog/mini/", {"name": "mine"}).status_code == 202
    assert drain().result["name"] == "mine"
