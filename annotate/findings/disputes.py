"""The adjudication queue."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from annotate.findings.queries import JudgedStudy
from annotate.models import Adjudication, Assignment, Judgment, Study
from annotate.questions import UNKNOWN
from causalweb.core import stats
from causalweb.datasets.models import Item


@dataclass(frozen=True)
class Option:
    value: str
    text: str
    votes: int


@dataclass(frozen=True)
class Dispute:
    item: str
    text: str
    options: list[Option]
    comments: list[str]
    adjudication: Adjudication | None


def queue(judged: JudgedStudy, *, settled: bool) -> list[stats.Vote]:
    """The settled items, or the open ones on which judges differ: ties first, then close votes."""
    votes = {vote.item: vote for vote in judged.majority.votes}
    if settled:
        return [votes.get(key) or stats.Vote(key, None, {}) for key in sorted(judged.settled)]
    split = (v for v in votes.values() if len(v.counts) > 1 and v.item not in judged.settled)
    return sorted(split, key=lambda v: (v.label is not None, _leading_share(v)))


def disputes(judged: JudgedStudy, votes: Sequence[stats.Vote]) -> list[Dispute]:
    """All that it takes to settle these items. Gold labels and scores are kept out of sight."""
    study, keys = judged.study, [vote.item for vote in votes]
    items = {item.key: item for item in study.dataset.items.filter(key__in=keys)}
    about = {"task__study": study, "task__item__key__in": keys}
    settled = Adjudication.objects.filter(**about).select_related("task__item")
    adjudications = {found.task.item.key: found for found in settled}
    comments = defaultdict(list)
    commented = Assignment.objects.filter(**about).exclude(comment="")
    for assignment in commented.select_related("task__item", "judge").order_by("judge__number"):
        comment = f"{assignment.judge.pseudonym}: {assignment.comment}"
        comments[assignment.task.item.key].append(comment)
    texts, values = judged.texts(keys), answers_of(study)
    return [
        Dispute(
            item=vote.item,
            text=texts[vote.item],
            options=[
                Option(value, _text(study, items[vote.item], value), vote.counts.get(value, 0))
                for value in values
            ],
            comments=comments[vote.item],
            adjudication=adjudications.get(vote.item),
        )
        for vote in votes
    ]


def answers_of(study: Study) -> list[str]:
    """The labels that an item can be settled with."""
    if study.is_imported:
        given = Judgment.objects.filter(judge__study=study).values_list("answer", flat=True)
        return sorted(given.distinct())
    return [value for value in study.asks.options if value != UNKNOWN]


def _text(study: Study, item: Item, value: str) -> str:
    return value if study.is_imported else study.asks.options[value].format_map(item.content)


def _leading_share(vote: stats.Vote) -> float:
    return max(vote.counts.values()) / sum(vote.counts.values())
