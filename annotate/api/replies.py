"""What the routes give."""

from rest_framework import serializers
from rest_framework.serializers import BooleanField, CharField, FloatField, IntegerField, Serializer

from annotate import rules
from annotate.serializers import StudySettingsSerializer


class StudySerializer(StudySettingsSerializer):
    dataset = CharField()

    class Meta(StudySettingsSerializer.Meta):
        fields = [
            *("slug", "state", "dataset", "size", "preset", "question", "is_practice"),
            *(*rules.SETTINGS, "scoring_run", "created_at"),
        ]


class PresetSerializer(Serializer):
    name = CharField()
    title = CharField()
    summary = CharField()
    kind = CharField()
    question = CharField()
    instructions = CharField()


class StudyLinkSerializer(Serializer):
    link = CharField(help_text="It is not stored, and so is given only once.")


class InvitationSerializer(StudyLinkSerializer):
    number = IntegerField(source="judge.number")
    name = CharField(source="judge.name")
    token = CharField()


class InvitationsSerializer(Serializer):
    judges = InvitationSerializer(many=True)


class StudyProgressSerializer(Serializer):
    answers = IntegerField()
    wanted = IntegerField(allow_null=True)
    complete = IntegerField(allow_null=True, help_text="Items that have all their answers.")
    median_seconds = FloatField(allow_null=True)
    flagged = IntegerField()
    warnings = serializers.ListField(child=CharField())


class JudgeProgressSerializer(Serializer):
    number = IntegerField(source="judge.number")
    pseudonym = CharField(source="judge.pseudonym")
    name = CharField(source="judge.name")
    status = CharField(help_text="invited, started, finished or excluded")
    has_link = BooleanField(source="judge.has_link")
    is_expert = BooleanField(source="judge.is_expert")
    exclusion_reason = CharField(source="judge.exclusion_reason")
    consented_at = serializers.DateTimeField(source="judge.consented_at", allow_null=True)
    answered = IntegerField(source="judge.answered")
    checked = IntegerField(source="judge.checked")
    failed_checks = IntegerField()
    skipped = IntegerField()
    median_seconds = FloatField(allow_null=True)
    last_answer_at = serializers.DateTimeField(allow_null=True)


class GivenAnswerSerializer(Serializer):
    judge = CharField(source="judge.pseudonym")
    answer = CharField()


class GivenNoteSerializer(Serializer):
    judge = CharField(source="judge.pseudonym")
    status = CharField()
    flagged = BooleanField()
    comment = CharField()


class ItemProgressSerializer(Serializer):
    item = CharField(source="item.key")
    answers = GivenAnswerSerializer(many=True)
    notes = GivenNoteSerializer(many=True)
    median_seconds = FloatField(allow_null=True)


class OfferedSerializer(Serializer):
    value = CharField()
    text = CharField()


class DrivingPairSerializer(Serializer):
    cause = CharField()
    effect = CharField()
    count = IntegerField()
    score = FloatField()


class ScoredAnswerSerializer(Serializer):
    value = CharField()
    score = FloatField()
    pairs = DrivingPairSerializer(many=True, help_text="Those that gave most to the score.")
    note = CharField()


class SystemVerdictSerializer(Serializer):
    system = CharField()
    title = CharField()
    outcome = CharField(help_text="pick, tie, no-evidence, or score-only if it has no threshold")
    answer = CharField(allow_null=True)
    alternatives = ScoredAnswerSerializer(many=True)


class ReceiptSerializer(Serializer):
    assignment = IntegerField(source="assignment.pk")
    answer = CharField(source="judgment.answer", allow_null=True)
    revision = IntegerField(source="judgment.revision", allow_null=True)
    expected = CharField(allow_null=True, help_text="The right answer, after a training item.")
    scores = SystemVerdictSerializer(many=True, allow_null=True, help_text="Null until revealed.")


class SheetSerializer(ReceiptSerializer):
    number = IntegerField(source="assignment.number")
    is_training = BooleanField()
    item = serializers.DictField()
    prompt = CharField()
    choices = OfferedSerializer(many=True, help_text="In the order in which to show them.")
    details = OfferedSerializer(many=True, help_text="Each takes yes, no or unknown.")
    flagged = BooleanField(source="assignment.flagged")
    comment = CharField(source="assignment.comment")


class JudgeStandingSerializer(Serializer):
    pseudonym = CharField()
    stage = CharField(help_text="consent, waiting, judging, reviewing, closed or stopped")
    answered = IntegerField()
    title = CharField()
    consent = CharField()
    instructions = CharField()
    completion_code = CharField(help_text="Empty until it has been earned.")


class ReceiptWithNextSerializer(ReceiptSerializer):
    next = SheetSerializer(
        allow_null=True, help_text="Null without `with_next`, or when there is nothing to answer."
    )
