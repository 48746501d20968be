import json
import random
import string

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from causalweb.core.claims import ClaimExtractor, load_patterns
from causalweb.core.claims.links import Links
from causalweb.core.corpus import extraction, harvest, merge
from causalweb.core.errors import CausalwebError, InputError
from causalweb.core.experiments.events import harvest_events
from causalweb.core.parsing.pipeline import pipeline_name
from tests import planted

LONG = "Smoking causes cancer, as doctors in many countries have known for a very long time."
FACTS = [
    f"{cause} causes {effect}."
    for cause in ("Smoking", "Stress", "Pollution", "Alcohol", "Obesity", "Poverty")
    for effect in ("cancer", "disease", "pain", "anxiety", "damage")
]


@pytest.fixture
def corpus(write):
    planted.need_pipeline()

    def corpus(name, *rows):
        rows = ({"text": row} if isinstance(row, str) else row for row in rows)
        return write(name, "\n".join(map(json.dumps, rows)))

    return corpus


def run(*paths, **options):
    with harvest(paths, claims=True, **options) as result:
        claims = list(result.claims())
        assert list(result.claims()) == claims
        return result.network, result.report, claims


def kept(sentences):
    claims = [("a", "b", "causes", "asserted", 0, (), sentence) for sentence in sentences]
    return [claim[-1] for claim in merge.without_repeats(claims)]


def test_one_pass_gives_both_layers(corpus):
    about = {"id": 7, "title": "Health", "url": "https://example.org/health"}
    text = "Birds sing. Smoking causes cancer. Coffee does not cause cancer."
    path = corpus("a.jsonl", "Vaccines prevent measles.", {"text": text, **about}, text)
    network, report, claims = run(path)
    assert {(c.cause_phrase, c.relation, c.stance, c.sentence, c.document.id) for c in claims} == {
        ("Vaccines", "prevents", "asserted", "Vaccines prevent measles.", "1"),
        ("Smoking", "causes", "asserted", "Smoking causes cancer.", "7"),
        ("Coffee", "causes", "denied", "Coffee does not cause cancer.", "7"),
    }
    assert report.claims == {"asserted": 2, "denied": 1, "asked": 0, "reported": 0}
    assert report.repeated_claims == 2
    assert network.links.digest == Links.from_claims(claims).digest
    with harvest([path]) as quick:
        assert (quick.network.counts != network.counts).nnz == 0
        assert (quick.network.links, quick.report.claims, list(quick.claims())) == (None, {}, [])
    assert network.recipe == quick.network.recipe | {
        "patterns": load_patterns().name,
        "patterns_digest": load_patterns().digest,
        "claim_extractor": ClaimExtractor.version,
        "pipeline": pipeline_name(),
    }


def test_either_layer_is_enough(corpus):
    network, report, _ = run(corpus("a.jsonl", "Vaccines prevent measles."))
    assert (network.counts.nnz, network.links.claim_count, report.statements) == (0, 1, 0)
    network, report, claims = run(corpus("b.jsonl", "If you shout, the baby will cry."))
    assert (report.statements, claims) == (1, [])
    with pytest.raises(InputError, match=r"no claim is asserted \(.*denied claims: 1\)"):
        run(corpus("c.jsonl", "Coffee does not cause cancer."))


def test_a_repeat_is_credited_to_a_url_then_a_title_then_the_first(corpus):
    copies = [
        {"text": LONG.replace("very ", "")},
        {"text": LONG.replace("doctors", "nurses")},
        {"text": LONG + "[3]", "title": "Tobacco"},
        {"text": LONG, "url": "https://example.org/"},
    ]
    for count, credited in (2, "1"), (3, "3"), (4, "4"):
        claims = run(corpus("a.jsonl", *copies[:count]))[2]
        assert [claim.document.id for claim in claims] == [credited]


def test_order_workers_and_memory_change_nothing(corpus, small_batches, monkeypatch):
    rows = [f"{fact} {'Birds sing. ' * 20}" for fact in FACTS]
    a, b = corpus("a.jsonl", *rows[:20]), corpus("b.jsonl", *rows[10:])
    network, report, claims = run(a, b, workers=1)
    assert min(len(claims), 2 * report.repeated_claims) > 10
    monkeypatch.setattr(merge, "_CLAIM_BYTES_A_SHARD_BYTE", 1_000)
    other, *rest = run(b, a, workers=2, memory_mb=1)
    assert (other.links.digest, *rest) == (network.links.digest, report, claims)


def test_shards_are_resumed_only_under_the_same_recipe(corpus, tmp_path, monkeypatch):
    path, work = corpus("a.jsonl", FACTS[0]), tmp_path / "work"
    with pytest.raises(InterruptedError), harvest([path], claims=True, work_folder=work):
        raise InterruptedError
    monkeypatch.setattr(extraction, "_claim_extractor", lambda _: 1 / 0)
    with monkeypatch.context() as later:
        later.setattr(ClaimExtractor, "version", "next")
        with pytest.raises(ZeroDivisionError):
            run(path, work_folder=work)
    assert len(run(path, work_folder=work)[2]) == 1


def test_events_and_claims_go_together(corpus):
    path = corpus("a.jsonl", FACTS[0], "He caught a cold because the room was damp.")
    with harvest_events([path], min_event_count=1, claims=True) as result:
        assert "catch cold" in result.network.vocabulary
        assert len(result.network.links) == len(list(result.claims())) > 0


def test_a_window_gives_no_claims(write):
    with pytest.raises(InputError, match="gives no claims"):
        run(write("a.txt", FACTS[0]), window=5)


def test_a_worker_must_have_the_harvests_pipeline(corpus, monkeypatch):
    def missing():
        raise CausalwebError("Install it.")

    job = extraction.ClaimJob(load_patterns(), "en_core_web_sm-0.1")
    with pytest.raises(CausalwebError, match=r"worker on .* the harvest has en_core_web_sm-0\.1"):
        job([])
    monkeypatch.setattr(extraction, "find_pipeline", missing)
    with pytest.raises(CausalwebError, match=r"worker on .* Install it"):
        job([])


@pytest.mark.parametrize(
    ("first", "second", "is_repeat"),
    [
        ("Smoking causes cancer.", "SMOKING  causes cancer [citation needed]!", True),
        ("Smoking causes 80% of cancer.", "Smoking causes 85 % of cancer (Doll, 1950).", True),
        ("Smoking causes cancer in men.", "Smoking causes cancer in women.", False),
        (LONG, "Also, s" + LONG[1:].replace("time", "while"), True),
        (LONG, "Smoking causes cancer, as scientists first showed in a study of doctors.", False),
    ],
)
def test_which_sentences_are_nearly_the_same(first, second, is_repeat):
    assert kept([first, second]) == [first, second][: 2 - is_repeat]


def test_a_large_link_takes_few_comparisons_and_still_loses_its_repeats(monkeypatch):
    draw, compared, compare = random.Random(0), [], merge._is_among
    sentences = ["".join(draw.choices(string.ascii_lowercase, k=80)) for _ in range(2_000)]
    monkeypatch.setattr(
        merge, "_is_among", lambda one, others: compared.extend(others) or compare(one, others)
    )
    assert kept([*sentences, "so" + sentences[0], sentences[1] + "too"]) == sentences
    assert len(compared) < 100 * len(sentences)


@settings(max_examples=50)
@given(st.lists(st.sampled_from([LONG, LONG[:60]]).flatmap(lambda s: st.text().map(s.__add__))))
def test_a_second_copy_of_every_sentence_changes_nothing(sentences):
    assert kept(sentences + sentences) == kept(sentences) == kept(kept(sentences))
