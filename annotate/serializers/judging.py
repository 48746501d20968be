"""An item as it is put to a judge, and their answer."""

import math

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotate.models import MAX_COMMENT_LENGTH
from causalweb.evaluation.serializers import ScoreReasonSerializer

_LONGEST_PAUSE = 30 * 24 * 3600


@extend_schema_field(OpenApiTypes.ANY)
class AnswerField(serializers.Field):
    """An answer as it was sent. The type of its question checks it."""

    def to_internal_value(self, data: object) -> object:
        return data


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

    answer = AnswerField(
        help_text="To the first question: a choice's `value`, a list of them, a number, a text, "
        "or the `start` and `end` of a `cause` and an `effect`."
    )
    details = serializers.DictField(
        child=AnswerField(allow_null=True),
        required=False,
        help_text="The answers to the other questions, by name.",
    )
    with_next = serializers.BooleanField(
        default=False, help_text="Give the next item in the reply, which saves asking for it."
    )


class OfferedSerializer(serializers.Serializer):
    value = serializers.CharField()
    text = serializers.CharField()


class DependenceSerializer(serializers.Serializer):
    question = serializers.CharField(help_text="The name of an earlier question.")
    answers = serializers.ListField(
        child=serializers.CharField(), help_text="Its answer must include one. Empty for any."
    )
    min = serializers.FloatField(allow_null=True)
    max = serializers.FloatField(allow_null=True)


class AskedSerializer(serializers.Serializer):
    """What a script must know to answer a question."""

    name = serializers.CharField(source="question.name")
    type = serializers.CharField(
        source="question.type", help_text="single, multiple, scale, slider, text or span"
    )
    required = serializers.BooleanField(source="question.scheme.required")  # type: ignore[assignment]
    depends_on = DependenceSerializer(
        source="question.scheme.depends_on",
        allow_null=True,
        help_text="When it is asked. Otherwise it must be left out.",
    )
    min = serializers.FloatField(source="bounds.min", allow_null=True)
    max = serializers.FloatField(source="bounds.max", allow_null=True)
    step = serializers.FloatField(source="bounds.step", allow_null=True)
    choices = OfferedSerializer(many=True, help_text="In the order in which to show them.")


class FollowUpSerializer(AskedSerializer):
    value = serializers.CharField(
        source="question.name", help_text="Its key in an answer's `details`."
    )
    text = serializers.CharField(source="prompt")
    answer = serializers.CharField(source="stored", allow_null=True)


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
    details = serializers.DictField(
        source="judgment.details",
        child=serializers.CharField(),
        help_text="The answers to the other questions, by name, as they are stored.",
    )
    revision = serializers.IntegerField(source="judgment.revision", allow_null=True)
    expected = serializers.CharField(
        allow_null=True, help_text="The right answer, after a training item."
    )
    scores = SystemVerdictSerializer(many=True, allow_null=True, help_text="Null until revealed.")


class JudgeSheetSerializer(ReceiptSerializer, AskedSerializer):
    """An item with its first question. The other questions are in `details`."""

    number = serializers.IntegerField(source="assignment.number")
    is_training = serializers.BooleanField()
    item = serializers.DictField()
    prompt = serializers.CharField(source="first.prompt")
    details = FollowUpSerializer(many=True, help_text="The questions after the first.")  # type: ignore[assignment]
    flagged = serializers.BooleanField(source="assignment.flagged")
    comment = serializers.CharField(source="assignment.comment")


class ReceiptWithNextSerializer(ReceiptSerializer):
    next = JudgeSheetSerializer(
        allow_null=True, help_text="Null without `with_next`, or when there is nothing to answer."
    )
