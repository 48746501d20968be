"""What a judge's form holds before it is an answer: the values of each field, as sent."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from django.http import QueryDict

from annotate.models import Judgment, Question, Study

Entries = Mapping[str, Sequence[str]]


def entries_in(form: QueryDict, fields: Iterable[str]) -> dict[str, list[str]]:
    """In one spelling, so that two states of a form can be compared. Blank values are left out."""
    return {field: tidied(form.getlist(field)) for field in fields}


def tidied(values: Iterable[str]) -> list[str]:
    return sorted({value.replace("\r\n", "\n").strip() for value in values} - {""})


def entries_of(study: Study, judgment: Judgment | None) -> dict[str, list[str]]:
    """The form as a judgment fills it in, or empty."""
    given = {study.question.name: judgment.answer, **judgment.details} if judgment else {}
    return {
        each.field: sorted(each.scheme.chosen(given[each.name])) if each.name in given else []
        for each in (study.question, *study.follow_ups)
    }


def given_to(question: Question, entries: Entries) -> object:
    """What the entries say to a question, for its scheme to clean."""
    form = QueryDict(mutable=True)
    form.setlist(question.field, list(entries.get(question.field, ())))
    return question.scheme.posted(form, question.field)


def answers_in(entries: Entries, study: Study) -> dict[str, Any]:
    """The `answer` and the `details`, as a script would send them."""
    details = {each.name: given_to(each, entries) for each in study.follow_ups}
    return {"answer": given_to(study.question, entries), "details": details}
