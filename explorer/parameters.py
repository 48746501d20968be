"""The parameters of the explorer's pages and routes. A page and its route read the same ones."""

from collections.abc import Mapping
from typing import Any

from rest_framework import serializers
from rest_framework.fields import Field

from causalweb.core.claims import Relation
from causalweb.core.errors import InputError
from causalweb.core.items import ChoiceItem, PairItem
from causalweb.core.network import Role, Weights
from causalweb.core.network.floors import Floor
from causalweb.core.network.ranking import Figure, Lean
from causalweb.core.network.strength import DEFAULT_WEIGHTS
from causalweb.core.systems.registry import DEFAULT_SYSTEM
from causalweb.core.text import Stance
from causalweb.web.parameters import BLANK, Invalid
from explorer import limits
from explorer.maps.plan import MAX_CONCEPTS, MAX_PINS, MapPlan, OtherArrows, pins_in
from explorer.maps.steps import Step
from explorer.queries.concepts import Aspect
from explorer.queries.texts import TextItem
from explorer.queries.verdicts import QUADRANTS

PARTS_OF_SPEECH = ("noun", "verb", "adjective", "adverb")
CUE_SETS = ("paper", "extended")
TEXTS = ("cause", "effect", "premise", "first", "second")


def _limit(default: int, most: int = limits.MAX_ROWS) -> Field:
    return serializers.IntegerField(default=default, min_value=1, max_value=most)


def _offset() -> Field:
    return serializers.IntegerField(default=0, min_value=0, max_value=2**31)


def _text(help_text: str, longest: int = limits.MAX_WORD_LENGTH, label: str | None = None) -> Field:
    too_long = f"This passes the limit of {longest:,} characters. Give a shorter text."
    return serializers.CharField(
        default="",
        allow_blank=True,
        max_length=longest,
        label=label,
        help_text=help_text,
        error_messages={"max_length": too_long},
    )


def _choice(values: Any, default: str, help_text: str = "") -> Field:
    return serializers.ChoiceField([str(v) for v in values], default=default, help_text=help_text)


class WeightParameters(serializers.Serializer):
    """`lambda` and `alpha`, which validation turns into `weights`."""

    def get_fields(self) -> dict[str, Field]:
        share: dict[str, Any] = {"min_value": 0, "max_value": 1}
        mix, hold = "0 is sufficiency alone, 1 necessity alone.", "Holds common terms down."
        return {
            **super().get_fields(),
            "lambda": serializers.FloatField(
                label="λ", default=DEFAULT_WEIGHTS.lambda_, help_text=mix, **share
            ),
            "alpha": serializers.FloatField(
                label="α", default=DEFAULT_WEIGHTS.alpha, help_text=hold, **share
            ),
        }

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        attrs["weights"] = Weights(lambda_=attrs.pop("lambda"), alpha=attrs.pop("alpha"))
        return super().validate(attrs)


class FloorParameters(serializers.Serializer):
    """Validation turns these into `floor`, which is None where one is to be fitted."""

    min_count = serializers.IntegerField(
        label="Least count",
        required=False,
        min_value=0,
        max_value=2**62,
        help_text="The least count. Without this and `min_g2`, both are fitted to the evidence.",
    )
    min_g2 = serializers.FloatField(
        label="Least G²", required=False, min_value=0, help_text="The least G². 0 is chance."
    )

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        count, g2 = attrs.pop("min_count", None), attrs.pop("min_g2", None)
        given = count is not None or g2 is not None
        attrs["floor"] = Floor(min_count=count or 1, min_g2=g2) if given else None
        return super().validate(attrs)


class FormatParameters(serializers.Serializer):
    format = _choice(["json", "csv"], "json", "`csv` gives the reply's list as a table.")


class SearchParameters(serializers.Serializer):
    q = _text("A word in any form, its start or a misspelling.")
    limit = _limit(8, limits.MAX_SUGGESTIONS)


class SearchPageParameters(SearchParameters):
    q = _text("A phrase, a word or a question.", label="Search")
    view = _choice(("claims", "words"), "claims")


class ConceptSearchParameters(SearchParameters):
    q = _text("The start of a phrase, alone or at the end of a question.")


class ConceptListParameters(serializers.Serializer):
    limit = _limit(15)


class ConceptPageParameters(serializers.Serializer):
    """The length of each list, under the list's name."""

    def get_fields(self) -> dict[str, Field]:
        return {aspect.name: _limit(limits.FIRST_ROWS) for aspect in Aspect}


class LinkPageParameters(serializers.Serializer):
    q = _text("Only sources whose sentence holds this, in any letter case.")
    limit = _limit(5)


class LinkParameters(LinkPageParameters):
    limit = _limit(20)


class EvidenceParameters(serializers.Serializer):
    """For a row that is opened. `counted` is the number of documents that the row shows."""

    counted = serializers.IntegerField(default=0, min_value=0)
    relation = _choice(Relation, Relation.CAUSES.value)
    verdicts = serializers.BooleanField(default=True)


class VerdictParameters(serializers.Serializer):
    concept = _text("Only links with this concept at either end.")


class VerdictsPageParameters(VerdictParameters):
    """Also the length of each list, under the list's name."""

    def get_fields(self) -> dict[str, Field]:
        return super().get_fields() | {name: _limit(limits.FIRST_ROWS) for name in QUADRANTS}


