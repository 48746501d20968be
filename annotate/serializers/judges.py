"""A study's judges: inviting them, joining, and where each stands."""

from rest_framework import serializers

from annotate.models import MAX_JUDGE_NAME_LENGTH

_OUTCOMES = "finished, stopped, full or ended. Empty while there is none."


class JudgeNamesSerializer(serializers.Serializer):
    names = serializers.ListField(child=serializers.CharField(allow_blank=True))
    is_model = serializers.BooleanField(default=False, help_text="Never counted among people.")


class ExclusionSerializer(serializers.Serializer):
    reason = serializers.CharField(max_length=500, allow_blank=True)  # `exclude` says why not


class ExpertSerializer(serializers.Serializer):
    is_expert = serializers.BooleanField()


class ModelMarkSerializer(serializers.Serializer):
    is_model = serializers.BooleanField()


class ParticipantSerializer(serializers.Serializer):
    participant = serializers.CharField(
        max_length=MAX_JUDGE_NAME_LENGTH,
        default="",
        allow_blank=True,
        help_text="A name, which joins once. Not needed with an id in the address.",
    )
    consent = serializers.BooleanField(default=False, help_text="Needed if the study asks for it.")


class StudyLinkSerializer(serializers.Serializer):
    link = serializers.CharField(help_text="It is not stored, and so is given only once.")


class InvitationSerializer(StudyLinkSerializer):
    number = serializers.IntegerField(source="judge.number")
    name = serializers.CharField(source="judge.name")
    token = serializers.CharField()


class InvitationsSerializer(serializers.Serializer):
    judges = InvitationSerializer(many=True)


class EndingSerializer(serializers.Serializer):
    outcome = serializers.CharField(source="ending.outcome", help_text=_OUTCOMES)
    code = serializers.CharField(source="ending.code", help_text="The outcome's, if it has one.")
    return_url = serializers.CharField(source="ending.url")


class JudgeProgressSerializer(EndingSerializer):
    number = serializers.IntegerField(source="judge.number")
    pseudonym = serializers.CharField(source="judge.pseudonym")
    name = serializers.CharField(source="judge.name")
    status = serializers.CharField(help_text="invited, started, finished or excluded")
    has_link = serializers.BooleanField(source="judge.has_link")
    is_expert = serializers.BooleanField(source="judge.is_expert")
    is_model = serializers.BooleanField(source="judge.is_model")
    is_blind = serializers.BooleanField(source="judge.is_blind")
    study_id = serializers.CharField(source="judge.platform_study", help_text="The platform's.")
    session_id = serializers.CharField(source="judge.platform_session", help_text="The platform's.")
    exclusion_reason = serializers.CharField(source="judge.exclusion_reason")
    consented_at = serializers.DateTimeField(source="judge.consented_at", allow_null=True)
    answered = serializers.IntegerField(source="judge.answered")
    checked = serializers.IntegerField(source="judge.checked")
    failed_checks = serializers.IntegerField()
    skipped = serializers.IntegerField()
    median_seconds = serializers.FloatField(allow_null=True)
    last_answer_at = serializers.DateTimeField(allow_null=True)


class JudgeStandingSerializer(EndingSerializer):
    """Where a judge stands."""

    pseudonym = serializers.CharField(source="judge.pseudonym")
    stage = serializers.CharField(
        source="judge.stage", help_text="consent, waiting, judging, reviewing, closed or stopped"
    )
    answered = serializers.IntegerField(source="judge.done", help_text="All but training.")
    title = serializers.CharField(source="judge.study.title")
    consent = serializers.CharField(source="judge.study.consent")
    instructions = serializers.CharField(source="judge.study.instructions")
    completion_code = serializers.CharField(help_text="Empty until it has been earned.")
    to_answer = serializers.IntegerField(help_text="Skipped items to answer before finishing.")
    may_come_free = serializers.BooleanField(help_text="Others hold the items that are left.")
    may_finish = serializers.BooleanField(help_text="`finish/` would end the wait for those.")
