import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from causalweb.core.errors import InputError, Unclear
from causalweb.core.ratings import match_ratings, ratings_in, read_ratings
from causalweb.core.stats import Ratings, agreement
from causalweb.core.tables import ENDINGS, Choices, write_table

CLEAN = [
    ("a", "ann", "1"),
    ("a", "bo", "1"),
    ("b", "ann", "2"),
    ("c", "ann", "2"),
    ("c", "bo", "1"),
]


@pytest.fixture
def read(tmp_path):
    def read(text, **columns):
        (tmp_path / "ratings.csv").write_text(text.replace("/", "\n"), encoding="utf-8")
        return read_ratings(tmp_path / "ratings.csv", **columns)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "item,judge,label/a,ann,1/a,bo,1/b,ann,2/b,bo,/c,ann,2/c,bo,1",
        "Rating;Worker ID;id;Task_id/1;ann;1;a/1;bo;2;a/2;ann;3;b/2;ann;4;c/1;bo;5;c",
        "item,answer,judge,label/a,x,ann,1/a,x,bo,1/b,x,ann,2/c,x,ann,2/c,x,bo,1",
        "item,judge,label/a,ann,1/a,bo,1/item,judge,label/b,ann,2/c,ann,2/c,bo,1",
        "item,ann,bo/a,1,1/b,2,/c,2,1",
        "id,text,ann,bo,gold label/a,Rain,1,1,1/b,Snow,2,NA,2/c,Fog,2,1,2",
        ",ann,bo/a,1,1.0/b,2,/c,2,1.0",
        "item;ann;bo/a;1,0;1/b;2,0;-/c;2,0;1",
        "Timestamp,item,ann,bo/9:00,a,1,1/9:05,b,2,/9:10,c,2,1",
        "coder,a,b,c/ann,1,2,2/bo,1,,1",
        "ID,Sentence,ann,bo,adjudicated,Seconds/a,Rain,1,1,1,31/b,Snow,2,#REF!,2,9/c,Fog,2,1,1,14",
        "item,judge,label/a,ann,1/a,bo,1./b,Ann ,2/c,ann,2/c,bo,1/d,BO,",
    ],
)
def test_every_shape_gives_the_same_ratings(read, text):
    assert read(text).rows() == CLEAN


def test_columns_can_be_named(read):
    text = "q,who,said,label/a,ann,1,x/a,bo,1,x/b,ann,2,x/c,ann,2,x/c,bo,1,x"
    assert read(text, item="Q", judge="who", label="said").rows() == CLEAN
    assert read("q,ann,bo/a,1,1/b,2,/c,2,1", item="q").rows() == CLEAN


def test_columns_named_as_judges_need_no_item_and_may_have_company(read):
    assert read("rater1,rater2/x,y/x,x").items == ("1", "2")
    assert read("item,seconds,rater1,rater2/a,31,x,y/b,12,x,x").judges == ("rater1", "rater2")


def test_case_makes_no_new_label(read):
    assert read("item,ann,bo/a,Yes,yes/b,Yes,NO").labels == ("NO", "Yes")


def test_among_words_na_is_a_label_or_a_gap_as_the_user_says(read):
    text = "item,judge,label/007,NA,null/007,None,NA/7,NA,yes"
    with pytest.raises(Unclear, match="'NA' may be a label"):
        read(text)
    ratings = read(text, na="label")
    assert ratings.rows() == [("007", "NA", "null"), ("007", "None", "NA"), ("7", "NA", "yes")]
    assert not any("NA" in warning for warning in agreement(ratings).warnings)
    assert read(text, na="missing").rows() == [("7", "NA", "yes")]


