import random
from collections import Counter

import pytest

from causalweb.core.corpus import harvest
from causalweb.core.errors import InputError
from causalweb.core.text import default_lexicon, load_cues


def window_counts(path, window):
    with harvest([path], cues=load_cues("paper"), window=window) as result:
        assert not list(result.statements())
        assert result.network.recipe["window"] == window
        terms, counts = result.network.vocabulary.terms, result.network.counts
        return {(terms[first], terms[then]): n for (first, then), n in counts.todok().items()}


def test_stop_words_take_up_room_and_lone_marks_do_not(tmp_path):
    (path := tmp_path / "a.txt").write_text("Rain - fell on the roof.\nMud came.")
    assert window_counts(path, 3) == {("rain", "fall"): 1, ("fall", "roof"): 1, ("mud", "come"): 1}


@pytest.mark.parametrize("window", [1, 5, 25])
def test_counts_equal_those_of_a_plain_loop(tmp_path, window):
    choices = random.Random(window).choices
    words = ["rain", "Floods,", "the", "of", "mud", "zzyzx", "wind-blown", "fell"]
    lines = [["Then", *choices(words, k=length), "it."] for length in range(60)]
    (path := tmp_path / "a.txt").write_text("\n".join(map(" ".join, lines)))
    expected = Counter()
    for line in lines:
        terms = [(n, term) for n, word in enumerate(line) for term in default_lexicon().terms(word)]
        for index, (place, first) in enumerate(terms):
            later = (term for n, term in terms[index + 1 :] if n - place <= window)
            expected.update((first, then) for then in later if then != first)
    assert window_counts(path, window) == expected


def test_refusals(tmp_path):
    (path := tmp_path / "a.txt").write_text("Rain.\nMud.")
    with pytest.raises(InputError, match="cannot be 0 words"):
        window_counts(path, 0)
    with pytest.raises(InputError, match="no two terms"):
        window_counts(path, 5)
