import io
import json
from urllib.parse import urlsplit

import pyarrow.parquet
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causalweb.core.corpus import harvest
from causalweb.core.corpus.readers import documents, read_batches
from causalweb.core.corpus.readers.documents import RawDocument
from tests.core.corpus.test_web import record, response
from tests.core.tables.test_reader import xlsx

TEXT, URL = "Ice causes falls.", "https://example.org/ice"
ROW = {"id": 7, "title": "Ice", "url": URL, "text": TEXT}


def json_lines(*rows):
    return "".join(json.dumps(row) + "\n" for row in rows)


def parquet(*rows):
    pyarrow.parquet.write_table(pyarrow.Table.from_pylist(list(rows)), content := io.BytesIO())
    return content.getvalue()


def dump(base, title="Ice"):
    revision = f"<revision><id>99</id><text>{TEXT}</text></revision>"
    page = f"<page><title>{title}</title><ns>0</ns><id>7</id>{revision}</page>"
    return f'<mediawiki xmlns="urn:x"><siteinfo><base>{base}</base></siteinfo>{page}</mediawiki>'


@pytest.fixture
def read(write):
    def read(name, content):
        batches = read_batches(write(name, content))
        texts = (text for batch in batches for text in batch.read(name, any_language=True).texts)
        return [(d.id, d.title, d.url) for _, d in texts]

    return read


NESTED = {"id": 7, "text": TEXT, "metadata": {"title": "Ice", "url": URL, "score": 0.5}}
FORMATS = {
    "a.jsonl": json_lines(ROW),
    "a.json": json.dumps([{"_id": "7", "Headline": "Ice", "link": URL, "body": TEXT}]),
    "a.csv": f"Doc ID;URI;Text;Title\n7;{URL};{TEXT};Ice\n",
    "a.xlsx": xlsx(a=[list(ROW), list(ROW.values())]),
    "a.parquet": parquet(ROW),
    "dolma.jsonl": json_lines(NESTED),
    "datatrove.parquet": parquet(NESTED),
    "redpajama.jsonl": json_lines({"text": TEXT, "meta": {"id": 7, "title": "Ice", "url": URL}}),
    "wiki_00": f'<doc id="7" url="{URL}" title="Ice">\nIce\n\n{TEXT}\n</doc>\n',
}


@pytest.mark.parametrize("name", FORMATS)
def test_a_statement_has_its_documents_id_title_and_url(write, name):
    with harvest([write(name, FORMATS[name])]) as result:
        [found] = result.statements()
    document = found.document
    assert (found.source, document.id, document.title, document.url) == (name, "7", "Ice", URL)


def test_a_record_with_no_id_goes_by_its_line_or_row(read):
    rows = {"text": TEXT}, {"text": ""}, {"text": TEXT}
    for name, content in ("a.jsonl", json_lines(*rows)), ("a.parquet", parquet(*rows)):
        assert read(name, content) == [("1", "", ""), ("3", "", "")]


def test_keys_may_come_and_go(read):
    rows = [{"text": TEXT, "title": "Ice"}, *[{"text": TEXT}] * 200, ROW]
    found = read("a.jsonl", json_lines(*rows))
    assert (found[0], found[1], found[-1]) == (("1", "Ice", ""), ("2", "", ""), ("7", "Ice", URL))


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        (f"title,title,text\nA,B,{TEXT}", ("2", "", "")),
        (f"headline,title,text\nA,B,{TEXT}", ("2", "B", "")),
        (f"_id,id,text\n1,7,{TEXT}", ("7", "", "")),
        (f"text,title,url\n{TEXT}\n", ("2", "", "")),
        (f"id,title,text\nNA,NA,{TEXT}", ("2", "", "")),
        (f"meta,link,text\n{{,3,{TEXT}", ("2", "", "")),
    ],
)
def test_an_unclear_or_empty_column_stops_nothing(read, content, expected):
    assert read("a.csv", content) == [expected]


def test_the_text_is_not_also_the_title(write):
    with harvest([write("a.csv", f"n,title\n1,{TEXT}")], text_column="title") as result:
        assert [found.document.title for found in result.statements()] == [""]


def test_crawls_and_saved_pages(read):
    head = f'<title>Ice &amp;\n snow</title><link rel="canonical" href="{URL}">'
    page, named, target = f"{head}<p>{TEXT}", "WARC-Record-ID: <urn:uuid:7>", "http://example.org/"
    assert read("a.html", page) == [("", "Ice & snow", URL)]
    crawl = response(page.encode(), warc=[named]) + record("conversion", TEXT.encode())
    assert read("a.warc", crawl) == [("<urn:uuid:7>", "Ice & snow", target), ("2", "", target)]


@pytest.mark.parametrize(
    ("base", "url"),
    [
        ("https://a.org/wiki/Main_Page", "https://a.org/wiki/Why_AC/DC%3F"),
        ("https://a.org/index.php?title=Main", "https://a.org/index.php?title=Why_AC/DC%3F"),
        ("", ""),
    ],
)
def test_a_dump_gives_urls_by_its_main_page(read, base, url):
    assert read("a.xml", dump(base, "Why AC/DC?")) == [("7", "Why AC/DC?", url)]


def test_quotation_marks_in_a_title_of_wikiextractor(read):
    content = f'<doc id="7" url="{URL}" title=""Ice" &amp; snow">\n{TEXT}\n</doc>\n'
    assert read("wiki_00", content) == [("7", '"Ice" & snow', URL)]


def test_blocks_of_plain_text_are_numbered_from_the_second(read, small_batches):
    assert read("a.txt", f"{TEXT}\n\n" * 200) == [("", "", ""), ("2", "", ""), ("3", "", "")]


@pytest.mark.parametrize(
    ("url", "kept"),
    [
        (" HTTP://example.org/a b\n", "HTTP://example.org/a%20b"),
        ("https://me:p@ss@example.org/@you?a=b@c", "https://example.org/@you?a=b@c"),
        ("javascript:alert(1)//https://example.org", ""),
        ("s3://bucket/key", ""),
        ("https://[broken/", ""),
        ("https://example.org/" + "a" * documents.LONGEST_URL, ""),
    ],
)
def test_only_a_web_address_is_kept_and_without_its_password(url, kept):
    assert RawDocument(TEXT, url=url).document("a").url == kept


PIECES = st.sampled_from(["https://", "a:b@", "\0", "\ud800", "\u2028", "\n", "/", "[", "x" * 250])
VALUES = st.lists(PIECES | st.text(max_size=3)).map("".join)


@settings(max_examples=100)
@given(VALUES, VALUES, VALUES.map("http://".__add__))
def test_whatever_a_file_says_can_be_stored_and_linked_to(id_, title, url):
    document = RawDocument(TEXT, id_, title, url).document("a")
    for value in document.id, document.title, document.url:
        assert b"\0" not in value.encode()
        assert len(value.splitlines()) <= 1
    assert len(document.id) <= documents.LONGEST_ID
    assert len(document.title) <= documents.LONGEST_TITLE
    assert urlsplit(document.url).username is None


def test_a_repeated_statement_is_credited_to_a_copy_that_can_be_looked_up(write):
    titled = json_lines({"text": f"{TEXT} Sun causes burns.", "title": "Weather"})
    files = {"a.txt": f"{TEXT} Sun causes burns.", "b.jsonl": titled, "c.jsonl": json_lines(ROW)}
    with harvest([write(name, content) for name, content in files.items()]) as result:
        credits = [(found.sentence, found.source) for found in result.statements()]
    assert credits == [("Sun causes burns.", "b.jsonl"), (TEXT, "c.jsonl")]
