"""Judgments as the findings analyse them, whether they come from a study or from a file."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from enum import Enum, StrEnum, auto
from functools import cached_property
from typing import NamedTuple

import numpy as np
from django.contrib.postgres.aggregates import ArrayAgg
from django.db.models import Count, F, Func, Q, QuerySet, TextField, Value

from annotate.findings.document import counted
from annotate.findings.wording import in_a_line, option_words
from annotate.models import Adjudication, Judge, Judgment, Question, Study, TaskRole, pseudonym
from annotate.queries import WANTED, get_question
from annotate.questions import Scheme
from annotate.questions.label import Label
from annotate.questions.multiple import Multiple
from annotate.questions.slider import Slider
from annotate.questions.span import Spans
from causalweb.core import stats
from causalweb.core.items import AnyItem, Kind
from causalweb.core.ratings import RatingsRead
from causalweb.core.stats import Level, Ratings
from causalweb.core.stats.confusion import label_groups
from causalweb.core.stats.ratings import FEW_LABELS, MAX_LABELS
from causalweb.datasets.models import Item
from causalweb.datasets.queries import core_items, tag_counts
from causalweb.networks.models import Network

_LISTED_TAGS = 200
_PEOPLE = WANTED & Q(judge__is_expert=False)
_EXPERT = WANTED & Q(judge__is_expert=True)
_MODELS = Q(task__role=TaskRole.ITEM, judge__is_model=True)


class Measure(Enum):
    """What the answers to a question are, which decides how they are analysed."""

    LABELS = auto()
    RATINGS = auto()
    TICKS = auto()
    SPANS = auto()
    TEXT = auto()

    @classmethod
    def of(cls, scheme: Scheme) -> "Measure":
        match scheme:
            case Multiple():
                return cls.TICKS
            case Spans():
                return cls.SPANS
            case Label():
                return cls.LABELS
        if scheme.level is not Level.NOMINAL:
            return cls.RATINGS
        return cls.LABELS if scheme.options else cls.TEXT

    @property
    def is_one_value(self) -> bool:
        return self in (Measure.LABELS, Measure.RATINGS)


class AnswerColumns(NamedTuple):
    """Stored answers to one question, with their items' keys and their judges' pseudonyms."""

    items: list[str]
    judges: list[str]
    answers: list[str]

    def by_item(self) -> dict[str, list[str]]:
        found = defaultdict(list)
        for item, answer in zip(self.items, self.answers, strict=True):
            found[item].append(answer)
        return dict(found)


class Method(StrEnum):
    MAJORITY = "majority"
    DAWID_SKENE = "dawid-skene"


@dataclass(frozen=True, kw_only=True)
class FindingsOptions:
    """What a reader can choose: see `serializers.StudyOptionsSerializer`."""

    question: str = ""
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
    measure: Measure = Measure.LABELS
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
            if len(values) <= FEW_LABELS:
                return ", ".join(f"{value:.12g}" for value in sorted(values))
            low, high = np.quantile(values, [0.25, 0.75], method="nearest")
            return f"{len(values):,} ratings, the middle half from {low:g} to {high:g}"
        ranked = sorted(counts, key=lambda label: -counts[label])
        return "; ".join(f"{counts[label]:,} for “{self.word(label)}”" for label in ranked)

    @property
    def is_scale(self) -> bool:
        """Whether the consensus is a mean rating and not a label."""
        is_rated = self.measure is Measure.RATINGS or self.ratings.is_fine_scale
        return is_rated and self.level is not Level.NOMINAL

    @property
    def has_labels(self) -> bool:
        """Whether the consensus is one label for an item."""
        return self.measure.is_one_value and not self.is_scale

    @cached_property
    def means(self) -> dict[str, float]:
        return dict(zip(self.ratings.items, stats.averages(self.ratings)[0].tolist(), strict=True))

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
    """People's answers to one question, by pseudonym. The expert's and models' are kept apart.

    Where an answer is not one value, `ratings` only tell who answered which item.
    """

    study: Study
    question: Question
    given: AnswerColumns

    @property
    def scheme(self) -> Scheme:
        return self.question.scheme

    @property
    def kind(self) -> Kind:
        return Kind(self.study.dataset.kind)

    @property
    def judgments(self) -> QuerySet[Judgment]:
        """Whether they answer this question or not."""
        return _judgments(self.study, self.options, _PEOPLE)

    @property
    def expert_judgments(self) -> QuerySet[Judgment]:
        return _judgments(self.study, self.options, _EXPERT)

    @property
    def model_judgments(self) -> QuerySet[Judgment]:
        return _judgments(self.study, self.options, _MODELS)

    def answering(self, judgments: QuerySet[Judgment]) -> QuerySet[Judgment]:
        """Those of them that have an answer to this question, which is not a missing one."""
        found = _answering(judgments, self.question)
        unknown = None if self.options.unknown else self.scheme.unknown
        return found.exclude(Q(given=unknown)) if unknown else found

    def by_judge(self, judgments: QuerySet[Judgment]) -> dict[str, dict[str, str]]:
        """Their answers to this question, by pseudonym and then by item."""
        rows = self.answering(judgments).order_by("judge__number", "revision")
        found: dict[str, dict[str, str]] = defaultdict(dict)
        columns = ("judge__number", "task__item__key", _answer_to(self.question))
        for number, key, answer in rows.values_list(*columns):
            found[pseudonym(number)][key] = answer
        return dict(found)

    @cached_property
    def asked(self) -> int:
        """In how many of the judgments the question was put."""
        if not (condition := self.scheme.depends_on):
            return self.judgments.count()
        earlier = next(each for each in self.study.questions if each.name == condition.question)
        counts = _answering(self.judgments, earlier).values_list(_answer_to(earlier))
        return sum(
            count
            for answer, count in counts.annotate(Count("pk"))
            if condition.holds(earlier.scheme.chosen(answer))
        )

    @cached_property
    def not_blind(self) -> str:
        """How many of the judgments were not blind, in words. It is empty if all were."""
        if self.options.blind:
            return ""
        seen = self.answering(_judgments(self.study, self.options, WANTED)).filter(blind=False)
        found = seen.aggregate(
            ours=Count("pk", filter=Q(judge__is_expert=False)),
            experts=Count("pk", filter=Q(judge__is_expert=True)),
            elsewhere=Count("judge__unblinded_at"),
        )
        ours, experts = found["ours"], found["experts"]
        shares = [f"{ours:,} of the {counted(len(self.ratings), 'judgment')}"] * bool(ours)
        shares += [f"{experts:,} of the expert's answers"] * bool(experts)
        verb = "was" if ours + experts == 1 else "were"
        reason = "not blind: their judge had seen a system's scores"
        if found["elsewhere"]:
            reason += ", or could have seen them elsewhere, as in the explorer"
        return f"{' and '.join(shares)} {verb} {reason}." if shares else ""

    @property
    def is_rounded(self) -> bool:
        return _is_too_fine(self.scheme, self.given.answers)

    @property
    def gives_answers(self) -> bool:
        """Whether the judges answered the question that gold labels and systems answer."""
        return self.scheme.graded and self.measure is Measure.LABELS and self.level is Level.NOMINAL

    @property
    def item_labels(self) -> dict[str, str]:
        """The label that an answer gives to its item, for those answers that give one."""
        if self.measure is not Measure.LABELS:
            return {}
        labels = {option.value: option.label for option in self.scheme.options if option.label}
        return labels | {answer: answer for answer in self.kind.answers if self.gives_answers}

    @property
    def can_be_frozen(self) -> bool:
        """Whether its votes are about the items' own question, as any from elsewhere may be."""
        return bool(self.item_labels) or isinstance(self.scheme, Label)

    @property
    def sole_network(self) -> Network | None:
        """The study's network, unless it shows a system that reads another."""
        network = self.study.network
        read = {shown.system.network_digest for shown in self.study.shown_systems}
        return network if network and read <= {"", network.digest} else None

    @cached_property
    def people(self) -> list[Judge]:
        return list(self.study.judges.filter(is_model=False))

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
        return next(iter(self.by_judge(self.expert_judgments).values()), {})

    @cached_property
    def model_answers(self) -> dict[str, dict[str, str]]:
        return self.by_judge(self.model_judgments)

    @cached_property
    def every_question(self) -> list["JudgedStudy"]:
        """Under the same filters. A level and a pair of judges are chosen for one question only."""
        shared = replace(self.options, level="", first="", second="")
        return [
            self
            if each == self.question
            else judged_study(self.study, replace(shared, question=each.name))
            for each in (self.study.question, *self.study.follow_ups)
        ]

    def texts(self, keys: Iterable[str]) -> dict[str, str]:
        return {item.key: in_a_line(item) for item in core_items(self._stored(keys))}

    def contents(self, keys: Iterable[str]) -> dict[str, dict[str, str]]:
        """The parts of these items, in the dataset's order."""
        return dict(self._stored(keys).values_list("key", "content"))

    def with_excluded(self, excluded: bool) -> "JudgedStudy":
        if excluded == self.options.excluded:
            return self
        return judged_study(self.study, replace(self.options, excluded=excluded))

    def _stored(self, keys: Iterable[str]) -> QuerySet[Item]:
        return self.study.dataset.items.filter(key__in=list(keys))


