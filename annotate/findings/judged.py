"""Judgments as they are analysed, whether they come from a study or from a file."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
from functools import cached_property

import numpy as np

from causalweb.core import stats
from causalweb.core.stats.confusion import label_groups


class Method(StrEnum):
    MAJORITY = "majority"
    DAWID_SKENE = "dawid-skene"


@dataclass(frozen=True, kw_only=True)
class Options:
    """What a reader can choose: see `serializers.StudyOptionsSerializer`."""

    blind: bool = False
    excluded: bool = False
    unknown: bool = False
    tag: str = ""
    level: str = ""
    consensus: str = Method.MAJORITY
    first: str = ""
    second: str = ""
    seed: int = 0


@dataclass(frozen=True, kw_only=True)
class Judged:
    """`words` puts labels into words, and `settled` has the labels that staff gave to items."""

    name: str
    ratings: stats.Ratings
    level: stats.Level
    options: Options
    words: Mapping[str, str] = field(default_factory=dict)
    settled: Mapping[str, str] = field(default_factory=dict)

    def word(self, label: str) -> str:
        return self.words.get(label, label)

    def texts(self, keys: Iterable[str]) -> dict[str, str]:
        """What these items say, where that is known."""
        return {}

    def tally(self, counts: Mapping[str, int]) -> str:
        if self.is_scale:
            values = np.repeat([float(label) for label in counts], list(counts.values()))
            low, high = np.quantile(values, [0.25, 0.75], method="nearest")
            return f"{len(values):,} ratings, the middle half from {low:g} to {high:g}"
        ranked = sorted(counts, key=lambda label: -counts[label])
        return "; ".join(f"{counts[label]:,} for “{self.word(label)}”" for label in ranked)

    @property
    def is_scale(self) -> bool:
        """On a fine scale, the consensus is a mean rating and not a label."""
        return self.level is not stats.Level.NOMINAL and self.ratings.is_fine_scale

    @cached_property
    def groups(self) -> dict[str, str]:
        return label_groups(self.ratings)

    @cached_property
    def agreement(self) -> stats.Agreement:
        return stats.agreement(self.ratings, level=self.level, seed=self.options.seed)

    @cached_property
    def majority(self) -> stats.Majority:
        return stats.majority(self.ratings)

    @cached_property
    def model(self) -> stats.DawidSkene:
        return stats.dawid_skene(self.ratings)

    @property
    def method(self) -> Method:
        """The majority stands in where Dawid and Skene's model cannot be fitted."""
        modelled = self.options.consensus == Method.DAWID_SKENE and not self.model.reason
        return Method.DAWID_SKENE if modelled else Method.MAJORITY

    @property
    def method_in_words(self) -> str:
        return "the majority" if self.method is Method.MAJORITY else "Dawid and Skene's model"

    @cached_property
    def consensus(self) -> dict[str, str]:
        """The label of each item that staff or the method decided. Ties are left out."""
        picks = self.majority.votes if self.method is Method.MAJORITY else self.model.items
        labels = ((pick.item, self.settled.get(pick.item, pick.label)) for pick in picks)
        return {item: label for item, label in labels if label is not None}
