import pytest
from hypothesis import given
from hypothesis import strategies as st

from causalweb.core.claims.concepts import concept_named, falls_under, gist_in, gist_of, lineage_of
from causalweb.core.claims.lists import Mention, default_list, is_listed
from causalweb.core.text.peoples import names_a_people


@pytest.mark.parametrize(
    ("text", "concept"),
    [
        ("The Heart  Attacks", "heart attack"),
        ("losses of the teeth", "loss of tooth"),
        ("lung_cancers", "lung cancer"),
        ("Vitamin A", "vitamin a"),
        ("Alzheimer’s disease", "alzheimer's disease"),
        *((word, word.lower()) for word in ("diabetes", "measles", "AIDS", "PMS", "stress")),
    ],
)
def test_names(text, concept):
    assert concept_named(text) == concept


@given(st.text(max_size=40))
def test_any_text_gives_a_name_whose_lineage_holds_its_gist_and_falls_under_itself(text):
    concept = concept_named(text)
    assert concept == concept.strip()
    assert gist_in(lineage_of(concept)) == gist_of(concept)
    assert falls_under(concept, concept)


@pytest.mark.parametrize(
    "names",
    [
        ("rain", "heavy rain", "torrential rainfall"),
        ("hair loss", "loss of hair"),
        ("iron deficiency", "lack of iron", "insufficient iron", "too little iron"),
        ("too much salt", "excessive salt intake"),
        ("hypertension", "high blood pressure", "increase in blood pressure"),
        ("alcohol", "alcohol consumption", "use of alcohol"),
    ],
)
def test_wordings_of_one_thing_share_a_gist(names):
    assert len(set(map(gist_of, names))) == 1


@pytest.mark.parametrize(
    ("narrower", "broader", "falls"),
    [
        ("lung cancer", "cancer", True),
        ("cancer of lung", "cancer", True),
        ("lower back pain", "back pain", True),
        ("cancer", "lung cancer", False),
        ("lack of iron", "iron", False),
        ("too much iron", "iron", False),
        ("less stress", "stress", False),
        ("low blood pressure", "blood pressure", False),
        ("quitting smoking", "smoking", False),
        ("quitting cigarette smoking", "quitting cigarette smoking", True),
        ("preventing scurvy", "scurvy", False),
    ],
)
def test_direction_of_change_makes_no_narrower_form(narrower, broader, falls):
    assert falls_under(narrower, broader) is falls


def listed(concept, *rows, limit=100):
    own, names = lineage_of(concept), [name for name, *_ in rows]
    mentions = [
        Mention(own, lineage_of(name), form, is_listed(name), key)
        for form, (name, *keys) in enumerate(rows)
        for key in keys
    ]
    entries = (group.entry(dict(enumerate(names))) for group in default_list(own, mentions, limit))
    return [(entry.concept, entry.documents) for entry in entries]


def test_a_list_counts_a_document_once_over_all_forms():
    rows = ("rain", 1, 1, 2), ("heavy rain", 2, 3), ("monsoon rain", 4), ("dam failure", 5, 5, 5)
    assert listed("flood", *rows) == [("rain", 4), ("dam failure", 1)]


def test_a_form_is_not_put_under_one_that_is_rarer_or_means_something_else():
    rows = ("insulin resistance", 1, 2), ("resistance", 3), ("attack", 4, 5), ("heart attack", 6)
    assert {name for name, _ in listed("death", *rows)} == {
        "insulin resistance",
        "attack",
        "heart attack",
    }


_PHRASES = st.builds(
    "{} {}".format,
    st.sampled_from(["", "heavy", "acid", "low", "heart", "viral"]),
    st.sampled_from(["rain", "attack", "infection", "wind", "frost"]),
).map(str.strip)


@given(st.dictionaries(_PHRASES, st.lists(st.integers(0, 9), min_size=1, max_size=6)))
def test_a_short_list_is_the_start_of_the_whole(documents):
    rows = [(name, *keys) for name, keys in documents.items()]
    whole = listed("flood", *rows)
    assert [count for _, count in whole] == sorted((count for _, count in whole), reverse=True)
    for limit in range(1, 5):
        assert listed("flood", *rows, limit=limit) == whole[:limit]


def test_a_list_leaves_out_the_concepts_own_forms():
    assert listed("poverty", ("war", 3), ("rural poverty", 1, 2)) == [("war", 1)]


def test_peoples_persons_and_what_is_no_answer_are_not_listed():
    names = "jew", "asian immigration", "black people", "banker", "disease", "liver disease", "war"
    assert list(filter(is_listed, names)) == ["liver disease", "war"]


@pytest.mark.parametrize("phrase", ["muslim", "roma", "gypsy", "french invasion", "anti-irish law"])
def test_peoples(phrase):
    assert names_a_people(phrase)


@pytest.mark.parametrize("phrase", ["brother", "nail polish", "black hole", "white blood cell"])
def test_ordinary_words_are_no_peoples(phrase):
    assert not names_a_people(phrase)
