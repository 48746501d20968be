"""Every system on every benchmark, with `starter`: the tables of docs/systems.md and docs/paper.md.

python benchmarks/systems.py table [--only BENCHMARK...] [--systems NAME...] [--sample N]
python benchmarks/systems.py ablation | fit | time

It needs the extra `models`, scikit-learn, and the benchmarks in CAUSALWEB_DATA. Scores are kept in
--cache, so a stopped run goes on where it was, and a test set is scored once. Empty the folder when
a system changes.
"""

import argparse
import hashlib
import os
import pickle
import random
import re
import time
from collections.abc import Sequence
from dataclasses import replace
from functools import cache, cached_property, partial
from pathlib import Path

import numpy as np
import torch
from sklearn.linear_model import LogisticRegression

from causalweb.core.claims.index import LinkIndex
from causalweb.core.evaluation import Evaluation
from causalweb.core.items import AnyItem, DirectionItem, Kind, read_items
from causalweb.core.network import read_network
from causalweb.core.pretrained import TermSpace, load_encoder, load_language_model, prepare_space
from causalweb.core.stats import Estimate, paired_auc_test, paired_test
from causalweb.core.systems import (
    Prediction,
    Resources,
    System,
    create_system,
    default_weights,
    predict,
    system_classes,
)
from causalweb.core.systems.builtin.combined import PARTS
from causalweb.core.text import lexicon_for

STARTER = Path(__file__).parent.parent / "causalweb/networks/data/starter.cwn"
FILES = {
    "copa-dev": "copa/copa-dev.xml",
    "copa-test": "copa/copa-test.xml",
    "balanced-copa": "copa/balanced-copa-dev-all.xml",
    "ecare-dev": "ecare/train.jsonl",
    "semeval": "semeval/TRAIN_FILE.TXT",
    "semeval-920": "semeval/TRAIN_FILE.TXT",
    "conceptnet-dev1": "conceptnet/dev1.txt",
    "conceptnet-dev2": "conceptnet/dev2.txt",
    "conceptnet-train": "conceptnet/train100k.txt.gz",
}
BENCHMARKS = list(FILES)[:-1]
DEVELOPMENT = ("copa-dev", "ecare-dev", "conceptnet-dev1")
TURNED, TURNED_ITEMS = "turned-dev", 150
WITH_LM = ("lm", "combined")
SLOWEST = (*WITH_LM, "instruct")
SAMPLED = ("balanced-copa", "ecare-dev", "semeval", "semeval-920")
TIMED_ITEMS = 32
SAVED_EVERY = 128


def is_development(item: AnyItem) -> bool:
    """Whether an item of e-CARE is in the fifth that systems may be tuned on.

    e-CARE often asks for both the cause and the effect of one pair. The split goes by the words
    of the true pair, so such questions stay together.
    """
    true_pair = item.pairs()[item.label == "2"]
    words = sorted(" ".join(re.findall(r"\w+", text.casefold())) for text in true_pair)
    return int.from_bytes(hashlib.sha256("\n".join(words).encode()).digest()) % 5 == 0


@cache
def items_of(benchmark: str) -> list[AnyItem]:
    if benchmark == TURNED:
        return [item for source in DEVELOPMENT for item in _turned(source)[:TURNED_ITEMS]]
    items = list(read_items(Path(os.environ["CAUSALWEB_DATA"], FILES[benchmark])).items)
    if benchmark == "ecare-dev":
        items = [item for item in items if is_development(item)]
    if benchmark in SAMPLED:
        random.Random(0).shuffle(items)  # so that its first items are a sample
    return items


def _turned(benchmark: str) -> list[AnyItem]:
    """Its true pairs as direction items, since no development set has any."""
    true = [item.pairs()[item.label == "2"] for item in items_of(benchmark) if item.label != "no"]
    return [
        DirectionItem(key=f"{benchmark}-{n}", first=cause, second=effect, label="1")
        for n, (cause, effect) in enumerate(true)
    ]


