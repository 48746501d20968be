"""How fast text becomes statements, and a corpus a network.

python benchmarks/harvest.py CORPUS... [--cues paper] [--workers K] [--save FILE.cwn]
"""

import argparse
import os
import resource
import sys
import time
from collections import deque
from collections.abc import Iterable
from dataclasses import replace
from itertools import islice
from pathlib import Path

from causalweb.core.corpus import harvest
from causalweb.core.corpus.readers import read_batches
from causalweb.core.corpus.sources import find_sources
from causalweb.core.network import write_network
from causalweb.core.text import CueSet, Extractor, default_lexicon, load_cues

HOSTILE = {
    "no full stop": "rain causes floods and ",
    "cues in every word": "if " * 600 + "so. ",
    "nothing but stops": "e.g. a. ",
    "one endless word": "causes!(",
}


def cpu_seconds(work: Iterable[object]) -> float:
    start = time.process_time()
    deque(work, maxlen=0)
    return time.process_time() - start


def peak_megabytes(who: int) -> float:
    return resource.getrusage(who).ru_maxrss / (1e6 if sys.platform == "darwin" else 1e3)


def whole_harvest(paths: list[Path], cues: CueSet, workers: int | None, save: Path | None) -> None:
    start = time.perf_counter()
    with harvest(paths, cues=cues, workers=workers) as result:
        seconds = time.perf_counter() - start
        network, report = result.network, result.report
        print(f"harvest: {seconds:.1f} s at load average {os.getloadavg()[0]:.1f}")
        times = os.times()
        print(f"  CPU: {times.user:.1f} s here, {times.children_user:.1f} s in workers")
        here, worker = map(peak_megabytes, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
        print(f"  peak memory: {here:.0f} MB here, {worker:.0f} MB in the largest worker")
        print(f"  reading the statements back: {cpu_seconds(result.statements()):.1f} s")
    print(f"  {len(network.vocabulary.terms):,} terms, {network.counts.nnz:,} edges")
    print(f"  {report}\n  digest {network.digest}")
    if save:
        write_network(replace(network, groups={}), save)


def against_spacy(paths: list[Path], cues: CueSet) -> None:
    """One core, over the first megabyte of each file: with empty caches, and then again."""
    from spacy.lang.en import English
    from spacy.matcher import PhraseMatcher

    texts = [
        next(read_batches(source.path)).documents[0] for source in islice(find_sources(paths), 10)
    ]
    lines = [line for text in texts for line in text.splitlines()]
    extractor = Extractor(cues, default_lexicon())
    nlp = English()
    matcher = PhraseMatcher(nlp.vocab, attr="LOWER")
    matcher.add("cue", [nlp(wording.words) for cue in cues.cues for wording in cue.wordings()])
    for state in ("cold", "warm"):
        ours = cpu_seconds(found for text in texts for found in extractor.statements(text))
        theirs = cpu_seconds(map(matcher, nlp.tokenizer.pipe(lines)))
        rate = sum(map(len, texts)) / ours / 1e6
        print(f"statements, {state}: {rate:.1f} MB/s, {theirs / ours:.1f} times spaCy's matching")


def on_hostile_text(cues: CueSet) -> None:
    extractor = Extractor(cues, default_lexicon())
    for name, unit in HOSTILE.items():
        texts = (unit * (size // len(unit)) for size in (250_000, 1_000_000))
        quarter, whole = (cpu_seconds(extractor.statements(text)) for text in texts)
        print(f"{name}: {whole:.2f} s for 1 MB, {whole / quarter:.1f} times a quarter of it")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--cues", type=load_cues, default="paper")
    parser.add_argument("--workers", type=int)
    parser.add_argument("--save", type=Path, help="write the network here, counts only")
    options = parser.parse_args()
    whole_harvest(options.paths, options.cues, options.workers, options.save)
    against_spacy(options.paths, options.cues)
    on_hostile_text(options.cues)


if __name__ == "__main__":
    main()
