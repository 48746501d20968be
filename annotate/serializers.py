"""What the pages and routes of studies take, and then what the routes give."""

import math

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotate import rules
from annotate.models import MAX_COMMENT_LENGTH, MAX_JUDGE_NAME_LENGTH, Study, StudyState
from annotate.presets import PRESETS, Preset
from causalweb.evaluation.serializers import DatasetField, ScoreReasonSerializer
from causalweb.networks.models import Network

_LONGEST_PAUSE = 30 * 24 * 3600


@extend_schema_field(OpenApiTypes.ANY)
class AnswerField(serializers.Field):
    """An answer as it was sent. The type of its question checks it."""

    def to_internal_value(self, data: object) -> object:
        return data


class StudySettingsSerializer(serializers.ModelSerializer):
    network = serializers.SlugRelatedField(
        "name", queryset=Network.objects.all(), required=False, allow_null=True
    )
    gold_dataset = DatasetField(required=False, allow_null=True)

    class Meta:
        model = Study
        fields = list(rules.SETTINGS)
        extra_kwargs = {"title": {"required": False}}


class NewStudySerializer(StudySettingsSerializer):
    """What is left out is as in the preset."""

    slug = serializers.CharField()
    dataset = DatasetField()
    preset = serializers.ChoiceField(list(PRESETS), required=False)

    class Meta(StudySettingsSerializer.Meta):
        fields = ["slug", "dataset", "preset", *rules.SETTINGS]


class StateChangeSerializer(serializers.Serializer):
    state = serializers.ChoiceField(
        [StudyState.OPEN.value, StudyState.PAUSED.value, StudyState.CLOSED.value]
    )


class ArchiveSerializer(serializers.Serializer):
    file = serializers.FileField()
    slug = serializers.CharField(default="", allow_blank=True, help_text="A new name for it.")


class JudgeNamesSerializer(serializers.Serializer):
    names = serializers.ListField(child=serializers.CharField(allow_blank=True))


class ExclusionSerializer(serializers.Serializer):
    reason = serializers.CharField(max_length=500)


class ExpertSerializer(serializers.Serializer):
    is_expert = serializers.BooleanField()


class NotedSerializer(serializers.Serializer):
    noted = serializers.BooleanField(default=False, help_text="Only if skipped, flagged or noted.")


class ParticipantSerializer(serializers.Serializer):
    participant = serializers.CharField(max_length=MAX_JUDGE_NAME_LENGTH)
    consent = serializers.BooleanField(default=False, help_text="Needed if the study asks for it.")


class AssignmentSerializer(serializers.Serializer):
    assignment = serializers.IntegerField()


class NoteSerializer(AssignmentSerializer):
    flagged = serializers.BooleanField(default=False)
    comment = serializers.CharField(default="", allow_blank=True, max_length=MAX_COMMENT_LENGTH)


class AnswerFormSerializer(AssignmentSerializer):
    """What comes with an answer, beside what the questions' widgets send."""

    revision = serializers.IntegerField(
        required=False, allow_null=True, help_text="The current one, to change an answer."
    )
    seconds = serializers.FloatField(
        required=False,
        allow_null=True,
        min_value=0,
        max_value=_LONGEST_PAUSE,
        help_text="The time that the judge took. Without it, the time since the item was served.",
    )

    def validate_seconds(self, seconds: float | None) -> float | None:
        return None if seconds is None or math.isnan(seconds) else seconds


class AnswerSerializer(AnswerFormSerializer):
    """A judge's answers about one item."""

    answer = AnswerField(help_text="To the first question: the `value` of one of the choices.")
    details = serializers.DictField(
        child=AnswerField(),
        required=False,
        help_text="The answers to the other questions, by name.",
    )
    with_next = serializers.BooleanField(
        default=False, help_text="Give the next item in the reply, which saves asking for it."
    )


class StudySerializer(StudySettingsSerializer):
    dataset = serializers.CharField()
    question = serializers.CharField(help_text="The name of the first question.")

    class Meta(StudySettingsSerializer.Meta):
        fields = [
            *("slug", "state", "dataset", "size", "preset", "question", "is_practice"),
            *(*rules.SETTINGS, "scoring_run", "created_at"),
        ]


class PresetSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    summary = serializers.CharField()
    kind = serializers.CharField()
    question = serializers.SerializerMethodField(help_text="The name of the first question.")
    instructions = serializers.CharField()

    def get_question(self, preset: Preset) -> str:
        return str(preset.questions[0]["name"])


class StudyLinkSerializer(serializers.Serializer):
    link = serializers.CharField(help_text="It is not stored, and so is given only once.")


