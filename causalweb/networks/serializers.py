from rest_framework import serializers

from causalweb.networks.corpora import Corpus
from causalweb.networks.models import Network
from causalweb.web.choices import ColumnsSerializer, SheetSerializer
from causalweb.web.names import MAX_NAME_LENGTH


class CueGroupSerializer(serializers.Serializer):
    name = serializers.CharField()
    edges = serializers.IntegerField(help_text="The distinct pairs that the group found.")
    evidences = serializers.IntegerField(help_text="All the pairs that it found.")


class NetworkSerializer(serializers.ModelSerializer):
    groups = CueGroupSerializer(many=True)

    class Meta:
        model = Network
        fields = "__all__"


class NetworkChangesSerializer(serializers.Serializer):
    name = serializers.CharField(required=False, max_length=MAX_NAME_LENGTH)
    description = serializers.CharField(required=False, allow_blank=True, max_length=2000)
    published = serializers.BooleanField(required=False)


class HarvestOptionsSerializer(serializers.Serializer):
    name = serializers.CharField()
    claims = serializers.BooleanField(default=True, help_text="Read claims, beside word pairs.")
    pattern_file = serializers.FileField(required=False, help_text="More patterns for claims.")
    cues = serializers.ChoiceField(["paper", "extended"], default="paper")
    cue_file = serializers.FileField(required=False, help_text="Takes the place of `cues`.")
    span_length = serializers.IntegerField(
        default=10, min_value=1, max_value=100, label="Words in a span"
    )
    count_unasserted = serializers.BooleanField(default=False)
    events = serializers.BooleanField(default=False, help_text="Keep frequent phrases as terms.")


class KeptFilesSerializer(serializers.Serializer):
    """The files that an earlier run had, in the form that it opens again."""

    cue_upload = serializers.CharField(required=False)
    pattern_upload = serializers.CharField(required=False)


class FileSerializer(serializers.Serializer):
    file = serializers.FileField()


class FilesSerializer(serializers.Serializer):
    files = serializers.ListField(child=serializers.FileField(), allow_empty=False)


class CorpusSerializer(FilesSerializer, SheetSerializer):
    text_column = serializers.CharField(default="", help_text="Where its name does not tell.")


class HarvestSerializer(HarvestOptionsSerializer, CorpusSerializer):
    pass


class PublicCorpusSerializer(serializers.Serializer):
    key = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField()
    credit = serializers.CharField()
    licence = serializers.CharField()
    url = serializers.URLField()
    files = serializers.IntegerField()
    size = serializers.IntegerField(help_text="Of the download, in bytes.")
    seconds = serializers.SerializerMethodField(
        help_text="An estimate for the whole on this server, with claims and without the download."
    )

    def get_seconds(self, corpus: Corpus) -> int:
        return corpus.whole.seconds()


class PublicHarvestSerializer(HarvestOptionsSerializer):
    name = serializers.CharField(default="", allow_blank=True, help_text="By default, the key.")
    files = serializers.IntegerField(required=False, help_text="The first so many. By default all.")


class NetworkImportSerializer(ColumnsSerializer):
    name = serializers.CharField()
    file = serializers.FileField(required=False)
    published = serializers.CharField(
        required=False, help_text="In place of a file, the key of a network in the catalog."
    )


class MergeSerializer(serializers.Serializer):
    name = serializers.CharField()
    networks = serializers.ListField(
        child=serializers.CharField(),
        min_length=2,
        max_length=100,
        error_messages=dict.fromkeys(["required", "min_length"], "Choose two or more to merge."),
    )


class PublishedSerializer(serializers.Serializer):
    key = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField()
    credit = serializers.CharField()
    url = serializers.URLField()
    files = serializers.ListField(child=serializers.CharField())
    local_copy = serializers.CharField(allow_null=True, help_text="Where the server has it.")
