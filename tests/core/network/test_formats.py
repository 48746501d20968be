import gzip
import json
import zipfile
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from causalweb.core.errors import InputError
from causalweb.core.network import read_network, write_network
from causalweb.core.tables import Choices
from tests.core.tables.test_reader import xlsx
from tests.factories import edges_of, network_of

terms = st.text("ab\"',;=%<->{雨ï\\", min_size=1, max_size=4)
edge_counts = st.dictionaries(st.tuples(terms, terms), st.integers(1, 10**12), min_size=1)


@pytest.mark.parametrize("name", ["net.tsv", "net.tsv.gz", "net.cwn", "net.parquet"])
@given(edges=edge_counts)
def test_a_network_reads_back_the_same(tmp_path_factory, name, edges):
    path = tmp_path_factory.getbasetemp() / name
    write_network(network_of(edges), path)
    assert edges_of(read_network(path)) == edges


def test_tsv_is_the_papers_format(tmp_path):
    write_network(network_of({("rain", "mud"): 3, ("fire", "smoke"): 12}), tmp_path / "a.tsv")
    assert (tmp_path / "a.tsv").read_bytes() == b"fire\tsmoke\t12\nrain\tmud\t3\n"


def test_cwn_keeps_cue_groups_and_the_recipe(tmp_path):
    groups = {"because": {("a", "b"): 1}, "cause": {("a", "b"): 2, ("b", "c"): 1}, "thus": {}}
    network = network_of({("a", "b"): 3, ("b", "c"): 1}, groups=groups)
    write_network(replace(network, recipe={"span_length": 10}), tmp_path / "a.cwn")

    back = read_network(tmp_path / "a.cwn")

    assert {name: edges_of(back, matrix) for name, matrix in back.groups.items()} == groups
    assert (back.digest, back.recipe) == (network.digest, {"span_length": 10})


