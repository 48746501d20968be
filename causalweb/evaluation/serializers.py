"""What pages, the API and the command take."""

from typing import Any

from rest_framework import serializers

from causalweb.core.evaluation.edge_samples import Strata
from causalweb.core.network import Weights
from causalweb.datasets.models import Dataset
from causalweb.datasets.queries import get_dataset
from causalweb.evaluation.plans import Plan
from causalweb.evaluation.queries import get_result
from causalweb.evaluation.selections import Selection, Show
from causalweb.networks.models import STARTER, Network
from causalweb.networks.queries import get_network
from causalweb.web.choices import ColumnsSerializer, CountingSerializer
from causalweb.web.parameters import parse

MAX_COMPARED = 12


def seed_field() -> serializers.IntegerField:
    return serializers.IntegerField(default=0, min_value=0, max_value=2**32 - 1)


def _names(**options: Any) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), max_length=50, **options)


class PlanSerializer(serializers.Serializer):
    datasets = _names(min_length=1)
    networks = _names(default=[STARTER], min_length=1)
    systems = _names(default=[], help_text="By default, all that can run and are not slow.")
    subset = serializers.CharField(default="", allow_blank=True, help_text="A tag.")
    alpha = serializers.FloatField(default=Weights().alpha)
    drop_shared = serializers.BooleanField(default=False)
    tune_on = serializers.CharField(default="", allow_blank=True, help_text="A development set.")
    seed = seed_field()

    def get_fields(self) -> dict[str, serializers.Field]:
        lambda_ = serializers.FloatField(source="lambda_", default=None, allow_null=True)
        return super().get_fields() | {"lambda": lambda_}


def parse_plan(data: Any) -> Plan:
    asked = parse(PlanSerializer, data)
    rows: dict[str, Any] = {
        "datasets": list(dict.fromkeys(map(get_dataset, asked["datasets"]))),
        "networks": list(dict.fromkeys(map(get_network, asked["networks"]))),
        "tune_on": get_dataset(asked["tune_on"]) if asked["tune_on"] else None,
    }
    return Plan(**asked | rows)


class SelectionSerializer(serializers.Serializer):
    results = serializers.ListField(
        child=serializers.IntegerField(),
        min_length=1,
        max_length=MAX_COMPARED,
        help_text="Ids of results on the same items.",
    )
    show = serializers.ChoiceField([show.value for show in Show], default=Show.ALL.value)
    tag = serializers.CharField(default="", allow_blank=True)


class SaveSelectionSerializer(SelectionSerializer):
    name = serializers.CharField(help_text="The new dataset's.")


def parse_selection(data: Any) -> Selection:
    asked = parse(SelectionSerializer, data)
    results = [get_result(result_id) for result_id in dict.fromkeys(asked["results"])]
    return Selection(results, asked["show"], asked["tag"])


class BoardSerializer(serializers.Serializer):
    subset = serializers.CharField(default="", allow_blank=True)
    run = serializers.IntegerField(default=None, allow_null=True, help_text="Only this run's.")


class AnswerDetailsSerializer(serializers.Serializer):
    name = serializers.CharField(default="", allow_blank=True, help_text="By default the file's.")
    description = serializers.CharField(default="", allow_blank=True, max_length=500)
    subset = serializers.CharField(default="", allow_blank=True, help_text="A tag.")


class AnswersSerializer(AnswerDetailsSerializer, ColumnsSerializer, CountingSerializer):
    file = serializers.FileField()


class OnNetworkSerializer(serializers.Serializer):
    network = serializers.CharField(default=STARTER)

    def validate_network(self, name: str) -> Network:
        return get_network(name)


class _NewDatasetSerializer(OnNetworkSerializer):
    name = serializers.CharField(help_text="The new dataset's.")


class EdgeSampleSerializer(_NewDatasetSerializer):
    by = serializers.ChoiceField([strata.value for strata in Strata], default="strength")
    size = serializers.IntegerField(default=150, min_value=1, max_value=100_000)
    min_count = serializers.IntegerField(default=3, min_value=1, max_value=10**9)
    seed = seed_field()


class _FromDatasetSerializer(_NewDatasetSerializer):
    dataset = serializers.CharField()

    def validate_dataset(self, name: str) -> Dataset:
        return get_dataset(name)


class DisagreementsSerializer(_FromDatasetSerializer):
    systems = _names(default=[])


class DirectionSampleSerializer(_FromDatasetSerializer):
    subset = serializers.CharField(default="", allow_blank=True, help_text="A tag.")
    size = serializers.IntegerField(default=20, min_value=1, help_text="Right, and as many wrong.")
    controls = serializers.IntegerField(default=10, min_value=0, help_text="Reversed pairs.")
    seed = seed_field()
