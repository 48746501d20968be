"""An item's form as a judge posted it, and the ways to store it."""

from contextlib import suppress
from dataclasses import dataclass
from typing import Self

from django.http import HttpRequest

from annotate.actions import judging, notes
from annotate.entries import Edit, answers_in, completed
from annotate.models import Assignment, Judgment
from annotate.serializers.judging import AnswerFormSerializer, NoteSerializer
from causalweb.core.errors import CausalwebError, Conflict
from causalweb.web.parameters import parse


@dataclass(frozen=True)
class ItemForm:
    """`is_late` if it waited on the judge's device while the page was closed."""

    served: Assignment
    edit: Edit
    comment: str
    revision: int | None
    seconds: float | None
    is_late: bool

    @classmethod
    def posted(cls, request: HttpRequest, served: Assignment) -> Self:
        if request.POST.get("assignment") != str(served.pk):
            raise Conflict(
                "The study has changed since that page was shown. Here is your item now."
            )
        edit = Edit.of(request.POST, served.judge.study)
        sent, comment = parse(AnswerFormSerializer, request.POST), "".join(edit.entries["comment"])
        return cls(
            served, edit, comment, sent.get("revision"), sent.get("seconds"), "late" in request.POST
        )

    def keep_note(self) -> Assignment:
        served, edit = self.served, self.edit
        if edit.changes("flagged"):  # by itself, since the comment may be refused
            served = notes.leave_note(
                served.judge, served.pk, flagged=bool(edit.entries["flagged"])
            )
        if edit.changes("comment"):
            parse(NoteSerializer, {"assignment": served.pk, "comment": self.comment})
            served = notes.leave_note(served.judge, served.pk, comment=self.comment, edit=edit)
        return served

    def keep_draft(self) -> Assignment | None:
        if not self.edit.changed_answers:
            return None
        judge, pk = self.served.judge, self.served.pk
        return notes.keep_draft(judge, pk, self.edit, self.revision, is_late=self.is_late)

    def keep(self) -> Assignment:
        """Store the note and the draft. A refusal of one does not cost the other."""
        try:
            noted = self.keep_note()
        finally:
            drafted = self.keep_draft()
        return drafted or noted

    def submit(self, *, with_next: bool = False) -> judging.Receipt:
        judge = self.served.judge
        try:
            return judging.submit(
                judge,
                self.served.pk,
                **answers_in(self.edit.answers, judge.study),
                revision=self.revision,
                seconds=self.seconds,
                via=Judgment.Via.PAGE,
                with_next=with_next,
            )
        except CausalwebError:
            with suppress(CausalwebError):
                self.keep_draft()
            raise

    def leave(self) -> None:
        """A changed answer that is complete becomes a revision. Anything else stays a draft."""
        served, answers = self.served, self.edit.answers
        is_changed = self.edit.changed_answers or answers == served.draft
        if (
            served.status == Assignment.Status.ANSWERED
            and is_changed
            and completed(answers, served)
        ):
            self.submit()
        else:
            self.keep_draft()
