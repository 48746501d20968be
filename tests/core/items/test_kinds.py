import json
from dataclasses import replace

import pytest

from causalweb.core.errors import InputError
from causalweb.core.items import ChoiceItem, DirectionItem, PairItem, digest, item_from_json

CHOICE = ChoiceItem(key="1", premise="wet", asks_for="cause", first="rain", second="sun", label="1")
DIRECTION = DirectionItem(
    key="2", first="fire", second="Smoke", sentence="Smoke from a fire.", spans=((13, 17), (0, 5))
)
PAIR = PairItem(key="3", cause="a", effect="b", label="no", tags=("t",), note="n", votes={"no": 2})


@pytest.mark.parametrize("item", [CHOICE, DIRECTION, PAIR])
def test_json_round_trip(item):
    assert item_from_json(json.loads(json.dumps(item.to_json()))) == item


def test_pairs_are_cause_then_effect_in_the_order_of_the_answers():
    assert CHOICE.pairs() == (("rain", "wet"), ("sun", "wet"))
    assert replace(CHOICE, asks_for="effect").pairs() == (("wet", "rain"), ("wet", "sun"))
    assert DIRECTION.pairs() == (("fire", "Smoke"), ("Smoke", "fire"))
    assert PAIR.pairs() == (("a", "b"),)


def test_content_gives_nothing_away():
    assert PAIR.content() == {"cause": "a", "effect": "b"}


def test_pieces_follow_the_sentence():
    assert DIRECTION.pieces() == (("Smoke", "2"), (" from a ", None), ("fire", "1"), (".", None))
    assert replace(DIRECTION, spans=None).pieces() == (("Smoke from a fire.", None),)


def test_the_digest_follows_labels_and_order():
    other = replace(CHOICE, key="9")
    lists = [[CHOICE], [replace(CHOICE, label="2")], [CHOICE, other], [other, CHOICE]]
    assert len({digest(items) for items in lists}) == 4


@pytest.mark.parametrize(
    ("item", "change", "message"),
    [
        (CHOICE, {"label": "yes"}, "must be 1 or 2"),
        (CHOICE, {"asks_for": "why"}, "not cause or effect"),
        (CHOICE, {"second": " "}, "'second' is empty"),
        (PAIR, {"cause": "x" * 10_001}, "the limit is 10,000"),
        (DIRECTION, {"spans": ((0, 5), (13, 17))}, "must mark 'fire' and 'Smoke'"),
    ],
)
def test_an_unsound_item_cannot_be_made(item, change, message):
    with pytest.raises(InputError, match=message):
        replace(item, **change)
