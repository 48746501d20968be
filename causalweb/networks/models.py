from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.urls import reverse

from causalweb.core.claims import ClaimStance, Relation
from causalweb.core.network import Role
from causalweb.core.text import Stance
from causalweb.networks.packing import PackedField
from causalweb.web.names import MAX_NAME_LENGTH

STARTER = "starter"
PRACTICE = "practice"
NO_PIPELINE = (
    "This network has word pairs but no claims. Claims need spaCy's English pipeline, which was "
    "not installed and could not be fetched. To get it, let the server reach conda.anaconda.org, "
    "or run “python -m spacy download en_core_web_sm” where causalweb is installed. "
    "Then harvest again."
)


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
    claims = models.IntegerField(default=0, help_text="Of every stance.")
    links = models.IntegerField(default=0, help_text="The pairs of concepts that have a claim.")
    claim_sentences = models.IntegerField(default=0, help_text="Claims with their sentence stored.")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["pk"]

    def __str__(self) -> str:
        return self.name

    def get_absolute_url(self) -> str:
        return reverse("networks:detail", args=[self.name])

    @property
    def warning(self) -> str:
        """What its harvest could not make, and how to get it."""
        return NO_PIPELINE if self.report.get("no_pipeline") else ""


class TermTable(models.Model):
    """A network's terms, and each one's summed count in both roles. An id is a position here."""

    network = models.OneToOneField(Network, models.CASCADE, primary_key=True)
    terms = models.TextField(help_text="A line each: jsonb has no room for millions.")
    as_cause = PackedField()
    as_effect = PackedField()

    def __str__(self) -> str:
        return f"Terms of network {self.network_id}"


# Rows that come by the thousand have no constraint on their network. They are written in its
# transaction and never change, and checking each would add a third to the time of storing them.
class Adjacency(models.Model):
    """All edges of one term in one role. A row for each edge would take six times the space."""

    pk = models.CompositePrimaryKey("network", "role", "term")
    network = models.ForeignKey(Network, models.CASCADE, db_index=False, db_constraint=False)
    role = models.CharField(max_length=6, choices=[(role.value, role.value) for role in Role])
    term = models.IntegerField()
    neighbours = PackedField()
    counts = PackedField()

    def __str__(self) -> str:
        return f"Term {self.term} as {self.role}"


class GroupCounts(models.Model):
    """The edges of one cause split by cue group, which is a position in `Network.groups`."""

    pk = models.CompositePrimaryKey("network", "cause")
    network = models.ForeignKey(Network, models.CASCADE, db_index=False, db_constraint=False)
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

    network = models.ForeignKey(Network, models.CASCADE, db_constraint=False)
    sentence = models.TextField()
    source = models.TextField()
    document = models.TextField(default="", help_text="The document's id in its source.")
    title = models.TextField(default="")
    url = models.TextField(default="")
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


class NumberedRow(models.Model):
    """A row of the links, which others know by its number within the network.

    No constraint ties them together or to the network: all are written in one transaction and
    never change, and checking each row would take longer than storing it.
    """

    network = models.ForeignKey(Network, models.CASCADE, db_index=False, db_constraint=False)
    number = models.IntegerField()

    class Meta:
        abstract = True


class Document(NumberedRow):
    pk = models.CompositePrimaryKey("network", "number")
    key = models.BigIntegerField(help_text="Copies of one document share it, and count once.")
    source = models.TextField()
    identifier = models.TextField()
    title = models.TextField()
    url = models.TextField()

    def __str__(self) -> str:
        return self.title or self.url or self.source


class Concept(NumberedRow):
    pk = models.CompositePrimaryKey("network", "number")
    name = models.TextField(db_collation="C")
    documents = models.IntegerField(default=0, help_text="Those with a claim in exactly this form.")

    class Meta:
        indexes = [
            models.Index(
                fields=["network", "name"], condition=models.Q(documents__gt=1), name="concept_name"
            )
        ]

    def __str__(self) -> str:
        return self.name


class Claim(NumberedRow):
    """`cause` and `effect` are numbers of concepts, and `document` is a document's.

    The phrases and the cue are empty unless the claim is a source or has its sentence. Each end has
    its concept's `lineage_of` and `is_listed` beside it, so that a list needs no join.
    """

    pk = models.CompositePrimaryKey("network", "cause", "number")
    cause = models.IntegerField()
    effect = models.IntegerField()
    cause_lineage = models.TextField(db_collation="C")
    effect_lineage = models.TextField(db_collation="C")
    cause_is_listed = models.BooleanField()
    effect_is_listed = models.BooleanField()
    document = models.IntegerField()
    document_key = models.BigIntegerField(help_text="Repeated here, so that a count needs no join.")
    relation = models.CharField(max_length=8, choices=[(r.value, r.value) for r in Relation])
    stance = models.CharField(max_length=8, choices=[(s.value, s.value) for s in ClaimStance])
    hedged = models.BooleanField()
    is_source = models.BooleanField(help_text="One of the five at most that its link shows.")
    cause_first = models.BooleanField()
    cause_phrase = models.TextField()
    cue = models.TextField()
    effect_phrase = models.TextField()
    sentence = models.TextField()

    class Meta:
        indexes = [
            models.Index(fields=["network", "cause_lineage", "effect_lineage"], name="claim_from"),
            models.Index(fields=["network", "effect_lineage", "cause_lineage"], name="claim_into"),
        ]

    def __str__(self) -> str:
        return self.sentence or f"Claim {self.number} of network {self.network_id}"
