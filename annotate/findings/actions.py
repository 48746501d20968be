"""What staff do with findings: settle an item, and freeze the consensus as a dataset."""

from dataclasses import replace

from django.utils import timezone

from annotate.findings.disputes import rulings
from annotate.findings.predictions import SCORING_JUDGED
from annotate.findings.queries import JudgedStudy
from annotate.models import Adjudication, Study, Task, TaskRole
from causalweb.accounts.models import User
from causalweb.core.errors import InputError, NotFound, quoted
from causalweb.core.evaluation import commonsense
from causalweb.datasets.actions import create_dataset
from causalweb.datasets.models import Dataset
from causalweb.runs.actions import enqueue
from causalweb.runs.models import Run


def settle(study: Study, key: str, *, answer: str, note: str, user: User) -> Adjudication:
    """Give an item its consensus, in place of any earlier ruling. No judgment changes."""
    task = _task(study, key)
    if answer not in (answers := [option.value for option in rulings(study)]):
        offered = ", ".join(answers[:20])
        raise InputError(f"The answer is {quoted(answer)}, but must be one of {offered}.")
    ruling = {"answer": answer, "note": note, "settled_by": str(user), "settled_at": timezone.now()}
    return Adjudication.objects.update_or_create(
        task=task, question=study.question, defaults=ruling
    )[0]


def reopen(study: Study, key: str) -> None:
    Adjudication.objects.filter(task=_task(study, key)).delete()


def score_judged_items(study: Study, *, user: User) -> Run:
    title = f"Score the judged items of {study.slug}"
    return enqueue(SCORING_JUDGED, title, {"study": study.slug}, user=user)


def freeze(judged: JudgedStudy, name: str) -> Dataset:
    """The judged items as a dataset, with the consensus as label and the answers as votes."""
    if not len(judged.ratings):
        raise InputError("There are no judgments to freeze.")
    labels = {option.value: option.label for option in judged.scheme.options if option.label}
    labels |= {answer: answer for answer in judged.kind.answers if judged.gives_answers}
    votes = {vote.item: vote.counts for vote in judged.majority.votes}
    # These tags make a labelled dataset the source of Table 6, which reports one question only.
    dropped = set(commonsense.TAGS) - set(judged.scheme.groups)
    source = judged.study.dataset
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
