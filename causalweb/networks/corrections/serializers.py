from rest_framework import serializers

from causalweb.core.network.corrections import MAX_TEXT_LENGTH
from causalweb.networks.models import Correction


class CorrectionSerializer(serializers.ModelSerializer):
    kind = serializers.CharField(help_text="claim, link, edge or join.")
    summary = serializers.CharField(source="__str__")
    claims = serializers.SerializerMethodField(help_text="How many it withdraws.")

    class Meta:
        model = Correction
        fields = [
            *("id", "kind", "summary", "reason", "cause", "effect", "relation", "stance"),
            *("document", "concept", "read_as", "claims", "made_at", "undone_at"),
        ]

    def get_claims(self, correction: Correction) -> int:
        return len(correction.withdrawn)


class SignedCorrectionSerializer(CorrectionSerializer):
    made_by = serializers.CharField(allow_null=True, help_text="Only staff are told.")
    undone_by = serializers.CharField(allow_null=True, help_text="Only staff are told.")

    class Meta(CorrectionSerializer.Meta):
        fields = [*CorrectionSerializer.Meta.fields, "made_by", "undone_by"]


class ListingSerializer(serializers.Serializer):
    undone = serializers.BooleanField(default=False, help_text="For staff: those that were undone.")


class ReasonSerializer(serializers.Serializer):
    reason = serializers.CharField(
        max_length=MAX_TEXT_LENGTH,
        error_messages=dict.fromkeys(["blank", "required"], "Say why, in a few words."),
    )


class StrikeSerializer(serializers.Serializer):
    claim = serializers.IntegerField(help_text="Its number in the network.")
    cause = serializers.CharField(default="", help_text="Of the link that it is to leave.")
    effect = serializers.CharField(default="", help_text="By default, that is the claim's own.")


class EndsSerializer(serializers.Serializer):
    cause = serializers.CharField()
    effect = serializers.CharField()


class ConceptSerializer(serializers.Serializer):
    concept = serializers.CharField()


class ReadAsSerializer(ReasonSerializer):
    read_as = serializers.CharField(
        error_messages=dict.fromkeys(["blank", "required"], "Name the concept to read it as.")
    )


class StrikeClaimSerializer(StrikeSerializer, ReasonSerializer):
    pass


class HideSerializer(EndsSerializer, ReasonSerializer):
    pass


class JoinSerializer(ConceptSerializer, ReadAsSerializer):
    pass
