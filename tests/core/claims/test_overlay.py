from contextlib import suppress
from itertools import product

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causalweb.core.claims.concepts import lineage_of
from causalweb.core.claims.overlay import Overlay, resolved
from causalweb.core.errors import InputError

MODIFIERS = ["", "lung ", "skin ", "low ", "lung skin ", "skin lung ", "lung lung "]
CONCEPTS = ["".join(words) for words in product(MODIFIERS, ["cancer", "growth", "rash"])]
STORED = list(map(lineage_of, CONCEPTS))

concepts = st.sampled_from(CONCEPTS)
often = settings(max_examples=300)


@st.composite
def accepted(draw):
    """Joins as staff would come by them: one at a time, and some refused."""
    joins = []
    for join in draw(st.lists(st.tuples(concepts, concepts), min_size=1, max_size=10)):
        with suppress(InputError):
            resolved([*joins, join])
            joins.append(join)
    return joins


def overlay_of(*joins):
    return Overlay(joins=resolved(joins))


@often
@given(accepted(), concepts)
def test_wordings_are_exactly_what_is_read_alike(joins, concept):
    overlay, own = overlay_of(*joins), lineage_of(concept)
    alike = {stored for stored in STORED if overlay.read(stored) == overlay.read(own)}
    assert set(overlay.wordings(own)) & set(STORED) == alike


@often
@given(accepted(), concepts)
def test_roots_find_all_that_is_read_under_a_concept(joins, concept):
    overlay, own = overlay_of(*joins), lineage_of(concept)
    roots, read = tuple(overlay.roots(own)), overlay.read(own)
    assert all(s.startswith(roots) for s in STORED if overlay.read(s).startswith(read))
    assert all(overlay.read(root).startswith(read) for root in roots)


@often
@given(accepted(), concepts)
def test_a_name_leads_to_the_same_page_and_is_final(joins, concept):
    overlay = overlay_of(*joins)
    name = overlay.name(concept)
    assert overlay.read(lineage_of(name)) == overlay.read(lineage_of(concept))
    assert overlay.name(name) == name


@often
@given(accepted(), st.randoms(use_true_random=False))
def test_joins_hold_in_any_order_and_each_can_be_undone(joins, random):
    overlay = overlay_of(*joins)
    assert all(overlay.read(lineage_of(old)) == overlay.read(lineage_of(new)) for old, new in joins)
    shuffled = overlay_of(*random.sample(joins, len(joins)))
    assert list(map(shuffled.read, STORED)) == list(map(overlay.read, STORED))
    resolved(random.sample(joins, len(joins) // 2))


def test_narrower_forms_go_along_unless_they_have_a_join_of_their_own():
    overlay = overlay_of(("growth", "cancer"), ("skin growth", "rash"))
    assert overlay.read(lineage_of("lung growth")) == lineage_of("lung cancer")
    assert overlay.read(lineage_of("skin growth")) == lineage_of("rash")
    assert overlay.read(lineage_of("low growth")) == lineage_of("low growth")
    assert overlay.wordings(lineage_of("skin cancer")) == [lineage_of("skin cancer")]


def test_a_chain_is_read_as_its_end():
    assert resolved([("a", "b"), ("c", "d"), ("b", "c")]) == (("a", "d"), ("c", "d"), ("b", "d"))


@pytest.mark.parametrize(
    ("joins", "message"),
    [
        ([("hair loss", "loss of hair")], "one concept already"),
        ([("growth", "cancer"), ("growth", "rash")], "joined to “cancer” already"),
        ([("growth", "cancer"), ("cancer", "rash"), ("rash", "growth")], "in a circle"),
        ([("cancer", "lung cancer")], "the other way"),
        ([("growth", "cancer"), ("rash", "skin growth")], "narrower form of “growth”"),
        ([("rash", "skin growth"), ("growth", "cancer")], "narrower form of “growth”"),
    ],
)
def test_joins_without_one_reading_are_refused(joins, message):
    with pytest.raises(InputError, match=message):
        resolved(joins)
