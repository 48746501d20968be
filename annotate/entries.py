"""What a judge's form holds before it is an answer: the values of each field, as sent."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from django.http import QueryDict

from annotate import rules
from annotate.models import Assignment, Judgment, Question, Study
from annotate.questions import decoded
from annotate.questions.text import Text
from causalweb.core.errors import InputError

Entries = Mapping[str, Sequence[str]]

NOTE_FIELDS = ("flagged", "comment")


@dataclass(frozen=True)
class Edit:
    """A posted form, and the states in which its page takes the server to have it.

    That is one state, or two while a save has got no reply. Only a field that differs from one of
    them was edited on the page, and only such a field is written: a stale tab undoes nothing.
    """

    entries: Entries
    shown: Sequence[Entries]

    @classmethod
    def of(cls, form: QueryDict, study: Study) -> Self:
        fields = [*NOTE_FIELDS, *entries_of(study, None)]
        shown = [_state(each) for each in form.getlist("shown")]
        entries = {field: _tidied(form.getlist(field)) for field in fields}
        return cls(entries, shown or [{field: [] for field in fields if field in form}])

    def changes(self, field: str) -> bool:
        return any(
            each.get(field, self.entries[field]) != self.entries[field] for each in self.shown
        )

    def knows(self, field: str, stored: Iterable[str]) -> bool:
        """Whether the page has seen these values, or else they were written elsewhere since."""
        return any(each.get(field, []) == _tidied(stored) for each in self.shown)

    @property
    def answers(self) -> Entries:
        return {field: given for field, given in self.entries.items() if field not in NOTE_FIELDS}

    @property
    def changed_answers(self) -> Entries:
        return {field: given for field, given in self.answers.items() if self.changes(field)}


def note_entries(served: Assignment) -> Entries:
    return {"flagged": ["on"] if served.flagged else [], "comment": _tidied([served.comment])}


def entries_of(study: Study, judgment: Judgment | None) -> dict[str, list[str]]:
    """The questions' fields as a judgment fills them in, or empty."""
    given = {study.question.name: judgment.answer, **judgment.details} if judgment else {}
    return {
        each.field: sorted(each.scheme.chosen(given[each.name])) if each.name in given else []
        for each in (study.question, *study.follow_ups)
    }


def text_fields(study: Study) -> list[str]:
    return [each.field for each in study.questions if isinstance(each.scheme, Text)]


def given_to(question: Question, entries: Entries) -> object:
    """What the entries say to a question, for its scheme to clean."""
    form = QueryDict(mutable=True)
    form.setlist(question.field, list(entries.get(question.field, ())))
    return question.scheme.posted(form, question.field)


def answers_in(entries: Entries, study: Study) -> dict[str, Any]:
    """The `answer` and the `details`, as a script would send them."""
    details = {each.name: given_to(each, entries) for each in study.follow_ups}
    return {"answer": given_to(study.question, entries), "details": details}


def completed(entries: Entries, served: Assignment) -> rules.Answers | None:
    """The answers as they would be stored, unless the form lacks one or has a wrong one."""
    study = served.judge.study
    try:
        return rules.clean_answers(served.task, study, **answers_in(entries, study))
    except InputError:
        return None


def _state(text: str) -> Entries:
    state = decoded(text)
    if not (isinstance(state, dict) and all(isinstance(each, list) for each in state.values())):
        raise InputError("The form is damaged. Load the page again.")
    return {field: _tidied(map(str, values)) for field, values in state.items()}


def _tidied(values: Iterable[str]) -> list[str]:
    """In one spelling, so that two states of a form can be compared. Blank values are left out."""
    return sorted({value.replace("\r\n", "\n").strip() for value in values} - {""})