def judged_study(study: Study, options: FindingsOptions) -> JudgedStudy:
    question = get_question(study, options.question)
    scheme, given = question.scheme, _given(study, question, _judgments(study, options, _PEOPLE))
    ratings = Ratings.from_columns(given.items, given.judges, _labels(given, scheme, options))
    rulings = Adjudication.objects.filter(question=question, is_current=True).exclude(answer="")
    settled = dict(rulings.values_list("task__item__key", "answer"))
    return JudgedStudy(
        name=study.slug,
        study=study,
        question=question,
        given=given,
        ratings=ratings,
        measure=Measure.of(scheme),
        level=Level(options.level) if options.level in scheme.levels else scheme.level,
        levels=scheme.levels,
        options=options,
        words=option_words(scheme, study.dataset.kind),
        settled={key: settled[key] for key in ratings.items if key in settled},
    )


def filters_of(judged: JudgedStudy) -> dict[str, object]:
    """Which filters would change anything."""
    study = judged.study
    anyones = _judgments(study, FindingsOptions(excluded=True), WANTED | _MODELS)
    return {
        "blind": anyones.filter(blind=False).exists(),
        "excluded": study.judges.filter(excluded=True).exists(),
        "unknown": judged.scheme.unknown is not None,
        "tags": list(tag_counts(study.dataset))[:_LISTED_TAGS],
    }


