"""Ordered pairs of verbs in sentences with and without "because" (Grivaz 2012, §4.3 and §4.4)."""

import re
from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, combinations
from typing import TYPE_CHECKING, Any, NamedTuple, Unpack

import numpy as np

from causalweb.core.corpus import Options
from causalweb.core.corpus.sources import Given
from causalweb.core.experiments.samples import Draw, Sentence, draw
from causalweb.core.progress import Progress, silent
from causalweb.core.stats import Estimate, rank_correlation
from causalweb.core.stats.contingency import yules_q

if TYPE_CHECKING:
    from spacy.tokens import Doc

DEFAULT_MIN_COUNT = 10
DEFAULT_SAMPLE = 100_000
EXAMPLES = 3

_BECAUSE = re.compile(r"(?<![^\W_])because(?![^\W_])", re.IGNORECASE)

Lemmas = tuple[str, str]

DEFAULT_TOP = 20

_BAND_STARTS = [0, *(step * 10**power for power in range(10) for step in (1, 2, 5))]


class Verb(NamedTuple):
    lemma: str
    start: int
    end: int


@dataclass(frozen=True)
class Example:
    """`spans` are the (start, end) of the two verbs in the sentence."""

    sentence: str
    source: str
    spans: tuple[tuple[int, int], tuple[int, int]]


@dataclass
class Side:
    """The sentences with "because", or those without: `found` in the corpus, and counted."""

    found: int
    sentences: int = 0
    repeats: int = 0
    pairs: Counter[Lemmas] = field(default_factory=Counter)
    examples: dict[Lemmas, list[Example]] = field(default_factory=lambda: defaultdict(list))

    def add(self, sentence: Sentence, verbs: Sequence[Verb], *, distinct: bool) -> None:
        times = 1 if distinct else sentence.times
        self.sentences += times
        self.repeats += sentence.times - 1
        pairs = {(one.lemma, two.lemma): (one[1:], two[1:]) for one, two in combinations(verbs, 2)}
        for lemmas, spans in pairs.items():
            self.pairs[lemmas] += times
            if len(examples := self.examples[lemmas]) < EXAMPLES:
                examples.append(Example(sentence.text, sentence.source, spans))

    def curve(self) -> list[tuple[int, int]]:
        """Rank against frequency: the first and the last rank of each count."""
        levels = sorted(Counter(self.pairs.values()).items(), reverse=True)
        lasts = accumulate(width for _, width in levels)
        return [
            (rank, count)
            for (count, width), last in zip(levels, lasts, strict=True)
            for rank in sorted({last - width + 1, last})
        ]


@dataclass(frozen=True)
class VerbPair:
    """`causal` sentences have the pair and "because", and `other` ones the pair alone."""

    first: str
    second: str
    causal: int
    other: int
    q: Estimate


@dataclass(frozen=True)
class VerbPairs:
    causal: Side
    other: Side
    recipe: Mapping[str, Any]

    def ranked(self, min_count: int = DEFAULT_MIN_COUNT) -> list[VerbPair]:
        """The pairs in `min_count` or more causal sentences: by Q, and then by that count."""
        causal, other = self.causal, self.other
        pairs = [
            VerbPair(*lemmas, a, c, yules_q(a, causal.sentences - a, c, other.sentences - c))
            for lemmas in sorted(causal.pairs | other.pairs)
            for a, c in [(causal.pairs[lemmas], other.pairs[lemmas])]
            if a >= min_count
        ]
        return sorted(pairs, key=lambda pair: (-(pair.q.value or 0), -pair.causal))

    @property
    def baseline(self) -> float | None:
        """The Q of a rare pair that takes the same share of all pairs on both sides.

        It is above 0 in most text, because a sentence with "because" has more verbs than others.
        """
        causal, other = (side.pairs.total() / side.sentences for side in (self.causal, self.other))
        return (causal - other) / (causal + other) if causal + other else None