class VerdictListParameters(VerdictParameters):
    list = _choice(QUADRANTS, "necessary")
    limit = _limit(15)


class NeighbourParameters(WeightParameters, FloorParameters):
    sort = _choice(Figure, Figure.STRENGTH.value)
    limit = _limit(15)


class ComparisonParameters(NeighbourParameters):
    other = _text("The network to compare with.")


class NearestParameters(serializers.Serializer):
    limit = _limit(limits.NEAREST_EDGES, limits.MAX_SUGGESTIONS)


class StatementParameters(serializers.Serializer):
    stance = _choice(Stance, Stance.ASSERTED.value)
    q = _text("Only sentences that hold this text, in any letter case.")


class StatementListParameters(StatementParameters):
    limit = _limit(100)
    offset = _offset()


class RankingParameters(WeightParameters, FloorParameters):
    term = _text("Only pairs with this term on either side.")
    pos = serializers.ChoiceField(
        ("any", *PARTS_OF_SPEECH),
        default="",
        help_text="WordNet lists both terms as this. Default: `noun` over a large network.",
    )
    dataset = _text("Rank this dataset's causal pairs. For staff.")
    per_term = serializers.IntegerField(
        required=False,
        min_value=1,
        help_text="The most rows of one cause or effect. Default: 1, or no cap with `term`.",
    )
    two_way = serializers.BooleanField(
        default=False, help_text="Also list pairs whose reverse has over half their count."
    )
    limit = _limit(20)


class RankingListParameters(RankingParameters):
    rank = _choice(Lean, Lean.NECESSARY.value)


class ChainParameters(FloorParameters):
    cause = _text("The term that the chains start from.")
    effect = _text("The term that they end in.")
    limit = _limit(6, limits.MAX_CHAINS)


class TextParameters(WeightParameters):
    """Two texts, or a premise and two alternatives. `item_of` makes an item of them."""

    cause = _text("With `effect`: two texts to score.", limits.MAX_TEXT_LENGTH)
    effect = _text("", limits.MAX_TEXT_LENGTH)
    premise = _text("With `first` and `second`: a question to answer.", limits.MAX_TEXT_LENGTH)
    asks_for = _choice(Role, Role.CAUSE.value, "What the alternatives are to the premise.")
    first = _text("", limits.MAX_TEXT_LENGTH)
    second = _text("", limits.MAX_TEXT_LENGTH)


class TryParameters(TextParameters):
    system = serializers.CharField(default=DEFAULT_SYSTEM, max_length=limits.MAX_WORD_LENGTH)


class ExplanationParameters(TryParameters):
    limit = _limit(limits.MAX_ROWS)
    offset = _offset()


class SlowTextParameters(TextParameters):
    system = serializers.CharField(max_length=limits.MAX_WORD_LENGTH)


class ParagraphParameters(serializers.Serializer):
    text = _text("English prose.", limits.MAX_PARAGRAPH_LENGTH)
    cues = _choice(CUE_SETS, "paper")


class MapParameters(serializers.Serializer):
    """Validation turns these into the `plan` of a map, and a `step` to take from it."""

    node = serializers.ListField(
        child=serializers.CharField(allow_blank=True, max_length=limits.MAX_WORD_LENGTH),
        default=list,
        max_length=MAX_CONCEPTS,
        help_text="A concept on the map. Give it once for each.",
        error_messages={"max_length": "A map holds at most {max_length} concepts."},
    )
    pins = _text(
        "Links to draw however weak, by their nodes' places and their relation's first letter: "
        "`0c1.2p0`.",
        len("10c11.") * MAX_PINS,
    )
    start = _text("With `end`: the two nodes whose chains are listed.")
    end = _text("")
    show = _choice(
        OtherArrows,
        OtherArrows.STRONGEST.value,
        "Which other links to draw. `repeated` are those of two documents or more.",
    )
    selected = _text("The node that `expand` applies to.")

    concept = _text("Add this concept. On an empty map it brings its best neighbours.")
    expand = _choice(Aspect.__members__, "", "Add the next rows of this list of the selected node.")
    cause = _text("With `effect`: add the strongest chains between two concepts.")
    effect = _text("")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        concepts = tuple(attrs["node"])
        plan = MapPlan(
            concepts,
            pins_in(attrs["pins"], concepts),
            start=attrs["start"],
            end=attrs["end"],
            show=OtherArrows(attrs["show"]),
            selected=attrs["selected"],
        )
        aspect = Aspect[attrs["expand"]] if attrs["expand"] else None
        return {
            "plan": plan,
            "step": Step(attrs["concept"], aspect, attrs["cause"], attrs["effect"]),
        }


def item_of(asked: Mapping[str, Any]) -> TextItem:
    """The item for validated `TextParameters`."""
    pair = {name: asked[name] for name in ("cause", "effect")}
    choice = {name: asked[name] for name in ("premise", "first", "second")}
    if all(choice.values()) and not any(pair.values()):
        return ChoiceItem(key="-", asks_for=asked["asks_for"], **choice)
    if all(pair.values()) and not any(choice.values()):
        return PairItem(key="-", **pair)
    if any(pair.values()) == any(choice.values()):
        raise InputError("Give both cause and effect, or else all of premise, first and second.")
    texts = pair if any(pair.values()) else choice
    blank = [name for name, text in texts.items() if not text]
    raise Invalid(dict.fromkeys(blank, BLANK), {name: name.capitalize() for name in blank})
