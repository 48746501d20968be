"""What pages and the API take, and what the API gives."""

from rest_framework import serializers

from causalweb.core.items import Kind
from causalweb.datasets.models import Dataset, Item, Split
from causalweb.web.choices import AccountSerializer, ColumnsSerializer, CountingSerializer

_KINDS = [kind.value for kind in Kind]


class FilterSerializer(serializers.Serializer):
    q = serializers.CharField(
        default="", allow_blank=True, help_text="Words of the text, or an id."
    )
    tag = serializers.CharField(default="", allow_blank=True)

    def get_fields(self) -> dict[str, serializers.Field]:
        # A serializer has an attribute `label` of its own, so this field cannot be declared.
        label = serializers.ChoiceField(
            ["1", "2", "yes", "no", "none"], default="", allow_blank=True
        )
        return super().get_fields() | {"label": label}


class SampleSerializer(FilterSerializer):
    name = serializers.CharField()
    size = serializers.IntegerField(min_value=1, label="Items")
    seed = serializers.IntegerField(default=0)


class FilesSerializer(serializers.Serializer):
    files = serializers.ListField(
        child=serializers.FileField(), min_length=1, help_text="Joined in the order of their names."
    )


class DetailsSerializer(serializers.Serializer):
    name = serializers.CharField()
    split = serializers.ChoiceField(Split.values, required=False, allow_blank=True)
    licence = serializers.CharField(required=False, allow_blank=True, max_length=2000)
    credit = serializers.CharField(required=False, allow_blank=True, max_length=2000)
    description = serializers.CharField(required=False, allow_blank=True, max_length=2000)
    model_labelled = serializers.BooleanField(required=False)


class UploadSerializer(FilesSerializer, DetailsSerializer, ColumnsSerializer, CountingSerializer):
    kind = serializers.ChoiceField(_KINDS, required=False)


class NameSerializer(serializers.Serializer):
    name = serializers.CharField(default="", help_text="The benchmark's key by default.")


class ImportedSerializer(AccountSerializer):
    name = serializers.CharField()
    kind = serializers.ChoiceField(_KINDS)
    items = serializers.IntegerField()
    labelled = serializers.IntegerField()
    split = serializers.CharField(allow_null=True)
    digest = serializers.CharField()
    created = serializers.BooleanField(help_text="False if the items were stored already.")


class BenchmarkSerializer(serializers.Serializer):
    key = serializers.CharField(source="benchmark.key")
    title = serializers.CharField(source="benchmark.title")
    kind = serializers.ChoiceField(_KINDS, source="benchmark.kind")
    size = serializers.IntegerField(source="benchmark.size")
    licence = serializers.CharField(source="benchmark.details.licence")
    credit = serializers.CharField(source="benchmark.details.credit")
    dataset = serializers.CharField(allow_null=True, help_text="Its name here, once imported.")


class DatasetSerializer(serializers.ModelSerializer):
    class Meta:
        model = Dataset
        exclude = ["id"]


class ItemSerializer(serializers.ModelSerializer):
    class Meta:
        model = Item
        exclude = ["id", "dataset"]
