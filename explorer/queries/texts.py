"""Someone's own text: the systems' scores for it, and the statements that it would give."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from causalweb.core.errors import InputError, quoted
from causalweb.core.items import ChoiceItem, PairItem
from causalweb.core.network import Edges, Weights, find_edge
from causalweb.core.network.floors import SIGNIFICANT_G2, Floor
from causalweb.core.network.search import Gaps, gaps_in
from causalweb.core.systems import (
    Explanation,
    Prediction,
    TermPair,
    create_system,
    predict,
    text_systems,
)
from causalweb.core.systems.registry import DEFAULT_SYSTEM
from causalweb.core.text import Dropped, Extractor, Statement, default_lexicon, load_cues
from causalweb.core.text.line_breaks import unwrap
from causalweb.evaluation.trying import Trial
from causalweb.networks.counts import counts_of
from causalweb.networks.models import Network
from causalweb.networks.queries import resources_of

Question = ChoiceItem | PairItem

# A summary calls a pair of terms evidence only above this floor, since common words pair by chance.
_CLEAR = Floor(min_count=2, min_g2=SIGNIFICANT_G2)


@dataclass(frozen=True)
class Verdict:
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
    pair: TermPair | None = None

    def __str__(self) -> str:
        return f"{self.headline} {self.reason}"


def question_of(
    *,
    cause: str,
    effect: str,
    premise: str,
    asks_for: Literal["cause", "effect"],
    first: str,
    second: str,
) -> Question:
    if premise and first and second and not (cause or effect):
        return ChoiceItem(key="-", premise=premise, asks_for=asks_for, first=first, second=second)
    if cause and effect and not (premise or first or second):
        return PairItem(key="-", cause=cause, effect=effect)
    raise InputError("Give both cause and effect, or else all of premise, first and second.")


def verdicts(network: Network, question: Question, weights: Weights) -> list[Verdict]:
    resources, found = resources_of(network), []
    for name in text_systems():
        system = create_system(name, resources, weights)
        (said,) = predict(system, [question])
        found.append(Verdict(name, system.title, system.description, said.scores, said.answer))
    return found


def summary(network: Network, question: Question, weights: Weights) -> Summary:
    """What the network's text says to the question, by the default system."""
    system = create_system(DEFAULT_SYSTEM, resources_of(network), weights)
    (said,) = predict(system, [question], explain=True)
    if isinstance(question, ChoiceItem):
        return _choice_summary(network, question, said)
    pairs = said.explanations[0].pairs
    if not pairs:
        reason = "No statement in this network pairs a word of the cause with one of the effect."
        return Summary("No evidence either way.", reason)
    if not (best := _best_attested(network, pairs)):
        reason = "This network pairs their words too seldom to tell a link from chance."
        return Summary("Little evidence either way.", reason)
    reverse = find_edge(counts_of(network), best.effect, best.cause).count
    if reverse > best.count:
        reason = f"{_attested(best)}, but {reverse:,} have them the other way round."
        return Summary(
            "This network’s text links two of their words, mostly in reverse.", reason, best
        )
    return Summary("This network’s text links two of their words.", f"{_attested(best)}.", best)


def _choice_summary(network: Network, question: ChoiceItem, said: Prediction) -> Summary:
    first, second = ({(p.cause, p.effect): p for p in why.pairs} for why in said.explanations)
    if not (first or second):
        reason = "No statement in this network pairs a word of either with one of the premise."
        return Summary("No evidence for either alternative.", reason)
    if first.keys() == second.keys() or not said.answer:
        reason = "It has the same evidence for both."
        return Summary("This network cannot tell the alternatives apart.", reason)
    place, won, lost = ("first", first, second) if said.answer == "1" else ("second", second, first)
    choice = f"the {place} alternative as the {question.asks_for}"
    if best := _best_attested(network, [pair for ends, pair in won.items() if ends not in lost]):
        return Summary(f"This network’s text favours {choice}.", f"{_attested(best)}.", best)
    reason = f"The score favours {choice}, but by no pair of words that is clearly above chance."
    return Summary("Too little evidence to choose.", reason)


def _best_attested(network: Network, pairs: Sequence[TermPair]) -> TermPair | None:
    counts = counts_of(network)
    rows = [(counts.vocabulary.id(p.cause), counts.vocabulary.id(p.effect), p.count) for p in pairs]
    causes, effects, found = np.array(rows, dtype=np.int64).reshape(-1, 3).T
    edges = Edges(counts, causes, effects, found)
    clear = np.flatnonzero(_CLEAR.passes(edges))
    return pairs[clear[edges[clear].g2.argmax()]] if len(clear) else None


def _attested(pair: TermPair) -> str:
    return (
        f"{pair.count:,} statements name “{pair.cause}” in the cause "
        f"and “{pair.effect}” in the effect"
    )


def explain(
    network: Network, question: Question, weights: Weights, system: str
) -> list[Explanation]:
    # Not any system: some are too slow for a page that is open to everyone.
    if system not in text_systems():
        names = ", ".join(text_systems())
        raise InputError(f"{quoted(system)} is no system for free text. Choose from {names}.")
    return create_system(system, resources_of(network), weights).explain(question.pairs())


def reasons(
    network: Network, question: Question, weights: Weights, system: str, trials: Sequence[Trial]
) -> tuple[str, Sequence[Explanation]]:
    """A system's name and its reasons. The default stands in for a slow one that has none yet."""
    if trial := next((trial for trial in trials if trial.system == system), None):
        if trial.prediction:
            return system, trial.prediction.explanations
        system = DEFAULT_SYSTEM
    return system, explain(network, question, weights, system)


def gaps(network: Network, question: Question) -> Gaps:
    """The words that no score of the network can draw on."""
    return gaps_in(counts_of(network), dict.fromkeys(t for pair in question.pairs() for t in pair))


def extract(*, text: str, cues: str) -> tuple[list[Statement], dict[str, int]]:
    """The text's statements, and by reason the number of cue words that gave none."""
    findings = list(_extractor(cues).findings(unwrap(text)))
    dropped = Counter(found.value for found in findings if isinstance(found, Dropped))
    return [found for found in findings if isinstance(found, Statement)], dict(dropped)


@cache
def _extractor(cues: str) -> Extractor:
    return Extractor(load_cues(cues), default_lexicon())
