from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from causalweb.core.errors import InputError
from causalweb.core.experiments import samples
from causalweb.core.experiments.samples import draw
from causalweb.core.experiments.verb_pairs import verbs_of, with_because
from causalweb.core.text.sentences import sentence_around, split_sentences, trimmed
from tests import planted

SENTENCES = planted.varied("The {who} slept in the {where}.", 60)


def drawn(path, size, seed=0):
    with draw(with_because, [path], size=size, seed=seed) as result:
        return result


@given(st.lists(st.sampled_from(["rain", "Mr.", "fell.", "Why?", "etc.", "It", "•", "3.5", "J."])))
def test_sentences_are_cut_where_a_harvest_cuts_them(words):
    text = " ".join(words)
    places = [place for place, letter in enumerate(text) if letter.isalnum()]
    bounds = dict.fromkeys(sentence_around(text, place, earliest=0) for place in places)
    assert split_sentences(text) == [trimmed(text, *each)[1] for each in bounds]


def test_a_sample_depends_on_its_seed_and_not_on_the_order_of_the_text(tmp_path):
    def sample(lines, size, seed=0):
        return [
            s.text for s in drawn(planted.saved(tmp_path, lines), size, seed).sentences["other"]
        ]

    assert sample(SENTENCES, 5) == sample(SENTENCES[::-1], 5) == sample(SENTENCES, 99)[:5]
    assert sample(SENTENCES, 5) != sample(SENTENCES, 5, seed=1)


def test_repeats_are_counted_however_far_apart_they_stand(tmp_path):
    result = drawn(planted.saved(tmp_path, SENTENCES * 3), 4)
    assert result.found == {"other": 180}
    assert [sentence.times for sentence in result.sentences["other"]] == [3] * 4


def test_context_stays_within_the_paragraph(tmp_path):
    path = planted.saved(tmp_path, ["It was late. I ran because it rained.", "We got home."])
    (sentence,) = drawn(path, 9).sentences["causal"]
    assert (sentence.before, sentence.after) == (("It was late.",), "")


def test_an_endless_sentence_is_passed_over_and_told_of(tmp_path):
    path = planted.saved(tmp_path, ["We ran because " + "it rained and " * 200 + "we left.", "Go."])
    result = drawn(path, 9)
    assert result.found == {"other": 1}
    assert "over 2,000 characters (1)" in str(result.refusal("it has none."))


def test_a_stopped_parse_resumes_and_parses_no_sentence_twice(tmp_path, monkeypatch):
    path, parsed, pipeline = planted.saved(tmp_path, SENTENCES), Counter(), samples.load_pipeline()
    pipe = pipeline.pipe
    monkeypatch.setattr(samples, "_SENTENCES_A_TASK", 20)
    monkeypatch.setattr(pipeline, "pipe", lambda texts, **_: parsed.update(texts) or pipe(texts))

    def run(stop_at):
        def progress(step, done=0, total=None):
            if (step, done) == ("Parsing", stop_at):
                raise KeyboardInterrupt

        options = {"size": 99, "seed": 0, "work_folder": tmp_path / "work", "progress": progress}
        with draw(with_because, [path], **options) as result:
            return result.parse(verbs_of, SENTENCES, "Parsing")

    with pytest.raises(KeyboardInterrupt):
        run(stop_at=2)
    assert len(parsed) == 40
    assert [[verb.lemma for verb in verbs] for verbs in run(stop_at=None)] == [["sleep"]] * 60
    assert parsed == Counter(SENTENCES)
    assert not list((tmp_path / "work").iterdir())


@pytest.mark.parametrize("size", [0, samples.LARGEST_SAMPLE + 1])
def test_a_sample_has_limits(size):
    with pytest.raises(InputError, match="A sample cannot be"):
        drawn("unread.txt", size)
