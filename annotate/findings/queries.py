"""Judgments as the findings analyse them, whether they come from a study or from a file."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cached_property

import numpy as np
from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import QuerySet

from annotate.findings.document import counted
from annotate.models import Adjudication, Judge, Judgment, Study, pseudonym
from annotate.queries import WANTED
from annotate.questions import ANY_ITEM, Scheme
from causalweb.core import stats
from causalweb.core.items import AnyItem, ChoiceItem, DirectionItem, Kind
from causalweb.core.ratings import RatingsRead
from causalweb.core.stats import Level, Ratings
from causalweb.core.stats.confusion import label_groups
from causalweb.datasets.models import Item
from causalweb.datasets.queries import core_items, tag_counts
from causalweb.networks.models import Network

_LISTED_TAGS = 200
_ANY_CHOICE_ITEM = ANY_ITEM | {"first": "option 1", "second": "option 2"}


class Method(StrEnum):
    MAJORITY = "majority"
    DAWID_SKENE = "dawid-skene"


@dataclass(frozen=True, kw_only=True)
class FindingsOptions:
    """What a reader can choose: see `serializers.StudyOptionsSerializer`."""

    blind: bool = False
    excluded: bool = False
    unknown: bool = False
    tag: str = ""
    level: str = ""
    consensus: str = Method.MAJORITY
    first: str = ""
    second: str = ""
    seed: int = 0


@dataclass(frozen=True, kw_only=True)
class Judged:
    """Ratings with their analyses, each computed once.

    `levels` are those that a reader may choose from, `words` has each label's wording, and
    `settled` has the labels that staff gave to items.
    """

    name: str
    ratings: Ratings
    level: Level
    options: FindingsOptions
    levels: tuple[Level, ...] = tuple(Level)
    words: Mapping[str, str] = field(default_factory=dict)
    settled: Mapping[str, str] = field(default_factory=dict)

    def word(self, label: str) -> str:
        return self.words.get(label, label)

    def texts(self, keys: Iterable[str]) -> dict[str, str]:
        """What these items say, where that is known."""
        return {}

    def tally(self, counts: Mapping[str, int]) -> str:
        if self.is_scale:
            values = np.repeat([float(label) for label in counts], list(counts.values()))
            low, high = np.quantile(values, [0.25, 0.75], method="nearest")
            return f"{len(values):,} ratings, the middle half from {low:g} to {high:g}"
        ranked = sorted(counts, key=lambda label: -counts[label])
        return "; ".join(f"{counts[label]:,} for “{self.word(label)}”" for label in ranked)

    @property
    def is_scale(self) -> bool:
        """On a fine scale, the consensus is a mean rating and not a label."""
        return self.level is not Level.NOMINAL and self.ratings.is_fine_scale

    @cached_property
    def groups(self) -> dict[str, str]:
        return label_groups(self.ratings)

    @cached_property
    def agreement(self) -> stats.Agreement:
        return stats.agreement(self.ratings, level=self.level, seed=self.options.seed)

    @cached_property
    def majority(self) -> stats.Majority:
        return stats.majority(self.ratings)

    @cached_property
    def model(self) -> stats.DawidSkene:
        return stats.dawid_skene(self.ratings)

    @property
    def method(self) -> Method:
        """The majority stands in where Dawid and Skene's model cannot be fitted."""
        modelled = self.options.consensus == Method.DAWID_SKENE and not self.model.reason
        return Method.DAWID_SKENE if modelled else Method.MAJORITY

    @property
    def method_in_words(self) -> str:
        return "the majority" if self.method is Method.MAJORITY else "Dawid and Skene's model"

    @cached_property
    def consensus(self) -> dict[str, str]:
        """The label of each item that staff or the method decided. Ties are left out."""
        picks = self.majority.votes if self.method is Method.MAJORITY else self.model.items
        labels = ((pick.item, self.settled.get(pick.item, pick.label)) for pick in picks)
        return {item: label for item, label in labels if label is not None}


@dataclass(frozen=True, kw_only=True)
class JudgedUpload(Judged):
    """The ratings of an uploaded table. `read` says how it was read."""

    read: RatingsRead


