"""What a judge leaves with an item beside an answer."""

from django.db import transaction

from annotate import queries
from annotate.actions.judging import locked
from annotate.models import Judge, Stage
from causalweb.core.errors import Conflict

MAX_COMMENTS = 500
MAX_VISITOR_COMMENTS = 10


class TooManyComments(Conflict):
    """The judge has commented on as many items as one may."""


@transaction.atomic
def leave_note(judge: Judge, assignment: int, *, flagged: bool, comment: str) -> None:
    """A flag and a comment are no part of the answer, so they need no revision."""
    judge = locked(judge)
    if judge.stage in (Stage.CLOSED, Stage.STOPPED):
        raise judge.stage.refusal()
    served = queries.get_assignment(judge, id=assignment)
    most = MAX_VISITOR_COMMENTS if judge.expires_at else MAX_COMMENTS
    if comment and not served.comment and judge.assignments.exclude(comment="").count() >= most:
        raise TooManyComments(
            f"This comment is not saved: a judge may comment on {most:,} items. "
            "Empty an earlier comment to make room. Answers are saved all the same."
        )
    served.flagged, served.comment = flagged, comment
    served.save(update_fields=["flagged", "comment"])
