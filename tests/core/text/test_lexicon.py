import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from causalweb.core.text import Status, default_lexicon
from causalweb.core.text.lexicon import word_spans

lexicon = default_lexicon()


@pytest.mark.parametrize(
    ("word", "term"),
    [
        *[(word, word) for word in ("flooding", "landing", "kidnapping", "smoking", "number")],
        *[(word, word) for word in ("ground", "species", "news", "loss", "clothes", "wound")],
        *[(word, word) for word in ("amount", "empty", "full", "move", "wed", "x-ray", "go")],
        ("Floods", "flood"),
        ("flooded", "flood"),
        ("fell", "fall"),
        ("mice", "mouse"),
        ("men", "man"),
        ("believes", "believe"),
        ("wolves", "wolf"),
        ("bigger", "big"),
        ("dog’s", "dog"),
        ("Café", "cafe"),
        ("ﬂoods", "flood"),
    ],
)
def test_lemma(word, term):
    assert lexicon.terms(word) == (term,)


@pytest.mark.parametrize(
    "text", ["the", "Was", "won't", "CAN’T", "it's", "two", "x", "cm", "1990", "1990s", "zzyx", "…"]
)
def test_not_a_term(text):
    assert lexicon.terms(text) == ()


def test_terms_are_distinct_and_in_order():
    text = "Storms, rain/snow—and a storm-tossed, snow-laden boat (more rain)."
    assert lexicon.terms(text) == ("storm", "rain", "snow", "storm-tossed", "lade", "boat")


def test_words_say_what_became_of_each():
    text = "The  dogs, sadly, blorped!"
    words = lexicon.words(text)
    assert [(word.text, word.lemma, word.status) for word in words] == [
        ("The", "the", "stop word"),
        ("dogs", "dog", "term"),
        ("sadly", "sadly", "term"),
        ("blorped", "blorped", "not in the vocabulary"),
    ]


@given(st.text())
@example("bad \udcff bytes\udcffhere")
@example("!" * 100_000 + " rain")
def test_words_and_terms_agree_on_any_text(text):
    words = lexicon.words(text)
    assert all(text[word.start : word.end] == word.text for word in words)
    found = [word.lemma for word in words if word.status is Status.TERM]
    assert lexicon.terms(text) == tuple(dict.fromkeys(found))


plain_words = st.sampled_from(["rain", "Floods", "WIND", "wed", "cannot", "well", "shell", "ill"])


@pytest.fixture(scope="module")
def tokenizer():
    from spacy.lang.en import English

    tokenizer = English().tokenizer
    # These special cases guess at a lost apostrophe, and so read "wed" as "we'd".
    tokenizer.rules = {text: rule for text, rule in tokenizer.rules.items() if not text.isalpha()}
    return tokenizer


@settings(max_examples=400)
@given(
    opening=st.sampled_from(["", '"', "“", "(", "('", "["]),
    words=st.lists(
        plain_words | st.from_regex("[a-z]{6,9}", fullmatch=True), min_size=1, max_size=3
    ),
    joint=st.sampled_from(["/", "—", "--", ",", "..."]),
    clitic=st.sampled_from(["", "'s", "’s"]),
    closing=st.sampled_from(["", ".", ",", "!", '?"', ").", ";", ".”", "]:"]),
)
def test_prose_is_cut_as_spacy_cuts_it(tokenizer, opening, words, joint, clitic, closing):
    chunk = opening + joint.join(words) + clitic + closing
    theirs = [token.text for token in tokenizer(chunk) if any(map(str.isalpha, token.text))]
    assert [chunk[start:end] for start, end in word_spans(chunk)] == theirs


@pytest.mark.parametrize(
    ("text", "terms"),
    [
        ("rain.The wind[12]", ("rain", "wind")),
        ("https://example.org/rain/wind rain@example.org rain.txt", ()),
        ("cafe\u0301 _storm_", ("cafe", "storm")),
        ("Tom left Germany, and John's jack", ("leave", "jack")),
    ],
)
def test_odd_chunks_and_names(text, terms):
    assert lexicon.terms(text) == terms


def test_parts_of_speech():
    assert lexicon.parts_of_speech("flood") == {"noun", "verb"}
    assert lexicon.parts_of_speech("torrential") == {"adjective"}
    assert lexicon.parts_of_speech("sadly") == {"adverb"}
    assert lexicon.parts_of_speech("zzyx") == frozenset()


def test_texts_find_an_imported_networks_own_terms():
    view = lexicon.within({"flood", "covid-19", "microplastic", "mice", "the"})
    text = "The flooding, COVID-19, microplastics, mice and rain"
    assert view.terms(text) == ("flood", "covid-19", "microplastic", "mice", "rain")


def test_our_own_lemma_wins_where_the_network_has_it():
    assert lexicon.within({"flood", "flooding"}).terms("flooding floods") == ("flooding", "flood")


def test_a_network_of_this_lexicon_reads_as_the_lexicon_does():
    view = lexicon.within({"flood"}, version=lexicon.version)
    assert view.terms("flooding") == ("flooding",)


def test_a_view_finds_terms_of_several_words():
    view = lexicon.within({"smoking", "cancer", "lung cancer", "loss of life", "catch cold"})

    assert view.terms("Smoking brings Lung  Cancers.")[-2:] == ("cancer", "lung cancer")
    assert "loss of life" in view.terms("a great loss of lives")
    assert "catch cold" in view.terms("She caught cold.")
    assert "lung cancer" not in view.terms("It harms the lung. Cancer follows.")
    assert view.term("Lung cancers") == "lung cancer"
    assert view.term("the cancers") == "cancer"
    assert view.term("smoking cancer") is None