@dataclass(frozen=True, kw_only=True)
class JudgedStudy(Judged):
    """The answers to a study's first question, by pseudonym. The expert's are kept apart."""

    study: Study

    @property
    def scheme(self) -> Scheme:
        return self.study.question.scheme

    @property
    def kind(self) -> Kind:
        return Kind(self.study.dataset.kind)

    @property
    def judgments(self) -> QuerySet[Judgment]:
        return _judgments(self.study, self.options).filter(judge__is_expert=False)

    @property
    def expert_judgments(self) -> QuerySet[Judgment]:
        return _judgments(self.study, self.options).filter(judge__is_expert=True)

    @cached_property
    def not_blind(self) -> str:
        """How many of the judgments were not blind, in words. It is empty if all were."""
        if self.options.blind:
            return ""
        ours, experts = (
            (found if self.options.unknown else found.exclude(answer=self.scheme.unknown))
            .filter(blind=False)
            .count()
            for found in (self.judgments, self.expert_judgments)
        )
        shares = [f"{ours:,} of the {counted(len(self.ratings), 'judgment')}"] * bool(ours)
        shares += [f"{experts:,} of the expert's answers"] * bool(experts)
        verb = "was" if ours + experts == 1 else "were"
        reason = "not blind: their judge had seen a system's scores."
        return f"{' and '.join(shares)} {verb} {reason}" if shares else ""

    @property
    def gives_answers(self) -> bool:
        """Whether the judges answered the question that gold labels and systems answer."""
        return self.scheme.graded and self.level is Level.NOMINAL

    @property
    def sole_network(self) -> Network | None:
        """The study's network, unless it shows a system that reads another."""
        network = self.study.network
        read = {shown.system.network_digest for shown in self.study.shown_systems}
        return network if network and read <= {"", network.digest} else None

    @cached_property
    def judges(self) -> list[Judge]:
        return list(self.study.judges.all())

    @cached_property
    def items(self) -> dict[str, AnyItem]:
        """Those with answers, by key, in the dataset's order."""
        return {item.key: item for item in core_items(self._stored(self.ratings.items))}

    @cached_property
    def gold(self) -> dict[str, str]:
        labels = self.study.dataset.items.exclude(label=None).order_by().values_list("key", "label")
        return {key: label for key, label in labels if label} if self.gives_answers else {}

    @cached_property
    def expert_answers(self) -> dict[str, str]:
        rows = _ratings(self.expert_judgments, self.options, self.study).rows()
        return {key: answer for key, _, answer in rows}

    def texts(self, keys: Iterable[str]) -> dict[str, str]:
        return {item.key: in_a_line(item) for item in core_items(self._stored(keys))}

    def with_excluded(self, excluded: bool) -> "JudgedStudy":
        if excluded == self.options.excluded:
            return self
        return judged_study(self.study, replace(self.options, excluded=excluded))

    def _stored(self, keys: Iterable[str]) -> QuerySet[Item]:
        return self.study.dataset.items.filter(key__in=list(keys))


def judged_study(study: Study, options: FindingsOptions) -> JudgedStudy:
    scheme, settled = study.question.scheme, Adjudication.objects.filter(task__study=study)
    return JudgedStudy(
        name=study.slug,
        study=study,
        ratings=_ratings(_judgments(study, options).filter(judge__is_expert=False), options, study),
        level=Level(options.level) if options.level in scheme.levels else scheme.level,
        levels=scheme.levels,
        options=options,
        words=_words(study),
        settled=dict(settled.values_list("task__item__key", "answer")),
    )


def filters_of(study: Study) -> dict[str, object]:
    """Which filters would change anything."""
    return {
        "blind": _judgments(study, FindingsOptions(excluded=True)).filter(blind=False).exists(),
        "excluded": study.judges.filter(excluded=True).exists(),
        "unknown": study.question.scheme.unknown is not None,
        "tags": list(tag_counts(study.dataset))[:_LISTED_TAGS],
    }


def in_a_line(item: AnyItem) -> str:
    match item:
        case ChoiceItem():
            return f"{item.premise} What is the {item.asks_for}? (1) {item.first} (2) {item.second}"
        case DirectionItem():
            sentence = f", in “{item.sentence}”" if item.sentence else ""
            return f"“{item.first}” and “{item.second}”{sentence}"
    return f"{item.cause} → {item.effect}"


def _judgments(study: Study, options: FindingsOptions) -> QuerySet[Judgment]:
    """With no filter chosen, those of `annotate.queries.COUNTS`."""
    judgments = Judgment.objects.filter(WANTED, task__study=study)
    if not study.question.scheme.counts_repeats:
        judgments = judgments.filter(is_current=True)
    if options.blind:
        judgments = judgments.filter(blind=True)
    if not options.excluded:
        judgments = judgments.filter(judge__excluded=False)
    if options.tag:
        judgments = judgments.filter(task__item__tags__contains=[options.tag])
    return judgments


def _ratings(judgments: QuerySet[Judgment], options: FindingsOptions, study: Study) -> Ratings:
    # Three arrays arrive several times sooner than their rows would.
    fields = {"keys": "task__item__key", "judges": "judge", "answers": "answer"}
    scheme = study.question.scheme
    has_repeats = scheme.counts_repeats and judgments.filter(revision__gt=1).exists()
    order = ("revision", "pk") if has_repeats else ()  # with no ties, or the three could differ
    found = judgments.aggregate(
        **{name: ArrayAgg(field, order_by=order, default=[]) for name, field in fields.items()}
    )
    pseudonyms = {pk: pseudonym(number) for pk, number in study.judges.values_list("pk", "number")}
    answers = found["answers"]
    if scheme.unknown and not options.unknown:
        answers = [None if answer == scheme.unknown else answer for answer in answers]
    return Ratings.from_columns(found["keys"], [pseudonyms[pk] for pk in found["judges"]], answers)


def _words(study: Study) -> dict[str, str]:
    """Each option's text without its gloss, as it reads in a sentence about many items."""
    parts = _ANY_CHOICE_ITEM if study.dataset.kind == Kind.CHOICE else ANY_ITEM
    options = (option for option in study.question.scheme.options if option.text)
    return {option.value: option.about(parts).text.partition(":")[0].lower() for option in options}
