"""Someone's own text: the systems' scores for it, and the statements that it would give."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from typing import Self

import numpy as np
from numpy.typing import NDArray

from causalweb.core.errors import InputError, quoted
from causalweb.core.items import ChoiceItem, PairItem
from causalweb.core.network import Edge, Edges, Weights, find_edge, pair_counts
from causalweb.core.network.counts import Floats, Integers
from causalweb.core.network.floors import SIGNIFICANT_G2, Floor
from causalweb.core.network.search import Gaps, gaps_in
from causalweb.core.systems import (
    Explanation,
    TermPair,
    create_system,
    predict,
    text_systems,
)
from causalweb.core.systems.builtin.term_pairs import TermwiseSystem
from causalweb.core.systems.registry import DEFAULT_SYSTEM
from causalweb.core.text import Dropped, Extractor, Statement, default_lexicon, load_cues
from causalweb.core.text.line_breaks import unwrap
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Network
from causalweb.networks.queries import resources_of
from causalweb.systems.trials import Trial

TextItem = ChoiceItem | PairItem

# A summary calls a pair of terms evidence only above this floor, since common words pair by chance.
_CLEAR = Floor(min_count=2, min_g2=SIGNIFICANT_G2)
_PAIRS_ON_A_PAGE = 25
_NEGATION = re.compile(
    r"\b(?:no|not|never|nor|neither|none|nothing|nobody|without|cannot|\w+n['’]t)\b", re.IGNORECASE
)


@dataclass(frozen=True)
class SystemScores:
    """A system's score for each alternative. `answer` is "1" or "2" if it prefers one."""

    system: str
    title: str
    description: str
    scores: tuple[float, ...]
    answer: str | None


@dataclass(frozen=True)
class Summary:
    """The answer in plain words. `pair` is the edge that `reason` speaks of."""

    headline: str
    reason: str
    pair: Edge | None = None

    def __str__(self) -> str:
        return f"{self.headline} {self.reason}"


@dataclass(frozen=True)
class Reasons:
    """An `Explanation` whose pairs are arrays, the largest score first.

    Two long texts have tens of thousands of pairs, of which a page or a reply shows few.
    """

    cause_terms: tuple[str, ...]
    effect_terms: tuple[str, ...]
    causes: NDArray[np.object_]
    effects: NDArray[np.object_]
    counts: Integers
    scores: Floats
    note: str = ""

    @classmethod
    def of(cls, why: Explanation) -> Self:
        rows = [(pair.cause, pair.effect, pair.count, pair.score) for pair in why.pairs]
        causes, effects, counts, scores = np.array(rows, dtype=object).reshape(-1, 4).T
        return cls(why.cause_terms, why.effect_terms, causes, effects, counts, scores, why.note)

    @property
    def size(self) -> int:
        return len(self.scores)

    @property
    def first_pairs(self) -> list[TermPair]:
        return self.pairs(slice(_PAIRS_ON_A_PAGE))

    def pairs(self, which: slice | NDArray[np.bool_]) -> list[TermPair]:
        columns = self.causes, self.effects, self.counts, self.scores
        return list(map(TermPair, *(column[which].tolist() for column in columns)))


def scores_of(network: Network, item: TextItem, weights: Weights) -> list[SystemScores]:
    resources, found = resources_of(network), []
    for name in text_systems():
        system = create_system(name, resources, weights)
        (said,) = predict(system, [item])
        found.append(SystemScores(name, system.title, system.description, said.scores, said.answer))
    return found


def summary(network: Network, item: TextItem, weights: Weights) -> Summary:
    """What the network's text says of the item, by the default system.

    A negation is a stop word, so evidence for "rain" must not be given as an answer on "no rain".
    """
    answer = _summary_of_terms(network, item, weights)
    negation = _NEGATION.search(" ".join(chain.from_iterable(item.pairs())))
    if not (answer.pair and negation):
        return answer
    reason = f"They leave out “{negation[0]}”, so their scores are for the texts without it."
    return Summary("Word pairs cannot answer this.", reason)


def _summary_of_terms(network: Network, item: TextItem, weights: Weights) -> Summary:
    found = [edges for _, _, edges in _edges_within(network, item, weights)]
    if isinstance(item, ChoiceItem):
        system = create_system(DEFAULT_SYSTEM, resources_of(network), weights)
        return _choice_summary(item, predict(system, [item])[0].answer, *found)
    if not len(found[0]):
        reason = "No statement in this network pairs a word of the cause with one of the effect."
        return Summary("No evidence either way.", reason)
    if not (best := _best_attested(found[0])):
        reason = "This network pairs their words too seldom to tell a link from chance."
        return Summary("Little evidence either way.", reason)
    reverse = find_edge(counts_of(network), best.effect, best.cause).count
    if reverse > best.count:
        reason = f"{_attested(best)}, but {reverse:,} have them the other way round."
        return Summary(
            "This network’s text links two of their words, mostly in reverse.", reason, best
        )
    return Summary("This network’s text links two of their words.", f"{_attested(best)}.", best)


