import gzip
import json
from collections import Counter

import pytest

from causalweb.core.errors import InputError
from causalweb.core.items import ChoiceItem, DirectionItem, Kind, formats, read_items

COPA = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE copa-corpus SYSTEM "copa.dtd">
<copa-corpus version="1.0">
  <item id="007" asks-for="effect" most-plausible-alternative="2">
    <p>The kettle boiled.</p><a1>Frost &amp; ice formed.</a1><a2>Steam rose.</a2>
  </item>
</copa-corpus>
"""
SEMEVAL = """1\t"The <e1>lid</e1> of the <e2>pot</e2>."\r
Component-Whole(e1,e2)\r
Comment:\r
\r
2\t"A "small" <e1>dent</e1> from the <e2>hail storm</e2>."\r
Cause-Effect(e2,e1)\r
Comment: hail did it\r
"""
TRIPLES = "IsA\tleek\tplant\t1\nCauses\thail\tdent\t0\nHasPrerequisite\tski\tsnow\t2.5\n"


def dump_line(relation, head, tail):
    return f'/a/[{relation}/,{head}/,{tail}/]\t{relation}\t{head}\t{tail}\t{{"weight": 1.0}}\n'


def statement(number, votes, polarity=5, **changes):
    record = {"cnet4_id": number, "lang": "en", "relname": "Causes", "polarity": polarity}
    record |= {"startText": "hail", "endText": "dents", "votes": [["u", v] for v in votes]}
    return json.dumps(record | changes) + "\n"


def summary(reading):
    return [(item.key, *item.pairs()[0], item.label) for item in reading.items]


def test_copa(read):
    assert read(COPA).items == (
        ChoiceItem(
            key="007",
            premise="The kettle boiled.",
            asks_for="effect",
            first="Frost & ice formed.",
            second="Steam rose.",
            label="2",
            tags=("asks-for-effect",),
        ),
    )


def test_semeval(read):
    reading = read(SEMEVAL)
    assert reading.left_out == {"not Cause-Effect": 1}
    assert reading.items == (
        DirectionItem(
            key="2",
            first="dent",
            second="hail storm",
            sentence='A "small" dent from the hail storm.',
            spans=((10, 14), (24, 34)),
            label="2",
            note="hail did it",
        ),
    )


@pytest.mark.parametrize(
    "text", [TRIPLES, TRIPLES.replace("\t", ","), f"relation\thead\ttail\tlabel\n\n{TRIPLES}"]
)
def test_triples_flip_a_prerequisite(read, text):
    assert summary(read(text)) == [("2", "hail", "dent", "no"), ("3", "snow", "ski", "yes")]


def test_the_four_column_cut(read):
    reading = read("/r/Causes\t/c/en/hail_storm/n/wn/event\t/c/en/dent\t1.0\n")
    assert summary(reading) == [("1", "hail storm", "dent", "yes")]


def test_the_dump_keeps_english_causal_edges(read):
    reading = read(
        dump_line("/r/IsA", "/c/en/leek", "/c/en/plant")
        + dump_line("/r/Causes", "/c/fr/pluie", "/c/en/mud")
        + dump_line("/r/CausesDesire", "/c/en/cold_wind/n", "/c/en/go_home")
    )
    assert summary(reading) == [("3", "cold wind", "go home", "yes")]
    assert reading.left_out == {"not Causes, CausesDesire or HasPrerequisite": 1, "not English": 1}


def test_conceptnet4_votes_decide_and_negation_turns_them(read):
    reading = read(
        statement(1, [1, 1, -1])
        + statement(2, [1, 1], polarity=-5)
        + statement(3, [1, -1])
        + statement(4, [1], lang="pt")
    )
    assert [(item.label, item.votes) for item in reading.items] == [
        ("yes", {"yes": 2, "no": 1}),
        ("no", {"yes": 0, "no": 2}),
        (None, {"yes": 1, "no": 1}),
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (COPA[:-20], r"line \d: the XML is broken or cut off"),
        (COPA.replace("<a2>Steam rose.</a2>", ""), "line 4: the item has 0 <a2>"),
        (COPA.replace('ive="2"', 'ive="0"'), "line 4: the label is '0'"),
        (COPA.replace('SYSTEM "copa.dtd"', '[<!ENTITY e "x">]'), "declares entities"),
        (SEMEVAL[:-30], "line 6: expected a relation.*cut off"),
        (SEMEVAL[:-23], 'line 5: expected a line that starts with "Comment:"'),
        (SEMEVAL.replace("dent</e1>", "dent"), "line 5: the sentence must mark"),
        (TRIPLES[:-7], "line 3: .*cut off"),
        (TRIPLES.replace("dent\t0", "dent\tmaybe"), "line 2: 'maybe' is neither a label"),
        (TRIPLES.replace("plant\t1", "plant\t"), "line 1: expected a relation, a head"),
        (dump_line("/r/IsA", "/c/en/a", "/c/en/b")[:-4], "line 1: .*cut off"),
        (statement(1, [1], startText=None), "line 1: a statement needs"),
        (statement(1, [1], relname="IsA"), "no items.*1 not Causes"),
        ("Just some prose.\nMore of it.\n", "no benchmark format"),
        ("<html>\n<p>Not found, sorry</p>\n</html>\n", "this is XML or HTML, but not COPA"),
        ("", "the file is empty"),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_file_is_refused_with_its_line_and_cause(read, text, message):
    with pytest.raises(InputError, match=rf"items\.dat.*{message}"):
        read(text)


def test_a_compressed_file_whole_and_cut_off(tmp_path, read):
    path = tmp_path / "copa.gz"
    path.write_bytes(packed := gzip.compress(COPA.encode()))
    assert read_items(path) == read(COPA)
    path.write_bytes(packed[:-12])
    with pytest.raises(InputError, match="cut off"):
        read_items(path)


def test_joining_files(tmp_path):
    files = {"a.txt": TRIPLES, "copy.txt": TRIPLES, "b.txt": TRIPLES.replace("hail", "rock")}
    for name, text in {**files, "c.xml": COPA}.items():
        (tmp_path / name).write_text(text)
    reading = read_items(*(tmp_path / name for name in files))
    assert [item.key for item in reading.items] == ["a:2", "a:3", "b:2", "b:3"]
    assert reading.left_out["repeats an earlier file"] == 2
    with pytest.raises(InputError, match=r"c\.xml: it holds choice items, where pair items"):
        read_items(tmp_path / "a.txt", tmp_path / "c.xml")


def test_too_many_items(read, monkeypatch):
    monkeypatch.setattr(formats, "MAX_ITEMS", 1)
    with pytest.raises(InputError, match="1 items at most"):
        read(TRIPLES)


@pytest.mark.parametrize(
    ("name", "kind", "labels"),
    [
        ("copa/copa-dev.xml", Kind.CHOICE, {"1": 250, "2": 250}),
        ("copa/superglue-val.jsonl", Kind.CHOICE, {"1": 55, "2": 45}),
        ("copa/superglue-test.jsonl", Kind.CHOICE, {None: 500}),
        ("ecare/train.jsonl", Kind.CHOICE, {"1": 7465, "2": 7463}),
        ("semeval/TRAIN_FILE.TXT", Kind.DIRECTION, {"1": 344, "2": 659}),
        ("conceptnet/dev1.txt", Kind.PAIR, {"yes": 89, "no": 90}),
        ("conceptnet/dev2.txt", Kind.PAIR, {"yes": 94, "no": 91}),
        ("conceptnet/Causes-4col.csv", Kind.PAIR, {"yes": 7148}),
    ],
)
def test_the_published_files(data, name, kind, labels):
    reading = read_items(data / name)
    assert (reading.kind, Counter(item.label for item in reading.items)) == (kind, labels)


def test_the_papers_920_semeval_rows_are_tagged(data):
    items = read_items(data / "semeval/TRAIN_FILE.TXT").items
    assert sum("single-word" in item.tags for item in items) == 920


def test_superglue_and_the_xml_agree_on_the_right_answers(data):
    def right(name):
        items = read_items(data / "copa" / name).items
        return {item.pairs()[int(item.label) - 1] for item in items}

    assert len(right("superglue-val.jsonl") & right("copa-dev.xml")) > 90


def test_ids_stay_unique_when_the_dev_files_are_concatenated(data, read):
    text = "".join((data / f"conceptnet/dev{n}.txt").read_text() for n in (1, 2))
    assert len({item.key for item in read(text).items}) == 364


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("assertions-sample.csv", "ConceptNet 5 dump: 763 not Causes.*1 not English"),
        ("conceptnet4-sample.jsons", "ConceptNet 4: 10 not Causes"),
    ],
)
def test_real_samples_without_a_causal_edge_are_recognised(data, name, message):
    with pytest.raises(InputError, match=message):
        read_items(data / "conceptnet" / name)
