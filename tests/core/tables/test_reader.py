import gzip
import io

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from openpyxl import Workbook

from causalweb.core import files
from causalweb.core.errors import InputError, Unclear
from causalweb.core.tables import Header, read_opening, read_table, reader, stream_rows, workbook

CLEAN = [("rain, heavy", "flood", "1"), ("sun", "burn", "0")]


@pytest.fixture
def read(tmp_path):
    def read(content, name="table.csv"):
        path = tmp_path / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path)

    return read


def xlsx(**sheets):
    book = Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    stream = io.BytesIO()
    book.save(stream)
    return stream.getvalue()


def cells(table):
    return [row.cells for row in table.rows]


@pytest.mark.parametrize(
    "text",
    [
        'cause,effect,label\n"rain, heavy",flood,1\nsun,burn,0',
        "cause;effect;label\nrain, heavy;flood;1\nsun;burn;0\n",
        "cause\teffect\tlabel\nrain, heavy\tflood\t1\nsun\tburn\t0\n",
        "\ufeffcause;effect;label\r\nrain, heavy;flood;1\r\nsun;burn;0\r\n",
        "cause|effect|label\rrain, heavy|flood|1\rsun|burn|0\r",
        "sep=:\ncause:effect:label\nrain, heavy:flood:1\nsun:burn:0\n",
        '\ncause, effect, label \n,,\n "rain, heavy", flood, 1\n\nsun,burn,0\n,,\n',
        'Pairs,,\nMade in March, by us\n\ncause,effect,label\n"rain, heavy",flood,1\nsun,burn,0\n',
        'cause,effect,label\n"rain, heavy",flood,1,\nsun,burn,0,\n',
        '{"cause": "rain, heavy", "effect": "flood", "label": 1}\n\n'
        '{"label": 0, "effect": "burn", "cause": "sun"}\n',
        '[{"cause": "rain, heavy", "effect": "flood", "label": 1},\n'
        ' {"cause": "sun", "effect": "burn", "label": 0}]',
    ],
)
def test_a_table_reads_the_same_however_it_was_saved(read, text):
    table = read(text)
    assert (table.header, cells(table)) == (("cause", "effect", "label"), CLEAN)


def test_a_workbook_reads_as_its_csv_would(read):
    rows = [["Pairs"], [], ["cause", "effect", "label"], [*CLEAN[0][:2], 1.0], ["sun", "burn", 0]]
    table = read(xlsx(cover=[["Read me"]], pairs=rows), "table.xlsx")
    assert cells(table) == CLEAN
    assert [row.line for row in table.rows] == [4, 5]


def test_a_compressed_table(read):
    assert cells(read(gzip.compress(b"a,b\n1,2\n"), "table.csv.gz")) == [("1", "2")]


def test_words_for_nothing_and_leading_zeros_stay_text(read):
    assert cells(read("a,b,c,d,e\nnull,NA,None,nan,007\n")) == [
        ("null", "NA", "None", "nan", "007")
    ]


def test_rows_are_numbered_by_the_line_they_start_on(read):
    assert [row.line for row in read('a,b\n"x\ny",1\n\nz,2\n').rows] == [2, 5]


def test_missing_cells_and_keys_are_empty(read):
    assert cells(read("a,b,c\n1,2\n1,2,3\n")) == [("1", "2", ""), ("1", "2", "3")]
    assert cells(read('{"a": 1}\n{"a": NaN, "b": [1]}\n')) == [("1", ""), ("", "[1]")]


def test_an_unnamed_first_column_is_not_a_title(read):
    assert read(",a\n0,x\n1,y\n").header == ("", "a")


def test_columns_are_found_whatever_their_case_and_spacing(read):
    table = read("Item ID,GOLD_label,x,X\n1,2,3,4\n")
    assert (table.called("nope", "item-id"), table.column("gold label")) == ([0], 1)
    assert (table.column("X"), table.column("Column 3")) == (3, 2)
    with pytest.raises(InputError, match=r"no column is called 'judge'.*'Item ID'"):
        table.column("judge")
    with pytest.raises(InputError, match="2 columns are called 'a'"):
        read("a,a\n1,2\n").column("a")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@given(st.lists(st.text("aé’€½“—ñ", min_size=1, max_size=6), min_size=1, max_size=4))
def test_text_is_the_same_in_each_encoding(tmp_path_factory, encoding, words):
    text = "n,word\n" + "".join(f"1,{word} ok\n" for word in words)
    # Some runs of Windows-1252 are also UTF-8, and nothing can tell those apart.
    assume(encoding != "cp1252" or "\ufffd" in text.encode(encoding).decode(errors="replace"))
    (path := tmp_path_factory.getbasetemp() / "words.csv").write_text(text, encoding=encoding)
    assert read_table(path).cells(1) == [f"{word} ok" for word in words]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("sample", range(20, 28, 2))