class Bench:
    def __init__(self, folder: Path, sample: int) -> None:
        self.folder, self.sample = folder, sample
        folder.mkdir(parents=True, exist_ok=True)

    @cached_property
    def resources(self) -> Resources:
        network = read_network(STARTER)
        resources = Resources(
            counts=network,
            lexicon=lexicon_for(network.recipe, network.vocabulary),
            claims=cache(partial(LinkIndex.of, network.links)),
        )
        if not (path := self.folder / "space.npz").exists():
            encoder, start = load_encoder(resources.models.encoder), time.process_time()
            prepare_space(network, encoder).save(path)
            print(f"Preparing starter took {time.process_time() - start:.0f} s of CPU time.")
        return replace(resources, space=TermSpace.load(path))

    def system(self, name: str, kind: Kind = Kind.CHOICE) -> System:
        source = system_classes()[name].learns_from
        resources = replace(self.resources, training=items_of(source) if source else ())
        if name in WITH_LM:
            known = load_language_model(resources.models.lm).known
            for benchmark in (*BENCHMARKS, TURNED):
                scored = self._stored(benchmark, "lm")
                for item in items_of(benchmark):
                    if item.key in scored:
                        known.update(zip(item.pairs(), scored[item.key].scores, strict=True))
        return create_system(name, resources, default_weights(kind))

    def items(self, benchmark: str, name: str) -> list[AnyItem]:
        is_sampled = name in SLOWEST and benchmark in SAMPLED
        items = items_of(benchmark)[: self.sample if is_sampled else None]
        return [i for i in items if benchmark != "semeval-920" or "single-word" in i.tags]

    def evaluation(self, benchmark: str, name: str) -> Evaluation:
        items, scored = self.items(benchmark, name), self._stored(benchmark, name)
        if rest := [item for item in items if item.key not in scored]:
            system = self.system(name, items[0].kind)
            size = SAVED_EVERY if system.is_slow else len(rest)
            for batch in (rest[start : start + size] for start in range(0, len(rest), size)):
                scored |= zip((item.key for item in batch), predict(system, batch), strict=True)
                self._path(benchmark, name).write_bytes(pickle.dumps(scored))
        return Evaluation(items, [scored[item.key] for item in items])

    def scores(self, benchmark: str, name: str, *, like: str = "") -> np.ndarray:
        """A row for each item, or for each that the system `like` answers."""
        found = self.evaluation(benchmark, name).predictions
        return np.array([p.scores for p in found[: len(self.items(benchmark, like or name))]])

    def _stored(self, benchmark: str, name: str) -> dict[str, Prediction]:
        path = self._path(benchmark, name)
        return pickle.loads(path.read_bytes()) if path.exists() else {}

    def _path(self, benchmark: str, name: str) -> Path:
        return self.folder / f"{benchmark.removesuffix('-920')}.{name}.pickle"


def fitted(bench: Bench, columns: Sequence[int]) -> tuple[np.ndarray, np.ndarray]:
    """Weights and means of some of `PARTS`: logistic regression on true pairs minus false ones."""
    gaps, every = [], []
    for benchmark in (*DEVELOPMENT, TURNED):
        items, parts = bench.items(benchmark, "lm"), _parts(bench, benchmark)[..., columns]
        is_first = np.array([item.label in ("1", "yes") for item in items])
        if items[0].kind is Kind.PAIR:
            size = min(is_first.sum(), (~is_first).sum())
            gaps.append(parts[is_first, 0][:size] - parts[~is_first, 0][:size])
        else:
            gaps.append((parts[:, 0] - parts[:, 1]) * np.where(is_first, 1, -1)[:, None])
        every.append(parts.reshape(-1, len(columns)))
    gap = np.concatenate(gaps)
    model = LogisticRegression(fit_intercept=False)
    model.fit(np.r_[gap, -gap] / gap.std(axis=0), np.repeat([1, 0], len(gap)))
    return model.coef_[0] / gap.std(axis=0), np.concatenate(every).mean(axis=0)


