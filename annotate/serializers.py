"""What pages and the API take. `api.replies` has what the API gives."""

import math

from rest_framework import serializers

from annotate import rules
from annotate.models import MAX_COMMENT_LENGTH, MAX_JUDGE_NAME_LENGTH, State, Study
from annotate.presets import PRESETS
from causalweb.datasets.models import Dataset
from causalweb.datasets.queries import get_dataset
from causalweb.networks.models import Network

_LONGEST_PAUSE = 30 * 24 * 3600


class DatasetField(serializers.CharField):
    """A dataset, by its name or an alias."""

    def run_validation(self, data: object = serializers.empty) -> Dataset | None:
        name = super().run_validation(data)
        return name and get_dataset(name)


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
    state = serializers.ChoiceField([State.OPEN.value, State.PAUSED.value, State.CLOSED.value])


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


class AnswerSerializer(AssignmentSerializer):
    answer = serializers.CharField(help_text="The `value` of one of the choices.")
    details = serializers.DictField(child=serializers.CharField(), required=False)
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
    with_next = serializers.BooleanField(
        default=False, help_text="Give the next item in the reply, which saves asking for it."
    )

    def validate_seconds(self, seconds: float | None) -> float | None:
        return None if seconds is None or math.isnan(seconds) else seconds
