import bz2
import csv
import gzip
import io
import json
import random
from xml.sax.saxutils import escape

import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causalweb.core import files
from causalweb.core.corpus import harvest
from causalweb.core.corpus.readers import plain_blocks, read_batches
from causalweb.core.errors import InputError
from tests.core.tables.test_reader import xlsx

FRENCH = "La pluie est la cause des inondations qui ont touché toute la ville pendant la nuit."
TEXTS = ['Heavy rain, they say, causes "flash" floods.', FRENCH, "", "Fog is due to\ndamp air."]
SENTENCES = [TEXTS[0], "Fog is due to damp air."]


def json_lines(key="text"):
    return "".join(json.dumps({"id": 1, key: text or None}) + "\n" for text in TEXTS)


def table(separator=",", above=""):
    rows = [["id", " Text"], *enumerate(TEXTS)]
    csv.writer(content := io.StringIO(), delimiter=separator).writerows(rows)
    return above + content.getvalue()


def parquet(column=TEXTS):
    pyarrow.parquet.write_table(pyarrow.table({"content": column}), content := io.BytesIO())
    return content.getvalue()


def record(kind, body):
    head = f"WARC/1.0\r\nWARC-Type: {kind}\r\nWARC-Target-URI: http://example.org/\r\n"
    return f"{head}Content-Length: {len(body)}\r\n\r\n".encode() + body + b"\r\n\r\n"


def response(text, status="200 OK", kind="text/html"):
    page = f'<meta charset="latin1"><nav>Menus cause clutter.</nav><p>{text}<script>x</script>'
    head = f"HTTP/1.1 {status}\r\nContent-Type: {kind}\r\n\r\n"
    return record("response", (head + page).encode("latin1"))


def warc():
    others = (
        response("Typos cause errors.", "404 Not Found"),
        response("Ink causes stains.", kind="image/png"),
    )
    return b"".join([record("warcinfo", b"a: b"), *map(response, TEXTS), *others])


def wet():
    return b"".join(gzip.compress(record("conversion", text.encode())) for text in TEXTS)


def dump():
    def page(text, namespace=0, more=""):
        old = "<revision><text>Vandals cause harm.</text></revision>"
        new = f"<revision><text>{escape(text)}</text></revision>"
        return f"<page><ns>{namespace}</ns>{more}{old}{new}</page>"

    marked = (
        "{{Box|a=Boxes cause clutter.}}[[File:a.png|thumb|Images cause delay.]]\n"
        "'''Heavy [[Rainfall|rain]]''', they say,<ref>Notes cause doubt.</ref> "
        'causes "flash" [[flood]]s.\n[[Category:Weather]]'
    )
    pages = [*map(page, [marked, *TEXTS[1:]]), page("Talk causes rows.", 1)]
    pages.append(page("Links cause loops.", more='<redirect title="A"/>'))
    return f'<mediawiki xmlns="urn:x">{"".join(pages)}</mediawiki>'


def run(path, **options):
    with harvest([path], **options) as result:
        return [found.sentence for found in result.statements()], result.report


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.jsonl", json_lines),
        ("a.json.gz", lambda: gzip.compress(json_lines("Body").encode())),
        ("part-00000", json_lines),
        ("a.txt", lambda: "\n" + json_lines()),
        ("dump", dump),
        ("a.csv", table),
        ("a.CSV", lambda: table(";", above="\ufeffWeather reports;\n\n")),
        ("a.tsv", lambda: table("\t")),
        ("a.csv", lambda: table().encode("cp1252")),
        ("a.tsv", lambda: table("\t").encode("utf-16")),
        ("a.json", lambda: json.dumps([{"text": text} for text in TEXTS], indent=2)),
        ("a.xlsx", lambda: xlsx(a=[["id", "text"], *enumerate(TEXTS)])),
        ("a.parquet", parquet),
        ("a.parquet.gz", lambda: gzip.compress(parquet())),
        ("a.warc", warc),
        ("a.warc.wet.gz", wet),
        ("crawl.gz", wet),
        ("a.xml-p1p9.bz2", lambda: bz2.compress(dump().encode())),
    ],
)
def test_every_format_gives_the_same_statements(write, name, content):
    sentences, report = run(write(name, content()))
    assert (sentences, report.other_language) == (SENTENCES, 1)


