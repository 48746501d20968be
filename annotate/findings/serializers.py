"""What the findings' pages and routes take and give, and the judgments that an address names."""

from dataclasses import asdict
from typing import Any

from django.http import QueryDict
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotate.findings.document import FindingsTable
from annotate.findings.queries import (
    FindingsOptions,
    Judged,
    JudgedStudy,
    JudgedUpload,
    Method,
    judged_study,
)
from annotate.models import MAX_COMMENT_LENGTH, Adjudication
from annotate.queries import get_study
from causalweb.core.errors import InputError, about, quoted
from causalweb.core.ratings import match_ratings, ratings_in
from causalweb.core.ratings.columns import SHAPES
from causalweb.core.stats import Estimate, Level
from causalweb.web import uploads
from causalweb.web.choices import AccountSerializer, SheetSerializer, choices_in
from causalweb.web.parameters import Invalid, parse


def _text(help_text: str, **more: Any) -> serializers.CharField:
    return serializers.CharField(default="", allow_blank=True, help_text=help_text, **more)


def _titles(help_text: str) -> serializers.ListField:
    return serializers.ListField(child=serializers.CharField(), required=False, help_text=help_text)


def _switch(help_text: str) -> serializers.BooleanField:
    return serializers.BooleanField(default=False, help_text=help_text)


class OptionsSerializer(serializers.Serializer):
    level = serializers.ChoiceField(
        [level.value for level in Level],
        default="",
        allow_blank=True,
        help_text="Of a scale, a slider or ratings from elsewhere.",
    )
    consensus = serializers.ChoiceField([m.value for m in Method], default=Method.MAJORITY.value)
    first = _text("The judge around whom the table of pairs is built.")
    second = _text("The judge whose answers are set against those of `first`.")
    seed = serializers.IntegerField(default=0, min_value=0, help_text="For the intervals.")


class QuestionOptionSerializer(serializers.Serializer):
    question = _text("The name of a question. By default, the first.")


class StudyOptionsSerializer(QuestionOptionSerializer, OptionsSerializer):
    blind = _switch("Only judgments made before their judge could have seen any score.")
    excluded = _switch("Count excluded judges too.")
    unknown = _switch("Count “don't know” as a label, and not as a missing answer.")
    tag = _text("Only the items with this tag.")


class PublishOptionsSerializer(StudyOptionsSerializer):
    """Other filters are not offered: a tag, for one, could narrow the findings to a single item."""

    def get_fields(self) -> dict[str, serializers.Field]:
        fields = super().get_fields()
        return {name: fields[name] for name in ("blind", "consensus")}


class UploadOptionsSerializer(OptionsSerializer, SheetSerializer):
    shape = serializers.ChoiceField(
        [shape.name for shape in SHAPES], required=False, help_text="What a row is."
    )
    item = _text("The column with the item, where its name does not tell.")
    judge = _text("The column with the judge.")
    label = _text("The column with the label.")  # type: ignore[assignment]
    judges = _titles("The judges' columns, where a row is an item.")
    items = _titles("The items' columns, where a row is a judge.")
    na = serializers.ChoiceField(
        ["missing", "label"], required=False, help_text="What “NA” is, among words."
    )


class QueueOptionsSerializer(serializers.Serializer):
    settled = _switch("The settled items, in place of the open ones.")


class RatingsFileSerializer(serializers.Serializer):
    file = serializers.FileField(help_text="A table, long or wide, or a tool's export.")


class KeptRatingsSerializer(serializers.Serializer):
    key = serializers.CharField(help_text="Stands for the file in the routes under ratings/.")


class AttachSerializer(serializers.Serializer):
    slug = serializers.CharField(label="Name", help_text="The name of the new study.")
    dataset = serializers.CharField(help_text="The dataset whose item ids the table uses.")


class FreezeSerializer(serializers.Serializer):
    name = serializers.CharField(help_text="The name of the new dataset.")


class CardSerializer(serializers.Serializer):
    item = serializers.CharField(trim_whitespace=False)


class ItemKeySerializer(CardSerializer, QuestionOptionSerializer):
    note = _text("Why.", max_length=MAX_COMMENT_LENGTH)
    revision = serializers.IntegerField(
        default=None,
        allow_null=True,
        min_value=0,
        help_text="The item's, as the queue gave it. It is needed to replace another's ruling.",
    )


