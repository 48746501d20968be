"""What pages, the API and the commands take and give."""

from typing import Any

from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from causalweb.core.claims import Relation
from causalweb.core.errors import about
from causalweb.core.evaluation.samples import Strata
from causalweb.core.network import Weights
from causalweb.core.stats import reasons
from causalweb.datasets.models import Dataset
from causalweb.datasets.queries import get_dataset
from causalweb.evaluation.models import Entrant, Result
from causalweb.evaluation.plans import Plan
from causalweb.evaluation.publishing import PublicPage, public_address
from causalweb.evaluation.queries import Leaderboard, get_result, leaderboard
from causalweb.evaluation.selections import Fared, Selection
from causalweb.networks.models import STARTER, Network
from causalweb.networks.queries import get_network
from causalweb.runs.api import RunSerializer
from causalweb.web.choices import AccountSerializer, ColumnsSerializer, CountingSerializer
from causalweb.web.parameters import parse

MAX_COMPARED = 12


class DatasetField(serializers.CharField):
    """A dataset, by its name or an alias."""

    def run_validation(self, data: object = serializers.empty) -> Dataset | None:
        name = super().run_validation(data)
        with about(str(self.field_name)):
            return name and get_dataset(name)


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
    for field, get in (("datasets", get_dataset), ("networks", get_network)):
        with about(field):
            asked[field] = list(dict.fromkeys(map(get, asked[field])))
    with about("tune_on"):
        asked["tune_on"] = get_dataset(asked["tune_on"]) if asked["tune_on"] else None
    return Plan(**asked)


class SelectionSerializer(serializers.Serializer):
    results = serializers.ListField(
        child=serializers.IntegerField(),
        min_length=1,
        max_length=MAX_COMPARED,
        help_text="Ids of results on the same items.",
    )
    show = serializers.ChoiceField(Fared.values, default=Fared.ALL.value)
    tag = serializers.CharField(default="", allow_blank=True)


class TicksSerializer(serializers.Serializer):
    """The results that are ticked on a leaderboard, to be compared."""

    results = serializers.ListField(
        child=serializers.IntegerField(), default=[], label="To compare"
    )

    def validate_results(self, ticked: list[int]) -> list[int]:
        if not 2 <= len(ticked := list(dict.fromkeys(ticked))) <= MAX_COMPARED:
            raise serializers.ValidationError(
                f"Tick 2 to {MAX_COMPARED} systems. You have ticked {len(ticked) or 'none'}."
            )
        return ticked


class NewNameSerializer(serializers.Serializer):
    name = serializers.CharField(help_text="The new dataset's.")


class SaveSelectionSerializer(SelectionSerializer, NewNameSerializer):
    pass


def parse_selection(data: Any) -> Selection:
    asked = parse(SelectionSerializer, data)
    with about("results"):
        results = [get_result(result_id) for result_id in dict.fromkeys(asked["results"])]
    return Selection(results, asked["show"], asked["tag"])


class SubsetSerializer(serializers.Serializer):
    subset = serializers.CharField(default="", allow_blank=True)


class WholeBoardSerializer(SubsetSerializer):
    blind = serializers.BooleanField(default=False, help_text="Count blind judgments only.")


class BoardSerializer(WholeBoardSerializer):
    run = serializers.IntegerField(default=None, allow_null=True, help_text="Only this run's.")


def parse_board(name: str, data: Any) -> Leaderboard:
    return leaderboard(get_dataset(name), **parse(BoardSerializer, data))


class AnswerDetailsSerializer(serializers.Serializer):
    name = serializers.CharField(default="", allow_blank=True, help_text="By default the file's.")
    description = serializers.CharField(default="", allow_blank=True, max_length=500)
    subset = serializers.CharField(default="", allow_blank=True, help_text="A tag.")
    replace = serializers.BooleanField(
        default=False, help_text="Remove other answers of this name, with their results."
    )


class AnswerFileSerializer(serializers.Serializer):
    file = serializers.FileField()


class AnswersSerializer(
    AnswerDetailsSerializer, ColumnsSerializer, CountingSerializer, AnswerFileSerializer
):
    pass