def _parts(bench: Bench, benchmark: str) -> np.ndarray:
    """What `Combined.parts` gives, with the stored scores of the models."""
    items = bench.items(benchmark, "lm")
    alike, lm = (bench.scores(benchmark, name, like="lm") for name in ("embedding", "lm"))
    # Stored strengths have a λ of their own for direction, and stored generalised ones have claims.
    word_pairs = replace(bench.resources, claims=None)
    general, strength = (
        np.array(create_system(name, word_pairs).score_items(items))
        for name in ("generalised", "cs")
    )
    return np.stack([alike, general - alike, lm, np.log1p(strength)], axis=-1)


def fit(bench: Bench) -> None:
    for part, weight, usual in zip(PARTS, *fitted(bench, range(len(PARTS))), strict=True):
        print(f'Part("{part.title}", {weight:.3g}, {usual:.3g}),')


def table(bench: Bench, benchmarks: Sequence[str], names: Sequence[str]) -> None:
    _row("System", *benchmarks)
    for name in names:
        kinds = system_classes()[name].kinds
        cells = (
            _points(bench.evaluation(b, name).figures.headline)
            if items_of(b)[0].kind in kinds
            else ""
            for b in benchmarks
        )
        _row(f"`{name}`", *cells)


def ablation(bench: Bench, benchmarks: Sequence[str]) -> None:
    weights, _ = fitted(bench, [0, 2])
    _row("", "Network alone", "generalised − embedding", "No network", "combined − that")
    for benchmark in benchmarks:
        items = bench.items(benchmark, "generalised")
        alike, general = (bench.scores(benchmark, name) for name in ("embedding", "generalised"))
        models = _parts(bench, benchmark)[..., [0, 2]] @ weights
        _row(
            benchmark,
            _points(_judged(items, general - alike).figures.headline),
            _lead(items, general, alike),
            _points(_judged(items, models).figures.headline),
            _lead(items, bench.scores(benchmark, "combined"), models),
        )


def timing(bench: Bench, names: Sequence[str]) -> None:
    warm_up, *items = items_of("copa-dev")[: TIMED_ITEMS + 1]
    for name in names:
        system = bench.system(name)
        if name in WITH_LM:
            load_language_model(bench.resources.models.lm).known.clear()
        predict(system, [warm_up])
        start = time.process_time()
        predict(system, items)
        print(f"{name}: {(time.process_time() - start) / len(items) * 1000:.3g} ms of CPU an item")


def _judged(items: Sequence[AnyItem], scores: np.ndarray) -> Evaluation:
    return Evaluation(items[: len(scores)], [Prediction(tuple(row)) for row in scores.tolist()])


def _lead(items: Sequence[AnyItem], first: np.ndarray, second: np.ndarray) -> str:
    if items[0].kind is Kind.PAIR:
        lead, p = paired_auc_test(first[:, 0], second[:, 0], [i.label == "yes" for i in items])
    else:
        test = paired_test(_judged(items, first).credits, _judged(items, second).credits)
        lead, p = test.difference, test.p_value
    low, high = (100 * end for end in lead.interval)
    return f"{100 * lead.value:+.1f} ({low:.1f} to {high:.1f}), p = {p.value:.2g}"


def _points(estimate: Estimate) -> str:
    interval = " ({:.0f}–{:.0f})".format(*(100 * end for end in estimate.interval or (0, 0)))
    return f"{100 * estimate.value:.1f}{interval if estimate.interval else ''}"


def _row(*cells: str) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)


def main() -> None:
    usable = [name for name, s in system_classes().items() if s.learns_from in ("", *FILES)]
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("job", choices=["table", "ablation", "fit", "time"])
    parser.add_argument("--only", nargs="+", choices=BENCHMARKS, default=BENCHMARKS)
    parser.add_argument("--systems", nargs="+", choices=usable, default=usable)
    parser.add_argument("--sample", type=int, default=300, help="The lm's share of a large set.")
    parser.add_argument("--cache", type=Path, default=Path(".cache/systems"))
    options = parser.parse_args()
    torch.set_num_threads(1)
    bench = Bench(options.cache, options.sample)
    match options.job:
        case "table":
            table(bench, options.only, options.systems)
        case "ablation":
            ablation(bench, options.only)
        case "fit":
            fit(bench)
        case "time":
            timing(bench, options.systems)


if __name__ == "__main__":
    main()
