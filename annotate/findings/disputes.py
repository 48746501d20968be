"""The adjudication queue."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from annotate.findings.queries import JudgedStudy
from annotate.models import Adjudication, Assignment, Study
from annotate.questions import AnswerOption
from causalweb.core import stats


@dataclass(frozen=True)
class VotedOption:
    value: str
    text: str
    votes: int


@dataclass(frozen=True)
class Dispute:
    item: str
    text: str
    options: list[VotedOption]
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
    contents = dict(study.dataset.items.filter(key__in=keys).values_list("key", "content"))
    about = {"task__study": study, "task__item__key__in": keys}
    settled = Adjudication.objects.filter(**about).select_related("task__item")
    adjudications = {found.task.item.key: found for found in settled}
    comments = defaultdict(list)
    commented = Assignment.objects.filter(**about).exclude(comment="")
    for assignment in commented.select_related("task__item", "judge").order_by("judge__number"):
        comment = f"{assignment.judge.pseudonym}: {assignment.comment}"
        comments[assignment.task.item.key].append(comment)
    texts, options = judged.texts(keys), rulings(study)
    return [
        Dispute(
            item=vote.item,
            text=texts[vote.item],
            options=[
                VotedOption(o.value, o.about(contents[vote.item]).text, vote.counts.get(o.value, 0))
                for o in options
            ],
            comments=comments[vote.item],
            adjudication=adjudications.get(vote.item),
        )
        for vote in votes
    ]


def rulings(study: Study) -> list[AnswerOption]:
    """The options that an item can be settled with."""
    scheme = study.question.scheme
    return [option for option in scheme.options if option.value != scheme.unknown]


def _leading_share(vote: stats.Vote) -> float:
    return max(vote.counts.values()) / sum(vote.counts.values())