class OnNetworkSerializer(serializers.Serializer):
    network = serializers.CharField(default=STARTER)

    def validate_network(self, name: str) -> Network:
        with about("network"):
            return get_network(name)


class EdgeSampleSerializer(OnNetworkSerializer, NewNameSerializer):
    by = serializers.ChoiceField([strata.value for strata in Strata], default="strength")
    size = serializers.IntegerField(default=150, min_value=1, max_value=100_000)
    min_count = serializers.IntegerField(
        default=3, min_value=1, max_value=10**9, label="Least count"
    )
    seed = seed_field()


class ClaimSampleSerializer(OnNetworkSerializer, NewNameSerializer):
    relation = serializers.ChoiceField(
        [each.value for each in Relation],
        default="",
        allow_blank=True,
        help_text="By default, any.",
    )
    size = serializers.IntegerField(default=100, min_value=1, max_value=100_000)
    seed = seed_field()


class DisagreementsSerializer(OnNetworkSerializer, NewNameSerializer):
    dataset = DatasetField()
    systems = _names(default=[])


class DirectionSampleSerializer(OnNetworkSerializer, NewNameSerializer):
    dataset = DatasetField()
    subset = serializers.CharField(default="", allow_blank=True, help_text="A tag.")
    size = serializers.IntegerField(default=20, min_value=1, help_text="Right, and as many wrong.")
    controls = serializers.IntegerField(default=10, min_value=0, help_text="Reversed pairs.")
    seed = seed_field()


class ReproductionSerializer(OnNetworkSerializer):
    questions = DatasetField(
        required=False, help_text="A dataset of choice items, in place of COPA's test set."
    )
    judgments = DatasetField(
        required=False, help_text="A consensus for Table 6. By default the latest, if there is one."
    )
    seed = seed_field()


class _EstimateSerializer(serializers.Serializer):
    value = serializers.FloatField(allow_null=True)
    interval = serializers.ListField(child=serializers.FloatField(), allow_null=True)
    reason = serializers.CharField(allow_null=True, help_text="Why it is undefined, if it is.")


class FiguresSerializer(serializers.Serializer):
    n = serializers.IntegerField()
    covered = serializers.IntegerField()
    ties = serializers.IntegerField(help_text="Items with no evidence are among them.")
    accuracy = serializers.FloatField(source="accuracy.value", allow_null=True)
    accuracy_covered = serializers.FloatField(source="accuracy_covered.value", allow_null=True)
    interval = serializers.SerializerMethodField(help_text="Of the accuracy, or else of the AUC.")
    auc = serializers.FloatField(source="auc.value", allow_null=True)
    auc_interval = serializers.ListField(
        source="auc.interval", child=serializers.FloatField(), allow_null=True
    )
    reasons = serializers.SerializerMethodField(help_text="Why each undefined figure is so.")

    def get_reasons(self, figures: Any) -> dict[str, str]:
        return reasons(figures.named)

    def get_interval(self, figures: Any) -> list[float] | None:
        interval = figures.accuracy.interval or figures.headline.interval
        return interval and list(interval)


class _VersionSerializer(serializers.Serializer):
    name = serializers.CharField()
    digest = serializers.CharField()


class ResultSerializer(serializers.ModelSerializer):
    system = serializers.CharField(source="system.name")
    title = serializers.CharField()
    is_control = serializers.BooleanField(source="system.is_control")
    alpha = serializers.FloatField(allow_null=True)
    drop_shared = serializers.BooleanField()
    dataset = _VersionSerializer()
    network = _VersionSerializer(allow_null=True)
    answer_file = serializers.SerializerMethodField()
    built_from = _VersionSerializer(allow_null=True)
    tuned_on = _VersionSerializer(allow_null=True)
    figures = FiguresSerializer()
    by_tag = serializers.DictField(source="tag_figures", child=FiguresSerializer())
    sweep = serializers.DictField(source="sweep_figures", child=FiguresSerializer())
    warnings = serializers.ListField(child=serializers.CharField())

    class Meta:
        model = Result
        exclude = ["overall", "seen"]

    def get_fields(self) -> dict[str, serializers.Field]:
        lambda_ = serializers.FloatField(source="lambda_value", allow_null=True)
        return super().get_fields() | {"lambda": lambda_}

    def get_answer_file(self, result: Result) -> dict[str, str] | None:
        file = result.system.settings.get("file")
        return file and {"name": result.system.name, "digest": file}


