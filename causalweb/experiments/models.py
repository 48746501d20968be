from django.db import models
from django.urls import reverse

from causalweb.core.experiments import verb_pairs as core
from causalweb.core.stats import Estimate
from causalweb.core.systems.builtin.because_but import BecauseBut
from causalweb.datasets.models import Dataset


class VerbCount(models.Model):
    """The verb pairs of one corpus. It never changes."""

    NO_BASELINE = "no sentence has two verbs"

    name = models.TextField()
    recipe = models.JSONField()
    min_count = models.PositiveIntegerField(help_text="The causal count that pairs are shown from.")
    least_count = models.PositiveIntegerField(help_text="The one that they are stored from.")
    causal = models.JSONField(help_text='Totals for the sentences with "because", and their curve.')
    other = models.JSONField(help_text="The same for the other sentences.")
    baseline = models.FloatField(
        null=True, help_text="The Q of a pair with the same share of all pairs on both sides."
    )
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]
        verbose_name = "count"

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("experiments:verb_count", args=[self.pk])


class VerbPair(models.Model):
    NO_Q = "every sentence has the pair"

    count = models.ForeignKey(VerbCount, models.CASCADE, related_name="pairs", db_index=False)
    position = models.PositiveIntegerField(help_text="From 0, by Q and then by causal count.")
    first = models.TextField()
    second = models.TextField()
    causal = models.BigIntegerField(help_text='Sentences with the pair and "because".')
    other = models.BigIntegerField(help_text='Sentences with the pair and no "because".')
    q = models.FloatField(null=True, help_text="Yule's Q.")
    low = models.FloatField(null=True, help_text="The lower end of its 95% interval.")
    high = models.FloatField(null=True, help_text="The upper end.")
    examples = models.JSONField(help_text="A few sentences of each side, with the verbs' spans.")

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(name="verb_pair_position", fields=["count", "position"])
        ]

    def __str__(self) -> str:
        return f"{self.first} … {self.second}"

    def get_absolute_url(self) -> str:
        return reverse("experiments:verb_pair", args=[self.count_id, self.position])

    def to_core(self) -> core.VerbPair:
        interval = None if self.low is None or self.high is None else (self.low, self.high)
        q = Estimate(self.q, interval, self.causal + self.other)
        return core.VerbPair(self.first, self.second, self.causal, self.other, q)


class Training(models.Model):
    """How each feature set did on a dataset of examples. It goes when that dataset does."""

    dataset = models.OneToOneField(Dataset, models.CASCADE, related_name="training")
    recipe = models.JSONField()
    questions = models.TextField(blank=True, help_text="The dataset of choice items, if any.")
    trials = models.JSONField(help_text="For each feature set, its rounds, accuracy and features.")

    class Meta:
        ordering = ["-pk"]
        verbose_name = "classifier"

    def __str__(self) -> str:
        return self.dataset.name

    def get_absolute_url(self) -> str:
        return reverse("experiments:training", args=[self.dataset.name])

    @property
    def is_in_use(self) -> bool:
        """Whether the system learns from these examples."""
        return BecauseBut.learns_from in self.dataset.aliases
