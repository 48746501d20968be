"""The adjudication queue."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from annotate.findings.queries import JudgedStudy, Measure
from annotate.models import Adjudication, Assignment, Question
from annotate.questions import AnswerOption
from causalweb.core import stats
from causalweb.core.errors import InputError, NotFound, quoted


@dataclass(frozen=True)
class VotedOption:
    value: str
    text: str
    votes: int


@dataclass(frozen=True)
class Dispute:
    """`history` has every ruling and reopening, the earliest first.

    `dont_know` counts such answers where they are a label. No item is settled with that one.
    """

    item: str
    text: str
    options: list[VotedOption]
    dont_know: int
    comments: list[str]
    history: list[Adjudication]

    @property
    def revision(self) -> int:
        return self.history[-1].revision if self.history else 0

    @property
    def adjudication(self) -> Adjudication | None:
        """The ruling that holds."""
        return self.history[-1] if self.history and self.history[-1].answer else None

    @property
    def history_in_words(self) -> list[tuple[Adjudication, str]]:
        """The latest first, each with the text of its answer."""
        texts = {option.value: option.text for option in self.options}
        return [(each, texts.get(each.answer, each.answer)) for each in reversed(self.history)]


def applies(question: Question) -> bool:
    return Measure.of(question.scheme) is Measure.LABELS


def queue(judged: JudgedStudy, *, settled: bool) -> list[stats.Vote]:
    """The settled items, or the open ones on which judges differ: ties first, then close votes.

    Either way, only those with an answer that the filters let through.
    """
    _check_applies(judged.question)
    votes = [vote for vote in judged.majority.votes if (vote.item in judged.settled) == settled]
    if settled:
        return votes
    split = (vote for vote in votes if len(vote.counts) > 1)
    return sorted(split, key=lambda v: (v.label is not None, _leading_share(v)))


def count_filtered_out(judged: JudgedStudy) -> int:
    """The settled items that have no answer under the filters."""
    standing = Adjudication.objects.filter(question=judged.question, is_current=True)
    return standing.exclude(answer="").count() - len(judged.settled)


def dispute(judged: JudgedStudy, key: str) -> Dispute:
    if not judged.contents([key]):
        raise NotFound(f"The study has no item {quoted(key)}.")
    votes = (vote for vote in judged.majority.votes if vote.item == key)
    return disputes(judged, [next(votes, stats.Vote(key, None, {}))])[0]


def disputes(judged: JudgedStudy, votes: Sequence[stats.Vote]) -> list[Dispute]:
    """All that it takes to settle these items. Gold labels and scores are kept out of sight."""
    keys = [vote.item for vote in votes]
    comments = defaultdict(list)
    commented = Assignment.objects.filter(
        study=judged.study, task__item__key__in=keys, judge__is_model=False
    ).exclude(comment="")
    for assignment in commented.select_related("task__item", "judge").order_by("judge__number"):
        comment = f"{assignment.judge.pseudonym}: {assignment.comment}"
        comments[assignment.task.item.key].append(comment)
    texts, contents, options = judged.texts(keys), judged.contents(keys), rulings(judged.question)
    ruled = history(judged, keys)
    return [
        Dispute(
            item=vote.item,
            text=texts[vote.item],
            options=[
                VotedOption(o.value, o.about(contents[vote.item]).text, vote.counts.get(o.value, 0))
                for o in options
            ],
            dont_know=vote.counts.get(judged.scheme.unknown or "", 0),
            comments=comments[vote.item],
            history=ruled.get(vote.item, []),
        )
        for vote in votes
    ]


def history(judged: JudgedStudy, keys: list[str] | None = None) -> dict[str, list[Adjudication]]:
    """The rulings on the question by item, the earliest first: on these items, or on all."""
    ruled = Adjudication.objects.filter(question=judged.question).select_related("task__item")
    if keys is not None:
        ruled = ruled.filter(task__item__key__in=keys)
    found = defaultdict(list)
    for ruling in ruled.order_by("revision"):
        found[ruling.task.item.key].append(ruling)
    return dict(found)


def rulings(question: Question) -> list[AnswerOption]:
    """The options that an item can be settled with."""
    _check_applies(question)
    scheme = question.scheme
    return [option for option in scheme.options if option.value != scheme.unknown]


def _check_applies(question: Question) -> None:
    if not applies(question):
        raise InputError(
            f"{quoted(question.name)} is a {question.type} question. Only one of the type single "
            "is adjudicated."
        )


def _leading_share(vote: stats.Vote) -> float:
    return max(vote.counts.values()) / sum(vote.counts.values())
