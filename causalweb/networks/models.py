from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.urls import reverse

from causalweb.core.network import Role
from causalweb.core.text import Stance
from causalweb.networks.packing import PackedField
from causalweb.web.names import MAX_NAME_LENGTH

STARTER = "starter"
PRACTICE = "practice"


class Network(models.Model):
    """Only its name, description and `published` change. Other apps point here with PROTECT."""

    name = models.CharField(max_length=MAX_NAME_LENGTH, unique=True)
    description = models.TextField(blank=True)
    published = models.BooleanField(default=False)
    digest = models.CharField(max_length=64)
    recipe = models.JSONField()
    report = models.JSONField(default=dict, help_text="What the harvest read, kept and dropped.")
    terms = models.IntegerField()
    edges = models.BigIntegerField()
    evidences = models.BigIntegerField(help_text="The sum of the edges' counts.")
    groups = models.JSONField(help_text="Each cue group's name, edges and evidences.")
    statement_share = models.FloatField(help_text="1 with all statements stored, 0 with none.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("networks:detail", args=[self.name])


class TermTable(models.Model):
    """A network's terms, and each one's summed count in both roles. An id is a position here."""

    network = models.OneToOneField(Network, models.CASCADE, primary_key=True)
    terms = models.TextField(help_text="A line each: jsonb has no room for millions.")
    as_cause = PackedField()
    as_effect = PackedField()

    def __str__(self) -> str:
        return f"Terms of network {self.network_id}"


class Adjacency(models.Model):
    """All edges of one term in one role. A row for each edge would take six times the space."""

    pk = models.CompositePrimaryKey("network", "role", "term")
    network = models.ForeignKey(Network, models.CASCADE, db_index=False)
    role = models.CharField(max_length=6, choices=[(role.value, role.value) for role in Role])
    term = models.IntegerField()
    neighbours = PackedField()
    counts = PackedField()

    def __str__(self) -> str:
        return f"Term {self.term} as {self.role}"


class GroupCounts(models.Model):
    """The edges of one cause split by cue group, which is a position in `Network.groups`."""

    pk = models.CompositePrimaryKey("network", "cause")
    network = models.ForeignKey(Network, models.CASCADE, db_index=False)
    cause = models.IntegerField()
    effects = PackedField()
    groups = PackedField()
    counts = PackedField()

    def __str__(self) -> str:
        return f"Cue groups of term {self.cause}"


class NotableEdges(models.Model):
    """The edges furthest above chance, by G², for views of a whole network."""

    network = models.OneToOneField(Network, models.CASCADE, primary_key=True)
    causes = PackedField()
    effects = PackedField()
    counts = PackedField()

    def __str__(self) -> str:
        return f"Notable edges of network {self.network_id}"


class Statement(models.Model):
    """One cue in one sentence. A span is a start and an end offset in the sentence."""

    network = models.ForeignKey(Network, models.CASCADE)
    sentence = models.TextField()
    source = models.TextField()
    cue = models.TextField()
    group = models.TextField()
    stance = models.CharField(max_length=8, choices=[(s.value, s.value) for s in Stance])
    cue_span = ArrayField(models.IntegerField(), size=2)
    cause_span = ArrayField(models.IntegerField(), size=2)
    effect_span = ArrayField(models.IntegerField(), size=2)
    cause_terms = ArrayField(models.IntegerField())
    effect_terms = ArrayField(models.IntegerField())

    class Meta:
        indexes = [GinIndex(fields=["cause_terms", "effect_terms"], name="statement_terms")]

    def __str__(self) -> str:
        return self.sentence
