import bz2
import gzip
import hashlib
import lzma
import textwrap
from collections import Counter
from dataclasses import replace
from pathlib import Path

import pytest

import causalweb
from causalweb.core.corpus import harvest, merge
from causalweb.core.errors import InputError
from causalweb.core.files import write_bytes
from causalweb.core.network import Role, find_edge, neighbours, read_network
from causalweb.core.tables.account import account_of
from causalweb.core.text import Extractor, default_lexicon, load_cues

CUES = load_cues("paper")
PACKAGE_DATA = Path(causalweb.__file__).parent / "networks" / "data"
PRACTICE = PACKAGE_DATA / "practice.txt"


def run(*paths, **options):
    with harvest(paths, cues=CUES, **options) as result:
        return result.network, result.report, list(result.statements())


def edges(network, matrix):
    terms = network.vocabulary.terms
    return {(terms[cause], terms[effect]): n for (cause, effect), n in matrix.todok().items()}


def pairs(statements):
    return Counter(
        (cause, effect)
        for statement in statements
        for cause in statement.cause_terms
        for effect in statement.effect_terms
        if cause != effect
    )


def test_a_sample_of_the_statements_is_chosen_by_hash_and_keeps_their_order(small_batches):
    with harvest([PRACTICE], workers=2) as result:
        everything, sample = list(result.statements()), list(result.statements(0.25))
    assert sample == [found for found in everything if found.hash % 2**32 < 2**30]
    assert 0.15 < len(sample) / len(everything) < 0.35


def test_counts_report_and_recipe(write):
    text = (
        "Rain causes floods. Rain causes floods. Floods are due to rain and floods.\n"
        "Rain does not cause droughts. Does rain cause mud? He died of natural causes.\n"
    )
    network, report, statements = run(write("a.txt", text))
    assert edges(network, network.counts) == {("rain", "flood"): 2}
    assert {name: matrix.sum() for name, matrix in network.groups.items()} == {
        "cause": 1,
        "due to": 1,
    }
    assert (report.statements, report.denied, report.asked) == (2, 1, 1)
    assert report.dropped == {"the sentence is a repeat": 1, "the words are not a cue here": 1}
    assert [found.stance for found in statements] == ["asserted", "asserted", "denied", "asked"]
    assert network.recipe == {
        "sources": [{"name": "a.txt", "sha256": hashlib.sha256(text.encode()).hexdigest()}],
        "cues": "paper",
        "cues_digest": CUES.digest,
        "span_length": 10,
        "count_unasserted": False,
        "extractor": Extractor.version,
        "lexicon": default_lexicon().version,
        "read": account_of("plain text"),
    }


@pytest.mark.parametrize("count_unasserted", [False, True])
def test_an_edges_count_is_the_number_of_its_statements(small_batches, count_unasserted):
    network, report, statements = run(PRACTICE, count_unasserted=count_unasserted)
    counted = [found for found in statements if found.asserted or count_unasserted]
    assert report.statements == len(counted)
    assert edges(network, network.counts) == pairs(counted)
    for group, matrix in network.groups.items():
        assert edges(network, matrix) == pairs(found for found in counted if found.group == group)
    assert len({found.hash for found in statements}) == len(statements)


def test_a_statements_hash_never_changes(write):
    [statement] = run(write("a.txt", "Rain causes floods."))[2]
    digest = hashlib.blake2b(b"5 Rain causes floods.", digest_size=8).digest()
    assert statement.hash == int.from_bytes(digest, signed=True)


def test_order_workers_and_memory_change_nothing(write, small_batches, monkeypatch):
    lines = PRACTICE.read_text().splitlines(keepends=True)
    a, b = write("a.txt", "".join(lines[:250])), write("b.txt", "".join(lines[200:]))
    network, report, statements = run(a, b, workers=1)
    # So that the merge has many parts, and each settles its pairs many times.
    monkeypatch.setattr(merge, "_BYTES_A_SHARD_BYTE", 100)
    monkeypatch.setattr(merge, "_BYTES_A_PAIR", 10_000)
    other, *rest = run(b, a, b, workers=2, memory_mb=1)
    assert (other.digest, other.recipe, *rest) == (
        network.digest,
        network.recipe,
        report,
        statements,
    )
    assert network.digest == run(PRACTICE, workers=1)[0].digest
    assert {s.source for s in statements if s.sentence + "\n" in lines[200:250]} == {"a.txt"}


