"""Accuracy, significance, agreement and consensus. Every figure is an `Estimate`."""

from causalweb.core.stats.estimate import Estimate
from causalweb.core.stats.scoring import accuracy, auc, fit_threshold, rank_correlation
from causalweb.core.stats.significance import PairedTest, fisher_exact, paired_test

__all__ = [
    "Estimate",
    "PairedTest",
    "accuracy",
    "auc",
    "fisher_exact",
    "fit_threshold",
    "paired_test",
    "rank_correlation",
]