class _RescoredSerializer(serializers.Serializer):
    result = serializers.IntegerField(source="result.pk")
    system = serializers.CharField(source="result.system.name")
    figures = FiguresSerializer()


class _PeopleSerializer(serializers.Serializer):
    study = serializers.CharField(source="jury.slug")
    is_closed = serializers.BooleanField(source="jury.is_closed")
    made_labels = serializers.BooleanField(
        source="jury.made_labels", help_text="Whether the gold labels are its own consensus."
    )
    judges = serializers.IntegerField(source="jury.judges")
    judgments = serializers.IntegerField(source="jury.judgments")
    not_blind = serializers.IntegerField(source="jury.not_blind", help_text="Of the judgments.")
    mean_judge = FiguresSerializer()
    consensus = FiguresSerializer()
    systems = _RescoredSerializer(many=True, help_text="The results, on the judged items alone.")


class LeaderboardSerializer(serializers.Serializer):
    times_run = serializers.IntegerField(help_text="How many runs have scored these items.")
    results = ResultSerializer(many=True)
    people = serializers.SerializerMethodField(help_text="Of each study that judged the items.")

    @extend_schema_field(_PeopleSerializer(many=True))
    def get_people(self, board: Leaderboard) -> Any:
        studies = []
        for table in board.tables:
            systems = [row for row in table.rows if row.result]
            for jury in table.juries:
                own = {row.entrant: row.figures for row in table.rows if row.jury is jury}
                rows = {"mean_judge": own[Entrant.MEAN_JUDGE], "consensus": own[Entrant.CONSENSUS]}
                studies.append({"jury": jury, "systems": systems, **rows})
        return _PeopleSerializer(studies, many=True).data


class PublicPageSerializer(serializers.Serializer):
    url = serializers.SerializerMethodField(help_text="Where anyone can read it.")
    published_at = serializers.DateTimeField()

    def get_url(self, published: PublicPage) -> str:
        return public_address(published)


class DifferenceSerializer(serializers.Serializer):
    other = serializers.IntegerField(source="other.pk")
    measure = serializers.CharField(help_text="accuracy or auc.")
    difference = _EstimateSerializer(help_text="The first result's figure minus the other's.")
    p_value = _EstimateSerializer()


class ComparisonSerializer(serializers.Serializer):
    differences = DifferenceSerializer(many=True)
    counts = serializers.DictField(child=serializers.IntegerField(), help_text="For each `show`.")


class _TermPairSerializer(serializers.Serializer):
    cause = serializers.CharField()
    effect = serializers.CharField()
    count = serializers.IntegerField()
    score = serializers.FloatField()


class ScoreReasonSerializer(serializers.Serializer):
    pairs = _TermPairSerializer(many=True, help_text="Those that gave most to the score.")
    note = serializers.CharField()


class _ItemPredictionSerializer(serializers.Serializer):
    scores = serializers.ListField(child=serializers.FloatField())
    answer = serializers.CharField(allow_null=True)
    covered = serializers.BooleanField()
    explanations = ScoreReasonSerializer(many=True, help_text="Only where one item is asked for.")


class ScoredItemSerializer(serializers.Serializer):
    position = serializers.IntegerField(source="stored.position")
    key = serializers.CharField(source="item.key")
    content = serializers.DictField(source="item.content")
    gold = serializers.CharField(source="item.label")
    predictions = _ItemPredictionSerializer(many=True, help_text="One for each result.")


class OfferedSystemSerializer(serializers.Serializer):
    name = serializers.CharField()
    title = serializers.CharField()
    description = serializers.CharField()
    is_control = serializers.BooleanField()
    missing = serializers.CharField(help_text="Why it cannot run, if it cannot.")


class AnswersAddedSerializer(AccountSerializer):
    name = serializers.CharField(source="system.name", help_text="The new system's.")
    digest = serializers.CharField(source="system.settings.file")
    copies_gold = serializers.BooleanField(help_text="Whether the answers equal the gold labels.")
    run = RunSerializer(allow_null=True, help_text="Null if the dataset has no gold labels.")
