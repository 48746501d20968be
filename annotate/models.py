from enum import StrEnum
from typing import Any, NamedTuple, Self

from django.conf import settings
from django.contrib.postgres.fields import ArrayField
from django.core.validators import MaxValueValidator, MinValueValidator, URLValidator
from django.db import models
from django.db.models import Q
from django.urls import reverse
from django.utils import timezone
from django.utils.functional import cached_property

from annotate.draws import shuffled
from annotate.questions import Scheme, scheme_of
from causalweb.core.errors import Conflict
from causalweb.datasets.models import Dataset, Item
from causalweb.evaluation.models import Result
from causalweb.networks.models import Network
from causalweb.runs.models import Run
from causalweb.systems.models import System

MAX_JUDGE_NAME_LENGTH = 100
MAX_COMMENT_LENGTH = 5000

_POSITIVE = [MinValueValidator(1)]
_MARK_LENGTH = 12


class StudyState(models.TextChoices):
    DRAFT = "draft"
    OPEN = "open"
    PAUSED = "paused"
    CLOSED = "closed"


class Reveal(models.TextChoices):
    BEFORE = "before", "Before answering"
    AFTER = "after", "After each answer"
    END = "end", "At the end"
    NEVER = "never", "Never"


class TaskRole(models.TextChoices):
    ITEM = "item"
    TRAINING = "training"
    CHECK = "check"


class Stage(StrEnum):
    """Where a judge stands in a study."""

    CONSENT = "consent"
    WAITING = "waiting"
    JUDGING = "judging"
    REVIEWING = "reviewing"
    CLOSED = "closed"
    STOPPED = "stopped"

    def refusal(self) -> Conflict:
        """Why a judge at this stage cannot do what they asked."""
        return Conflict(_REFUSALS[self])


_REFUSALS = {
    Stage.CONSENT: "Consent comes first. Read and accept the study's consent page.",
    Stage.WAITING: "The study is not open at the moment. Try again later.",
    Stage.REVIEWING: "You have seen the systems' scores, so your answers are final.",
    Stage.CLOSED: "The study is closed, and takes no more answers.",
    Stage.STOPPED: "Your part in this study has ended.",
}


class Outcome(models.TextChoices):
    """How a judge's part ended."""

    FINISHED = "finished"
    STOPPED = "stopped"
    FULL = "full", "Study full"
    ENDED = "ended", "Ended early"


class Ending(NamedTuple):
    """An outcome, with the code and the return address that a study has for it."""

    outcome: str
    code: str
    url: str

    @property
    def has_code(self) -> bool:
        """A return address carries one."""
        return bool(self.code or self.url)


def _return_address() -> "models.CharField[str, str]":
    return models.CharField(
        max_length=500, blank=True, validators=[URLValidator(["https", "http"])]
    )


