"""Files in the formats of other people's networks, and files for other people's programs."""

import bz2
import io
import json
import tarfile
from contextlib import suppress
from xml.etree import ElementTree

import pyarrow.parquet
import pytest
from hypothesis import given
from hypothesis import strategies as st

from causalweb.core.errors import InputError
from causalweb.core.network import find_edge, read_network, write_network
from causalweb.core.network.formats import edge_list, edge_tables
from tests.factories import WEATHER, edges_of, network_of


def archive(path, members):
    with tarfile.open(path, "w:bz2") as tar:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content)
            tar.addfile(member, io.BytesIO(content))
    return path


def relation(cause, effect, sources):
    pair = {"cause": {"concept": cause}, "effect": {"concept": effect}}
    return json.dumps({"causal_relation": pair, "sources": [{"type": "made up"}] * sources})


def outcome(path):
    try:
        return edges_of(read_network(path))
    except InputError as error:
        return str(error)


def test_causalnet_is_found_in_its_archive(tmp_path):
    members = {"cs/README": b"Hi", "cs/._CausalNet.txt": b"\0", "cs/CausalNet.txt": b"a\tb\t3\n"}
    assert outcome(archive(tmp_path / "cs.tar.bz2", members)) == {("a", "b"): 3}
    assert "has no CausalNet.txt" in outcome(archive(tmp_path / "b.tar.bz2", {"README": b"Hi"}))


def test_a_cut_off_archive_is_refused(tmp_path):
    lines = b"".join(b"a%d\tb\t3\n" % number for number in range(200_000))
    path = archive(tmp_path / "cs.tar.bz2", {"CausalNet.txt": lines})
    path.write_bytes(path.read_bytes()[:-5000])
    assert "cut off" in outcome(path)


def test_causalbank_is_split_at_the_first_arrow(tmp_path):
    (tmp_path / "a.txt").write_text('rain->mud\t3\t0.1\t2e-05\n"a->b->c\t1\t0.5\t0.5\n')
    network = read_network(tmp_path / "a.txt")
    assert edges_of(network) == {("rain", "mud"): 3, ('"a', "b->c"): 1}
    assert network.recipe["format"] == "causalbank"


def test_causenet_counts_an_edges_sources(tmp_path):
    lines = [relation("Smoking", "lung_cancer", 4), "", relation("rain", "mud", 1)]
    (tmp_path / "a.jsonl.bz2").write_bytes(bz2.compress("\n".join(lines).encode()))
    assert outcome(tmp_path / "a.jsonl.bz2") == {("smoking", "lung cancer"): 4, ("rain", "mud"): 1}


def test_causenets_own_sample(data):
    path = data / "formats" / "causenet-sample.json"
    assert read_network(path).marginals.total == len(json.loads(path.read_text()))


lines = st.lists(st.sampled_from(["a", "B ", '"', "->", "\t", "\t", "3", "\n", "\r\n", "\t1\n"]))


@given(parts=lines, opening=st.sampled_from(["", "a\tb\t1\n", "a->b\t1\t0\t0\n"]))
def test_reading_at_once_is_reading_by_line(tmp_path_factory, parts, opening):
    path = tmp_path_factory.getbasetemp() / "a.tsv"
    path.write_text(opening + "".join(parts), newline="")
    quickly = outcome(path)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(edge_tables, "_add_at_once", lambda *_: False)
        assert outcome(path) == quickly


@pytest.mark.parametrize("name", ["a.tsv", "a.tar", "a.cwn", "a.parquet"])
@given(opening=st.sampled_from([b"", b'{"', b'[{"', b"a,b,"]), content=st.binary(max_size=80))
def test_any_bytes_give_a_network_or_a_message(tmp_path_factory, name, opening, content):
    path = tmp_path_factory.getbasetemp() / name
    path.write_bytes(opening + content)
    with suppress(InputError):
        assert read_network(path).marginals.total > 0


def test_lines_are_counted_across_blocks(tmp_path, monkeypatch):
    monkeypatch.setattr(edge_list, "_BLOCK_LENGTH", 50)
    (tmp_path / "a.tsv").write_text("rain\tmud\t1\n" * 99)
    assert outcome(tmp_path / "a.tsv") == {("rain", "mud"): 99}
    (tmp_path / "a.tsv").write_text("rain\tmud\t1\n" * 99 + "rain\tmud\tsome\n")
    assert "line 100: the count 'some'" in outcome(tmp_path / "a.tsv")


def test_a_file_past_a_limit_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr(edge_list, "_BLOCK_LENGTH", 50)
    monkeypatch.setattr(edge_list, "MAX_LINE_LENGTH", 1000)
    monkeypatch.setattr(edge_list, "MAX_EDGES", 30)
    (tmp_path / "a.tsv").write_text("rain\tmud\t1\n" + "x" * 2000)
    assert "line 2: the line reaches the limit of 1,000" in outcome(tmp_path / "a.tsv")
    (tmp_path / "a.tsv").write_text("rain\tmud\t1\n" * 31)
    assert "limit of 30 edges" in outcome(tmp_path / "a.tsv")


def test_a_term_is_no_formula_in_tsv(tmp_path):
    write_network(network_of({("=sum(a1)", "mud"): 3}), tmp_path / "a.tsv")
    assert (tmp_path / "a.tsv").read_text() == "'=sum(a1)\tmud\t3\n"


def test_parquet_has_the_figures(tmp_path):
    write_network(network_of(), tmp_path / "a.parquet")
    rows = pyarrow.parquet.read_table(tmp_path / "a.parquet").to_pylist()
    assert len(rows) == len(WEATHER)
    for row in rows:
        assert row.items() < vars(find_edge(network_of(), row["cause"], row["effect"])).items()


def test_graphml_keeps_terms_as_text(tmp_path):
    write_network(network_of({("<b>&", "a\x01"): 3}), tmp_path / "a.graphml")
    graph = ElementTree.parse(tmp_path / "a.graphml").find("{*}graph")
    labels = {node.get("id"): node[0].text for node in graph.findall("{*}node")}
    (edge,) = graph.findall("{*}edge")
    assert (labels[edge.get("source")], labels[edge.get("target")]) == ("<b>&", "a\ufffd")
    assert [value.text for value in edge] == ["3", "1", "1"]
