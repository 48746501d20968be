"""Choosing λ, and a threshold for pair items. Do it on development items only."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from causalweb.core.errors import InputError
from causalweb.core.evaluation.evaluating import evaluate
from causalweb.core.evaluation.figures import Figures
from causalweb.core.items import AnyItem, Kind
from causalweb.core.network import Weights
from causalweb.core.progress import Progress, silent
from causalweb.core.stats import fit_threshold
from causalweb.core.systems import System

LAMBDAS = tuple(step / 10 for step in range(11))

Factory = Callable[[Weights], System]


@dataclass(frozen=True)
class Tuning:
    """What was chosen. `sweep` has the figures for each λ that was tried, if any was."""

    weights: Weights
    threshold: float | None = None
    sweep: Mapping[float, Figures] = field(default_factory=dict)


def sweep(
    make: Factory,
    items: Sequence[AnyItem],
    weights: Weights,
    *,
    drop_shared: bool = False,
    progress: Progress = silent,
) -> dict[float, Figures]:
    """The figures at λ = 0, 0.1, ... 1, with α as in `weights`."""
    figures = {}
    for done, lambda_ in enumerate(LAMBDAS):
        progress("Trying each λ", done, len(LAMBDAS))
        system = make(replace(weights, lambda_=lambda_))
        figures[lambda_] = evaluate(system, items, drop_shared=drop_shared).figures
    return figures


def tune(
    make: Factory,
    items: Sequence[AnyItem],
    weights: Weights,
    *,
    keep_lambda: bool = False,
    drop_shared: bool = False,
    progress: Progress = silent,
) -> Tuning:
    """Of equally good values of λ, the one nearest to that of `weights` is chosen."""
    tuning = Tuning(weights)
    if make(weights).uses_weights and not keep_lambda:
        tried = sweep(make, items, weights, drop_shared=drop_shared, progress=progress)
        best = max(tried, key=lambda at: (_merit(tried[at]), -abs(at - weights.lambda_)))
        tuning = Tuning(replace(weights, lambda_=best), sweep=tried)
    system = make(tuning.weights)
    if items[0].kind is not Kind.PAIR or system.threshold is not None:
        return tuning
    scored = evaluate(system, items, drop_shared=drop_shared, progress=progress)
    _merit(scored.figures)
    scores = [found.scores[0] for found in scored.predictions]
    fitted = fit_threshold(scores, [item.label == "yes" for item in scored.items])
    return replace(tuning, threshold=fitted.value)


def _merit(figures: Figures) -> float:
    if figures.headline.value is None:
        raise InputError(f"Nothing can be tuned on these items: {figures.headline.reason}.")
    return figures.headline.value