@pytest.mark.parametrize(
    "text",
    [
        "\ufeffrain\tmud\t3\r\n\r\nnan\tnull\t12\r\n\t\t\r\n",
        "rain;mud;3\rnan;null;12",
        '"Rain", mud ,3.0,\n"NaN",NULL,12,\n',
        ",effect,Cause,count,note\n0,mud,rain,3E+00,wet\n1,null,nan,1.2e1\n",
        "My edges\n\nCause\tEffect\tFrequency\nrain\tmud\t3\nnan\tnull\t12\n",
        "Source,Target,Weight\nrain,mud,3\nSource,Target,Weight\nnan,null,12\n",
        "rain mud 3\nnan null 12\n",
        '[{"from": "rain", "to": "mud", "n": 3}, {"from": "nan", "to": "null", "n": 12}]',
        "rain\tmud\t1\nnan\tnull\t12\nrain\tmud\t2\nsun\tmud\t0\n",
    ],
)
def test_a_file_as_people_save_it(tmp_path, text):
    (tmp_path / "a.tsv").write_text(text, encoding="utf-8", newline="")
    assert edges_of(read_network(tmp_path / "a.tsv")) == {("rain", "mud"): 3, ("nan", "null"): 12}


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.tsv", b"", "the file is empty"),
        ("a.tsv", b"cause\teffect\tcount\n", "holds no edge"),
        ("a.tsv", b"rain\tmud\t3\nfire\tsmo", "line 2: the file stops in the middle"),
        ("a.tsv", b"fire\tsmoke\t1\nrain\tmud\tmany\n", "line 2: the count 'many'"),
        ("a.tsv", b"rain\tmud\t-3\n", "line 1: the count '-3'"),
        ("a.tsv", b"rain\tmud\t1.234\n", "line 1: the count '1.234'"),
        ("a.tsv", b"rain\t\t3\n", "line 1: a term is empty"),
        ("a.tsv", b"x" * 501 + b"\tmud\t3\n", "limit of 500"),
        ("a.tsv", b"rain\tmud\t3\ncaf\0\tmud\t1\n", "line 2: this is not text"),
        ("a.csv", b"0,1,2\nrain,mud,3\n", "Choose from '0', '1', '2'"),
        ("a.csv", b"a,b,c\nrain,mud,3\n", "unclear which column is for 'cause', 'effect' and"),
        ("a.csv", b"cause,effect,count,freq\nrain,mud,3,4\n", "count may be 'count' or 'freq'"),
        ("a.tsv.gz", gzip.compress(b"rain\tmud\t3\n" * 99, mtime=0)[:-9], "cut off"),
        ("a.tsv", b"rain\tmud\t3\n" + b"x" * 10**4 + b"\n", "line 2: the row has only 1 of"),
        (
            "a.txt",
            b"rain->mud\t3\t.1\t.2\nfire\t3\t.1\t.2\n",
            "line 2: the edge has no arrow",
        ),
        ("a.jsonl", b'{"causal_relation": "rain"}', "line 1: CauseNet gives a causal_relation"),
        ("a.jsonl", b'\n{"causal_relation": {"cau', "line 2: this is not whole JSON"),
        ("a.json", b'[{"a": ' + b"[" * 10**4, "this is not whole JSON"),
        ("a.tar", b"rain\tmud\t3\n", "not a whole tar archive"),
        ("a.parquet", b"rain\tmud\t3\n", "not a whole Parquet file"),
        ("a.cwn", b"rain\tmud\t3\n", "not a whole .cwn"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read_network(tmp_path / name)


@pytest.mark.parametrize("terms", [["a", "a"], ["a", "b\nc"], ["a", "\0"], ["a", 3], ["a", ""]])
def test_a_cwn_file_with_a_bad_term_is_refused(tmp_path, terms):
    write_network(network_of({("a", "b"): 1}), tmp_path / "good.cwn")
    with (
        zipfile.ZipFile(tmp_path / "good.cwn") as good,
        zipfile.ZipFile(tmp_path / "bad.cwn", "w") as bad,
    ):
        header = json.loads(good.read("network.json")) | {"terms": terms}
        for name in good.namelist():
            bad.writestr(name, json.dumps(header) if name == "network.json" else good.read(name))
    with pytest.raises(InputError, match=r"not a whole \.cwn"):
        read_network(tmp_path / "bad.cwn")


def test_a_cwn_file_past_the_limit_is_refused_before_it_is_unpacked(tmp_path, monkeypatch):
    write_network(network_of({("a", "b"): 1, ("b", "c"): 1}), tmp_path / "a.cwn")
    monkeypatch.setattr("causalweb.core.network.formats.cwn.MAX_EDGES", 1)
    with pytest.raises(InputError, match="limit of 1 edges"):
        read_network(tmp_path / "a.cwn")


def test_a_file_from_a_later_release_asks_for_an_upgrade(tmp_path):
    with zipfile.ZipFile(tmp_path / "a.cwn", "w") as archive:
        archive.writestr("network.json", json.dumps({"version": 4}))
    with pytest.raises(InputError, match=r"version 4\. Upgrade"):
        read_network(tmp_path / "a.cwn")


@pytest.mark.parametrize(
    ("name", "message"), [("a.png", "ending picks"), ("gone/a.tsv", "cannot be written")]
)
def test_a_failed_write_leaves_nothing(tmp_path, name, message):
    with pytest.raises(InputError, match=message):
        write_network(network_of(), tmp_path / name)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("count", ["1,200", "1\xa0200", "1200,0"])
def test_a_count_as_a_spreadsheet_shows_it(tmp_path, count):
    (tmp_path / "a.txt").write_text(f"rain;mud;{count}\n", encoding="utf-8")
    assert edges_of(read_network(tmp_path / "a.txt")) == {("rain", "mud"): 1200}


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_edges_in_the_encodings_that_excel_saves(tmp_path, encoding):
    (tmp_path / "a.txt").write_text("café\tthirst\t3\n", encoding=encoding)
    assert edges_of(read_network(tmp_path / "a.txt")) == {("café", "thirst"): 3}


def test_a_workbooks_sheet_and_columns_can_be_chosen(tmp_path):
    rows = [["Trigger", "Outcome", "Seen", "Note"], ["rain", "mud", 3]]
    (tmp_path / "a.xlsx").write_bytes(xlsx(old=[["a", "b"], [1, 2]], new=rows))
    columns = {"cause": "Trigger", "effect": "Outcome", "count": "Seen"}
    network = read_network(tmp_path / "a.xlsx", Choices(columns=columns, sheet="new"))
    assert edges_of(network) == {("rain", "mud"): 3}
    assert network.recipe["read"]["columns"] == columns
