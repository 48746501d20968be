"""A study's settings and progress."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotate import queries, rules
from annotate.builtin_questions import Fields
from annotate.definitions import QuestionSerializer, defined, definition_of
from annotate.models import Question, Study, StudyState
from annotate.presets import PRESETS, Preset, new_questions
from causalweb.evaluation.serializers import DatasetField
from causalweb.networks.models import Network


@extend_schema_field(QuestionSerializer(many=True))
class QuestionsField(serializers.Field):
    def to_internal_value(self, data: object) -> list[Fields]:
        return defined(data)

    def to_representation(self, questions: list[Question]) -> list[dict[str, Any]]:
        return list(map(definition_of, questions))


class StudySettingsSerializer(serializers.ModelSerializer):
    questions = QuestionsField(required=False)
    network = serializers.SlugRelatedField(
        "name", queryset=Network.objects.all(), required=False, allow_null=True
    )
    gold_dataset = DatasetField(required=False, allow_null=True)

    class Meta:
        model = Study
        fields = ["questions", *rules.SETTINGS]
        extra_kwargs = {"title": {"required": False}}


class NewStudySerializer(StudySettingsSerializer):
    """What is left out is as in the preset, or in the study that it is a copy of."""

    slug = serializers.CharField()
    dataset = DatasetField()
    preset = serializers.ChoiceField(list(PRESETS), required=False)
    copy_of = serializers.SlugRelatedField("slug", queryset=queries.studies(), required=False)

    class Meta(StudySettingsSerializer.Meta):
        fields = ["slug", "dataset", "preset", "copy_of", "questions", *rules.SETTINGS]


class StateChangeSerializer(serializers.Serializer):
    state = serializers.ChoiceField(
        [StudyState.OPEN.value, StudyState.PAUSED.value, StudyState.CLOSED.value]
    )


class DeletionSerializer(serializers.Serializer):
    shown = serializers.IntegerField(default=None, help_text="The judgments that a page counted.")


class ArchiveSerializer(serializers.Serializer):
    file = serializers.FileField(label="Archive")
    slug = serializers.CharField(default="", allow_blank=True, help_text="A new name for it.")


class ExportParameters(serializers.Serializer):
    question = serializers.CharField(
        default="", allow_blank=True, help_text="Whose answers `wide` holds. By default the first."
    )


class NotedSerializer(serializers.Serializer):
    noted = serializers.BooleanField(default=False, help_text="Only if skipped, flagged or noted.")


class StudySerializer(StudySettingsSerializer):
    dataset = serializers.CharField()
    question = serializers.CharField(help_text="The name of the first question.")

    class Meta(StudySettingsSerializer.Meta):
        fields = [
            *("slug", "state", "dataset", "size", "preset", "question", "questions", "is_practice"),
            *(*rules.SETTINGS, "scoring_run", "created_at"),
        ]


class PresetSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    summary = serializers.CharField()
    kind = serializers.CharField()
    question = serializers.SerializerMethodField(help_text="The name of the first question.")
    questions = serializers.SerializerMethodField()
    instructions = serializers.CharField()

    @extend_schema_field(QuestionSerializer(many=True))
    def get_questions(self, preset: Preset) -> list[dict[str, Any]]:
        return list(map(definition_of, new_questions(preset.questions)))

    def get_question(self, preset: Preset) -> str:
        return str(preset.questions[0]["name"])


class StudyProgressSerializer(serializers.Serializer):
    answers = serializers.IntegerField()
    wanted = serializers.IntegerField(allow_null=True)
    complete = serializers.IntegerField(
        allow_null=True, help_text="Items that have all their answers."
    )
    median_seconds = serializers.FloatField(allow_null=True)
    flagged = serializers.IntegerField()
    warnings = serializers.ListField(child=serializers.CharField())


class GivenAnswerSerializer(serializers.Serializer):
    judge = serializers.CharField(source="judge.pseudonym")
    answer = serializers.CharField()
    details = serializers.DictField(child=serializers.CharField())


class GivenNoteSerializer(serializers.Serializer):
    judge = serializers.CharField(source="judge.pseudonym")
    status = serializers.CharField()
    flagged = serializers.BooleanField()
    comment = serializers.CharField()


class ItemProgressSerializer(serializers.Serializer):
    item = serializers.CharField(source="item.key")
    role = serializers.CharField(help_text="item, or with `noted` also training or check")
    answers = GivenAnswerSerializer(many=True)
    notes = GivenNoteSerializer(many=True)
    median_seconds = serializers.FloatField(allow_null=True)
