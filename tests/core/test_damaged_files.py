"""Whatever has happened to a file, each of our readers gives a result or a message."""

import gzip
import re
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from causalweb import __version__
from causalweb.core.corpus.readers import read_batches
from causalweb.core.errors import InputError
from causalweb.core.items import read_items
from causalweb.core.network import read_network
from causalweb.core.ratings import read_ratings
from causalweb.core.systems.answers import read_answers
from causalweb.core.text import TermChoices, load_cues
from tests.conftest import REPOSITORY
from tests.core.items.test_formats import COPA, SEMEVAL, TRIPLES, dump_line, statement

STORED = REPOSITORY / "tests" / "releases" / __version__

TEXT = "Rain causes floods.\n"
WET = f"WARC/1.0\r\nWARC-Type: conversion\r\nContent-Length: {len(TEXT)}\r\n\r\n{TEXT}\r\n\r\n"
WIKI = (
    "<mediawiki><page><title>Rain</title><ns>0</ns><revision>"
    "<text>[[Rain]] causes {{a|b}} floods.</text></revision></page></mediawiki>"
)
CAUSENET = (
    '{"causal_relation": {"cause": {"concept": "rain"}, "effect": {"concept": "flash_flood"}},'
    ' "sources": [{}, {}]}\n'
)


def answers(path):
    return read_answers(path, read_items(STORED / "items.csv").items)


def corpus(path):
    return [batch.read(path.name, any_language=False) for batch in read_batches(path)]


def terms(path):
    return TermChoices.from_files(path, None)


# With no content, the sample is the stored file of that name.
SAMPLES = [
    (read_items, "items.csv", None),
    (read_items, "items.jsonl", None),
    (read_items, "items.xlsx", None),
    (read_items, "copa.xml", COPA),
    (read_items, "semeval.txt", SEMEVAL),
    (read_items, "triples.txt", TRIPLES),
    (read_items, "assertions.csv", dump_line("/r/Causes", "/c/en/hail", "/c/en/dent")),
    (read_items, "votes.jsons", statement(1, [1, 1, -1])),
    (read_network, "network.cwn", None),
    (read_network, "network.parquet", None),
    (read_network, "edges.tsv.gz", gzip.compress(b"rain\tflood\t3\n", mtime=0)),
    (read_network, "graph.txt", "rain->flood\t3\t0.1\t0.2\n"),
    (read_network, "causenet.jsonl", CAUSENET),
    (read_ratings, "judgments.csv", None),
    (read_ratings, "judgments.jsonl", None),
    (read_ratings, "wide.csv", "item;judge 1;judge 2\nx;1,5;2\ny;2;\nz;2;2\n"),
    (answers, "answers.csv", None),
    (answers, "official.txt", "".join(f"{n} 1 0\n" for n in range(1, 31))),
    (load_cues, "own.cues", None),
    (terms, "terms.txt", "covid\nheart attack\n"),
    (corpus, "text.txt", TEXT),
    (corpus, "text.jsonl", '{"id": 1, "text": "Rain causes floods."}\n'),
    (corpus, "text.csv", f"id,text\n1,{TEXT}"),
    (corpus, "page.html", f"<html><body><p>{TEXT}</p></body></html>"),
    (corpus, "pages.wet", WET),
    (corpus, "dump.xml", WIKI),
]

PIECES = [b"", b"\0", b"\xff", b"\r", b"\n", b"null", b"nan", b"1e999", b"9" * 30, b"\\ud800"]
PIECES += [character.encode() for character in "\t ,;\"'<>[]{}-0²λ"]
EDIT = st.tuples(st.integers(0, 999), st.sampled_from([0, 1, 1, 5, 10**6]), st.sampled_from(PIECES))


@pytest.mark.parametrize(("read", "name", "sample"), SAMPLES, ids=[row[1] for row in SAMPLES])
def test_a_damaged_file_gives_a_result_or_a_message(tmp_path, read, name, sample):
    sample, path = sample or (STORED / name).read_bytes(), tmp_path / name
    whole = sample.encode() if isinstance(sample, str) else sample
    path.write_bytes(whole)
    assert read(path)

    @given(st.lists(EDIT, min_size=1, max_size=3))
    def damage(edits):
        content = bytearray(whole)
        for thousandths, length, piece in edits:
            start = len(content) * thousandths // 1000
            content[start : start + length] = piece
        path.write_bytes(content)
        with suppress(InputError):
            read(path)

    damage()


@pytest.mark.parametrize(
    ("read", "name"), [(read_network, "links.cwn"), (read_items, "items.xlsx")]
)
@pytest.mark.parametrize(
    ("place", "byte"), [(8, 1), (10, 12), (10, 99)], ids=["encrypted", "bzip2", "unknown"]
)
def test_a_zip_that_misnames_how_it_is_packed_gives_a_message(tmp_path, read, name, place, byte):
    content = bytearray((STORED / name).read_bytes())
    for entry in re.finditer(b"PK\x01\x02", bytes(content)):
        content[entry.start() + place] = byte
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError):
        read(tmp_path / name)