@pytest.mark.parametrize(("name", "head"), [("a.html", ""), ("article", "\n<!DOCTYPE html>")])
def test_a_saved_page(write, name, head):
    page = "<nav>Menus cause clutter.</nav><p>Rain <b>causes</b> mud &amp; floods."
    assert run(write(name, head + page))[0] == ["Rain causes mud & floods."]


@pytest.mark.parametrize("start", ["{Note}", '{"Stop!"}', "[1]", "<docked>"])
def test_prose_that_starts_with_a_bracket_is_prose(write, start):
    assert run(write("notes", f"{start}\nIce causes falls."))[0] == ["Ice causes falls."]


def test_what_a_dump_passes_over_is_counted(write):
    report = run(write("a.xml", dump()))[1]
    assert report.documents == 3
    assert report.passed_over == {
        "documents with no text": 1,
        "redirects": 1,
        "wiki pages that are not articles": 1,
    }


def test_what_is_passed_over_after_the_last_full_batch_is_counted(write, small_batches):
    rows = [{"text": "Birds sing. " * 200 + "Ice causes falls."}, {"text": ""}, {"text": None}]
    report = run(write("a.jsonl", "\n".join(map(json.dumps, rows))))[1]
    assert (report.documents, report.passed_over) == (1, {"documents with no text": 2})


def test_a_named_text_column(write):
    assert run(write("a.jsonl", json_lines("Abstract")), text_column="abstract")[0] == SENTENCES


def test_the_recipe_says_which_column_was_read(write):
    with harvest([write("a.csv", table()), write("b.parquet", parquet())]) as result:
        read = result.network.recipe["read"]
    assert read["columns"] == {"text": ["Text", "content"], "id": "id"}


def test_a_table_with_no_header_keeps_its_first_row(write):
    path = write("a.tsv", "7\tIce causes falls.\n8\tSun causes burns.\n")
    assert run(path, text_column="column 2")[0] == ["Ice causes falls.", "Sun causes burns."]


def test_commas_in_a_lone_column_are_text(write):
    assert run(write("a.csv", "text\nIce, they say, causes falls."))[1].statements == 1


@pytest.mark.parametrize("encoding", ["utf-16", "cp1252"])
def test_plain_text_as_notepad_saves_it(write, encoding):
    text = "The café’s ice causes falls."
    assert run(write("a.txt", text.encode(encoding)))[0] == [text]


def test_the_limit_of_a_dump_is_for_each_page(write):
    long = dump().replace("Vandals", "x" * 2_000_000)
    assert run(write("a.xml", long))[0] == SENTENCES


def test_escapes_that_stand_for_no_character_do_not_break_a_crawl(write):
    line = json.dumps({"text": "Rain causes\0floods \ud83d in May.", "title": "\0"})
    assert run(write("a.jsonl", line))[0] == ["Rain causes floods in May."]


def test_a_whole_book_fits_in_a_cell(write):
    assert run(write("a.csv", "text\n" + "Birds sing. " * 20_000 + "Ice causes falls."))[0]


