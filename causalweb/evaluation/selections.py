"""Items chosen by how one or more results fared on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property
from urllib.parse import urlencode

import numpy as np
from numpy.typing import NDArray

from causalweb.core.errors import CausalwebError, InputError, NotFound, quoted
from causalweb.core.items import AnyItem
from causalweb.core.stats import Estimate, paired_auc_test, paired_test
from causalweb.core.systems import Explanation, Prediction
from causalweb.datasets.models import Dataset, Item
from causalweb.datasets.queries import select_items
from causalweb.evaluation import samples
from causalweb.evaluation.models import Result
from causalweb.systems.models import item_digest
from causalweb.systems.predictions import explanations, stored


class Fared(StrEnum):
    """How the results did on an item. It is the parameter `show`."""

    ALL = "all"
    RIGHT = "right"
    WRONG = "wrong"
    TIE = "tie"
    NO_EVIDENCE = "no-evidence"
    SEEN = "seen"
    ONLY_FIRST = "only-first"
    ONLY_SECOND = "only-second"
    DISAGREE = "disagree"


TITLES = {
    Fared.ALL: "All",
    Fared.RIGHT: "Right",
    Fared.WRONG: "Wrong",
    Fared.TIE: "A tie",
    Fared.NO_EVIDENCE: "No evidence",
    Fared.SEEN: "Built from",
    Fared.ONLY_FIRST: "Only A right",
    Fared.ONLY_SECOND: "Only B right",
    Fared.DISAGREE: "Different picks",
}


@dataclass(frozen=True)
class Difference:
    """The first result's lead over another in one measure, "accuracy" or "auc"."""

    other: Result
    measure: str
    difference: Estimate
    p_value: Estimate

    @property
    def in_words(self) -> str:
        if self.difference.value is None:
            return f"no difference can be given, since {self.difference.reason}."
        lead = f"{self.difference:+z.3f} in AUC"
        if self.measure == "accuracy":
            lead = f"{self.difference:+z.1%} points of accuracy".replace("%", "")
        if (p := self.p_value.value) is None:
            return f"{lead}. There is no test, since {self.p_value.reason}."
        verdict = "Chance is an unlikely cause" if p < 0.05 else "That may well be chance"
        return f"{lead}. {verdict} ({'p < 0.001' if p < 0.001 else f'p = {p:.3f}'})."


@dataclass(frozen=True)
class ScoredItem:
    """An item, with the prediction of each result."""

    position: int
    item: AnyItem
    predictions: list[Prediction]

    @property
    def verdicts(self) -> list[tuple[Prediction, str]]:
        """Each prediction with how it fared. A pair's score with no threshold has no verdict."""
        return [(found, self._verdict(found)) for found in self.predictions]

    def _verdict(self, found: Prediction) -> str:
        if found.answer:
            return "right" if found.answer == self.item.label else "wrong"
        if not found.covered:
            return "no evidence"
        return "tie" if found.tied else ""