def test_the_sample_for_the_encoding_may_end_anywhere(read, monkeypatch, encoding, sample):
    monkeypatch.setattr(files, "ENCODING_SAMPLE", sample)
    assert read(("a,b\n" + "雨,😀\n" * 9).encode(encoding)).cells(1) == ["😀"] * 9


def test_what_is_left_out_is_counted(read):
    table = read("Weather\n\na,b,c\n1,2,3\n\ufeffa,b,c\n4,5,6\n")
    assert table.left_out == {"a title above the table": 1, "repeats the header": 1}


def test_a_sheet_can_be_chosen(tmp_path):
    (path := tmp_path / "a.xlsx").write_bytes(xlsx(A=[["a", "b"], [1, 2]], B=[["a", "b"], [3, 4]]))
    assert (cells(table := read_table(path, sheet="b")), table.sheet) == ([("3", "4")], "B")
    with pytest.raises(Unclear, match=r"no sheet is called 'C'\. The sheets are 'A', 'B'"):
        read_table(path, sheet="C")


@pytest.mark.parametrize(
    "text",
    [
        'id\ttext\n1\t"Wait," she said.\n2\tA 3" nail.\n3\t"Open\n4\tand shut"\n',
        'text\n"Wait," she said.\nA 3" nail.\n"""Open"\n"and shut"""\n',
    ],
)
def test_a_quotation_mark_that_quotes_no_cell_is_text(tmp_path, text):
    (path := tmp_path / "a.tsv").write_text(text)
    opening = read_opening(path, Header({"text"}))
    texts = [row.cells[0] for row in stream_rows(opening, [opening.column("text")])]
    assert texts == ['"Wait," she said.', 'A 3" nail.', '"Open', 'and shut"']


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("cause,effect\nrain, heavy,flood\n", "line 2: the row has 3 cells"),
        ("a,b,label\nx,y,\nrain, heavy,flood,\n", "line 3: the row has 4 cells"),
        ('a,b\n1,2\n"open,3\n4,5\n', "line 3: a quotation mark is never closed"),
        ('a,b\n"say "hi" now",2\n', "line 2: text follows the quotation mark"),
        ("a,b,c\n1,2,3\n4,5", "line 3: the file stops in the middle"),
        pytest.param('a,b\n"' + ("x" * 10**5 + "\n") * 101, "line 2: a cell is longer", id="long"),
        (b"a,b\n\x81\x8d,1\n", "line 2: this is not text"),
        (b"a,b\n\0,1\n", "line 2: this is not text"),
        ('[{"a": 1},\n{"a": ', "line 2: this is not whole JSON"),
        ('{"a": {"0": 1, "1": 2}, "b": {"0": 3, "1": 4}}', "an object for each column"),
        ('[{"a": 1}, 2]', "must hold an object for each row"),
        ('{"a": 1}\n{"a": ', "line 2: this is not a whole JSON object"),
        (" \n,,\n", "the file is empty"),
        (xlsx(a=[["a", "b"], [1, 2]])[:900], "not an XLSX workbook, or it is cut off"),
        (xlsx(a=[["a", "b"], [1, 2]], b=[["a", "b"], [3, 4]]), "several sheets hold a table"),
        (b"\xd0\xcf\x11\xe0\xa1\xb1", "Save it as XLSX"),
    ],
    ids=lambda value: value[:30] if isinstance(value, str) else "bytes",
)
def test_a_bad_table_is_refused_with_its_cause(read, content, message):
    with pytest.raises(InputError, match=rf"table\.csv.*{message}"):
        read(content)


def test_limits(read, monkeypatch):
    monkeypatch.setattr(reader, "MAX_ROWS", 2)
    monkeypatch.setattr(workbook, "MAX_UNPACKED_BYTES", 100)
    assert len(read("a,b\n1,2\n3,4\n").rows) == 2
    with pytest.raises(InputError, match="may have 2 rows"):
        read("a,b\n1,2\n3,4\n5,6\n")
    with pytest.raises(InputError, match="unpacks to over"):
        read(xlsx(a=[["a", "b"]]))


def test_a_formula_without_a_saved_value_is_not_read_as_empty(read):
    table = read(xlsx(a=[["id", "text"], [1, "=) thanks"], [2, None], [3, "=A4+1"]]), "table.xlsx")
    assert table.cells(1) == ["=) thanks", "", "=A4+1"]
