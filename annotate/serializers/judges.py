"""A study's judges: inviting them, joining, and where each stands."""

from rest_framework import serializers

from annotate.models import MAX_JUDGE_NAME_LENGTH


class JudgeNamesSerializer(serializers.Serializer):
    names = serializers.ListField(child=serializers.CharField(allow_blank=True))


class ExclusionSerializer(serializers.Serializer):
    reason = serializers.CharField(max_length=500)


class ExpertSerializer(serializers.Serializer):
    is_expert = serializers.BooleanField()


class ParticipantSerializer(serializers.Serializer):
    participant = serializers.CharField(max_length=MAX_JUDGE_NAME_LENGTH)
    consent = serializers.BooleanField(default=False, help_text="Needed if the study asks for it.")


class StudyLinkSerializer(serializers.Serializer):
    link = serializers.CharField(help_text="It is not stored, and so is given only once.")


class InvitationSerializer(StudyLinkSerializer):
    number = serializers.IntegerField(source="judge.number")
    name = serializers.CharField(source="judge.name")
    token = serializers.CharField()


class InvitationsSerializer(serializers.Serializer):
    judges = InvitationSerializer(many=True)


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