def count_verb_pairs(
    paths: Iterable[Given],
    *,
    sample: int = DEFAULT_SAMPLE,
    seed: int = 0,
    distinct: bool = True,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> VerbPairs:
    """Count in up to `sample` sentences of each side. With `distinct`, a repeat counts once.

    Q depends on the odds within each side alone, so the sides may be sampled at different rates.
    """
    with draw(with_because, paths, size=sample, seed=seed, progress=progress, **options) as drawn:
        if drawn.found["causal"] and drawn.found["other"]:
            causal = _side(drawn, "causal", 'Parsing sentences with "because"', distinct)
            other = _side(drawn, "other", "Parsing the other sentences", distinct)
            return VerbPairs(causal, other, drawn.recipe | {"distinct": distinct})
    raise drawn.refusal(
        f'{"every" if drawn.found["causal"] else "no"} sentence has "because", so there is '
        "nothing to compare. Give running English text, with sentences of both sorts."
    )


def with_because(sentence: str) -> str:
    return "causal" if "because" in sentence.lower() and _BECAUSE.search(sentence) else "other"


def verbs_of(doc: "Doc") -> list[Verb]:
    """The main verbs of a parse, without auxiliaries and the copula."""
    return [
        Verb(token.lemma_.lower(), token.idx, token.idx + len(token))
        for token in doc
        if token.pos_ == "VERB" and token.lemma_.isalpha()
    ]


@dataclass(frozen=True)
class Band:
    """The pairs with `least` to `most` causal sentences. `quartiles` are those of their Q.

    `above` and `below` count the pairs whose whole interval is on that side of 0.
    """

    least: int
    most: int
    pairs: int
    quartiles: tuple[float, ...]
    above: int
    below: int


@dataclass(frozen=True)
class Trend:
    """`correlation` is Spearman's, of the causal count with Q's distance from 0."""

    bands: list[Band]
    correlation: Estimate


@dataclass(frozen=True)
class Overlap:
    """How two corpora's rankings agree.

    Of the first's `top` pairs, `shared` are among the other's top too, and `ranked` counts those
    that it ranks at all. `correlation` is Spearman's, of Q over all pairs that both rank.
    """

    top: int
    shared: list[Lemmas]
    ranked: int
    correlation: Estimate


def trend(pairs: Sequence[VerbPair]) -> Trend:
    """How Q goes with the causal count, in bands of that count."""
    known = [(pair.causal, pair.q) for pair in pairs if pair.q.value is not None]
    banded = defaultdict(list)
    for count, q in known:
        banded[bisect_right(_BAND_STARTS, count) - 1].append((count, q))
    sizes = [abs(q.value or 0) for _, q in known]
    return Trend(
        [_band(banded[place]) for place in sorted(banded)],
        rank_correlation([count for count, _ in known], sizes),
    )


def overlap(
    ours: Sequence[VerbPair], theirs: Sequence[VerbPair], top: int = DEFAULT_TOP
) -> Overlap:
    """Compare two lists of pairs, each of which is ranked already."""
    one, other = (
        {(p.first, p.second): p.q.value for p in pairs if p.q.value is not None}
        for pairs in (ours, theirs)
    )
    best, their_best = list(one)[:top], list(other)[:top]
    both = [lemmas for lemmas in one if lemmas in other]
    return Overlap(
        len(best),
        [lemmas for lemmas in best if lemmas in their_best],
        sum(lemmas in other for lemmas in best),
        rank_correlation([one[lemmas] for lemmas in both], [other[lemmas] for lemmas in both]),
    )


def _side(drawn: Draw, kind: str, step: str, distinct: bool) -> Side:
    side, sentences = Side(drawn.found[kind]), drawn.sentences[kind]
    parses = drawn.parse(verbs_of, [sentence.text for sentence in sentences], step)
    for sentence, verbs in zip(sentences, parses, strict=True):
        side.add(sentence, verbs, distinct=distinct)
    return side


def _band(members: Sequence[tuple[int, Estimate]]) -> Band:
    counts = [count for count, _ in members]
    values = np.array([q.value for _, q in members])
    lows, highs = np.array([q.interval for _, q in members]).T
    quartiles = tuple(np.quantile(values, [0.25, 0.5, 0.75]).tolist())
    above, below = int((lows > 0).sum()), int((highs < 0).sum())
    return Band(min(counts), max(counts), len(members), quartiles, above, below)
