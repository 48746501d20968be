import pytest
from django.core.files.uploadedfile import SimpleUploadedFile

from causalweb.core.items import ChoiceItem, read_items
from causalweb.datasets import actions, imports, queries
from causalweb.datasets.models import Dataset

HOSTILE = '=1+1 <script>alert("x")</script> & 100% naïve 雨'
ROUTES = [
    ("get", ""),
    ("get", "pairs/"),
    ("get", "pairs/items.csv"),
    ("post", "pairs/sample/"),
    ("post", "pairs/delete/"),
    ("post", "-/catalog/mini/"),
    ("post", "-/upload/"),
    ("get", "-/upload/abc/"),
]


def upload(client, text, name="My pairs.csv"):
    return client.post(
        "/datasets/-/upload/", {"files": SimpleUploadedFile(name, text.encode())}
    ).url


@pytest.mark.parametrize(("method", "path"), ROUTES)
def test_only_staff_get_in(client, django_user_model, pairs, method, path):
    assert getattr(client, method)(f"/datasets/{path}").url.startswith("/account/")
    client.force_login(django_user_model.objects.create(username="outsider"))
    assert getattr(client, method)(f"/datasets/{path}").status_code == 403


def test_browsing_and_filtering(staff_client, pairs, django_assert_max_num_queries):
    assert 'href="/datasets/pairs/"' in staff_client.get("/datasets/").text
    with django_assert_max_num_queries(18):
        response = staff_client.get("/datasets/pairs/", {"tag": "fifth", "label": "yes"})
    assert [item.key for item in response.context["items"]] == ["p0", "p10"]
    assert "No item matches" in staff_client.get("/datasets/pairs/?q=zzz").text
    assert staff_client.get("/datasets/pairs/?label=banana").status_code == 400
    assert staff_client.get("/datasets/pears/").status_code == 404


def test_a_test_sets_items_are_shown_only_on_request(staff_client):
    item = ChoiceItem(key="1", premise="Kept back.", asks_for="cause", first="a", second="b")
    actions.create_dataset("held", [item], split="test")
    assert "Kept back." not in staff_client.get("/datasets/held/").text
    assert "Kept back." in staff_client.get("/datasets/held/?page=1").text


@pytest.mark.parametrize("ending", ["csv", "tsv", "xlsx", "jsonl"])
def test_users_text_stays_text_on_the_page_and_in_a_download(staff_client, write, ending):
    item = ChoiceItem(
        key="007",
        premise=HOSTILE,
        asks_for="cause",
        first="null",
        second="-x",
        label="1",
        tags=("<script>", "asks-for-cause"),
        note=HOSTILE,
        votes={"items": 1},
    )
    actions.create_dataset("odd", [item], description=HOSTILE)
    page = staff_client.get("/datasets/odd/").text
    assert "<script>" not in page
    assert "&lt;script&gt;alert" in page
    download = staff_client.get(f"/datasets/odd/items.{ending}")
    assert download.filename == f"odd.{ending}"
    assert read_items(write(download.getvalue(), download.filename)).items == (item,)


def test_two_releases_are_two_datasets_each_named_on_its_page_and_download(staff_client, write):
    for name, effect in (("cn-5.5", "dents"), ("cn-5.7", "damage")):
        imports.import_files(name, [write(f"/r/Causes\t/c/en/hail\t/c/en/{effect}\t1.0\n")])
    assert "<h1>cn-5.5" in staff_client.get("/datasets/cn-5.5/").text
    download = staff_client.get("/datasets/cn-5.7/items.csv")
    assert (download.filename, b"damage" in download.getvalue()) == ("cn-5.7.csv", True)


def test_sampling_and_deleting(staff_client, pairs):
    form = {"name": "few", "size": 3, "seed": 1, "tag": "fifth"}
    assert staff_client.post("/datasets/pairs/sample/", form).url == "/datasets/few/"
    assert queries.tag_counts(queries.get_dataset("few")) == {"fifth": 3}
    refused = staff_client.post("/datasets/pairs/sample/", form | {"size": 2})
    [refusal] = refused.context["refusals"]
    assert (refusal.field, "is taken" in refusal.message) == ("name", True)
    assert 'name="name" value="few"' in refused.text
    for said in ("Deleted few, with 3 items.", "There is no dataset few any more."):
        assert said in staff_client.post("/datasets/few/delete/", follow=True).text
    assert list(Dataset.objects.all()) == [pairs]


