"""The shapes of the replies about word pairs and texts, and of a failure."""

from rest_framework.serializers import (
    BooleanField,
    CharField,
    DictField,
    FloatField,
    IntegerField,
    ListField,
    Serializer,
)


def _span() -> ListField:
    return ListField(child=IntegerField(), help_text="Start and end offsets in the sentence.")


class MissingWordReply(Serializer):
    word = CharField()
    reason = CharField()


class FailureReply(Serializer):
    detail = CharField()
    reason = CharField(required=False, help_text="Why the first text that is no term is none.")
    suggestions = ListField(child=CharField(), required=False, help_text="Terms in its place.")
    missing = MissingWordReply(
        many=True, required=False, help_text="The words at fault, in any text."
    )


class TermSuggestionReply(Serializer):
    term = CharField()
    count = IntegerField(help_text="The term's summed count, as cause and as effect.")


class LookupReply(Serializer):
    term = CharField(allow_null=True, help_text="The term that all of `q` stands for.")
    reason = CharField(allow_null=True, help_text="Why it stands for none.")
    missing = MissingWordReply(many=True, help_text="The words at fault.")
    results = TermSuggestionReply(many=True)


class _FigureFields(Serializer):
    count = IntegerField()
    necessity = FloatField()
    sufficiency = FloatField()
    strength = FloatField()


class _TermField(Serializer):
    term = CharField()


class _EndFields(Serializer):
    cause = CharField()
    effect = CharField()


class _FloorFields(Serializer):
    min_count = IntegerField(source="floor.min_count", help_text="The floor that all results pass.")
    min_g2 = FloatField(source="floor.min_g2", allow_null=True)


class NeighbourReply(_TermField, _FigureFields):
    tier = IntegerField(
        help_text="1 above the first floor, 2 above the next lower. `sort` orders each tier."
    )


class NeighbourListReply(_TermField, _FloorFields):
    edges = IntegerField(help_text="How many there are in all.")
    passing = IntegerField(help_text="How many pass the floor.")
    results = NeighbourReply(many=True)


class ComparedTermReply(Serializer):
    role = CharField(help_text="Whether `term` is a cause or an effect of the term asked about.")
    term = CharField()
    rank = IntegerField(
        source="here.rank", allow_null=True, help_text="Null where it is not listed."
    )
    count = IntegerField(source="here.count")
    strength = FloatField(source="here.strength")
    other_rank = IntegerField(source="there.rank", allow_null=True)
    other_count = IntegerField(source="there.count")
    other_strength = FloatField(source="there.strength")


class ComparedListReply(_TermField):
    other_term = CharField(allow_null=True, help_text="Its form in the other network, if any.")
    results = ComparedTermReply(many=True)


class EdgeReply(_EndFields, _FigureFields):
    pass


class WorkingsReply(EdgeReply):
    cause_total = IntegerField(help_text="The summed count of all edges from the cause.")
    effect_total = IntegerField(help_text="The summed count of all edges into the effect.")
    total = IntegerField(help_text="The summed count of the whole network.")
    g2 = FloatField(allow_null=True, help_text="The log-likelihood ratio, negative below chance.")
    groups = DictField(child=IntegerField(), help_text="The count by cue group, where known.")


class BothWaysReply(WorkingsReply):
    reverse = WorkingsReply()


class NearEdgeReply(_EndFields):
    count = IntegerField()
    similarity = FloatField(help_text="The two causes' cosine times the two effects' cosine.")


class NearEdgeListReply(Serializer):
    waiting = CharField(help_text="Why there are no results yet. Empty once the network is ready.")
    results = NearEdgeReply(many=True)


class RankedPairReply(EdgeReply):
    ratio = FloatField(
        help_text="Necessity over sufficiency, or with `rank=sufficient` the reverse."
    )


class RankedPairListReply(_FloorFields):
    pos = CharField(help_text="The part of speech that was applied.")
    results = RankedPairReply(many=True)


class _StatementFields(Serializer):
    sentence = CharField()
    cue = CharField()
    group = CharField()
    stance = CharField()
    cue_span = _span()
    cause_span = _span()
    effect_span = _span()


class StoredStatementReply(_StatementFields):
    def get_fields(self) -> dict:
        return {
            **super().get_fields(),
            "source": CharField(),  # not an attribute, since a field's own `source` is taken
            "document": CharField(help_text="The document's id in its source, if it is known."),
            "title": CharField(),
            "url": CharField(),
        }


class StoredStatementListReply(Serializer):
    count = IntegerField()
    statement_share = FloatField(help_text="The share of its statements that the network stores.")
    results = StoredStatementReply(many=True)


class ExtractedStatementReply(_StatementFields):
    cause_terms = ListField(child=CharField())
    effect_terms = ListField(child=CharField())


class ExtractedStatementListReply(Serializer):
    dropped = DictField(child=IntegerField(), help_text="Cue words that gave none, by reason.")
    results = ExtractedStatementReply(many=True)


class ChainReply(Serializer):
    terms = ListField(child=CharField())
    counts = ListField(child=IntegerField(), help_text="The count of each link.")
    score = FloatField(help_text="That of the weakest link, from 0 to 1.")


class ChainListReply(_FloorFields):
    results = ChainReply(many=True)


class SystemScoresReply(Serializer):
    system = CharField()
    title = CharField()
    scores = ListField(child=FloatField(), help_text="One, or one for each alternative.")
    answer = CharField(allow_null=True, help_text='"1" or "2": the alternative that it prefers.')


class _GapFields(Serializer):
    missing = MissingWordReply(many=True, help_text="The words that the network has no term for.")
    stop_words = ListField(child=CharField(), help_text="These are left out too, even “not”.")
    suggestions = DictField(
        child=ListField(child=CharField()), help_text="Near spellings, by unknown word."
    )


class ScoresReply(_GapFields):
    summary = CharField(help_text="The answer in plain words, by causal strength.")
    results = SystemScoresReply(many=True)


class TermPairReply(_EndFields):
    alternative = IntegerField(help_text="1, or 2 for the second alternative.")
    count = IntegerField()
    score = FloatField(help_text="What the pair adds to the system's score.")


class TermPairListReply(_GapFields):
    counts = ListField(child=IntegerField(), help_text="All the pairs of each alternative.")
    totals = ListField(child=FloatField(), help_text="What they all add, for each alternative.")
    has_more = BooleanField(help_text="A higher `offset` gives more pairs.")
    results = TermPairReply(many=True)
