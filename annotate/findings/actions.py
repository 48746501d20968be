"""What staff do with findings: settle an item, and freeze the consensus as a dataset."""

from dataclasses import replace

from django.db import transaction

from annotate import pool
from annotate.findings.disputes import rulings
from annotate.findings.predictions import SCORING_JUDGED
from annotate.findings.queries import JudgedStudy
from annotate.models import Adjudication, Study, Task, TaskRole
from annotate.queries import get_question
from causalweb.accounts.models import User
from causalweb.core.errors import Conflict, InputError, NotFound, about, quoted
from causalweb.core.evaluation import commonsense
from causalweb.datasets.actions import create_dataset
from causalweb.datasets.models import Dataset
from causalweb.runs.models import Run
from causalweb.runs.once import enqueue_once


def settle(
    study: Study,
    key: str,
    *,
    answer: str,
    note: str,
    user: User,
    question: str = "",
    revision: int | None = None,
) -> Adjudication:
    """Give an item its consensus on a question. No judgment changes.

    `revision` is that of the last ruling that the user saw, or 0 if they saw none. Without it,
    they can replace only a ruling of their own.
    """
    asked = get_question(study, question)
    if answer not in (answers := [option.value for option in rulings(asked)]):
        offered = ", ".join(answers[:20])
        raise InputError(f"The answer is {quoted(answer)}, but must be one of {offered}.")
    ruling = Adjudication(task=_task(study, key), question=asked, answer=answer, note=note)
    return _add(ruling, user, revision)


def reopen(
    study: Study,
    key: str,
    *,
    user: User,
    note: str = "",
    question: str = "",
    revision: int | None = None,
) -> None:
    """Take a ruling back, on the terms of `settle`. It stays in the item's history."""
    asked = get_question(study, question)
    _add(Adjudication(task=_task(study, key), question=asked, note=note), user, revision)


@transaction.atomic
def _add(ruling: Adjudication, user: User, seen: int | None) -> Adjudication:
    """Store it as the next revision, unless it would change nothing."""
    pool.lock(ruling.task.study_id)
    standing = ruling.task.adjudications.filter(question=ruling.question, is_current=True)
    last = standing.first() or Adjudication(revision=0)
    if last.answer == ruling.answer and (last.note == ruling.note or not ruling.answer):
        return last
    if last.answer and (last.settled_by != str(user) if seen is None else seen != last.revision):
        raise Conflict(
            f"{last.settled_by} has settled this item as {quoted(last.answer)}. To replace that "
            f"ruling, send yours again with its revision, {last.revision}."
        )
    if not ruling.answer and ruling.note == last.note:  # a form sends the old ruling's note along
        ruling.note = ""
    standing.update(is_current=False)
    ruling.revision, ruling.settled_by = last.revision + 1, str(user)
    ruling.save()
    return ruling


def score_judged_items(study: Study, *, user: User) -> Run:
    title = f"Score the judged items of {study.slug}"
    return enqueue_once(SCORING_JUDGED, title, {"study": study.slug}, uses=[study], user=user)


def freeze(judged: JudgedStudy, name: str) -> Dataset:
    """The judged items as a dataset, with the consensus as label and the answers as votes."""
    if not judged.can_be_frozen:
        raise InputError(
            f"The answers to {quoted(judged.question.name)} do not label the items, so they make "
            "no dataset. Download the tables of its findings instead."
        )
    if not len(judged.ratings):
        raise InputError("There are no judgments to freeze.")
    labels = judged.item_labels
    votes = {vote.item: vote.counts for vote in judged.majority.votes}
    # These tags make a labelled dataset the source of Table 6, which reports one question only.
    dropped = set(commonsense.TAGS) - set(judged.scheme.groups)
    source = judged.study.dataset
    with about("name"):
        return create_dataset(
            name,
            (
                replace(
                    item,
                    label=labels.get(judged.consensus.get(key, "")),
                    votes=votes[key],
                    tags=tuple(tag for tag in item.tags if tag not in dropped),
                )
                for key, item in judged.items.items()
            ),
            description=_description(judged),
            source=f"{source} ({source.digest[:12]}), judged in the study {judged.name}",
            licence=source.licence,
            credit=source.credit,
            split=source.split,
        )


def _description(judged: JudgedStudy) -> str:
    options = judged.options
    terms = [
        judged.question.position and f"on the question “{judged.question.name}”",
        f"by {judged.method_in_words}",
        judged.settled and "with adjudications",
        options.blind and "from blind judgments only",
        options.excluded and "counting excluded judges",
        options.unknown and "with “don't know” as a label",
        options.tag and f"on the items tagged {options.tag}",
    ]
    return (
        f"The consensus of {len(judged.ratings):,} judgments in the study {judged.name}, "
        f"{', '.join(str(term) for term in terms if term)}. {judged.study.dataset.description}"
    ).strip()


def _task(study: Study, key: str) -> Task:
    if task := study.tasks.filter(item__key=key, role=TaskRole.ITEM).first():
        return task
    raise NotFound(f"The study has no item {quoted(key)}.")
