import json
import lzma
import zipfile
from dataclasses import replace

import pytest

from causalweb.core.errors import InputError
from causalweb.core.network import merge_networks, read_network, write_network
from causalweb.core.text import Document
from tests.claims import claim, network_with, random_claims
from tests.factories import WEATHER, edges_of, network_of


@pytest.fixture
def path(tmp_path):
    write_network(network_with([claim("rain", "flood")]), tmp_path / "a.cwn")
    return tmp_path / "a.cwn"


def rewrite(path, name, change):
    with zipfile.ZipFile(path) as archive:
        members = {member: archive.read(member) for member in archive.namelist()}
    members[name] = change(members[name])
    with zipfile.ZipFile(path, "w") as archive:
        for member, content in members.items():
            archive.writestr(member, content)


@pytest.mark.parametrize("edges", [WEATHER, {}], ids=["both layers", "links alone"])
@pytest.mark.parametrize("seed", range(5))
def test_a_network_comes_back_and_gives_the_same_bytes(seed, edges, tmp_path):
    network = network_with(random_claims(seed), edges)
    write_network(network, tmp_path / "a.cwn")
    again = read_network(tmp_path / "a.cwn")
    write_network(again, tmp_path / "b.cwn")

    assert (list(again.links), edges_of(again)) == (list(network.links), edges)
    assert again.digest == network.digest
    assert (tmp_path / "a.cwn").read_bytes() == (tmp_path / "b.cwn").read_bytes()


def test_only_links_change_the_digest_and_the_version(path):
    def version():
        return json.loads(zipfile.ZipFile(path).read("network.json"))["version"]

    assert (read_network(path).digest != network_of().digest, version()) == (True, 2)
    write_network(network_with([]), path)
    assert (read_network(path).digest, version()) == (network_of().digest, 1)


@pytest.mark.parametrize(
    ("column", "content"),
    [
        ("document_url", b"javascript:alert(1)\0"),
        ("document_url", b"javascript://\nhttps://example.org\0"),
        ("document_title", b"A\0B\0"),
        ("document_title", b"A" * 2001 + b"\0"),
        ("cue", b"A" * 10**7 + b"\0"),
        ("cue", b"\xed\xa0\x80\0"),
        ("cause_phrase", b"\xf5" * 400 + b"\0"),
        ("concepts", b"flood\0"),
        ("cause", b"\x02"),
        ("effect", b"\x02"),
        ("document", b"\x01"),
        ("flags", b"\x40"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_links_that_we_would_not_have_written_are_refused(path, column, content):
    rewrite(path, f"links/{column}", lambda _: lzma.compress(content, preset=0))
    with pytest.raises(InputError, match=r"a\.cwn: this is not a whole \.cwn"):
        read_network(path)


@pytest.mark.parametrize(
    ("name", "change", "problem"),
    [
        ("links/cue", lambda content: content[:-9], "not a whole"),
        ("network.json", lambda c: c.replace(b'"claims": 1', b'"claims": 2'), "not a whole"),
        ("network.json", lambda c: c.replace(b'"claims": 1', b'"claims": 1e9'), "limit of"),
        ("network.json", lambda c: c.replace(b'"claims": 1', b'"claims": 1.5'), "not a whole"),
        ("network.json", lambda c: c.replace(b"{}", b'{"a": "\\u0000"}'), "not a whole"),
        ("network.json", lambda c: c.replace(b"{}", b'{"a": NaN}'), "not a whole"),
    ],
)
def test_a_damaged_file_is_refused(path, name, change, problem):
    rewrite(path, name, change)
    with pytest.raises(InputError, match=problem):
        read_network(path)


def test_a_format_for_word_pairs_refuses_a_network_that_has_none(tmp_path):
    with pytest.raises(InputError, match="has only links"):
        write_network(network_with([claim("rain", "flood")], {}), tmp_path / "a.tsv")


def test_a_document_that_two_parts_hold_counts_once():
    said = claim("rain", "flood", "Rain")
    copy = replace(said, document=Document("other.jsonl", "9", "rain"))
    parts = [network_with([said], {}), network_with([copy]), network_of({("a", "b"): 1})]

    merged = merge_networks(parts)

    assert len({c.document.key for c in merged.links}) == 1
    assert [c.document for c in merged.links if c.cue] == [said.document]
    assert edges_of(merged) == WEATHER | {("a", "b"): 1}


def test_a_part_without_word_pairs_costs_the_others_no_cue_group():
    parts = [network_of(groups={"cause": WEATHER}), network_with([claim("rain", "flood")], {})]
    assert list(merge_networks(parts).groups) == ["cause"]


def test_each_source_of_causenet_is_a_claim_from_its_document(tmp_path):
    wikipedia = {"wikipedia_page_id": "12", "wikipedia_page_title": "Acid rain"}
    payloads = [
        wikipedia | {"wikipedia_revision_id": "859", "sentence": {"surface": "It does."}},
        wikipedia,
        {"clueweb12_page_id": "urn:1", "clueweb12_page_reference": "http://example.org/a"},
        {"clueweb12_page_id": "urn:2", "clueweb12_page_reference": "javascript:alert(1)"},
    ]
    relations = [
        {
            "causal_relation": {"cause": {"concept": "Storms"}, "effect": {"concept": effect}},
            "sources": [{"payload": payload} for payload in own],
        }
        for effect, own in (("flash_floods", payloads), ("mud", []))
    ]
    (tmp_path / "c.jsonl").write_text("\n".join(map(json.dumps, relations)))

    network = read_network(tmp_path / "c.jsonl")

    assert edges_of(network) == {("storms", "flash floods"): 4, ("storms", "mud"): 1}
    site = "https://en.wikipedia.org"
    assert [(c.cause, c.effect, c.document) for c in network.links] == [
        ("storm", effect, Document("c.jsonl", *fields))
        for effect, *fields in [
            ("flash flood", "12", "Acid rain", f"{site}/w/index.php?oldid=859"),
            ("flash flood", "12", "Acid rain", f"{site}/wiki/Acid_rain"),
            ("flash flood", "urn:1", "", "http://example.org/a"),
            ("flash flood", "urn:2"),
            ("mud",),
        ]
    ]
