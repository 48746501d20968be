from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from causalweb.core.errors import InputError
from causalweb.core.evaluation.figures import Figures
from causalweb.core.evaluation.shared_terms import without_shared_terms
from causalweb.core.items import AnyItem
from causalweb.core.progress import Progress, silent
from causalweb.core.systems import Prediction, System, predict


@dataclass(frozen=True)
class Evaluation:
    """Labelled items, and a system's prediction for each."""

    items: Sequence[AnyItem]
    predictions: Sequence[Prediction]

    @cached_property
    def figures(self) -> Figures:
        return Figures.of(self.predictions, [item.label for item in self.items])

    @property
    def credits(self) -> list[float]:
        """What each item earns, as `stats.paired_test` takes it."""
        return [p.credit(item.label) for p, item in zip(self.predictions, self.items, strict=True)]

    def by_tag(self, *, limit: int = 20) -> dict[str, Figures]:
        """The figures for the items of each of the commonest tags."""
        places = defaultdict(list)
        for place, item in enumerate(self.items):
            for tag in item.tags:
                places[tag].append(place)
        commonest = sorted(places, key=lambda tag: (-len(places[tag]), tag))[:limit]
        return {tag: self._figures_at(places[tag]) for tag in sorted(commonest)}

    def _figures_at(self, places: list[int]) -> Figures:
        predictions = [self.predictions[place] for place in places]
        return Figures.of(predictions, [self.items[place].label for place in places])


def evaluate(
    system: System,
    items: Sequence[AnyItem],
    *,
    drop_shared: bool = False,
    threshold: float | None = None,
    progress: Progress = silent,
) -> Evaluation:
    """Score the items that have a gold label. A `threshold` gives pair items an accuracy."""
    labelled = [item for item in items if item.label is not None]
    if not labelled:
        raise InputError("None of the items has a gold label to hold a system against.")
    if len(kinds := {item.kind.value for item in labelled}) > 1:
        raise InputError(f"Evaluate one kind of item at a time, not {' and '.join(sorted(kinds))}.")
    shown = labelled
    if drop_shared and system.scores_text:
        shown = [without_shared_terms(item) for item in labelled]
    predictions = predict(system, shown, progress=progress)
    if threshold is not None:
        predictions = [replace(found, threshold=threshold) for found in predictions]
    return Evaluation(labelled, predictions)
