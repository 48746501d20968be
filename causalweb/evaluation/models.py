from functools import cached_property
from typing import Any

from django.contrib.postgres.fields import ArrayField
from django.db import models
from django.urls import reverse
from django.utils import timezone

from causalweb.core.evaluation import Figures
from causalweb.core.items import Kind
from causalweb.core.network import Weights
from causalweb.core.stats import Estimate
from causalweb.core.systems.replies import OrderBias
from causalweb.datasets.models import Dataset
from causalweb.networks.models import Network
from causalweb.runs.models import Run
from causalweb.systems.chats import Usage, templates_of
from causalweb.systems.models import System
from causalweb.web.numbers import percent, significant


class Result(models.Model):
    """One system's figures on one dataset. Its predictions are in the store, under its system.

    What played no part is null, such as the network of uploaded answers or the λ of PMI.
    """

    run = models.ForeignKey(Run, models.PROTECT, related_name="results")
    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="results")
    subset = models.TextField(blank=True, help_text="The tag of the items, if not all were used.")
    system = models.ForeignKey(System, models.PROTECT, related_name="results")
    network = models.ForeignKey(Network, models.PROTECT, null=True, related_name="results")
    built_from = models.ForeignKey(Dataset, models.PROTECT, null=True, related_name="built_results")
    tuned_on = models.ForeignKey(Dataset, models.PROTECT, null=True, related_name="tuned_results")
    threshold = models.FloatField(null=True)
    seed = models.BigIntegerField()
    version = models.TextField()
    overall = models.JSONField(help_text="Figures.")
    by_tag = models.JSONField(help_text="Each tag with its figures.")
    sweep = models.JSONField(help_text="Each λ that was tried, with its figures on `tuned_on`.")
    warnings = models.JSONField()
    seen = ArrayField(models.IntegerField(), default=list, help_text="Positions of training items.")
    order_bias = models.JSONField(
        null=True, help_text="How much the options' order swayed it, if it was asked in both."
    )
    usage = models.JSONField(
        null=True, help_text="The calls and tokens behind its answers, if it has an endpoint."
    )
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
    def bias(self) -> OrderBias | None:
        return self.order_bias and OrderBias(**self.order_bias)

    @property
    def cost(self) -> Usage | None:
        return self.usage and Usage(**self.usage)

    @property
    def prompt(self) -> str:
        """The template with which a chat model was asked."""
        return templates_of(self.system)[Kind(self.dataset.kind)] if self.system.is_chat else ""

    @property
    def reference(self) -> str:
        """The name under which a study shows this very system, as in cs@12."""
        return f"{self.system.name}@{self.pk}"

    @property
    def title(self) -> str:
        return self.system.title

    @property
    def lambda_value(self) -> float | None:
        return self.system.settings.get("lambda")

    @property
    def alpha(self) -> float | None:
        return self.system.settings.get("alpha")

    @property
    def drop_shared(self) -> bool:
        return self.system.settings.get("drop_shared", False)

    @property
    def settings(self) -> str:
        """What tells this result from others of its system, in words."""
        parts = [
            self.network,
            self.built_from and f"built from {self.built_from}",
            self.lambda_value is not None and f"λ {self.lambda_value:g}",
            self.system.weights.alpha != Weights().alpha and f"α {self.alpha:g}",
            self.drop_shared and "shared terms dropped",
            self.tuned_on and f"tuned on {self.tuned_on}",
            self.seed and f"seed {self.seed}",
        ]
        return ", ".join(str(part) for part in parts if part)

    @property
    def headline(self) -> str:
        if (value := self.figures.headline.value) is None:
            return f"AUC {self.figures.headline}"  # only an AUC can be undefined, and it says why
        return f"AUC {significant(value)}" if self.figures.auc else percent(value)

    @property
    def label(self) -> str:
        return f"{self.title} ({self.settings})" if self.settings else self.title


class DatasetUse(models.Model):
    """That a run has scored these items. It outlasts the results, and the dataset itself."""

    digest = models.CharField(max_length=64)
    run = models.ForeignKey(Run, models.PROTECT)

    class Meta:
        constraints = [models.UniqueConstraint(name="dataset_use", fields=["digest", "run"])]

    def __str__(self) -> str:
        return f"{self.digest[:12]} in run {self.run_id}"


class Entrant(models.TextChoices):
    """Whose figures a row of a leaderboard has."""

    SYSTEM = "system"
    CONTROL = "control"
    MEAN_JUDGE = "mean-judge", "Mean judge"
    CONSENSUS = "consensus"


class PublishedBoard(models.Model):
    """A leaderboard that anyone may read, as it was when staff published it."""

    dataset = models.ForeignKey(Dataset, models.CASCADE, related_name="+", db_index=False)
    subset = models.TextField(blank=True)
    times_run = models.PositiveIntegerField()
    item_sets = models.JSONField(help_text="The keys that each table's systems were scored on.")
    published_at = models.DateTimeField(default=timezone.now)

    class Meta:
        verbose_name = "published leaderboard"
        ordering = ["dataset__name", "subset"]
        constraints = [models.UniqueConstraint(name="published_once", fields=["dataset", "subset"])]

    def __str__(self) -> str:
        return f"{self.dataset}, {self.subset}" if self.subset else str(self.dataset)

    def get_absolute_url(self) -> str:
        query = {"subset": self.subset} if self.subset else None
        return reverse("published:leaderboard", args=[self.dataset.name], query=query)


class PublishedRow(models.Model):
    """All that the public is told of a row. It goes with its result, or with its study."""

    board = models.ForeignKey(PublishedBoard, models.CASCADE, related_name="rows")
    table = models.PositiveSmallIntegerField(help_text="0 for that of all the items.")
    result = models.ForeignKey(Result, models.CASCADE, null=True, related_name="+")
    study_id = models.BigIntegerField(null=True, help_text="No key, as studies are a later app's.")

    entrant = models.CharField(max_length=10, choices=Entrant)
    title = models.TextField()
    detail = models.TextField(blank=True)
    cautions = ArrayField(models.TextField())
    overall = models.JSONField(help_text="Figures.")

    class Meta:
        ordering = ["table", "pk"]

    def __str__(self) -> str:
        return self.title

    @property
    def figures(self) -> Figures:
        return _figures(self.overall)


def _figures(stored: dict[str, Any]) -> Figures:
    fields: dict[str, Any] = {
        name: estimate_from(value) if isinstance(value, dict) else value
        for name, value in stored.items()
    }
    return Figures(**fields)


def estimate_from(stored: dict[str, Any]) -> Estimate:
    """The inverse of `asdict`, after a trip through JSON."""
    interval = stored["interval"] and tuple(stored["interval"])
    return Estimate(stored["value"], interval, stored["n"], stored["reason"])
