"""Corrections in exports, imports and merges."""

import csv
import json
from xml.etree import ElementTree
from zipfile import ZipFile

import pyarrow.parquet
import pytest

from causalweb.core.errors import InputError
from causalweb.networks.actions import import_network, merge_networks
from causalweb.networks.claims import claims_of
from causalweb.networks.corrections.actions import undo
from causalweb.networks.downloads import export_edges, export_links
from causalweb.networks.models import Network
from tests.claims import claim
from tests.networks.corrections.health import number_of, shown, store_health

HOSTILE = '=1+1 <b a="&">\x01 λ'
LINK = {"kind": "link", "reason": "Why", "cause": "smoking", "effect": "cancer"}
STRIKE = LINK | {"kind": "claim", "relation": "causes", "stance": "asserted", "document_key": 1}
JOIN = {"kind": "join", "reason": "Why", "concept": "bug", "read_as": "germ"}


@pytest.fixture
def corrected(health, correct, staff):
    correct("claim", claim=number_of(health, "lung cancer", "Organs"), reason="Misread")
    correct("link", cause="microbe", effect="fever", reason="Too vague")
    correct("join", concept="germ", read_as="microbe", reason="The same")
    correct("edge", cause="gun", effect="fire", reason=HOSTILE)
    undo(correct("edge", cause="match", effect="fire", reason="A slip"), user=staff)
    return health


def header_of(path):
    with ZipFile(path) as archive:
        return json.loads(archive.read("network.json"))


def test_those_in_force_come_back_with_the_same_digest(corrected, command, tmp_path):
    path = tmp_path / "a.cwn"
    assert command("export_network", "health", path)["corrections"] == 4
    assert header_of(path)["version"] == 3
    assert "researcher" not in str(header_of(path))
    copy = import_network(path, "copy")
    assert copy.digest == corrected.digest
    assert copy.corrections.portable() == corrected.corrections.portable()
    assert claims_of(copy).overlay == claims_of(corrected).overlay
    export_edges(copy, tmp_path / "b.cwn")
    assert (tmp_path / "b.cwn").read_bytes() == path.read_bytes()


def test_a_file_without_corrections_keeps_its_version(health, correct, staff, tmp_path):
    undo(correct("edge", cause="gun", effect="fire"), user=staff)
    export_edges(health, tmp_path / "a.cwn")
    assert header_of(tmp_path / "a.cwn")["version"] == 2


@pytest.mark.parametrize(
    "corrections",
    [
        None,
        ["link"],
        [LINK | {"kind": ["link"]}],
        [LINK | {"reason": " "}],
        [LINK | {"reason": "a\0"}],
        [LINK | {"reason": "\ud800"}],
        [LINK | {"reason": "x" * 501}],
        [LINK | {"cause": 7}],
        [LINK | {"cause": " of "}],
        [LINK | {"made_by": 1}],
        [LINK, LINK | {"effect": "zork"}],
        [LINK | {"kind": "edge"}],
        [STRIKE],
        [STRIKE | {"document_key": 2**63}],
        [STRIKE | {"relation": {}}],
        [JOIN | {"read_as": "zork"}],
        [JOIN | {"read_as": "Germs"}],
        [JOIN, JOIN | {"concept": "germ", "read_as": "bug"}],
        [LINK | {"cause": f"smoking {n}"} for n in range(1001)],
    ],
)
def test_a_file_with_a_bad_correction_stores_nothing(health, tmp_path, corrections):
    export_edges(health, good := tmp_path / "good.cwn")
    header = header_of(good) | {"version": 3, "corrections": corrections}
    with ZipFile(good) as source, ZipFile(tmp_path / "bad.cwn", "w") as bad:
        for name in source.namelist():
            bad.writestr(name, json.dumps(header) if name == "network.json" else source.read(name))
    with pytest.raises(InputError, match=r"orrection|not a whole"):
        import_network(tmp_path / "bad.cwn", "copy")
    assert Network.objects.get() == health


def test_a_table_of_links_names_the_corrections_of_each_row(corrected, tmp_path):
    export_links(corrected, path := tmp_path / "links.csv")
    rows = csv.DictReader(path.read_text("utf-8-sig").splitlines())
    notes = {(row["cause"], row["effect"]): row["correction"] for row in rows}
    assert notes["smoking", "cancer"] == notes["bug", "fever"] == ""
    assert notes["smoking", "lung cancer"].endswith("in “Organs”: Misread")
    assert notes["gut germ", "fever"] == (
        "Hid the link from “microbe” to “fever”: Too vague | Joined “germ” to “microbe”: The same"
    )


def test_parquet_and_graphml_mark_a_hidden_edge(corrected, tmp_path):
    export_edges(corrected, path := tmp_path / "edges.parquet")
    notes = {r["cause"]: r["correction"] for r in pyarrow.parquet.read_table(path).to_pylist()}
    assert notes == {"gun": f"Hidden: {HOSTILE}", "match": "", "fire": ""}
    assert import_network(path, "copy").edges == 3

    export_edges(corrected, path := tmp_path / "edges.graphml")
    [mark] = ElementTree.parse(path).iterfind(".//{*}edge/{*}data[@key='x']")
    assert mark.text == f"Hidden: {HOSTILE}".replace("\x01", "\ufffd")


def test_the_papers_format_is_said_to_be_uncorrected(corrected, command, staff_client, tmp_path):
    assert command("export_network", "health", tmp_path / "a.tsv")["hidden_edges_unmarked"] == 1
    assert "TSV has no room" in staff_client.get("/networks/health/").text
    download = staff_client.get("/networks/health/edges.tsv")
    assert "health-uncorrected.tsv" in download["Content-Disposition"]


def test_a_merge_applies_each_parts_corrections_to_the_whole(corrected, correct):
    more = [claim("ash", "cough"), claim("germ", "fever"), claim("smoking", "lung cancer", "Air")]
    other = store_health("other", more)
    correct("edge", network=other, cause="gun", effect="fire")
    both = merge_networks([corrected, other], "both")
    assert both.corrections.portable() == corrected.corrections.portable()
    assert not shown(both, "microbe", "fever")
    assert {title for title, _ in shown(both, "smoking", "lung cancer")} == {"Tobacco", "Air"}


def test_a_merge_refuses_joins_that_clash(corrected, correct):
    other = store_health("other", [claim("germ", "fever"), claim("microbe", "fever")])
    correct("join", network=other, concept="microbe", read_as="germ")
    with pytest.raises(InputError, match="do not go together"):
        merge_networks([corrected, other], "both")
