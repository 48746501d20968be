import hashlib
from dataclasses import fields

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.contrib.postgres.indexes import GinIndex
from django.db import models
from django.db.models import Q
from django.urls import reverse

from causalweb.core.claims import ClaimStance, Relation
from causalweb.core.network import Role, assessments, corrections
from causalweb.core.network.corrections import CorrectionKind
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


def hash_of(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()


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
    def cache_key(self) -> tuple[int, str]:
        """The digest guards against an id that a restored database uses again."""
        return self.pk, self.digest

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
    """A document, concept or claim. Other rows refer to it by its number within the network.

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
                fields=["network", "name"], condition=Q(documents__gt=1), name="concept_name"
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
            models.Index(
                fields=["network", "cause_lineage", "effect_lineage", "relation"], name="claim_from"
            ),
            models.Index(
                fields=["network", "effect_lineage", "cause_lineage", "relation"], name="claim_into"
            ),
        ]

    def __str__(self) -> str:
        return self.sentence or f"Claim {self.number} of network {self.network_id}"

    @property
    def wording(self) -> list[tuple[str, str]]:
        """Its two phrases and its cue in the sentence's order, each after the name of its part."""
        parts = [("cause", self.cause_phrase), ("effect", self.effect_phrase)]
        parts = parts if self.cause_first else parts[::-1]
        opens_the_sentence = self.cue[:1].isupper()  # "Without oxygen, there is no fire."
        parts.insert(0 if opens_the_sentence else 1, ("cue", self.cue))
        return [(part, text) for part, text in parts if text]

    @property
    def quotation(self) -> str:
        """Its sentence, or else its phrases and cue, which need not have stood side by side."""
        return self.sentence or " … ".join(text for _, text in self.wording)


_STANCES = {
    ClaimStance.ASSERTED: "claim that",
    ClaimStance.DENIED: "denial that",
    ClaimStance.ASKED: "question whether",
    ClaimStance.REPORTED: "report that",
}
_NAMES_TWO_ENDS = ~Q(cause="") & ~Q(effect="") & Q(concept="", read_as="")
_NAMES_TWO_CONCEPTS = ~Q(concept="") & ~Q(read_as="") & Q(cause="", effect="")
_NAMES_A_SOURCE = Q(
    relation__in=[r.value for r in Relation],
    stance__in=[s.value for s in ClaimStance],
    document_key__isnull=False,
)
_NAMES_NO_SOURCE = Q(relation="", stance="", document_key__isnull=True)


class CorrectionQuerySet(models.QuerySet["Correction"]):
    def in_force(self) -> "CorrectionQuerySet":
        return self.filter(undone_at=None)

    def portable(self) -> tuple[corrections.Correction, ...]:
        """Those in force, as a file or a merge takes them along."""
        return tuple(correction.portable for correction in self.in_force().order_by("pk"))


class Correction(models.Model):
    """A change by staff to how a network is read. One that is undone is kept as history."""

    network = models.ForeignKey(Network, models.CASCADE, related_name="corrections")
    kind = models.CharField(
        max_length=5, choices=[(kind.value, kind.value) for kind in CorrectionKind]
    )
    cause = models.TextField(blank=True, help_text="A concept, or an edge's term.")
    effect = models.TextField(blank=True)
    relation = models.CharField(max_length=8, blank=True, help_text="Of a struck claim.")
    stance = models.CharField(max_length=8, blank=True, help_text="Of a struck claim.")
    document_key = models.BigIntegerField(null=True)
    document = models.TextField(blank=True, help_text="The name of a struck claim's document.")
    concept = models.TextField(blank=True, help_text="The one that is joined.")
    read_as = models.TextField(blank=True, help_text="The concept that it is joined to.")
    subject = models.CharField(max_length=64, help_text="Shared by two that do the same.")
    withdrawn = ArrayField(models.IntegerField(), default=list, help_text="Numbers of claims.")
    reason = models.CharField(max_length=corrections.MAX_TEXT_LENGTH)
    made_at = models.DateTimeField(auto_now_add=True)
    made_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )
    undone_at = models.DateTimeField(null=True)
    undone_by = models.ForeignKey(
        settings.AUTH_USER_MODEL, models.SET_NULL, null=True, related_name="+"
    )

    objects = CorrectionQuerySet.as_manager()

    class Meta:
        ordering = ["-pk"]
        constraints = [
            models.UniqueConstraint(
                fields=["network", "subject"], condition=Q(undone_at=None), name="correction_once"
            ),
            models.CheckConstraint(condition=Q(reason__regex=r"\S"), name="correction_has_reason"),
            models.CheckConstraint(
                condition=Q(_NAMES_TWO_ENDS, _NAMES_A_SOURCE, kind="claim")
                | Q(_NAMES_TWO_ENDS, _NAMES_NO_SOURCE, kind__in=["link", "edge"])
                | Q(_NAMES_TWO_CONCEPTS, _NAMES_NO_SOURCE, kind="join"),
                name="correction_fits_its_kind",
            ),
            models.CheckConstraint(
                condition=Q(kind__in=["claim", "link"], withdrawn__len__gt=0)
                | Q(kind__in=["edge", "join"], withdrawn__len=0),
                name="correction_withdraws_by_kind",
            ),
            models.CheckConstraint(
                condition=Q(undone_by=None) | Q(undone_at__isnull=False),
                name="correction_undone_at_a_time",
            ),
        ]

    def __str__(self) -> str:
        if self.kind == CorrectionKind.JOIN:
            return f"Joined “{self.concept}” to “{self.read_as}”"
        if self.kind == CorrectionKind.CLAIM:
            return f"Struck out {self.struck}, in “{self.document}”"
        return f"Hid the {self.kind} from “{self.cause}” to “{self.effect}”"

    @property
    def struck(self) -> str:
        stance, relation = _STANCES[ClaimStance(self.stance)], Relation(self.relation).verb
        return f"the {stance} “{self.cause}” {relation} “{self.effect}”"

    @property
    def portable(self) -> corrections.Correction:
        own = {field.name: getattr(self, field.name) for field in fields(corrections.Correction)}
        return corrections.Correction(CorrectionKind(own.pop("kind")), **own)


class Assessment(models.Model):
    """A study's published result. It outlives the study, and is replaced but never changed."""

    network = models.ForeignKey(Network, models.CASCADE, related_name="assessments", db_index=False)
    key = models.CharField(max_length=64, help_text="Stands for the study, in any installation.")
    description = models.TextField(help_text="Which links were judged.")
    sample_of = models.CharField(
        max_length=64, blank=True, help_text="For a random sample, the hash of its network."
    )
    size = models.PositiveIntegerField(help_text="The number of links.")
    judges = models.PositiveIntegerField(help_text="The people whose answers count.")
    judgments = models.PositiveIntegerField()
    not_blind = models.PositiveIntegerField(help_text="Judgments that were not blind.")
    published_on = models.DateField()
    links = models.JSONField(help_text="A record for each `AssessedLink`.")

    class Meta:
        ordering = ["published_on", "pk"]
        constraints = [models.UniqueConstraint(fields=["network", "key"], name="assessment_once")]
        verbose_name = "published result of a study"
        verbose_name_plural = "published results of studies"

    def __str__(self) -> str:
        return self.description

    @property
    def cache_key(self) -> tuple[int, str]:
        """The key guards against an id that a restored database uses again."""
        return self.pk, self.key

    @property
    def portable(self) -> assessments.Assessment:
        own = {field.name: getattr(self, field.name) for field in fields(assessments.Assessment)}
        own["links"] = tuple(map(assessments.AssessedLink.from_record, self.links))
        return assessments.Assessment(**own)