@dataclass(frozen=True)
class Selection:
    results: Sequence[Result]
    show: str = Fared.ALL
    tag: str = ""

    def __post_init__(self) -> None:
        if len({(result.dataset_id, result.subset) for result in self.results}) > 1:
            raise InputError("Only results on the same items can be compared.")
        if self.show not in self._masks:
            shows = ", ".join(self._masks)
            raise InputError(f"{quoted(self.show)} does not apply here. Show one of: {shows}.")

    @property
    def dataset(self) -> Dataset:
        return self.results[0].dataset

    @cached_property
    def positions(self) -> list[int]:
        return self._all_positions[self._masks[self.show] & self._tagged].tolist()

    @property
    def counts(self) -> dict[str, int]:
        """How many items each `show` that applies would give."""
        return {show: int((mask & self._tagged).sum()) for show, mask in self._masks.items()}

    @property
    def tabs(self) -> list[tuple[str, str, int]]:
        return [(show, TITLES[Fared(show)], count) for show, count in self.counts.items()]

    @property
    def query(self) -> str:
        """The selection as a query string."""
        ids = [result.pk for result in self.results]
        return urlencode({"results": ids, "show": self.show, "tag": self.tag}, doseq=True)

    def differences(self) -> list[Difference]:
        """Paired tests of the first result against each of the others, on the tag's items."""
        first, among, found = self.results[0], self._tagged, []
        for k, other in enumerate(self.results[1:], 1):
            if first.figures.auc:
                yes = np.array([item.label == "yes" for item in self._items])[among]
                ours, theirs = self._first_scores[[0, k]][:, among]
                found.append(Difference(other, "auc", *paired_auc_test(ours, theirs, yes)))
            if _answers(first) and _answers(other):
                test = paired_test(*self._credits[[0, k]][:, among])
                found.append(Difference(other, "accuracy", test.difference, test.p_value))
        return found

    def rows(self, positions: Sequence[int]) -> list[ScoredItem]:
        return [
            ScoredItem(
                position, self._items[place].to_core(), [p[place] for p in self._predictions]
            )
            for position, place in zip(
                positions, np.searchsorted(self._all_positions, positions), strict=True
            )
        ]

    def explained(self, position: int) -> ScoredItem:
        """One item, with each system asked afresh for the reasons behind its stored scores."""
        if position not in self._all_positions:
            raise NotFound(f"The result has no item at position {position}.")
        [row] = self.rows([position])
        predictions = [
            replace(found, explanations=_reasons(result, row.item))
            for result, found in zip(self.results, row.predictions, strict=True)
        ]
        return ScoredItem(position, row.item, predictions)

    def save_as(self, name: str) -> Dataset:
        if not self.positions:
            raise InputError("No item is selected.")
        labels = "; ".join(result.label for result in self.results)
        tagged = f"with the tag {self.tag} " if self.tag else ""
        return samples.dataset_from(
            self.dataset,
            self.dataset.items.filter(position__in=self.positions),
            name=name,
            which=f"{tagged}listed under “{TITLES[Fared(self.show)]}” for {labels}",
        )

    @cached_property
    def _items(self) -> list[Item]:
        return list(select_items(self.dataset, tag=self.results[0].subset).exclude(label=None))

    @cached_property
    def _all_positions(self) -> NDArray[np.integer]:
        return np.array([item.position for item in self._items])

    @cached_property
    def _predictions(self) -> list[list[Prediction]]:
        """For each result, its prediction for each of `_items`."""
        digests = [item_digest(item.key, item.content) for item in self._items]
        found = [(stored(result.system, digests), result.threshold) for result in self.results]
        return [[own[key].at(threshold) for key in digests] for own, threshold in found]

    @cached_property
    def _credits(self) -> NDArray[np.floating]:
        labels = [item.label for item in self._items]
        return np.array([list(map(Prediction.credit, own, labels)) for own in self._predictions])

    @cached_property
    def _first_scores(self) -> NDArray[np.floating]:
        return np.array([[found.scores[0] for found in own] for own in self._predictions])

    @cached_property
    def _tagged(self) -> NDArray[np.bool_]:
        return np.array([not self.tag or self.tag in item.tags for item in self._items])

    @cached_property
    def _masks(self) -> dict[str, NDArray[np.bool_]]:
        right, wrong, first = self._credits == 1, self._credits == 0, self.results[0]
        masks: dict[str, NDArray[np.bool_]] = {Fared.ALL: np.ones(len(self._items), dtype=bool)}
        answering = all(map(_answers, self.results))
        if len(self.results) == 1:
            covered = np.array([found.covered for found in self._predictions[0]])
            if answering:
                masks |= {Fared.RIGHT: right[0], Fared.WRONG: wrong[0]}
            if not first.figures.auc:
                masks[Fared.TIE] = covered & ~right[0] & ~wrong[0]
            masks[Fared.NO_EVIDENCE] = ~covered
            if first.built_from_id:
                masks[Fared.SEEN] = np.isin(self._all_positions, first.seen)
        elif answering:
            if len(self.results) == 2:
                masks[Fared.ONLY_FIRST] = right[0] & ~right[1]
                masks[Fared.ONLY_SECOND] = right[1] & ~right[0]
            masks[Fared.DISAGREE] = right.any(axis=0) & wrong.any(axis=0)
        return masks


def _answers(result: Result) -> bool:
    return result.figures.accuracy.value is not None


def _reasons(result: Result, item: AnyItem) -> tuple[Explanation, ...]:
    try:
        return explanations(result.system, item)
    except CausalwebError:  # it cannot be loaded: answers from a file, or a package that is gone
        return (Explanation(),) * len(item.pairs())