def test_an_upload_is_previewed_matched_and_imported(staff_client, pairs, folders):
    url = upload(staff_client, "From;To\nhail;dents\n")
    assert "My pairs.csv: this is no benchmark format" in staff_client.get(url).text
    controls = {"shape": "pair", "cause": "From", "effect": "To"}
    shown = staff_client.get(url, controls).text
    assert ("1 pair item," in shown, 'value="my-pairs"' in shown) == (True, True)
    assert "is taken" in staff_client.post(url, controls | {"name": "pairs"}).text
    assert Dataset.objects.count() == 1
    # The address still has an earlier matching, as when the preview has not refreshed.
    form = controls | {"name": "mine", "model_labelled": "on"}
    assert staff_client.post(f"{url}?cause=To&effect=From", form).url == "/datasets/mine/"
    dataset = queries.get_dataset("mine")
    assert dataset.model_labelled
    assert dataset.items.get().content == {"cause": "hail", "effect": "dents"}
    assert not list((folders.HOME / "uploads").iterdir())


def test_a_bad_upload_shows_file_line_and_cause(staff_client, folders):
    page = staff_client.get(upload(staff_client, "cause,effect\nrain, heavy,flood\n")).text
    assert "My pairs.csv, line 2: the row has 3 cells" in page
    assert str(folders.HOME) not in page
    reply = staff_client.post("/datasets/-/upload/", {"files": SimpleUploadedFile("a.csv", b"")})
    assert reply.context["refusals"] == [("'a.csv' is empty.", "files", "Files")]
    assert "Upload a file" in reply.text


def test_a_large_upload_is_a_run_that_says_when_no_worker_is_up(staff_client, drain, monkeypatch):
    monkeypatch.setattr(imports, "QUICK_BYTES", 10)
    url = upload(staff_client, "cause,effect\n" + "hail,dents\n" * 30)
    assert len(staff_client.get(url).context["reading"].items) == 10
    waiting = staff_client.post(url, {"name": "big"}, follow=True)
    assert "causalweb worker" in waiting.text
    assert drain().result["items"] == 30
    assert 'href="/datasets/big/"' in staff_client.get(waiting.request["PATH_INFO"]).text


def test_a_failed_import_opens_its_preview_as_it_was_sent(staff_client, drain, monkeypatch):
    monkeypatch.setattr(imports, "QUICK_BYTES", 10)
    url = upload(staff_client, "From,To\n" + "hail,dents\n" * 30 + "fog,\n")
    form = {"shape": "pair", "cause": "To", "effect": "From", "name": "big", "credit": "Ann"}
    staff_client.post(url, form)
    failed = drain()
    page = staff_client.get(imports.IMPORT.form_url(failed))

    assert failed.state == "failed"
    assert page.context["items"][0].cause == "dents"
    assert ('value="big"' in page.text, 'value="Ann"' in page.text) == (True, True)


def test_a_benchmark_is_a_run_if_it_has_to_be_downloaded(staff_client, drain, publisher):
    first, second = (staff_client.post("/datasets/-/catalog/mini/").url for _ in range(2))
    assert first.startswith("/runs/")
    assert second == first
    assert drain().state == "done"
    assert staff_client.post("/datasets/-/catalog/mini/").url == "/datasets/mini/"


@pytest.mark.parametrize("names", [("a.csv", "b.csv"), ("b.csv", "a.csv")])
def test_the_first_files_columns_are_not_forced_on_the_second(staff_client, names):
    texts = "cause,effect\nhail,dents\n", "cause,effect,label\nfog,hail,no\n"
    files = [
        SimpleUploadedFile(name, text.encode()) for name, text in zip(names, texts, strict=True)
    ]
    url = staff_client.post("/datasets/-/upload/", {"files": files}).url
    shown = {
        control.role.name: next((option.value for option in control.options if option.chosen), "")
        for control in staff_client.get(url).context["controls"]
    }
    staff_client.post(url, shown | {"shape": "pair", "name": "both"})
    dataset = queries.get_dataset("both")
    assert (dataset.size, dataset.labelled) == (2, 1)