@pytest.mark.parametrize("stray", ["about 5", "inf", "don't know"])
def test_a_word_among_many_numbers_does_not_silently_make_them_names(read, stray):
    text = f"item;ann;bo/0;{stray};0/" + "/".join(f"{n};{n},5;{n}" for n in range(1, 12))
    with pytest.raises(Unclear, match=f"{stray}. may be a label"):
        read(text)
    ratings = read(text, na="missing")
    assert (ratings.is_fine_scale, ratings.missing) == (True, 1)
    assert stray in read(text, na="label").labels


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("q,who,said/a,ann,1/a,bo,1", "which column is for 'item', 'judge' and 'label'"),
        ("item,rater,said/a,ann,1/a,bo,1", "which column is for 'label'"),
        ("item,ann,bo/a,1,1/b,1,1/c,1,1/d,1,1/a,2,1", "'a' is on both line 2 and line 6"),
        ("item,batch,rater1,rater2/a,1,1,1/b,2,2,1", "'batch' may or may not hold"),
        ("item,ann,bo,cy/a,yes,yes,Y/b,no,no,N", "'cy' may or may not hold"),
        ("item,rater,label,response/a,ann,1,2", "the label may be 'label' or 'response'"),
        ("item,ann,ann/a,1,1", r"'ann \(column 2\)' and 'ann \(column 3\)' may or may not"),
        ("item,rater 1/a,1", "few columns seem to"),
        (",s1,s2/1,x,y/2,x,x", "a row may be an item, .*; or a judge"),
        ("item,q1,q2/a,1,2/b,2,2", "a row may be an item, .*; or a judge"),
        ("item,a,b,c/x,4,0,1/y,0,5,0/z,1,1,2", "may be judges, or count how many"),
        ("item,ann,bo/a,yes,NA/b,no,no", "'NA' may be a label, or stand for no answer"),
        ("item,ann,bo/a,1,None/b,2,2", "'None' may be a label, or stand for no answer"),
        ("item,judge,label/a,ann,1.1/a,bo,1.10", "may be one number or two codes"),
        ("item,judge,label/a,Al,1/a,al,2", "'Al' and 'al' rated the same item"),
        ("item;judge;label/a;ann;x,y/a;bo;y,x", "may be one set of options, or two orders"),
        ("judge,q1,q2,q3,q4/ann,ice,mud,fog,sun/bo,ice,mud,fog,dew", "few columns seem to"),
        ("item,rater1,rater2/a,ice,ice/b,mud,mud/c,fog,fog/d,sun,dew", "no two items share"),
        ("item,judge,label/a,ann,1/a,,2", "line 3: there is a label, but 'judge' is empty"),
        ("item,ann,bo/a,1,1/,1,1", "line 3: there is a label, but 'item' is empty"),
        ("item,judge,label/a,ann,", "holds no ratings"),
    ],
)
def test_an_unclear_table_is_refused(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


def test_a_program_can_answer_every_question(read):
    text = "item,ann,bo,Final/a,x,NA,x/b,y,y,y"
    assert len(read(text, judges=["ann", "bo"], na="missing")) == 3
    assert read(",s1,s2/ann,x,y/bo,x,x", rows="judge").judges == ("ann", "bo")


def test_one_column_cannot_play_two_roles(read):
    with pytest.raises(InputError, match="'judge' cannot be both judge and label"):
        read("item,judge,label/a,ann,1", judge="judge", label="judge")


def test_a_first_judgment_is_not_lost_as_the_header(read):
    with pytest.raises(InputError, match="the first row is a judgment"):
        read("a,ann,yes/b,ann,yes/b,bo,no", item="a", judge="ann", label="yes")


@pytest.mark.parametrize(
    "title", ["Final", "Median", "Correct", "Block", "Resolved", "maj_vote", "GT", "Rater average"]
)
def test_a_column_of_labels_under_an_ordinary_word_is_no_judge_unasked(tmp_path, title):
    (path := tmp_path / "a.csv").write_text(f"item,Carol,Bob,{title}\na,1,2,1\nb,2,2,2\nc,1,1,1\n")
    with pytest.raises(Unclear, match=f"'{title}' may or may not hold answers"):
        read_ratings(path)
    read = ratings_in(match_ratings(path, Choices(columns={"judges": ["Carol", "Bob"]})))
    assert (read.ratings.judges, read.account["unread_columns"]) == (("Bob", "Carol"), [title])


@pytest.mark.parametrize(
    "judges", ["J1,J2", "student 1,student 2", "label_ann,label_bo", "a@lab.org,mark@lab.org"]
)
def test_judges_may_go_by_codes(read, judges):
    assert len(read(f"item,{judges}/a,1,2/b,2,2").judges) == 2


@pytest.mark.parametrize("key", ["", "id", "participant"])
def test_columns_numbered_as_questions_are_items(read, key):
    ratings = read(f"{key},q1,q2,q3/ann,1,2,1/bo,1,2,2")
    assert (ratings.judges, ratings.items) == (("ann", "bo"), ("q1", "q2", "q3"))


def test_the_user_says_what_na_is(tmp_path):
    (path := tmp_path / "a.csv").write_text("item,ann,bo\na,yes,NA\nb,no,no\n")
    missing, label = (
        ratings_in(match_ratings(path, Choices(na=na))) for na in ("missing", "label")
    )
    assert (missing.ratings.labels, label.ratings.labels) == (("no", "yes"), ("NA", "no", "yes"))


def test_ticked_options_are_one_label_in_any_order(read):
    assert read("item;ann;bo/a;x,y;y, x/b;x;X.").labels == ("x", "x,y")


def test_directions_in_brackets_are_not_options(read):
    assert len(read("item;ann;bo/a;C(e1,e2);C(e2,e1)/b;C(e1,e2);C(e1,e2)").labels) == 2


names = st.text("a雨=,\"';0", min_size=1, max_size=3)


@given(
    rows=st.lists(st.tuples(names, names, st.sampled_from(["yes", "no", "=1"])), min_size=1),
    ending=st.sampled_from(ENDINGS),
)
def test_an_export_reads_back(tmp_path_factory, rows, ending):
    path = tmp_path_factory.mktemp("export") / f"study{ending}"
    with path.open("wb") as stream:
        header = ["id", "item", "judge", "label", "score"]
        write_table(stream, header, ([i, *row, 0.5] for i, row in enumerate(rows)), ending)
    assert read_ratings(path).rows() == Ratings.from_rows(rows).rows()


@pytest.mark.parametrize(
    ("name", "items", "judges", "judgments", "repeats"),
    [
        ("krippendorff-4x12.csv", 12, 4, 41, 0),
        ("fleiss1971-diagnoses.csv", 30, 6, 180, 0),
        ("dawid-skene1979-anesthesia.csv", 45, 5, 225, 90),
        ("probcopa_CANARY.jsonl", 210, 307, 5830, 28),
    ],
)
def test_published_ratings_go_through(data, name, items, judges, judgments, repeats):
    ratings = read_ratings(data / "ratings" / name)
    found = len(ratings.items), len(ratings.judges), len(ratings), ratings.repeats
    assert found == (items, judges, judgments, repeats)


def test_a_number_is_one_label_however_it_is_spelt(tmp_path):
    path = tmp_path / "ratings.csv"
    path.write_text("item,judge 1,judge 2\na,1.500e+00,１．５\nb,2E+00,2\n", encoding="utf-8")
    assert read_ratings(path).labels == ("1.5", "2")


def test_a_row_of_totals_is_not_taken_for_an_item(tmp_path):
    path = tmp_path / "ratings.csv"
    path.write_text("item,judge 1,judge 2\na,1,2\nb,2,2\nTotal,3,4\n")
    with pytest.raises(InputError, match="line 4: the row 'Total' seems to sum up"):
        read_ratings(path)


@pytest.fixture
def study():
    """Columns of 120 items: the truth, three judges who are 80% right, and much else."""
    rng = random.Random(0)
    gold = rng.choices("12", k=120)
    said = [[g if rng.random() < 0.8 else "21"[g == "2"] for g in gold] for _ in range(3)]
    return {
        "n": [f"i{n}" for n in range(120)],
        "gold": gold,
        **dict(zip("xyz", said, strict=True)),
        "vote": [max(votes, key=votes.count) for votes in zip(*said, strict=True)],
        **{f"coin{k}": rng.choices("12", k=120) for k in "12"},
        **{f"ms{k}": [str(rng.randrange(300, 4000)) for _ in gold] for k in "12"},
        **{f"text{k}": [f"Text {k} of {n}" for n in range(120)] for k in "12"},
    }


def wide(study, titles, *more_rows):
    """`titles` reads as "item=n,Ann=x"."""
    header, columns = zip(*(pair.split("=") for pair in titles.split(",")), strict=True)
    rows = [header, *zip(*(study[column] for column in columns), strict=True)]
    return "/".join([*map(",".join, rows), *more_rows])


def long(study, header, cells):
    rows = (cells(n, who, study[who][n]) for n in range(120) for who in "xyz")
    return "/".join([header, *(",".join(map(str, row)) for row in rows)])


@pytest.mark.parametrize(
    "titles",
    [
        "item=n,a1=text1,a2=text2,rater1=x,rater2=y",
        "item=n,rater1=x,rater1_ms=ms1,rater2=y,rater2_ms=ms2",
        "tweet_id=n,Anna Gold=x,Bo=y,gold=gold",
    ],
)
def test_columns_that_are_plainly_no_judges_are_passed_over(read, study, titles):
    assert read(wide(study, titles)).rows() == [
        (key, judge, study[column][n])
        for n, key in enumerate(study["n"])
        for judge, column in (p.split("=") for p in titles.split(",") if p[-2:] in ("=x", "=y"))
    ]


@pytest.mark.parametrize(
    ("titles", "message"),
    [
        ("item=n,Ann=x,Bo=y,Cy=z,Konsens=vote", "'Konsens' may or may not"),
        ("item=n,Ann=x,Bo=y,Cy=z,grp=coin1", "'grp' may or may not"),
        ("item=n,rater1=x,rater2=y,rater1_conf=coin1,rater2_conf=coin2", "'rater1_conf' and"),
        ("item=n,annotator_1=coin1,annotator_2=coin2,label_1=x,label_2=y", "may or may not"),
    ],
)
def test_a_column_that_behaves_unlike_a_judge_is_asked_about(read, study, titles, message):
    with pytest.raises(Unclear, match=message):
        read(wide(study, titles))


def test_judges_in_rows_are_not_read_as_items(read, study):
    rows = [["subject", *study["n"]], *([who, *study[who]] for who in "xyz")]
    with pytest.raises(Unclear, match="agree far better if rows and columns change places"):
        read("/".join(map(",".join, rows)))


def test_a_last_row_of_other_figures_is_no_item(read, study):
    with pytest.raises(InputError, match="line 122: the row 'Ones' seems to sum up"):
        read(wide(study, "item=n,Ann=x,Bo=y", "Ones,61,58"))


@pytest.mark.parametrize(
    ("header", "cells", "message"),
    [
        (
            "id,worker,choice,label",
            lambda n, who, said: (n, who, said, n % 2),
            "'label' or 'choice'",
        ),
        ("task,id,rater,label", lambda n, who, said: (n // 20, n, who, said), "'task' or 'id'"),
        (
            "item,aspect,judge,label",
            lambda n, w, s: (n // 2, n % 2, w, s),
            "once for each 'aspect'",
        ),
        (
            "item,judge,label",
            lambda n, who, s: (n, who, "yes" if n else "NA"),
            "'NA' may be a label",
        ),
        ("item,judge,label", lambda n, who, s: (n, who, s if n else -99), "'-99' may be a label"),
    ],
)
def test_a_long_table_whose_usual_reading_is_odd_is_asked_about(
    read, study, header, cells, message
):
    with pytest.raises(Unclear, match=message):
        read(long(study, header, cells))


@pytest.mark.parametrize("mark", ["—", "?", "n.a.", "--"])
def test_among_numbers_a_mark_is_no_answer(read, mark):
    assert read(f"item,ann,bo/a,1,1/b,2,{mark}/c,2,1").rows() == CLEAN


def test_true_and_1_are_one_label(read):
    assert len(read("item,judge,label/a,ann,TRUE/a,bo,1/b,ann,FALSE/b,bo,0").labels) == 2
