"""Items chosen by how one or more results fared on them."""

from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from urllib.parse import urlencode

import numpy as np
from django.db.models import TextChoices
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


class Fared(TextChoices):
    """How the results did on an item. It is the parameter `show`."""

    ALL = "all", "All"
    RIGHT = "right", "Right"
    WRONG = "wrong", "Wrong"
    TIE = "tie", "A tie"
    NO_EVIDENCE = "no-evidence", "No evidence"
    SEEN = "seen", "Seen in training"
    ONLY_FIRST = "only-first", "Only A right"
    ONLY_SECOND = "only-second", "Only B right"
    DISAGREE = "disagree", "Different picks"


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

    stored: Item
    predictions: list[Prediction]

    @cached_property
    def item(self) -> AnyItem:
        return self.stored.to_core()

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
    results: list[Result]
    show: str = Fared.ALL
    tag: str = ""

    def __post_init__(self) -> None:
        if len({(result.dataset_id, result.subset) for result in self.results}) > 1:
            raise InputError("Only results on the same items can be compared.", field="results")
        if self.show not in self._masks:
            shows = ", ".join(self._masks)
            raise InputError(
                f"{quoted(self.show)} does not apply here. Show one of: {shows}.", field="show"
            )

    @property
    def dataset(self) -> Dataset:
        return self.results[0].dataset

    @cached_property
    def rows(self) -> list[ScoredItem]:
        return list(compress(self._all, self._masks[self.show] & self._tagged))

    @property
    def positions(self) -> list[int]:
        return [row.stored.position for row in self.rows]

    @property
    def counts(self) -> dict[str, int]:
        """How many items each `show` that applies would give."""
        return {show: int((mask & self._tagged).sum()) for show, mask in self._masks.items()}

    @property
    def tabs(self) -> list[tuple[str, str, int]]:
        return [(show, Fared(show).label, count) for show, count in self.counts.items()]

    @property
    def query(self) -> str:
        """The selection as a query string."""
        ids = [result.pk for result in self.results]
        return urlencode({"results": ids, "show": self.show, "tag": self.tag}, doseq=True)

    def differences(self) -> list[Difference]:
        """Paired tests of the first result against each of the others, on the tag's items."""
        first, rows, found = self.results[0], list(compress(self._all, self._tagged)), []
        for k, other in enumerate(self.results[1:], 1):
            if first.figures.auc:
                yes = np.array([row.stored.label == "yes" for row in rows], dtype=bool)
                ours, theirs = ([row.predictions[n].scores[0] for row in rows] for n in (0, k))
                found.append(Difference(other, "auc", *paired_auc_test(ours, theirs, yes)))
            if _answers(first) and _answers(other):
                test = paired_test(*self._credits[[0, k]][:, self._tagged])
                found.append(Difference(other, "accuracy", test.difference, test.p_value))
        return found

    def explained(self, position: int) -> ScoredItem:
        """One item, with each system asked afresh for the reasons behind its stored scores."""
        if not (row := next((row for row in self._all if row.stored.position == position), None)):
            raise NotFound(f"The result has no item at position {position}.")
        predictions = [
            replace(found, explanations=_reasons(result, row.item))
            for result, found in zip(self.results, row.predictions, strict=True)
        ]
        return replace(row, predictions=predictions)

    def save_as(self, name: str) -> Dataset:
        if not self.rows:
            raise InputError("No item is selected.")
        labels = "; ".join(result.label for result in self.results)
        tagged = f"with the tag {self.tag} " if self.tag else ""
        return samples.dataset_from(
            self.dataset,
            self.dataset.items.filter(position__in=self.positions),
            name=name,
            which=f"{tagged}listed under “{Fared(self.show).label}” for {labels}",
        )

    @cached_property
    def _all(self) -> list[ScoredItem]:
        items = select_items(self.dataset, tag=self.results[0].subset).exclude(label=None)
        digests = [item_digest(item.key, item.content) for item in items]
        found = [(stored(result.system, digests), result.threshold) for result in self.results]
        return [
            ScoredItem(item, [own[digest].at(threshold) for own, threshold in found])
            for item, digest in zip(items, digests, strict=True)
        ]

    @cached_property
    def _credits(self) -> NDArray[np.floating]:
        """A row for each result, and a column for each item."""
        return np.array([[p.credit(r.stored.label) for p in r.predictions] for r in self._all]).T

    @cached_property
    def _tagged(self) -> NDArray[np.bool_]:
        return np.array([not self.tag or self.tag in row.stored.tags for row in self._all])

    @cached_property
    def _masks(self) -> dict[str, NDArray[np.bool_]]:
        right, wrong, first = self._credits == 1, self._credits == 0, self.results[0]
        masks: dict[str, NDArray[np.bool_]] = {Fared.ALL: np.ones(len(self._all), dtype=bool)}
        answering = all(map(_answers, self.results))
        if len(self.results) == 1:
            covered = np.array([row.predictions[0].covered for row in self._all])
            if answering:
                masks |= {Fared.RIGHT: right[0], Fared.WRONG: wrong[0]}
            if not first.figures.auc:
                masks[Fared.TIE] = covered & ~right[0] & ~wrong[0]
            masks[Fared.NO_EVIDENCE] = ~covered
            if first.built_from_id or first.seen:
                masks[Fared.SEEN] = np.isin([row.stored.position for row in self._all], first.seen)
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