class SettleSerializer(ItemKeySerializer):
    answer = serializers.CharField()


class AdjudicationSerializer(serializers.ModelSerializer):
    class Meta:
        model = Adjudication
        fields = ["answer", "note", "settled_by", "settled_at", "revision"]


class DisputedOptionSerializer(serializers.Serializer):
    value = serializers.CharField()
    text = serializers.CharField()
    votes = serializers.IntegerField()


class DisputeSerializer(serializers.Serializer):
    item = serializers.CharField()
    text = serializers.CharField()
    options = DisputedOptionSerializer(many=True)
    dont_know = serializers.IntegerField(help_text="Such votes, where they count as a label.")
    comments = serializers.ListField(child=serializers.CharField())
    adjudication = AdjudicationSerializer(allow_null=True)
    revision = serializers.IntegerField(help_text="That of the last in `history`, or 0.")
    history = AdjudicationSerializer(many=True, help_text="An empty answer is a reopening.")


class FindingsTextSerializer(serializers.Serializer):
    text = serializers.CharField()
    tone = serializers.CharField(help_text="finding, warning or note.")


class FindingsTableSerializer(serializers.Serializer):
    caption = serializers.CharField()
    rows = serializers.SerializerMethodField(
        help_text="By column. A figure is an object with `value`, `interval`, `n` and `reason`."
    )

    @extend_schema_field(serializers.ListField(child=serializers.DictField()))
    def get_rows(self, table: FindingsTable) -> list[dict[str, Any]]:
        return [
            {
                column.key: asdict(value) if isinstance(value, Estimate) else value
                for column, value in zip(table.columns, row, strict=True)
            }
            for row in table.rows
        ]


class FindingsSerializer(serializers.Serializer):
    parts = serializers.ListField(child=serializers.CharField(), help_text="All that apply.")
    texts = FindingsTextSerializer(many=True)
    tables = serializers.DictField(child=FindingsTableSerializer())


class RatingsFindingsSerializer(FindingsSerializer, AccountSerializer):
    """With what was read from the table."""


def ruling_in(
    serializer: type[ItemKeySerializer], query: QueryDict, data: object
) -> dict[str, Any]:
    """The arguments of `settle` or `reopen`. The address may name the question, as everywhere."""
    ruling = dict(parse(serializer, data))
    ruling["question"] = ruling["question"] or parse(QuestionOptionSerializer, query)["question"]
    ruling["key"] = ruling.pop("item")
    return ruling


def check_options(judged: Judged) -> None:
    """Refuse what an address asks of these judgments in vain, so that a page does without it."""
    if judged.level is not Level.NOMINAL:
        with about("level"):
            judged.ratings.label_values()
    named = {"first": judged.options.first, "second": judged.options.second}
    if absent := {k: name for k, name in named.items() if name not in ("", *judged.ratings.judges)}:
        raise Invalid({key: _why_absent(judged, name) for key, name in absent.items()})


def _why_absent(judged: Judged, name: str) -> str:
    people = judged.people if isinstance(judged, JudgedStudy) else []
    if not (judge := next((each for each in people if each.pseudonym == name), None)):
        return f"No judge called {quoted(name)} has answers here."
    if judge.excluded and not judged.options.excluded:
        return f"{name} is excluded, and so is left out. “Count excluded judges” lets them in."
    if judge.is_expert:
        return f"{name} is the expert, whom the Consensus tab sets against the others."
    return f"No answer of {name} counts here, so they are left out."


def judged_at(query: QueryDict, *, slug: str = "", key: str = "") -> Judged:
    """The judgments of a study by its `slug`, or of an upload by its `key`."""
    return study_at(query, slug) if slug else upload_at(query, key)


def study_at(query: QueryDict, slug: str) -> JudgedStudy:
    options = FindingsOptions(**parse(StudyOptionsSerializer, query))
    return judged_study(get_study(slug), options)


def upload_at(query: QueryDict, key: str) -> JudgedUpload:
    [path, *_] = uploads.paths(key)
    options = FindingsOptions(**parse(OptionsSerializer, query))
    try:
        read = ratings_in(match_ratings(path, choices_in(query, SHAPES)))
    except InputError as error:
        raise InputError(uploads.without_folders(str(error))) from error
    level = Level(options.level or read.level)
    return JudgedUpload(
        name=path.name, ratings=read.ratings, level=level, options=options, read=read
    )
