"""What a judge leaves with an item beside an answer: a flag, a comment and a draft."""

from django.db import transaction

from annotate import queries
from annotate.actions.judging import StaleAnswer, locked
from annotate.entries import Edit, Entries, completed, entries_of, text_fields
from annotate.models import MAX_COMMENT_LENGTH, Assignment, Judge, Judgment, Stage, TaskRole
from causalweb.core.errors import Conflict, InputError

# The items that a judge may have a comment on, and those that they may have a draft of.
MAX_COMMENTS = 500
MAX_VISITOR_COMMENTS = 10
# In characters.
MAX_DRAFT_LENGTH = 50_000
MAX_VISITOR_DRAFT_LENGTH = 5000


@transaction.atomic
def leave_note(
    judge: Judge,
    assignment: int,
    *,
    flagged: bool | None = None,
    comment: str | None = None,
    edit: Edit | None = None,
) -> Assignment:
    """A flag and a comment are no part of the answer, so they need no revision.

    If the comment comes from the `edit` of a page, one that the page has not seen stays too.
    """
    judge = locked(judge)
    if judge.stage in (Stage.CLOSED, Stage.STOPPED):
        raise judge.stage.refusal()
    served = queries.get_assignment(judge, id=assignment)
    most = _most_items(judge)
    if comment and not served.comment and judge.assignments.exclude(comment="").count() >= most:
        raise Conflict(
            f"This comment is not saved: a judge may comment on {most:,} items. "
            "Remove it, or an earlier one. Answers are saved all the same."
        )
    if flagged is not None:
        served.flagged = flagged
    if comment is not None:
        is_known = not edit or edit.knows("comment", [served.comment])
        served.comment = comment if is_known else _both(served.comment, comment)
    served.save(update_fields=["flagged", "comment"])
    return served


@transaction.atomic
def keep_draft(
    judge: Judge, assignment: int, edit: Edit, revision: int | None, *, is_late: bool = False
) -> Assignment:
    """Store the changes to a form that showed this `revision` of the answer, or none.

    A draft belongs to one revision, so it never covers a newer answer. Where a field has been
    changed elsewhere too, both texts are kept. Of two other values the edit's wins, unless it
    `is_late`, having waited on a device.
    """
    judge = locked(judge)
    if judge.stage not in (Stage.JUDGING, Stage.WAITING):
        raise judge.stage.refusal()
    served = queries.get_assignment(judge, id=assignment)
    current = queries.current_judgment(served)
    if current and (revision != current.revision or served.task.role == TaskRole.TRAINING):
        raise StaleAnswer("You have answered this item elsewhere since, and that answer stands.")
    draft = {**entries_of(judge.study, current), **served.draft}
    for field, values in edit.changed_answers.items():
        is_known = edit.knows(field, draft[field])
        if not is_known and field in text_fields(judge.study):
            both = _both("".join(draft[field]), "".join(values))
            draft[field] = [both] if both else []
        elif is_known or not is_late:
            draft[field] = values
    if _adds_nothing(draft, served, current):
        draft = {}
    else:
        _check_draft(draft, served)
    served.draft = draft
    served.save(update_fields=["draft"])
    return served


def _most_items(judge: Judge) -> int:
    return MAX_VISITOR_COMMENTS if judge.expires_at else MAX_COMMENTS


def _both(stored: str, sent: str) -> str:
    if stored.startswith(sent) or stored.endswith(sent):
        return stored
    if len(both := sent if stored in sent else f"{stored}\n{sent}") > MAX_COMMENT_LENGTH:
        raise Conflict(
            "This text is not saved: with the one that you wrote elsewhere, it passes "
            f"{MAX_COMMENT_LENGTH:,} characters."
        )
    return both


def _adds_nothing(draft: Entries, served: Assignment, current: Judgment | None) -> bool:
    if not current:
        return not any(draft.values())
    return completed(draft, served) == (current.answer, current.details)


def _check_draft(draft: Entries, served: Assignment) -> None:
    judge, text = served.judge, "\n".join(each for values in draft.values() for each in values)
    longest = MAX_VISITOR_DRAFT_LENGTH if judge.expires_at else MAX_DRAFT_LENGTH
    if "\0" in text:
        raise InputError("This draft is not saved: it holds a NUL character.")
    if len(text) > longest:
        raise InputError(f"This draft is not saved: it passes {longest:,} characters.")
    most = _most_items(judge)
    if not served.draft and judge.assignments.exclude(draft={}).count() >= most:
        raise Conflict(f"This draft is not saved: you have {most:,} already. Finish one of them.")
