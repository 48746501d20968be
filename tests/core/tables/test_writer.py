import csv
import io
import json
from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from openpyxl import load_workbook

from causalweb.core.errors import InputError
from causalweb.core.tables import ENDINGS, read_table, write_table

FORMULAS = ["=1+1", "+SUM(A1)", "-2+3", "@A1", " =1", "\t=1", "'=1"]

texts = st.text("=+-@'\",;|\t\n aé雨01.", min_size=1).map(str.strip).filter(bool)


def written(rows, ending, header=("a", "b")):
    stream = io.BytesIO()
    write_table(stream, header, rows, ending)
    return stream.getvalue()


@pytest.mark.parametrize("ending", ENDINGS)
@settings(max_examples=30)
@given(rows=st.lists(st.tuples(texts, texts), min_size=1, max_size=5))
def test_text_reads_back_the_same(tmp_path_factory, ending, rows):
    path = tmp_path_factory.getbasetemp() / f"round-trip{ending}"
    path.write_bytes(written(rows, ending))
    table = read_table(path)
    assert (table.header, [row.cells for row in table.rows]) == (("a", "b"), rows)


@pytest.mark.parametrize(("ending", "separator"), [(".csv", ","), (".tsv", "\t")])
def test_delimited_text_never_starts_a_formula(ending, separator):
    text = written([FORMULAS], ending, header=FORMULAS).decode("utf-8-sig")
    assert list(csv.reader(io.StringIO(text), delimiter=separator)) == 2 * [
        [f"'{formula}" for formula in FORMULAS]
    ]


def test_a_workbook_holds_text_as_text_and_numbers_as_numbers():
    content = written([[*FORMULAS, "#N/A", "007", "bell\a", -1.5]], ".xlsx")
    row = load_workbook(io.BytesIO(content)).active[2]
    assert [cell.value for cell in row] == [*FORMULAS, "#N/A", "007", "bell_x0007_", -1.5]
    assert "".join(cell.data_type for cell in row) == "s" * 10 + "n"


def test_control_characters_and_their_lookalikes_survive_a_workbook(tmp_path):
    row = ("\x0fa\rb\uffff", "_x000F_")
    (path := tmp_path / "table.xlsx").write_bytes(written([row], ".xlsx"))
    assert read_table(path).rows[0].cells == row


def test_csv_has_a_byte_order_mark_and_plain_negative_numbers():
    expected = "\ufeffa,b\r\nnaïve 雨,-1\r\n-0.5,\r\n".encode()
    assert written([["naïve 雨", "-1"], [-0.5, float("nan")]], ".csv") == expected


def test_json_lines_keep_types():
    row = [datetime(2020, 1, 2, tzinfo=UTC), {"yes": 2}]
    assert json.loads(written([row], ".jsonl")) == {"a": "2020-01-02T00:00:00+00:00", "b": row[1]}


def test_what_cannot_be_written_is_refused():
    with pytest.raises(InputError, match=r"'\.xls'.*\.csv, \.tsv"):
        written([], ".xls")
    with pytest.raises(InputError, match="32,767 characters in a cell"):
        written([["x" * 40_000, ""]], ".xlsx")
