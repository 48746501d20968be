from typing import Any

from rest_framework import serializers

from causalweb.core.experiments import implicit, trials, verb_pairs
from causalweb.core.experiments.samples import LARGEST_SAMPLE
from causalweb.experiments.models import Training, VerbCount, VerbPair
from causalweb.networks.serializers import CorpusSerializer
from causalweb.web.names import MAX_NAME_LENGTH

PAIR_COLUMNS = ("first", "second", "causal", "other", "q", "low", "high")


def _whole(least: int, most: int = 2**31 - 1, **options: Any) -> serializers.IntegerField:
    return serializers.IntegerField(min_value=least, max_value=most, **options)


class _OptionsSerializer(serializers.Serializer):
    name = serializers.CharField(max_length=MAX_NAME_LENGTH, help_text="That of the new dataset.")
    seed = _whole(0, default=0)


class VerbCountOptionsSerializer(_OptionsSerializer):
    name = serializers.CharField(
        max_length=MAX_NAME_LENGTH,
        default="",
        allow_blank=True,
        help_text="By default, the files'.",
    )
    min_count = _whole(0, default=verb_pairs.DEFAULT_MIN_COUNT)
    sample = _whole(1, LARGEST_SAMPLE, default=verb_pairs.DEFAULT_SAMPLE)
    distinct = serializers.BooleanField(default=True, help_text="Count a repeated sentence once.")


class TrainingOptionsSerializer(_OptionsSerializer):
    sample = _whole(1, LARGEST_SAMPLE, default=trials.DEFAULT_SAMPLE)
    questions = serializers.CharField(
        default="", allow_blank=True, help_text="Choice items, in place of COPA's development set."
    )


class ImplicitOptionsSerializer(_OptionsSerializer):
    size = _whole(1, implicit.LARGEST_SIZE, default=implicit.DEFAULT_SIZE)


class VerbCountUploadSerializer(VerbCountOptionsSerializer, CorpusSerializer):
    pass


class TrainingUploadSerializer(TrainingOptionsSerializer, CorpusSerializer):
    pass


class ImplicitUploadSerializer(ImplicitOptionsSerializer, CorpusSerializer):
    pass


class FloorSerializer(serializers.Serializer):
    min_count = _whole(0, default=None, allow_null=True, help_text="Of causal sentences.")


class PairFilterSerializer(FloorSerializer):
    verb = serializers.CharField(default="", allow_blank=True, help_text="Either verb's lemma.")


class AgainstSerializer(FloorSerializer):
    against = _whole(1, help_text="The id of another count.")
    top = _whole(1, 1000, default=verb_pairs.DEFAULT_TOP)


class VerbCountSerializer(serializers.ModelSerializer):
    class Meta:
        model = VerbCount
        fields = "__all__"


class VerbPairSerializer(serializers.ModelSerializer):
    class Meta:
        model = VerbPair
        fields = [*PAIR_COLUMNS, "examples"]


class CorrelationSerializer(serializers.Serializer):
    value = serializers.FloatField(allow_null=True)
    interval = serializers.ListField(child=serializers.FloatField(), allow_null=True)
    n = serializers.IntegerField()
    reason = serializers.CharField(allow_null=True)


class BandSerializer(serializers.Serializer):
    least = serializers.IntegerField(help_text="The lowest causal count in the band.")
    most = serializers.IntegerField()
    pairs = serializers.IntegerField()
    quartiles = serializers.ListField(child=serializers.FloatField(), help_text="Of Q.")
    above = serializers.IntegerField(help_text="Pairs whose whole interval is above 0.")
    below = serializers.IntegerField()


class TrendSerializer(serializers.Serializer):
    bands = BandSerializer(many=True)
    correlation = CorrelationSerializer(help_text="Spearman's, of the count with the size of Q.")


class OverlapSerializer(serializers.Serializer):
    top = serializers.IntegerField()
    shared = serializers.ListField(child=serializers.ListField(child=serializers.CharField()))
    ranked = serializers.IntegerField(help_text="The top pairs that the other ranks at all.")
    correlation = CorrelationSerializer(help_text="Spearman's, of Q in the two corpora.")


class TrainingSerializer(serializers.ModelSerializer):
    name = serializers.CharField(source="dataset.name")
    examples = serializers.IntegerField(source="dataset.size")
    in_use = serializers.BooleanField(source="is_in_use")

    class Meta:
        model = Training
        fields = ["name", "examples", "in_use", "questions", "trials", "recipe"]