class InvitationSerializer(StudyLinkSerializer):
    number = serializers.IntegerField(source="judge.number")
    name = serializers.CharField(source="judge.name")
    token = serializers.CharField()


class InvitationsSerializer(serializers.Serializer):
    judges = InvitationSerializer(many=True)


class StudyProgressSerializer(serializers.Serializer):
    answers = serializers.IntegerField()
    wanted = serializers.IntegerField(allow_null=True)
    complete = serializers.IntegerField(
        allow_null=True, help_text="Items that have all their answers."
    )
    median_seconds = serializers.FloatField(allow_null=True)
    flagged = serializers.IntegerField()
    warnings = serializers.ListField(child=serializers.CharField())


class JudgeProgressSerializer(serializers.Serializer):
    number = serializers.IntegerField(source="judge.number")
    pseudonym = serializers.CharField(source="judge.pseudonym")
    name = serializers.CharField(source="judge.name")
    status = serializers.CharField(help_text="invited, started, finished or excluded")
    has_link = serializers.BooleanField(source="judge.has_link")
    is_expert = serializers.BooleanField(source="judge.is_expert")
    exclusion_reason = serializers.CharField(source="judge.exclusion_reason")
    consented_at = serializers.DateTimeField(source="judge.consented_at", allow_null=True)
    answered = serializers.IntegerField(source="judge.answered")
    checked = serializers.IntegerField(source="judge.checked")
    failed_checks = serializers.IntegerField()
    skipped = serializers.IntegerField()
    median_seconds = serializers.FloatField(allow_null=True)
    last_answer_at = serializers.DateTimeField(allow_null=True)


class GivenAnswerSerializer(serializers.Serializer):
    judge = serializers.CharField(source="judge.pseudonym")
    answer = serializers.CharField()


class GivenNoteSerializer(serializers.Serializer):
    judge = serializers.CharField(source="judge.pseudonym")
    status = serializers.CharField()
    flagged = serializers.BooleanField()
    comment = serializers.CharField()


class ItemProgressSerializer(serializers.Serializer):
    item = serializers.CharField(source="item.key")
    answers = GivenAnswerSerializer(many=True)
    notes = GivenNoteSerializer(many=True)
    median_seconds = serializers.FloatField(allow_null=True)


class OfferedSerializer(serializers.Serializer):
    value = serializers.CharField()
    text = serializers.CharField()


class FollowUpSerializer(serializers.Serializer):
    value = serializers.CharField(
        source="question.name", help_text="Its key in an answer's `details`."
    )
    text = serializers.CharField(source="prompt")
    choices = OfferedSerializer(many=True)


class ScoredAnswerSerializer(ScoreReasonSerializer):
    value = serializers.CharField()
    score = serializers.FloatField()


class SystemVerdictSerializer(serializers.Serializer):
    system = serializers.CharField(source="shown.name")
    title = serializers.CharField(source="shown.title")
    outcome = serializers.CharField(
        help_text="pick, tie, no-evidence, or score-only if it has no threshold"
    )
    answer = serializers.CharField(allow_null=True)
    alternatives = ScoredAnswerSerializer(many=True)


class ReceiptSerializer(serializers.Serializer):
    assignment = serializers.IntegerField(source="assignment.pk")
    answer = serializers.CharField(source="judgment.answer", allow_null=True)
    revision = serializers.IntegerField(source="judgment.revision", allow_null=True)
    expected = serializers.CharField(
        allow_null=True, help_text="The right answer, after a training item."
    )
    scores = SystemVerdictSerializer(many=True, allow_null=True, help_text="Null until revealed.")


class JudgeSheetSerializer(ReceiptSerializer):
    number = serializers.IntegerField(source="assignment.number")
    is_training = serializers.BooleanField()
    item = serializers.DictField()
    prompt = serializers.CharField(source="first.prompt")
    choices = OfferedSerializer(
        source="first.choices", many=True, help_text="In the order in which to show them."
    )
    details = FollowUpSerializer(many=True, help_text="The questions after the first.")
    flagged = serializers.BooleanField(source="assignment.flagged")
    comment = serializers.CharField(source="assignment.comment")


class JudgeStandingSerializer(serializers.Serializer):
    pseudonym = serializers.CharField()
    stage = serializers.CharField(
        help_text="consent, waiting, judging, reviewing, closed or stopped"
    )
    answered = serializers.IntegerField()
    title = serializers.CharField(source="study.title")
    consent = serializers.CharField(source="study.consent")
    instructions = serializers.CharField(source="study.instructions")
    completion_code = serializers.CharField(help_text="Empty until it has been earned.")


class ReceiptWithNextSerializer(ReceiptSerializer):
    next = JudgeSheetSerializer(
        allow_null=True, help_text="Null without `with_next`, or when there is nothing to answer."
    )
