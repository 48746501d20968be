"""A study's file for the public, and its README.md."""

import csv
import io
import random
import re
import zipfile
from types import SimpleNamespace

import yaml
from markdown_it import MarkdownIt

from annotate import exports
from annotate.actions.studies import set_state
from annotate.cards import data_card
from causalweb.datasets.actions import create_dataset, sample_dataset
from causalweb.datasets.catalog import BENCHMARKS
from tests.annotate.judges import choice


def parsed(card):
    _, front_matter, text = re.split("^---$", card, flags=re.MULTILINE)
    return SimpleNamespace(data=yaml.safe_load(front_matter), text=text)


def card_of(study):
    return parsed(data_card(study, "judgments.csv"))


def test_the_card_tells_of_source_questions_judges_and_agreement(open_study):
    details = {"licence": "CC BY-SA 4.0", "credit": "Ada 2020", "split": "test"}
    source = create_dataset("all", (choice(f"q{n}", f"Flood {n}.") for n in range(5)), **details)
    sample = sample_dataset(source, name="some", size=4, seed=1)
    study, *judges = open_study(judges=4, dataset=sample, per_item=None, title="Floods")
    for judge, answer in zip(judges, "1211", strict=True):
        judge.answer_all(answer)
    study.judges.filter(number=3).update(is_model=True)
    study.judges.filter(number=4).update(excluded=True)
    set_state(study, "closed")
    archive = zipfile.ZipFile(io.BytesIO(b"".join(exports.download(study, "public.zip"))))
    card = parsed(archive.read("README.md").decode())

    assert (card.data["pretty_name"], card.data["license"]) == ("Floods", "cc-by-sa-4.0")
    files = [{"split": "test", "path": "judgments.csv"}]
    assert card.data["configs"] == [{"config_name": "default", "data_files": files}]
    assert "judgments.csv" in archive.namelist()
    for words in (
        f"**Source:** all ({source.digest[:12]})",
        "**Credit:** Ada 2020",
        "Which is the more plausible",
        "2 judges gave 8 judgments on 4 items",
        "1 model ",
        "1 excluded judge ",
        "nominal level is −0.750",
    ):
        assert words in card.text
    assert "Name" not in card.text


def test_the_file_with_a_card_has_no_gold_label_or_comment(open_study, command, tmp_path):
    study, judge = open_study(2, 1)
    judge.answer_all()
    study.assignments.update(comment="SECRET")
    for name, flags in (("public", ["--public"]), ("whole", [])):
        command("export_study", study.slug, str(tmp_path / f"{name}.zip"), *flags)
    public, whole = (zipfile.ZipFile(tmp_path / f"{name}.zip") for name in ("public", "whole"))
    assert public.namelist() == ["README.md", "judgments.csv"]
    assert whole.namelist() == ["study.json", "judgments.csv"]
    table = public.read("judgments.csv").decode("utf-8-sig")
    rows = list(csv.DictReader(io.StringIO(table)))
    assert [(row["judge"], row["label"]) for row in rows] == [("J1", "1")] * 2
    assert not {"gold", "comment", "consented_at"} & rows[0].keys()
    assert "SECRET" not in table


def test_a_licence_gets_its_identifier_or_is_called_other_or_unknown(open_study):
    [study] = open_study(judges=0)

    def licence(text):
        study.dataset.licence = text
        data = card_of(study).data
        return data["license"], data.get("license_name")

    known = {licence(each.details["licence"])[0] for each in BENCHMARKS}
    assert known == {"bsd-2-clause", "cc-by-4.0", "cc-by-3.0", "cc-by-sa-4.0", "mit"}
    assert licence("Apache License 2.0") == ("apache-2.0", None)
    assert licence("CC BY-SA 3.0 and GFDL") == ("other", "cc-by-sa-3.0-and-gfdl")
    assert licence("版权") == ("other", "other")
    assert licence("") == ("unknown", None)
    assert "**Licence of the items:** unknown" in card_of(study).text


def test_users_text_stays_text_in_yaml_and_in_markdown(open_study):
    [study] = open_study(judges=0)
    pieces = [*"\"'\\#*_`[]()<>|~$&!:\n\r\x85\x7f\u2028\u200d😀 a", "\n---\n", "&lt;", "http://a.b"]
    pieces += ["license: mit", "<script>", "![a](b)"]
    parser, draw = MarkdownIt("commonmark").enable(["table", "strikethrough"]), random.Random(1)
    for _ in range(40):
        study.title = study.dataset.credit = "x" + "".join(draw.choices(pieces, k=12))
        text, card = " ".join(study.title.split()), card_of(study)
        assert (card.data["pretty_name"], card.data["license"]) == (text, "unknown")
        lines = [token.children for token in parser.parse(card.text) if token.type == "inline"]
        assert [(each.type, each.content) for each in lines[0]] == [("text", text)]
        assert f" {text}" in [line[-1].content for line in lines]
        assert not re.search(r"http://|\\\\", card.text)
