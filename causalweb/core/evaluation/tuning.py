"""Choosing λ, and a threshold for pair items. Do it on development items only."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace

from causalweb.core.errors import InputError
from causalweb.core.evaluation.figures import Evaluation, Figures
from causalweb.core.network import Weights
from causalweb.core.stats import fit_threshold

LAMBDAS = tuple(step / 10 for step in range(11))


@dataclass(frozen=True)
class Tuning:
    """What was chosen. `sweep` has the figures for each λ that was tried, if any was."""

    weights: Weights
    threshold: float | None = None
    sweep: Mapping[float, Figures] = field(default_factory=dict)


def tune(
    evaluate_at: Callable[[Weights], Evaluation],
    weights: Weights,
    *,
    choose_lambda: bool = True,
    choose_threshold: bool = False,
) -> Tuning:
    """Of equally good values of λ, the one nearest to that of `weights` is chosen.

    A system that has a threshold of its own keeps it.
    """
    tuning = Tuning(weights)
    if choose_lambda:
        tried = {at: evaluate_at(replace(weights, lambda_=at)).figures for at in LAMBDAS}
        best = max(tried, key=lambda at: (_merit(tried[at]), -abs(at - weights.lambda_)))
        tuning = Tuning(replace(weights, lambda_=best), sweep=tried)
    if not choose_threshold:
        return tuning
    scored = evaluate_at(tuning.weights)
    if scored.predictions[0].threshold is not None:
        return tuning
    _merit(scored.figures)
    scores = [found.scores[0] for found in scored.predictions]
    fitted = fit_threshold(scores, [item.label == "yes" for item in scored.items])
    return replace(tuning, threshold=fitted.value)


def _merit(figures: Figures) -> float:
    if figures.headline.value is None:
        raise InputError(f"Nothing can be tuned on these items: {figures.headline.reason}.")
    return figures.headline.value
