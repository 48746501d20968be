"""The classifier's experiment: examples from a corpus, and each feature set held against chance."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import chain, starmap
from typing import Any, Unpack

from causalweb.core.classifier import (
    COMBINED,
    HELD_OUT,
    LEAST_OF_EACH,
    Classifier,
    Examples,
    FeatureSet,
    feature_sets,
    part_at,
)
from causalweb.core.corpus import Options
from causalweb.core.corpus.sources import Given
from causalweb.core.experiments.clauses import ByConnective, clause_pairs
from causalweb.core.experiments.samples import Draw, draw
from causalweb.core.items import AnyItem, PairItem
from causalweb.core.progress import Progress, silent
from causalweb.core.stats import Estimate, accuracy
from causalweb.core.systems import Prediction

DEFAULT_SAMPLE = 25_000

_LABELS = {"because": "yes", "but": "no"}
_FEATURES_KEPT = 10


@dataclass(frozen=True)
class FeatureTrial:
    """One feature set's accuracy, where chance is ½, and its heaviest features for each word.

    It has evidence for `covered` of the questions, and `ties` of them earn half a point.
    """

    features: str
    rounds: int
    held_out: Estimate
    questions: Estimate
    covered: int = 0
    ties: int = 0
    for_because: Sequence[tuple[str, float]] = ()
    for_but: Sequence[tuple[str, float]] = ()


def gather_examples(
    paths: Iterable[Given],
    *,
    sample: int = DEFAULT_SAMPLE,
    seed: int = 0,
    progress: Progress = silent,
    **options: Unpack[Options],
) -> tuple[list[PairItem], dict[str, Any]]:
    """As many clause pairs for "because" (yes) as for "but" (no), by turns, and their recipe.

    The clause after the connective is the item's cause, and the one before it the effect.
    """
    sorter = ByConnective(tuple(_LABELS))
    with draw(sorter, paths, size=sample, seed=seed, progress=progress, **options) as drawn:
        found = {word: len(drawn.sentences[word]) for word in _LABELS}
        if min(found.values()) >= LEAST_OF_EACH:
            pairs = {word: _distinct_pairs(drawn, word) for word in _LABELS}
            found = {word: len(own) for word, own in pairs.items()}
    if min(found.values()) < LEAST_OF_EACH:
        raise drawn.refusal(
            f"there is too little text to train on. It takes {LEAST_OF_EACH} distinct sentences "
            'in which "because" links two clauses, and as many with "but", and there are at most '
            "{because:,} and {but:,}. Give more text, or a larger sample.".format(**found)
        )
    by_turns = chain.from_iterable(zip(*pairs.values(), strict=False))
    items = [
        PairItem(key=str(n + 1), cause=cause, effect=effect, label=label, tags=(part_at(n),))
        for n, (cause, effect, label) in enumerate(by_turns)
    ]
    return items, drawn.recipe


def try_feature_sets(
    items: Sequence[AnyItem],
    *,
    hypernyms: Mapping[str, str] | None = None,
    questions: Sequence[AnyItem] = (),
    progress: Progress = silent,
) -> list[FeatureTrial]:
    """Train with each feature set. `questions` are labelled choice items, such as COPA's."""
    examples = Examples.of(items)
    trials: list[FeatureTrial] = []
    over_hypernyms = feature_sets("hypernym", hypernyms or {})
    sets = [*feature_sets("word", {}), COMBINED, *over_hypernyms]
    for features in sets:
        progress("Training with each feature set", len(trials), len(sets))
        if hypernyms is None and features in over_hypernyms:
            unavailable = Estimate.undefined("there is no WordNet folder")
            trials.append(FeatureTrial(features.name, 0, unavailable, unavailable))
        else:
            trials.append(_trial(features, examples, questions))
    return trials


def _distinct_pairs(drawn: Draw, word: str) -> list[tuple[str, str, str]]:
    pairs = ((second, first, _LABELS[word]) for _, first, second in clause_pairs(drawn, word))
    return list(dict.fromkeys(pairs))


def _trial(features: FeatureSet, examples: Examples, questions: Sequence[AnyItem]) -> FeatureTrial:
    classifier = Classifier.train(features, examples)
    stumps = classifier.stumps
    held_out = [
        (stumps.bias + stumps.score(own) > 0) == yes
        for own, yes in examples.seen_as(features, HELD_OUT)
    ]
    said = [Prediction(tuple(starmap(classifier.score, item.pairs()))) for item in questions]
    heaviest = stumps.reasons(stumps.weights)
    return FeatureTrial(
        features.name,
        stumps.rounds,
        accuracy(held_out),
        accuracy([own.credit(item.label) for own, item in zip(said, questions, strict=True)]),
        covered=sum(own.covered for own in said),
        ties=sum(own.tied for own in said),
        for_because=[reason for reason in heaviest if reason[1] > 0][:_FEATURES_KEPT],
        for_but=[reason for reason in heaviest if reason[1] < 0][:_FEATURES_KEPT],
    )
