"""Pair items with a sentence and a relation."""

import pytest

from causalweb.core.errors import InputError
from causalweb.core.items import Kind, PairItem, item_from_json, items_table, read_items
from causalweb.core.tables import ENDINGS, write_table

PLAIN = PairItem(key="1", cause="rain", effect="flooding")
SOURCED = PairItem(key="2", cause="rain", effect="flooding", sentence="Rain, alas, floods it.")
NEEDED = PairItem(key="3", cause="oxygen", effect="fire", relation="needed", sentence="It does.")


def test_content_has_only_the_parts_that_were_given():
    assert PLAIN.content() == {"cause": "rain", "effect": "flooding"}
    assert SOURCED.content() == {
        **PLAIN.content(),
        "sentence": "Rain, alas, floods it.",
        "claim": "rain causes flooding",
    }
    assert NEEDED.content()["claim"] == "oxygen is needed for fire"
    for item in (PLAIN, SOURCED, NEEDED):
        assert item_from_json(item.to_json()) == item


@pytest.mark.parametrize("ending", ENDINGS)
def test_a_written_table_reads_back_as_the_same_claims(tmp_path, ending):
    items, path = (PLAIN, SOURCED, NEEDED), tmp_path / f"items{ending}"
    with path.open("wb") as stream:
        write_table(stream, *items_table(Kind.PAIR, items, has_claims=True), ending)
    assert read_items(path).items == items


def test_a_table_of_plain_pairs_has_no_columns_for_claims():
    header, _ = items_table(Kind.PAIR, [PLAIN])
    assert header == ("id", "cause", "effect", "label", "tags", "note", "votes")


def test_a_relation_may_be_spelt_as_in_a_sentence(read):
    table = "Cause,Effect,Relation\na,b,Prevents\nc,d,is enough for\ne,f,\n"
    assert [item.relation for item in read(table).items] == ["prevents", "enough", ""]


@pytest.mark.parametrize(
    "table",
    [
        "cause,effect,text\nrain,flooding,It poured.\n",
        "cause,effect,sentence,sentence\nrain,flooding,It poured.,It rose.\n",
        "cause,effect,relation\nrain,flooding,Causes\nsun,thirst,CausesDesire\n",
        "cause,effect,relation,relation\nrain,flooding,causes,prevents\n",
    ],
)
def test_columns_that_may_mean_something_else_stay_unread(read, table):
    assert read(table).items[0] == PLAIN


def test_a_misspelt_relation_is_not_taken_for_causes(read):
    with pytest.raises(InputError, match=r"line 3.*prevnts"):
        read("cause,effect,relation,sentence\na,b,needed,So.\nc,d,prevnts,Thus.\n")


def test_a_chosen_sentence_suits_either_kind(read):
    chosen = {"sentence": "source"}
    pair = read("cause,effect,source\na,b,So it is.\n", columns=chosen).items[0]
    assert (pair.kind, pair.sentence) == ("pair", "So it is.")
    both = "cause,effect,first,second,source\na,b,a,b,So it is.\n"
    assert read(both, columns=chosen).kind == "direction"


def test_a_pairs_sentence_loses_its_marks(read):
    table = "cause,effect,sentence\nrain,mud,<e1>Rain</e1> makes <e2>mud</e2>.\n"
    assert read(table, kind=Kind.PAIR).items[0].sentence == "Rain makes mud."
