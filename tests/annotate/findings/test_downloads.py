import csv
from io import BytesIO, StringIO
from zipfile import ZipFile

from causalweb.core.items import PairItem
from tests.annotate.findings.conftest import judged_study, pairs

TRICKY = [PairItem(key=str(n), cause="=1+1 & 5%", effect="<script>naïve 雨") for n in range(3)]


def rows_of(content):
    return list(csv.DictReader(StringIO(content.decode("utf-8-sig"))))


def test_a_figure_comes_with_its_bounds_or_its_reason(findings):
    judged_study("yyyy", "yyyy", "yyny")
    first, second, _ = rows_of(findings.file("agreement/pairs.csv"))
    assert (first["cohen_kappa"], first["cohen_kappa_low"]) == ("", "")
    assert "every answer is the same" in first["cohen_kappa_note"]
    assert float(second["raw_low"]) < float(second["raw"]) == 0.75 < float(second["raw_high"])


def test_text_stays_text(findings):
    judged_study("yny", "ynn", items=TRICKY)
    assert rows_of(findings.file("agreement/disputed.csv"))[0]["text"].startswith("'=1+1")
    assert rb"=1+1 \& 5\% $\rightarrow$ $<$script$>$" in findings.file("agreement/disputed.tex")
    for html in (findings.page(), findings.page("queue"), findings.file("report.html").decode()):
        assert "&lt;script&gt;naïve 雨" in html
        assert "<script>naïve" not in html


def test_the_archive_has_every_table_twice_and_follows_the_filters(findings):
    study = judged_study("ynyn", "ynyn", "nnnn", items=pairs(4, label="yes"), systems=["cs"])
    study.judges.filter(number=3).update(excluded=True)
    archive = ZipFile(BytesIO(findings.file("tables.zip", excluded="on")))
    names = archive.namelist()
    assert len(set(names)) == len(names)
    assert {"agreement.tex", "consensus.csv", "dissent.csv", "systems.tex"} < set(names)
    assert len(rows_of(archive.read("pairs.csv"))) == 3
    assert "whose answers are counted all the same" in archive.read("methods.txt").decode()


def test_the_report_has_every_part_but_no_form_and_no_name(findings):
    judged_study("ynyn", "ynyn", "ynnn", systems=["cs"])
    body = findings.file("report.html").decode().partition("</main>")[0]
    for title in ("How well the judges agreed", "judge like a person?", "Methods"):
        assert title in body
    assert not [unwanted for unwanted in ("<form", "href=", "person 1") if unwanted in body]


def test_the_methods_paragraph_follows_the_settings(findings):
    judged_study("yn", "yn", per_item=2, seed=7, consent="Do you?", reveal="end", systems=["pmi"])
    page = findings.page("methods")
    for sentence in (
        "Judges were asked “Does the first cause the second?” about 2 items of items",
        "Each item was meant for 2 judges.",
        "The order of items was shuffled, with seed 7.",
        "Judges gave their consent first.",
        "They saw the scores of PMI (network starter) only after their last answer.",
    ):
        assert sentence in page
    assert "attention check" not in page