def test_wrapped_text_gives_the_same_statements(write, small_batches):
    lines = PRACTICE.read_text().splitlines()
    paragraphs = [" ".join(lines[start : start + 7]) for start in range(0, len(lines), 7)]
    wrapped = "\r\n\r\n".join("\r\n".join(textwrap.wrap(text, 70)) for text in paragraphs)
    ours, theirs = run(write("practice.txt", wrapped))[2], run(PRACTICE)[2]
    assert [replace(s, document=None) for s in ours] == [replace(s, document=None) for s in theirs]


def test_folders_and_compressed_files(write, tmp_path):
    write("in/a.txt.gz", gzip.compress(b"Rain causes floods."))
    write("in/deep/b.BZ2", bz2.compress(b"Ice causes falls."))
    write("in/.hidden/c", b"\0")
    write("elsewhere/d.xz", lzma.compress(b"Dust causes coughs."))
    (tmp_path / "in/linked").symlink_to(tmp_path / "elsewhere")
    (tmp_path / "in/deep/loop").symlink_to(tmp_path / "in")
    with write_bytes(tmp_path / "in/e.zst") as stream:
        stream.write(b"Salt causes rust.")
    sources = [found.source for found in run(tmp_path / "in")[2]]
    assert sources == ["a.txt.gz", "deep/b.BZ2", "e.zst", "linked/d.xz"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", b"", "is empty"),
        ("a.txt", b" \n\n", "is empty"),
        ("a.txt.gz", gzip.compress(b"Rain causes floods. " * 99, mtime=0)[:-12], "cut off"),
        ("a.txt.gz", b"Rain causes floods.", "cannot be read"),
        ("a.txt", b"\x89PNG\0\0", "not text"),
        ("a.txt", "Rain causes floods.".encode("utf-16")[:-1], "not text"),
        ("a.pdf", b"Rain causes floods.", "cannot be harvested"),
    ],
)
def test_a_bad_file_stops_the_harvest_and_is_named(write, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        run(PRACTICE, write(name, content))


def test_nothing_to_harvest(write, tmp_path):
    with pytest.raises(InputError, match="holds no files"):
        run(tmp_path)
    with pytest.raises(InputError, match="no such file"):
        run(tmp_path / "missing.txt")
    with pytest.raises(InputError, match="nothing to harvest"):
        run()
    with pytest.raises(InputError, match=r"a\.txt: .* no causal statement to count \(asked: 1\)"):
        run(write("a.txt", "Birds sing. Does rain cause mud?"))
    with pytest.raises(InputError, match="0 workers"):
        run(PRACTICE, workers=0)


def test_progress_rises_to_the_size_of_the_files(small_batches):
    heard = []
    run(PRACTICE, progress=lambda step, *far: step == "Finding statements" and heard.append(far))
    size = PRACTICE.stat().st_size
    assert heard == sorted(heard)
    assert (heard[0], heard[-1]) == ((0, size), (size, size))
    assert len(set(heard)) > 5


def test_the_practice_text_shows_every_feature():
    network, report, statements = run(PRACTICE)
    assert set(network.groups) == set(CUES.groups)
    assert {found.sentence for found in statements} == set(PRACTICE.read_text().splitlines())
    assert min(report.denied, report.asked) >= 10
    assert (network.counts.data >= 3).sum() >= 100
    assert min(find_edge(network, "rain", effect).count for effect in ("flood", "flooding")) >= 3


def test_the_starter_network_was_made_by_these_cues_and_this_lexicon():
    network = read_network(PACKAGE_DATA / "starter.cwn")
    assert network.recipe["cues_digest"] == CUES.digest
    assert network.recipe["lexicon"] == default_lexicon().version
    causes = sorted(neighbours(network, "flooding", Role.EFFECT), key=lambda edge: -edge.strength)
    assert {"rain", "rainfall"} & {edge.cause for edge in causes[:10]}
