from functools import cached_property
from typing import Any

import numpy as np
from django.db import models
from django.urls import reverse

from causalweb.core.evaluation import Figures
from causalweb.core.network import Weights
from causalweb.core.network.counts import Floats
from causalweb.core.stats import Estimate
from causalweb.datasets.models import Dataset
from causalweb.networks.models import Network
from causalweb.networks.packing import PackedField
from causalweb.runs.models import Run
from causalweb.web.names import MAX_NAME_LENGTH
from causalweb.web.numbers import percent, significant


class AnswerFile(models.Model):
    """A user's model, as its scores for the items of one dataset. It never changes."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="answer_files")
    name = models.CharField(max_length=MAX_NAME_LENGTH)
    description = models.TextField(blank=True)
    subset = models.TextField(blank=True, help_text="The tag of its items, if it lacks others.")
    scores = models.JSONField(help_text="By item id.")
    threshold = models.FloatField(null=True, blank=True)
    digest = models.CharField(max_length=64, help_text="SHA-256 of the scores.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["name"]
        constraints = [models.UniqueConstraint(name="answer_file_name", fields=["dataset", "name"])]

    def __str__(self) -> str:
        return self.name


class Result(models.Model):
    """One system's figures on one dataset, with all that it takes to get them again.

    What played no part is null, such as the network of an answer file or the λ of PMI.
    """

    run = models.ForeignKey(Run, models.PROTECT, related_name="results")
    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="results")
    subset = models.TextField(blank=True, help_text="The tag of the items, if not all were used.")
    system = models.TextField()
    title = models.TextField()
    is_control = models.BooleanField()
    network = models.ForeignKey(Network, models.PROTECT, null=True, related_name="results")
    answer_file = models.ForeignKey(AnswerFile, models.PROTECT, null=True, related_name="results")
    built_from = models.ForeignKey(Dataset, models.PROTECT, null=True, related_name="built_results")
    tuned_on = models.ForeignKey(Dataset, models.PROTECT, null=True, related_name="tuned_results")
    lambda_value = models.FloatField(null=True)
    alpha = models.FloatField(null=True)
    threshold = models.FloatField(null=True)
    drop_shared = models.BooleanField()
    seed = models.BigIntegerField()
    version = models.TextField()
    overall = models.JSONField(help_text="Figures.")
    by_tag = models.JSONField(help_text="Each tag with its figures.")
    sweep = models.JSONField(help_text="Each λ that was tried, with its figures on `tuned_on`.")
    warnings = models.JSONField()
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]

    def __str__(self) -> str:
        return f"{self.label} on {self.dataset}"

    def get_absolute_url(self) -> str:
        return reverse("evaluation:result", args=[self.pk])

    @cached_property
    def figures(self) -> Figures:
        return _figures(self.overall)

    @cached_property
    def tag_figures(self) -> dict[str, Figures]:
        return {tag: _figures(stored) for tag, stored in self.by_tag}

    @cached_property
    def sweep_figures(self) -> dict[float, Figures]:
        return {lambda_: _figures(stored) for lambda_, stored in self.sweep}

    @property
    def weights(self) -> Weights:
        if self.lambda_value is None or self.alpha is None:
            return Weights()
        return Weights(lambda_=self.lambda_value, alpha=self.alpha)

    @property
    def settings(self) -> str:
        """What tells this result from others of its system, in words."""
        parts = [
            self.network,
            self.built_from and f"built from {self.built_from}",
            self.lambda_value is not None and f"λ {self.lambda_value:g}",
            self.weights.alpha != Weights().alpha and f"α {self.alpha:g}",
            self.drop_shared and "shared terms dropped",
            self.tuned_on and f"tuned on {self.tuned_on}",
            self.seed and f"seed {self.seed}",
        ]
        return ", ".join(str(part) for part in parts if part)

    @property
    def headline(self) -> str:
        value = self.figures.headline.value
        return f"AUC {significant(value)}" if self.figures.auc else percent(value)

    @property
    def label(self) -> str:
        return f"{self.title} ({self.settings})" if self.settings else self.title


class Outcomes(models.Model):
    """A result item by item, in the dataset's order. A row for each would be slow to compare."""

    result = models.OneToOneField(Result, models.CASCADE, primary_key=True)
    positions = PackedField()
    half_points = PackedField(help_text="2 for right, 0 for wrong, and 1 for no answer.")
    packed_scores = models.BinaryField(help_text="Little-endian doubles, one or two an item.")
    seen = PackedField(help_text="The positions of the items that the system was built from.")

    def __str__(self) -> str:
        return f"Outcomes of result {self.result_id}"

    @property
    def scores(self) -> Floats:
        return np.frombuffer(self.packed_scores, dtype="<f8").reshape(len(self.positions), -1)


class DatasetUse(models.Model):
    """That a run has scored these items. It outlasts the results, and the dataset itself."""

    digest = models.CharField(max_length=64)
    run = models.ForeignKey(Run, models.PROTECT)

    class Meta:
        constraints = [models.UniqueConstraint(name="dataset_use", fields=["digest", "run"])]

    def __str__(self) -> str:
        return f"{self.digest[:12]} in run {self.run_id}"


def _figures(stored: dict[str, Any]) -> Figures:
    fields: dict[str, Any] = {
        name: _estimate(value) if isinstance(value, dict) else value
        for name, value in stored.items()
    }
    return Figures(**fields)


def _estimate(stored: dict[str, Any]) -> Estimate:
    interval = stored["interval"] and tuple(stored["interval"])
    return Estimate(stored["value"], interval, stored["n"], stored["reason"])
