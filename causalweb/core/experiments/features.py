"""What the classifier sees of two clauses (Grivaz 2012, §4.5). A feature's name is for reading."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import product

from causalweb.core.text import Status, default_lexicon

# Pairs grow as the square of a text's length.
MOST_WORDS = 30


@dataclass(frozen=True)
class FeatureSet:
    """Runs of up to `longest` content words in each clause, and perhaps `pairs` across the two.

    With `hypernyms`, each word that has one gives way to it.
    """

    name: str
    longest: int = 0
    pairs: bool = False
    hypernyms: Mapping[str, str] = field(default_factory=dict)

    def of(self, causes: list[str], effects: list[str]) -> set[str]:
        causes, effects = ([self.hypernyms.get(w, w) for w in side] for side in (causes, effects))
        features = {
            f"{role}: {' '.join(words[start : start + length])}"
            for role, words in (("cause", causes), ("effect", effects))
            for length in range(1, self.longest + 1)
            for start in range(len(words) - length + 1)
        }
        if self.pairs:
            features.update(map(" → ".join, product(causes, effects)))
        return features


COMBINED = FeatureSet("word 3-grams and pairs", longest=3, pairs=True)


def feature_sets(unit: str, hypernyms: Mapping[str, str]) -> list[FeatureSet]:
    """The thesis's four, over words or over hypernyms."""
    grams = [FeatureSet(f"{unit} {n}-grams", longest=n, hypernyms=hypernyms) for n in (1, 2, 3)]
    return [*grams, FeatureSet(f"{unit} pairs", pairs=True, hypernyms=hypernyms)]


def content_words(text: str) -> list[str]:
    """The lexicon's terms in order, so that scoring a text takes no parser."""
    words = default_lexicon().words(text)
    return [word.lemma for word in words if word.status is Status.TERM][:MOST_WORDS]
