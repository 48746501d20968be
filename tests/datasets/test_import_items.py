import gzip
from dataclasses import replace

import pytest
from django.core.management import CommandError

from causalweb.datasets import catalog, queries
from causalweb.datasets.models import Dataset, Item
from tests.datasets.conftest import PUBLISHED
from tests.website import answer, drop

PAIRS = "id,cause,effect,label\n007,null,NA,yes\n8,None,nan,\n"


def test_a_table_comes_in_as_text(command, write):
    result = command("import_items", write(PAIRS), "--name=own", "--licence=CC0", "--split=test")
    assert (result["kind"], result["items"], result["labelled"]) == ("pair", 2, 1)
    dataset = queries.get_dataset("own")
    assert (dataset.source, dataset.licence, dataset.split) == ("pairs.csv", "CC0", "test")
    assert [(item.key, *item.to_core().pairs()) for item in dataset.items.all()] == [
        ("007", ("null", "NA")),
        ("8", ("None", "nan")),
    ]


def test_the_same_file_twice_makes_no_second_copy_under_any_name(command, write):
    results = [command("import_items", write(PAIRS), "--name", name) for name in "aabb"]
    assert [result["created"] for result in results] == [True, False, False, False]
    assert Item.objects.count() == 2
    assert (queries.get_dataset("b").name, queries.get_dataset("a").aliases) == ("a", ["b"])


def test_columns_are_matched_by_option(command, write):
    path = write("Trigger,Outcome\nhail,dents\n")
    command("import_items", path, "--name=d", "--column=cause=trigger", "--column=Effect=Outcome")
    assert Item.objects.get().content == {"cause": "hail", "effect": "dents"}


@pytest.mark.parametrize(
    ("content", "options", "message"),
    [
        (PAIRS + "9,rain, heavy,flood,yes\n", ["--name=d"], "pairs.csv, line 4: the row has 5"),
        (PAIRS + "9,caf\0,x,\n", ["--name=d"], "line 4: .*Save it as UTF-8"),
        ("", ["--name=d"], "the file is empty"),
        (PAIRS, ["--name=pairs"], "'pairs' is taken"),
        (PAIRS, ["--name=my set"], "cannot be a name"),
        (PAIRS, ["--name=d", "--column=cause"], "ROLE=COLUMN"),
        (PAIRS, [], "Give a FILE and --name"),
        (PAIRS, ["--catalog=ecare"], "Give a FILE and --name"),
    ],
)
def test_bad_input_gets_a_message_and_stores_nothing(
    command, write, pairs, content, options, message
):
    with pytest.raises(CommandError, match=message):
        command("import_items", write(content), *options)
    assert (Dataset.objects.count(), Item.objects.count()) == (1, 20)


def test_a_benchmark_is_downloaded_once(command, publisher):
    assert command("import_items", "--catalog=mini")["name"] == "mini"
    publisher.file.unlink()
    assert command("import_items", "--catalog=mini")["created"] is False


def test_the_data_folder_comes_before_a_download(command, publisher, write):
    publisher.file.unlink()
    write(PUBLISHED[:-3], "data/mini/mini.txt")
    with pytest.raises(CommandError, match="not the published file"):
        command("import_items", "--catalog=mini")
    write(PUBLISHED, "data/mini/mini.txt")
    assert command("import_items", "--catalog=mini", "--name=mine")["name"] == "mine"


def test_without_a_connection_it_says_what_to_fetch_and_where_to_put_it(
    command, publisher, folders, slept
):
    publisher.shutdown()
    publisher.server_close()
    with pytest.raises(CommandError, match="no connection") as failure:
        command("import_items", "--catalog=mini")
    assert publisher.url in str(failure.value)
    assert str(folders.DATA_FOLDER / "mini/mini.txt") in str(failure.value)


def test_a_download_outlasts_a_busy_server_and_names_a_refusal(
    command, publisher, website, monkeypatch
):
    [mini] = catalog.BENCHMARKS
    file = replace(mini.files[0], url=f"{website.url}/mini.txt")
    monkeypatch.setattr(catalog, "BENCHMARKS", (replace(mini, files=(file,)),))
    website.files["/mini.txt"], website.faults = PUBLISHED, [answer(403), answer(503), drop(10)]
    with pytest.raises(CommandError, match="403 Forbidden"):
        command("import_items", "--catalog=mini")
    assert command("import_items", "--catalog=mini")["name"] == "mini"
    assert website.ranges[-1] == "bytes=10-"


def test_a_download_of_other_bytes_is_not_kept(command, publisher, folders):
    publisher.file.write_text("<html>Sign in to the wifi</html>")
    with pytest.raises(CommandError, match="other bytes"):
        command("import_items", "--catalog=mini")
    assert not list(folders.HOME.rglob("*.txt"))


def test_an_unknown_key_lists_the_catalog(command):
    with pytest.raises(CommandError, match=r"no 'copa'\. It has copa-dev, copa-test"):
        command("import_items", "--catalog=copa")


@pytest.fixture
def benchmark_files(data, folders):
    """The real files, checked to be all there so that nothing is ever downloaded."""
    assert all((data / file.path).is_file() for b in catalog.BENCHMARKS for file in b.files)
    folders.DATA_FOLDER = data
    return data


@pytest.mark.parametrize("entry", catalog.BENCHMARKS, ids=lambda entry: entry.key)
def test_the_catalog_describes_the_real_files(command, benchmark_files, entry):
    result = command("import_items", "--catalog", entry.key)
    assert (result["kind"], result["items"]) == (entry.kind, entry.size)
    assert result["digest"] == entry.digest
    assert queries.get_dataset(entry.key).licence == entry.details["licence"]


def test_copa_test_is_known_however_it_was_saved(command, data, write):
    text = (data / "copa/copa-test.xml").read_text().replace("\n", "\r\n")
    for path in (write(gzip.compress(text.encode()), "a.gz"), data / "copa/superglue-test.jsonl"):
        assert command("import_items", path, "--name", path.name)["split"] == "test"


def test_balanced_copa_after_copa_is_two_datasets_whose_labels_never_cross(
    command, benchmark_files
):
    def labels(key):
        command("import_items", "--catalog", key)
        return dict(queries.get_dataset(key).items.values_list("key", "label"))

    copa, balanced = labels("copa-dev"), labels("balanced-copa")
    assert sum(copa[key] != balanced[key] for key in copa) == 241
    assert labels("copa-dev") == copa
