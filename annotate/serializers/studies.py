"""A study's settings and progress."""

from rest_framework import serializers

from annotate import rules
from annotate.models import Study, StudyState
from annotate.presets import PRESETS, Preset
from causalweb.evaluation.serializers import DatasetField
from causalweb.networks.models import Network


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


class NotedSerializer(serializers.Serializer):
    noted = serializers.BooleanField(default=False, help_text="Only if skipped, flagged or noted.")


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