def test_plain_text_in_another_language_is_kept_only_on_request(write):
    path = write("a.txt", f"{FRENCH}\n" * 20 + "Ice causes falls.")
    with pytest.raises(InputError, match="documents in another language: 1"):
        run(path)
    assert "Ice causes falls." in run(path, any_language=True)[0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", lambda: json_lines() + '{"text": "Ra', "line 5: this is not a whole JSON"),
        ("a.jsonl", lambda: json_lines() + '{"body": "Mud."}', "line 5: the object has no key"),
        ("a.jsonl", lambda: '{"text": [{"role": "user"}]}', "'text' is not text"),
        ("a.csv", lambda: "body,content\nRain.,Mud.\n", "may be 'body' or 'content'"),
        ("a.jsonl", lambda: json_lines("story"), "is for 'text'. Choose from 'id', 'story'"),
        ("a.dat", lambda: json_lines() + '{"text": "Ra', "line 5: this is not a whole JSON"),
        ("a.csv", lambda: "id,text\n1,Rain\n2,Wind, rain\n", "line 3: the row has 3 cells"),
        ("a.csv", lambda: "Title\nid,story\n1,Rain\n", "is for 'text'. Choose from 'id', 'story'"),
        ("a.csv", lambda: "id,text\n", "holds no text"),
        ("a.parquet", lambda: parquet()[:-9], "not a whole Parquet"),
        ("a.parquet", lambda: parquet([1, 2]), "'content' is not text"),
        ("a.warc", lambda: warc()[:-30], "record 7 is cut off"),
        ("a.warc", lambda: warc() + b"WARC/1.0\r\nWARC-Type: resp", "cut off|not a whole"),
        ("a.warc", lambda: "Rain causes floods.", "not a whole WARC"),
        ("a.wet.gz", lambda: wet()[:-20], "cut off"),
        ("a.xml", lambda: dump()[:-20], "line 4: the XML is broken"),
        ("a.xml", lambda: "<book/>", "MediaWiki dump"),
        ("a.xml", lambda: '<!DOCTYPE a [<!ENTITY b "c">]><mediawiki/>', "defines entities"),
        ("a.txt", lambda: "Rain.\nMud.\n" + "x" * 12_000_000, "line 3: the line reaches the limit"),
        ("a.parquet", lambda: parquet(["Rain.", "x" * 12_000_000]), "line 2: the text reaches"),
        ("a.html", lambda: "x" * 12_000_000, "the page reaches the limit"),
        ("a.xml", lambda: dump().replace("Talk", "x" * 12_000_000), "a page reaches the limit"),
        ("a.txt", lambda: b"Rain.\nCaf\x81\n", "line 2: this is not text"),
    ],
)
def test_a_broken_file_is_refused_by_name(write, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*({message})"):
        run(write(name, content()))


def test_a_file_that_expands_without_end_is_refused_before_its_first_batch(write, monkeypatch):
    monkeypatch.setattr(files, "FREE_EXPANSION", 5_000_000)
    with pytest.raises(InputError, match="limit of 100 times its size"):
        next(read_batches(write("a.txt.gz", gzip.compress(b"Ice causes falls.\n" * 400_000))))
    noise = random.Random(0).randbytes(3_000_000).hex("\n", 30).encode()
    batches = read_batches(write("b.txt.gz", gzip.compress(noise, 1)))
    assert sum(batch.size for batch in batches) == len(noise) > files.FREE_EXPANSION


@settings(max_examples=50)
@given(st.text("ab .\n"), st.integers(1, 30))
def test_blocks_lose_nothing_and_cut_no_line(tmp_path_factory, text, length):
    (path := tmp_path_factory.mktemp("blocks") / "a.txt").write_text(text)
    blocks = list(plain_blocks(path, length))
    assert "".join(blocks) == text
    assert all(block.endswith("\n") for block in blocks[:-1])


@pytest.fixture
def formats(data):
    return data / "formats"


@pytest.mark.parametrize("name", ["cc_whirlwind.warc.gz", "cc_whirlwind.warc.wet.gz"])
def test_a_real_page_in_aragonese_is_read_and_left_out(formats, name):
    [batch] = read_batches(formats / name)
    assert "Escopete" in batch.read(name, any_language=True).texts[0].content
    assert batch.read(name, any_language=False).texts == []


def test_a_real_dump_leaves_no_markup(formats):
    sentences, report = run(formats / "enwiki-pages-articles-sample.xml.bz2")
    assert len(sentences) > 50
    assert not [s for s in sentences if any(mark in s for mark in ("[[", "{{", "<ref", "thumb|"))]
    assert report.other_language == 0
