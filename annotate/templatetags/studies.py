import json
from functools import lru_cache

from django import template
from django.utils.safestring import SafeString, mark_safe
from markdown_it import MarkdownIt

from annotate import scores, sheets
from annotate.models import Question, Study
from annotate.publications import publications_of, state_mark
from annotate.questions import ANY_ITEM, filled

register = template.Library()
register.filter("publications", publications_of)
register.filter(state_mark)

# This preset escapes HTML, and refuses links that would run a script.
_MARKDOWN = MarkdownIt("js-default").disable("image")


@register.filter
@lru_cache(maxsize=32)
def markdown(text: str) -> SafeString:
    return mark_safe(_MARKDOWN.render(text))


@register.filter
def in_brief(answer: str, question: Question) -> str:
    """A stored answer for a table: the values of its options, or else its words."""
    scheme = question.scheme
    return ", ".join(scheme.chosen(answer)) if scheme.options else scheme.in_words(answer, ANY_ITEM)


@register.filter
def unscored(study: Study) -> list[str]:
    """The titles of the systems that the study waits for."""
    return [shown.title for shown in scores.unscored(study)]


@register.filter
def general(prompt: str) -> str:
    """A question's prompt, for no item in particular."""
    return filled(prompt, ANY_ITEM)


@register.filter
def as_json(value: object) -> str:
    """For an attribute, in which it is escaped like any text."""
    return json.dumps(value, ensure_ascii=False)


register.filter(sheets.may_answer)
register.filter("drafts", sheets.drafts_of)
