"""From items and a system to figures: evaluation, tuning and samples."""

from causalweb.core.evaluation.figures import Evaluation, Figures, evaluate
from causalweb.core.evaluation.tuning import Tuning, tune

__all__ = ["Evaluation", "Figures", "Tuning", "evaluate", "tune"]