class Study(models.Model):
    """Questions about the items of one dataset, and the settings under which judges answer them."""

    slug = models.CharField(max_length=100, unique=True)
    title = models.CharField(max_length=200)
    state = models.CharField(max_length=6, choices=StudyState, default=StudyState.DRAFT)
    is_practice = models.BooleanField(default=False, help_text="Any visitor may judge it.")
    preview_of = models.ForeignKey("self", models.CASCADE, null=True, blank=True, related_name="+")
    created_at = models.DateTimeField(default=timezone.now)

    dataset = models.ForeignKey(Dataset, models.PROTECT, related_name="studies")
    size = models.PositiveIntegerField(default=0, help_text="Items, without training and checks.")
    preset = models.CharField(max_length=20, blank=True)
    optional_details = ArrayField(models.CharField(max_length=20), default=list, blank=True)
    show_sentence = models.BooleanField(default=True)
    instructions = models.TextField(blank=True, max_length=20_000)
    consent = models.TextField(blank=True, max_length=20_000)

    shared_token_hash = models.CharField(max_length=64, blank=True)
    max_judges = models.PositiveIntegerField(
        null=True, blank=True, validators=_POSITIVE, help_text="Who may join by the shared link."
    )
    completion_code = models.CharField(max_length=100, blank=True)
    completion_url = _return_address()
    stopped_code = models.CharField(max_length=100, blank=True)
    stopped_url = _return_address()
    full_code = models.CharField(max_length=100, blank=True)
    full_url = _return_address()
    ended_code = models.CharField(max_length=100, blank=True)
    ended_url = _return_address()

    per_item = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=_POSITIVE, help_text="With none, all judge every item."
    )
    cap = models.PositiveIntegerField(null=True, blank=True, validators=_POSITIVE)
    lease_minutes = models.PositiveSmallIntegerField(default=15, validators=_POSITIVE)
    seed = models.PositiveIntegerField(default=1)
    shuffle_items = models.BooleanField(default=True)
    shuffle_options = models.BooleanField(default=True)

    network = models.ForeignKey(
        Network, models.PROTECT, null=True, blank=True, related_name="studies"
    )
    systems = ArrayField(models.CharField(max_length=100), default=list, blank=True)
    reveal = models.CharField(max_length=6, choices=Reveal, default=Reveal.END)
    scoring_run = models.ForeignKey(Run, models.SET_NULL, null=True, blank=True, related_name="+")

    gold_dataset = models.ForeignKey(
        Dataset,
        models.PROTECT,
        null=True,
        blank=True,
        related_name="gold_studies",
        help_text="Where training and check items come from, if not from the study's own.",
    )
    training = models.PositiveSmallIntegerField(default=0, validators=[MaxValueValidator(100)])
    checks = models.PositiveSmallIntegerField(default=0, validators=[MaxValueValidator(1000)])
    check_every = models.PositiveSmallIntegerField(default=10, validators=_POSITIVE)
    stop_after = models.PositiveSmallIntegerField(
        null=True, blank=True, validators=_POSITIVE, help_text="Failed checks that stop a judge."
    )

    class Meta:
        ordering = ["-pk"]
        verbose_name_plural = "studies"

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("annotate:study", args=[(self.preview_of or self).slug])

    @property
    def is_explorable(self) -> bool:
        """Whether its network's pages are open to people without an account, as judges are."""
        return bool(self.network and self.network.published and not settings.PRIVATE)

    @property
    def lacks_network(self) -> bool:
        """Whether it reveals scores from a network that its archive did not find here."""
        return self.reveal != Reveal.NEVER and not self.network_id

    @cached_property
    def shown_systems(self) -> list["ShownSystem"]:
        """A preview shows those of its study."""
        shown = ShownSystem.objects.filter(study=self.preview_of_id or self.pk)
        return list(shown.select_related("system"))

    @cached_property
    def questions(self) -> list["Question"]:
        """All of them, in order. A study that is not stored yet is given its list."""
        return list(self.question_set.all())

    @property
    def question(self) -> "Question":
        """The first, whose answer is a judgment's `answer`, and which the findings are about."""
        return self.questions[0]

    @property
    def follow_ups(self) -> list["Question"]:
        """The other questions that are asked, whose answers are a judgment's `details`."""
        others = {each.name: each for each in self.questions[1:]}
        always = [each for each in others.values() if not each.scheme.on_request]
        return [*always, *(others[name] for name in self.optional_details)]

    @property
    def optional_questions(self) -> list["Question"]:
        """Those that `optional_details` may name."""
        return [each for each in self.questions[1:] if each.scheme.on_request]

    def order_for(self, judge: "Judge", task: "Task") -> list[str]:
        """The options of the first question, as this judge is shown them for this task."""
        scheme = self.question.scheme
        if self.shuffle_options and scheme.shuffled:
            return shuffled(scheme.values, self.seed, judge.number, task.item.key)
        return scheme.values

    @property
    def can_be_judged(self) -> bool:
        """Whether a judge's page can show its questions."""
        return all(each.scheme.widget for each in self.questions)

    @property
    def people(self) -> "models.QuerySet[Judge]":
        return self.judges.filter(is_model=False)

    @property
    def participants(self) -> "models.QuerySet[Judge]":
        """The people who came by the shared link."""
        return self.people.exclude(origin=Judge.Origin.INVITED)

    @property
    def share(self) -> int:
        """The items to hold for a participant: the cap, or else an even part, or else one."""
        even = self.size * (self.per_item or 0) // self.max_judges if self.max_judges else 0
        return min(self.cap or even or 1, self.size)

    @property
    def link_mark(self) -> str:
        """Tells its shared link from any other, so that a form can say which one it is about."""
        return self.shared_token_hash[:_MARK_LENGTH]

    @property
    def has_codes(self) -> bool:
        return any(self.ending(outcome).has_code for outcome in Outcome)

    def ending(self, outcome: str) -> Ending:
        endings: dict[str, tuple[str, str]] = {
            Outcome.FINISHED: (self.completion_code, self.completion_url),
            Outcome.STOPPED: (self.stopped_code, self.stopped_url),
            Outcome.FULL: (self.full_code, self.full_url),
            Outcome.ENDED: (self.ended_code, self.ended_url),
        }
        return Ending(outcome, *endings.get(outcome, ("", "")))


