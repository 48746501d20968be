"""What each page, and the route that is its twin, takes from its address."""

from typing import Any

from rest_framework import serializers
from rest_framework.fields import Field

from causalweb.core.claims import Relation
from causalweb.core.network import Role, Weights
from causalweb.core.network.floors import Floor
from causalweb.core.network.ranking import Figure, Lean
from causalweb.core.network.strength import DEFAULT_WEIGHTS
from causalweb.core.systems.registry import DEFAULT_SYSTEM
from causalweb.core.text import Stance
from explorer import limits
from explorer.queries.concepts import Aspect
from explorer.queries.quadrants import QUADRANTS

PARTS_OF_SPEECH = ("noun", "verb", "adjective", "adverb")
CUE_SETS = ("paper", "extended")


def _limit(default: int, most: int = limits.MAX_ROWS) -> Field:
    return serializers.IntegerField(default=default, min_value=1, max_value=most)


def text_field(help_text: str, longest: int = limits.MAX_WORD_LENGTH) -> Field:
    too_long = f"This passes the limit of {longest:,} characters. Give a shorter text."
    return serializers.CharField(
        default="",
        allow_blank=True,
        max_length=longest,
        help_text=help_text,
        error_messages={"max_length": too_long},
    )


def _choice(values: Any, default: str, help_text: str = "") -> Field:
    return serializers.ChoiceField([str(v) for v in values], default=default, help_text=help_text)


class Weighted(serializers.Serializer):
    """Gives `weights`."""

    def get_fields(self) -> dict[str, Field]:
        share: dict[str, Any] = {"min_value": 0, "max_value": 1}
        mix, hold = "0 is sufficiency alone, 1 necessity alone.", "Holds common terms down."
        return {
            **super().get_fields(),
            "lambda": serializers.FloatField(
                default=DEFAULT_WEIGHTS.lambda_, help_text=mix, **share
            ),
            "alpha": serializers.FloatField(default=DEFAULT_WEIGHTS.alpha, help_text=hold, **share),
        }

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        attrs["weights"] = Weights(lambda_=attrs.pop("lambda"), alpha=attrs.pop("alpha"))
        return super().validate(attrs)


class Floored(serializers.Serializer):
    """Gives `floor`, which is None where one is to be fitted."""

    min_count = serializers.IntegerField(
        required=False,
        min_value=0,
        max_value=2**62,
        help_text="The least count. Without this and `min_g2`, both are fitted to the evidence.",
    )
    min_g2 = serializers.FloatField(
        required=False, min_value=0, help_text="The least G². 0 is chance."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        count, g2 = attrs.pop("min_count", None), attrs.pop("min_g2", None)
        given = count is not None or g2 is not None
        attrs["floor"] = Floor(min_count=count or 1, min_g2=g2) if given else None
        return super().validate(attrs)


class Search(serializers.Serializer):
    q = text_field("A word in any form, its start or a misspelling.")
    limit = _limit(8, limits.MAX_SUGGESTIONS)


class SearchPage(Search):
    view = _choice(("claims", "words"), "claims")


class ConceptSearch(Search):
    q = text_field("The start of a phrase, alone or at the end of a question.")


class Concepts(serializers.Serializer):
    limit = _limit(15)


class ConceptPage(serializers.Serializer):
    """Gives the length of each list, by its name."""

    def get_fields(self) -> dict[str, Field]:
        return {aspect.name: _limit(limits.FIRST_ROWS) for aspect in Aspect}


class LinkPage(serializers.Serializer):
    q = text_field("Only sources whose sentence holds this, in any letter case.")
    limit = _limit(5)


class LinkSources(LinkPage):
    limit = _limit(20)


class Evidence(serializers.Serializer):
    """`counted` are the documents that the row shows."""

    counted = serializers.IntegerField(default=0, min_value=0)
    relation = _choice(Relation, Relation.CAUSES.value)
    verdicts = serializers.BooleanField(default=True)


class Verdicts(serializers.Serializer):
    concept = text_field("Only links with this concept at either end.")


class VerdictsPage(Verdicts):
    """Gives the length of each list too, by its name."""

    def get_fields(self) -> dict[str, Field]:
        return super().get_fields() | {name: _limit(limits.FIRST_ROWS) for name in QUADRANTS}


class VerdictList(Verdicts):
    list = _choice(QUADRANTS, "necessary")
    limit = _limit(15)


class Neighbours(Weighted, Floored):
    sort = _choice(Figure, Figure.STRENGTH.value)
    limit = _limit(15)


class Comparison(Neighbours):
    other = text_field("The network to compare with.")


class Nearest(serializers.Serializer):
    limit = _limit(limits.NEAREST_EDGES, limits.MAX_SUGGESTIONS)


class Statements(serializers.Serializer):
    stance = _choice(Stance, Stance.ASSERTED.value)
    q = text_field("Only sentences that hold this text, in any letter case.")


class StatementList(Statements):
    limit = _limit(100)
    offset = serializers.IntegerField(default=0, min_value=0, max_value=2**31)


class Ranking(Weighted, Floored):
    term = text_field("Only pairs with this term on either side.")
    pos = serializers.ChoiceField(
        ("any", *PARTS_OF_SPEECH),
        default="",
        help_text="WordNet lists both terms as this. Default: `noun` over a large network.",
    )
    dataset = text_field("Rank this dataset's causal pairs. For staff.")
    per_term = serializers.IntegerField(
        required=False,
        min_value=1,
        help_text="The most rows of one cause or effect. Default: 1, or no cap with `term`.",
    )
    two_way = serializers.BooleanField(
        default=False, help_text="Also list pairs whose reverse has over half their count."
    )
    limit = _limit(20)


class OneRanking(Ranking):
    rank = _choice(Lean, Lean.NECESSARY.value)


class Chains(Floored):
    cause = text_field("The term that the chains start from.")
    effect = text_field("The term that they end in.")
    limit = _limit(6, limits.MAX_CHAINS)


class Texts(Weighted):
    cause = text_field("With `effect`: two texts to score.", limits.MAX_TEXT_LENGTH)
    effect = text_field("", limits.MAX_TEXT_LENGTH)
    premise = text_field("With `first` and `second`: a question to answer.", limits.MAX_TEXT_LENGTH)
    asks_for = _choice(Role, Role.CAUSE.value, "What the alternatives are to the premise.")
    first = text_field("", limits.MAX_TEXT_LENGTH)
    second = text_field("", limits.MAX_TEXT_LENGTH)


class ExplainedTexts(Texts):
    system = serializers.CharField(default=DEFAULT_SYSTEM, max_length=limits.MAX_WORD_LENGTH)


class TermPairs(ExplainedTexts):
    limit = _limit(limits.MAX_ROWS)
    offset = serializers.IntegerField(default=0, min_value=0, max_value=2**31)


class SlowTexts(Texts):
    system = serializers.CharField(max_length=limits.MAX_WORD_LENGTH)


class Paragraph(serializers.Serializer):
    text = text_field("English prose.", limits.MAX_PARAGRAPH_LENGTH)
    cues = _choice(CUE_SETS, "paper")