def _judgments(study: Study, options: FindingsOptions, whose: Q) -> QuerySet[Judgment]:
    """With no filter chosen, people's are those of `annotate.queries.COUNTS`."""
    judgments = Judgment.objects.filter(whose, task__study=study)
    if not study.question.scheme.counts_repeats:
        judgments = judgments.filter(is_current=True)
    if options.blind:
        judgments = judgments.filter(blind=True)
    if not options.excluded:
        judgments = judgments.filter(judge__excluded=False)
    if options.tag:
        judgments = judgments.filter(task__item__tags__contains=[options.tag])
    return judgments


def _answer_to(question: Question) -> F | Func:
    if not question.position:
        return F("answer")
    # A key transform would take a name such as "2" for a position in a list.
    key = Value(question.name)
    return Func("details", key, function="jsonb_extract_path_text", output_field=TextField())


def _answering(judgments: QuerySet[Judgment], question: Question) -> QuerySet[Judgment]:
    return judgments.alias(given=_answer_to(question)).filter(given__isnull=False)


def _given(study: Study, question: Question, judgments: QuerySet[Judgment]) -> AnswerColumns:
    # Three arrays arrive several times sooner than their rows would.
    fields = {"keys": F("task__item__key"), "judges": F("judge"), "answers": _answer_to(question)}
    has_repeats = question.scheme.counts_repeats and judgments.filter(revision__gt=1).exists()
    order = ("revision", "pk") if has_repeats else ()  # with no ties, or the three could differ
    found = _answering(judgments, question).aggregate(
        **{name: ArrayAgg(field, order_by=order) for name, field in fields.items()}
    )
    keys, judges, answers = (found[name] or [] for name in fields)
    pseudonyms = {pk: pseudonym(number) for pk, number in study.judges.values_list("pk", "number")}
    return AnswerColumns(keys, [pseudonyms[pk] for pk in judges], answers)


def _labels(given: AnswerColumns, scheme: Scheme, options: FindingsOptions) -> list[str]:
    """The answers as `Ratings` take them. An empty one is missing."""
    if not Measure.of(scheme).is_one_value:
        return ["answered"] * len(given.answers)
    if isinstance(scheme, Slider) and _is_too_fine(scheme, given.answers):
        low, step = float(scheme.min), (float(scheme.max) - float(scheme.min)) / (MAX_LABELS - 1)
        return [f"{low + step * round((float(a) - low) / step):.12g}" for a in given.answers]
    unknown = None if options.unknown else scheme.unknown
    return ["" if answer == unknown else answer for answer in given.answers]


def _is_too_fine(scheme: Scheme, answers: list[str]) -> bool:
    return isinstance(scheme, Slider) and len(set(answers)) > MAX_LABELS