class Question(models.Model):
    """Something that a study asks about each item. The prompt may quote the item's parts.

    `type` names a module of `annotate.questions`, whose scheme has the `settings` as its fields.
    """

    study = models.ForeignKey(Study, models.CASCADE, db_index=False)
    position = models.PositiveSmallIntegerField(help_text="From 0.")
    name = models.SlugField(db_index=False)
    type = models.CharField(max_length=50)
    prompt = models.TextField(blank=True)
    settings = models.JSONField(default=dict, blank=True)

    class Meta:
        ordering = ["position"]
        constraints = [
            models.UniqueConstraint(name="question_position", fields=["study", "position"]),
            models.UniqueConstraint(name="question_name", fields=["study", "name"]),
        ]

    def __str__(self) -> str:
        return self.name

    @cached_property
    def scheme(self) -> Scheme:
        return scheme_of(self.type, self.settings)

    @property
    def field(self) -> str:
        """The name of its control in the judge's form."""
        return f"details.{self.name}" if self.position else "answer"


class Task(models.Model):
    """An item in a study. `annotate.pool` keeps its last three fields."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="tasks", db_index=False)
    item = models.ForeignKey(Item, models.PROTECT, related_name="+")
    role = models.CharField(max_length=8, choices=TaskRole, default=TaskRole.ITEM)
    position = models.PositiveIntegerField(help_text="From 0, in each role.")

    free = models.PositiveSmallIntegerField(default=0, help_text="Places that nobody holds.")
    holders = ArrayField(models.BigIntegerField(), default=list, blank=True)
    offered_to = ArrayField(models.BigIntegerField(), default=list, blank=True)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="task_position", fields=["study", "role", "position"]),
            models.UniqueConstraint(name="task_item", fields=["item", "study"]),
        ]
        indexes = [
            models.Index(name="task_free", fields=["study", "position"], condition=Q(free__gt=0))
        ]

    def __str__(self) -> str:
        return f"{self.role} {self.position}"


def pseudonym(number: int) -> str:
    return f"J{number}"


class Judge(models.Model):
    """A person in one study. Only staff see the name and ids: exports use the pseudonym."""

    class Origin(models.TextChoices):
        INVITED = "invited"
        TYPED = "typed", "Typed a name at the shared link"
        PLATFORM = "platform", "Came with an id in the shared link"

    study = models.ForeignKey(Study, models.CASCADE, related_name="judges", db_index=False)
    number = models.PositiveIntegerField(help_text="From 1, in the order of joining.")
    name = models.CharField(max_length=MAX_JUDGE_NAME_LENGTH, blank=True)
    token_hash = models.CharField(max_length=64, null=True, blank=True, unique=True)
    second_token_hash = models.CharField(
        max_length=64, null=True, blank=True, unique=True, help_text="For coming back elsewhere."
    )
    origin = models.CharField(max_length=8, choices=Origin, default=Origin.INVITED)
    platform_study = models.CharField(max_length=MAX_JUDGE_NAME_LENGTH, blank=True)
    platform_session = models.CharField(max_length=MAX_JUDGE_NAME_LENGTH, blank=True)
    is_expert = models.BooleanField(default=False)
    is_model = models.BooleanField(default=False, help_text="Never counted among people.")
    joined_at = models.DateTimeField(default=timezone.now)
    consented_at = models.DateTimeField(null=True, blank=True)
    saw_scores_at = models.DateTimeField(null=True, blank=True)
    unblinded_at = models.DateTimeField(
        null=True, blank=True, help_text="When they could first have seen scores in another way."
    )
    finished_at = models.DateTimeField(null=True, blank=True)
    outcome = models.CharField(
        max_length=8, choices=Outcome, blank=True, help_text="What they were last told."
    )
    excluded = models.BooleanField(default=False)
    exclusion_reason = models.CharField(max_length=500, blank=True)
    expires_at = models.DateTimeField(
        null=True, blank=True, help_text="Only a visitor to a practice study has one."
    )

    # What is held for a participant. `annotate.pool` takes it back once the time has passed.
    share = models.PositiveIntegerField(null=True, blank=True, help_text="Items held at first.")
    reserved = ArrayField(
        models.BigIntegerField(), default=list, blank=True, help_text="Tasks to come, by id."
    )
    held_until = models.DateTimeField(null=True, blank=True)

    # Running counts, so that choosing the next item never has to count rows.
    served = models.PositiveIntegerField(default=0, help_text="Assignments of any role.")
    answered = models.PositiveIntegerField(default=0, help_text="Items answered.")
    checked = models.PositiveIntegerField(default=0, help_text="Checks answered.")
    cursor = models.PositiveIntegerField(default=0, help_text="No item before it is left for them.")
    partners = models.JSONField(
        default=dict, blank=True, help_text="Items shared with each other judge, by id."
    )

    class Meta:
        ordering = ["number"]
        constraints = [
            models.UniqueConstraint(name="judge_number", fields=["study", "number"]),
            models.UniqueConstraint(
                name="judge_name", fields=["study", "name"], condition=~Q(name="")
            ),
            models.UniqueConstraint(
                name="one_expert", fields=["study"], condition=Q(is_expert=True)
            ),
        ]
        indexes = [
            models.Index(
                name="judge_held", fields=["study", "held_until"], condition=~Q(held_until=None)
            )
        ]

    def __str__(self) -> str:
        return self.name or self.pseudonym

    @property
    def pseudonym(self) -> str:
        return pseudonym(self.number)

    @property
    def has_link(self) -> bool:
        return self.token_hash is not None

    @property
    def link_mark(self) -> str:
        """As `Study.link_mark`, for their own link."""
        return (self.token_hash or "")[:_MARK_LENGTH]

    @property
    def is_blind(self) -> bool:
        return not (self.saw_scores_at or self.unblinded_at)

    @property
    def is_known_by_session(self) -> bool:
        """Whether the link that a platform gave them leads back in from any browser."""
        return self.origin == Judge.Origin.PLATFORM and bool(self.platform_session)

    @property
    def needs_own_link(self) -> bool:
        """Whether they joined by the shared link, which leads back in only from that browser."""
        by_shared_link = self.origin in (Judge.Origin.TYPED, Judge.Origin.PLATFORM)
        return by_shared_link and not self.is_known_by_session

    @property
    def is_participant(self) -> bool:
        return self.origin != self.Origin.INVITED and not self.is_model

    @property
    def takes_places(self) -> bool:
        return self.study.per_item is not None and not self.is_model

    @property
    def has_final_outcome(self) -> bool:
        """An outcome stands once its code has been given, whatever becomes of the study."""
        return self.study.ending(self.outcome).has_code

    @property
    def done(self) -> int:
        """Items and checks answered. A judge is never shown either count alone."""
        return self.answered + self.checked

    @property
    def most(self) -> int:
        """How many items and checks they can be given."""
        study = self.study
        return min(study.size, study.cap or study.size) + study.checks

    @property
    def stage(self) -> Stage:
        study = self.study
        if self.excluded:
            return Stage.STOPPED
        if study.reveal == Reveal.END and self.saw_scores_at:
            return Stage.REVIEWING
        was_sent_back = self.has_final_outcome and self.outcome != Outcome.FINISHED
        if study.state == StudyState.CLOSED or was_sent_back:
            return Stage.CLOSED
        if study.consent and not self.consented_at:
            return Stage.CONSENT
        return Stage.JUDGING if study.state == StudyState.OPEN else Stage.WAITING


class Assignment(models.Model):
    """A task as it was put to a judge. Until it is answered or skipped, it is a lease."""

    class Status(models.TextChoices):
        LEASED = "leased"
        LAPSED = "lapsed"
        SKIPPED = "skipped"
        ANSWERED = "answered"

    study = models.ForeignKey(Study, models.CASCADE, related_name="assignments")
    judge = models.ForeignKey(Judge, models.RESTRICT, related_name="assignments", db_index=False)
    task = models.ForeignKey(Task, models.CASCADE, related_name="assignments", db_index=False)
    number = models.PositiveIntegerField(help_text="From 1, in the order that the judge saw.")
    order = ArrayField(models.TextField(), help_text="The options, as shown.")
    status = models.CharField(max_length=8, choices=Status, default=Status.LEASED)
    served_at = models.DateTimeField(default=timezone.now)
    comes_back = models.BooleanField(
        null=True, blank=True, help_text="Whether it is put again after a skip. Null before one."
    )
    flagged = models.BooleanField(default=False)
    comment = models.TextField(blank=True, max_length=MAX_COMMENT_LENGTH)
    draft = models.JSONField(
        default=dict, blank=True, help_text="What they entered and have not yet given as an answer."
    )

    class Meta:
        constraints = [
            models.UniqueConstraint(name="assignment_task", fields=["task", "judge"]),
            models.UniqueConstraint(name="assignment_number", fields=["judge", "number"]),
            models.UniqueConstraint(
                name="one_lease", fields=["study", "judge"], condition=Q(status="leased")
            ),
        ]

    def __str__(self) -> str:
        return f"Assignment {self.pk}"

    @property
    def is_back(self) -> bool:
        """Whether it was skipped, and has been put to the judge again."""
        return bool(self.comes_back) and self.status in (self.Status.LEASED, self.Status.LAPSED)

    @property
    def shows_scores(self) -> bool:
        """Never before `saw_scores_at` is stored, since that makes later answers not blind."""
        judge = self.judge
        if judge.excluded or not judge.saw_scores_at or self.task.role == TaskRole.TRAINING:
            return False
        return judge.study.reveal == Reveal.BEFORE or self.status == self.Status.ANSWERED


class Judgment(models.Model):
    """An answer. Changing one adds a revision, and leaves the earlier row as history."""

    class Via(models.TextChoices):
        PAGE = "page"
        API = "api"

    task = models.ForeignKey(Task, models.RESTRICT, related_name="judgments", db_index=False)
    judge = models.ForeignKey(Judge, models.RESTRICT, related_name="judgments")
    revision = models.PositiveIntegerField(default=1)
    is_current = models.BooleanField(default=True)
    answer = models.TextField()
    details = models.JSONField(default=dict, blank=True)
    blind = models.BooleanField(help_text="The judge had seen no score in this study.")
    via = models.CharField(max_length=4, choices=Via, blank=True, help_text="Empty if unknown.")
    surplus = models.BooleanField(default=False, help_text="The item had its answers already.")
    seconds = models.FloatField(null=True, blank=True)
    created_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(name="judgment_revision", fields=["task", "judge", "revision"]),
            models.UniqueConstraint(
                name="one_current", fields=["task", "judge"], condition=Q(is_current=True)
            ),
        ]

    def __str__(self) -> str:
        return self.answer


class ShownSystem(models.Model):
    """A system as a study shows it, with the settings that it had when the study was set up.

    Of several under one name, the first that has a prediction for an item is shown.
    """

    study = models.ForeignKey(Study, models.CASCADE)
    name = models.CharField(max_length=100, help_text="As the study's `systems` has it.")
    title = models.TextField()
    system = models.ForeignKey(System, models.PROTECT, related_name="+")
    network = models.ForeignKey(
        Network,
        models.PROTECT,
        null=True,
        related_name="+",
        help_text="If it is a result's, which must then stay.",
    )
    threshold = models.FloatField(null=True, help_text="If one was tuned.")

    class Meta:
        ordering = ["pk"]
        verbose_name = "study"  # to a user who is told what keeps a network from being deleted

    def __str__(self) -> str:
        return str(self.study)

    def get_absolute_url(self) -> str:
        return self.study.get_absolute_url()

    @classmethod
    def of_result(cls, result: Result, **fields: Any) -> Self:
        tuned = result.threshold if result.tuned_on_id else None
        return cls(system=result.system, network=result.network, threshold=tuned, **fields)


class Adjudication(models.Model):
    """The label that staff settled on. It overrides the consensus and changes no judgment.

    Settling again adds a revision, and so does reopening, with an empty answer.
    """

    task = models.ForeignKey(Task, models.CASCADE, related_name="adjudications", db_index=False)
    question = models.ForeignKey(Question, models.CASCADE, related_name="+")
    revision = models.PositiveIntegerField(default=1)
    is_current = models.BooleanField(default=True)
    answer = models.TextField(blank=True)
    note = models.TextField(blank=True, max_length=MAX_COMMENT_LENGTH)
    settled_by = models.CharField(max_length=150, help_text="A name, which outlives its account.")
    settled_at = models.DateTimeField(default=timezone.now)

    class Meta:
        constraints = [
            models.UniqueConstraint(
                name="adjudication_revision", fields=["task", "question", "revision"]
            ),
            models.UniqueConstraint(
                name="one_ruling", fields=["task", "question"], condition=Q(is_current=True)
            ),
        ]

    def __str__(self) -> str:
        return self.answer


class PublishedFindings(models.Model):
    """A closed study's findings that anyone may read, as they were when staff published them."""

    study = models.OneToOneField(Study, models.CASCADE, related_name="+")
    title = models.TextField()
    document = models.JSONField(help_text="See `annotate.findings.publishing`.")
    published_at = models.DateTimeField(default=timezone.now)

    class Meta:
        ordering = ["title"]
        verbose_name_plural = "published findings"

    def __str__(self) -> str:
        return self.title

    def get_absolute_url(self) -> str:
        return reverse("published:findings", args=[self.study.slug])