def _choice_summary(item: ChoiceItem, answer: str | None, first: Edges, second: Edges) -> Summary:
    if not (len(first) or len(second)):
        reason = "No statement in this network pairs a word of either with one of the premise."
        return Summary("No evidence for either alternative.", reason)
    place, won, lost = ("first", first, second) if answer == "1" else ("second", second, first)
    own = won[~np.isin(won.causes << 32 | won.effects, lost.causes << 32 | lost.effects)]
    if not answer or (len(won) == len(lost) and not len(own)):
        reason = "It has the same evidence for both."
        return Summary("This network cannot tell the alternatives apart.", reason)
    choice = f"the {place} alternative as the {item.asks_for}"
    if best := _best_attested(own):
        return Summary(f"This network’s text favours {choice}.", f"{_attested(best)}.", best)
    reason = f"The score favours {choice}, but by no pair of words that is clearly above chance."
    return Summary("Too little evidence to choose.", reason)


def _edges_within(
    network: Network, item: TextItem, weights: Weights
) -> Iterator[tuple[tuple[str, ...], tuple[str, ...], Edges]]:
    """For each of the item's pairs of texts, their terms and the edges between those."""
    counts = counts_of(network)
    for texts in item.pairs():
        cause_terms, effect_terms = map(counts.lexicon.terms, texts)
        ids = (np.fromiter(map(counts.vocabulary.id, t), int) for t in (cause_terms, effect_terms))
        causes, effects = (grid.ravel() for grid in np.meshgrid(*ids, indexing="ij"))
        found = pair_counts(counts, causes, effects)
        yield cause_terms, effect_terms, Edges(counts, causes, effects, found, weights)[found > 0]


def _best_attested(edges: Edges) -> Edge | None:
    clear = _CLEAR.admit(edges)
    return next(iter(clear[np.lexsort((-clear.strength, -clear.g2))[:1]]), None)


def _attested(pair: Edge) -> str:
    return (
        f"{pair.count:,} statements name “{pair.cause}” in the cause "
        f"and “{pair.effect}” in the effect"
    )


def explain(network: Network, item: TextItem, weights: Weights, system: str) -> list[Reasons]:
    # Not any system: some are too slow for a page that is open to everyone.
    if system not in text_systems():
        names = ", ".join(text_systems())
        raise InputError(
            f"{quoted(system)} is no system for free text. Choose from {names}.", field="system"
        )
    chosen = create_system(system, resources_of(network), weights)
    if not isinstance(chosen, TermwiseSystem):
        return list(map(Reasons.of, chosen.explain(item.pairs())))
    found, name = [], counts_of(network).vocabulary.terms.__getitem__
    for cause_terms, effect_terms, edges in _edges_within(network, item, weights):
        sizes = np.array(len(cause_terms)), np.array(len(effect_terms))
        scores = chosen.weigh(edges) / chosen.divisor(*sizes)
        order = np.argsort(-scores, kind="stable")
        edges, scores = edges[order], scores[order]
        causes, effects = (
            np.fromiter(map(name, ids.tolist()), object) for ids in (edges.causes, edges.effects)
        )
        found.append(Reasons(cause_terms, effect_terms, causes, effects, edges.counts, scores))
    return found


def reasons(
    network: Network, item: TextItem, weights: Weights, system: str, trials: Sequence[Trial]
) -> tuple[str, list[Reasons]]:
    """A system's name and its reasons. The default stands in for a slow one that has none yet."""
    if trial := next((trial for trial in trials if trial.system == system), None):
        if trial.prediction:
            return system, list(map(Reasons.of, trial.prediction.explanations))
        system = DEFAULT_SYSTEM
    return system, explain(network, item, weights, system)


def gaps(network: Network, item: TextItem) -> Gaps:
    """The words that no score of the network can draw on."""
    return gaps_in(counts_of(network), dict.fromkeys(t for pair in item.pairs() for t in pair))


def extract(*, text: str, cues: str) -> tuple[list[Statement], dict[str, int]]:
    """The text's statements, and by reason the number of cue words that gave none."""
    findings = list(_extractor(cues).findings(unwrap(text)))
    dropped = Counter(found.value for found in findings if isinstance(found, Dropped))
    return [found for found in findings if isinstance(found, Statement)], dict(dropped)


@cache
def _extractor(cues: str) -> Extractor:
    return Extractor(load_cues(cues), default_lexicon())
