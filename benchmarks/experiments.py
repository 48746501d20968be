"""The three negative findings of the sources, put to the test, and the speed of the parse.

python benchmarks/experiments.py DATA {verb-pairs,classifier,events,speed} [--workers K]
"""

import argparse
import tempfile
import time
from collections import deque
from collections.abc import Callable, Sequence
from pathlib import Path

import numpy as np

from causalweb.core.corpus import harvest
from causalweb.core.evaluation import evaluate
from causalweb.core.experiments.events import harvest_events
from causalweb.core.experiments.hypernyms import DEBIAN_WORDNET, read_hypernyms
from causalweb.core.experiments.samples import BATCH_SENTENCES, draw
from causalweb.core.experiments.trials import gather_examples, try_feature_sets
from causalweb.core.experiments.verb_pairs import VerbPairs, count_verb_pairs, trend, with_because
from causalweb.core.items import AnyItem, read_items
from causalweb.core.network import Network
from causalweb.core.parsing.pipeline import load_pipeline
from causalweb.core.stats import paired_test
from causalweb.core.systems import Resources, create_system
from causalweb.core.text import lexicon_for

QUESTIONS = ("copa/copa-dev.xml", "copa/copa-test.xml", "ecare/train.jsonl")


def report_verb_pairs(found: VerbPairs) -> None:
    for name, side in (("with because", found.causal), ("without", found.other)):
        once = sum(count == 1 for count in side.pairs.values()) / len(side.pairs)
        print(f"{name}: {side.sentences:,} of {side.found:,} sentences, {len(side.pairs):,} pairs,")
        print(f"  {side.pairs.total() / side.sentences:.2f} a sentence, {once:.1%} seen once")
    pairs = found.ranked()
    print(f"{len(pairs):,} pairs ranked; baseline Q {found.baseline:.2f}")
    for band in (tendency := trend(pairs)).bands:
        print(f"  {band.least} to {band.most}: {band.pairs} pairs, quartiles of Q", end=" ")
        print(f"{np.round(band.quartiles, 2)}, {band.above} above 0 and {band.below} below")
    print(f"count against the size of Q: {tendency.correlation:.2f}")
    print("top:", ", ".join(f"{p.first} {p.second} ({p.causal}, {p.other})" for p in pairs[:10]))


def report_classifier(items: Sequence[AnyItem], data: Path) -> None:
    print(f"{len(items):,} examples")
    questions, hypernyms = read_items(data / QUESTIONS[1]).items, read_hypernyms(DEBIAN_WORDNET)
    for trial in try_feature_sets(items, hypernyms=hypernyms, questions=questions):
        print(f"{trial.features}: {trial.rounds} rounds, held out {trial.held_out:.1%}", end=" ")
        print(f"of {trial.held_out.n:,}, COPA test {trial.questions:.1%}", end=", ")
        print(f"{trial.covered} covered, {trial.ties} ties")


def report_events(terms: Network, events: Network, data: Path) -> None:
    recipe, cells = events.recipe, events.counts.tocoo()
    print(
        f"{len(recipe['events']):,} events, each in",
        "{min_event_count} of {parsed:,}".format(**recipe),
    )
    for name, network in (("terms", terms), ("events", events)):
        counts = network.counts
        print(f"{name}: {len(network.vocabulary):,} terms, {counts.nnz:,} edges", end=", ")
        print(f"mean count {counts.data.mean():.2f}")
    is_event = np.array([" " in term for term in events.vocabulary])
    own = cells.data[is_event[cells.row] | is_event[cells.col]]
    print(f"{len(own):,} edges have an event, with a mean count of {own.mean():.2f}")
    for file in QUESTIONS:
        items, scored = read_items(data / file).items, []
        for network in (events, terms):
            lexicon = lexicon_for(network.recipe, network.vocabulary)
            scored.append(
                evaluate(create_system("cs", Resources(counts=network, lexicon=lexicon)), items)
            )
        print(f"{file}, {len(items):,} items")
        for name, each in zip(("events", "terms"), scored, strict=True):
            print(
                f"  {name}: {each.figures.accuracy:.1%}, {each.figures.covered:,} covered", end=", "
            )
            print(f"{each.figures.ties:,} ties")
        test = paired_test(*(each.credits for each in scored))
        print(f"  events minus terms: {test.difference:.2%}, p {test.p_value:.2g}")


def report_speed(corpus: Path, workers: int, size: int) -> None:
    """A whole count, from reading its file to ranking, against spaCy's parse of that text alone."""
    with draw(with_because, [corpus], size=size // 2, seed=0) as drawn:
        texts = [sentence.text for own in drawn.sentences.values() for sentence in own]

    def rate(work: Callable[[], object]) -> float:
        load_pipeline.cache_clear()  # so that neither finds the other's words in spaCy's caches
        load_pipeline()
        clock = time.process_time if workers == 1 else time.perf_counter
        start = clock()
        work()
        return len(texts) / (clock() - start)

    with tempfile.TemporaryDirectory() as folder:
        (file := Path(folder, "sample.txt")).write_text("\n\n".join(texts), encoding="utf-8")
        ours = rate(lambda: count_verb_pairs([file], workers=workers).ranked())
    options = {"batch_size": BATCH_SENTENCES, "n_process": workers}
    theirs = rate(lambda: deque(load_pipeline().pipe(texts, **options), maxlen=0))
    print(f"{len(texts):,} sentences: {ours:.0f} a second, and nlp.pipe {theirs:.0f}")
    print(f"ours is {ours / theirs:.0%} of spaCy's")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of corpora and benchmarks")
    parser.add_argument("part", choices=["verb-pairs", "classifier", "events", "speed"])
    parser.add_argument("--workers", type=int)
    parser.add_argument("--sentences", type=int, default=30_000, help="how many to time")
    options = parser.parse_args()
    corpus, workers = options.data / "corpus" / "whole", options.workers
    # One source, or the classifier could tell the two connectives apart by their genre.
    wikipedia = corpus / "simplewiki.txt.zst"
    match options.part:
        case "verb-pairs":
            report_verb_pairs(count_verb_pairs([corpus], distinct=True, workers=workers))
        case "classifier":
            report_classifier(gather_examples([wikipedia], workers=workers)[0], options.data)
        case "events":
            with (
                harvest([corpus], workers=workers) as terms,
                harvest_events([corpus], workers=workers) as events,
            ):
                report_events(terms.network, events.network, options.data)
        case "speed":
            report_speed(wikipedia, workers or 1, options.sentences)


if __name__ == "__main__":
    main()
