from django import template
from django.template import Context
from django.urls import reverse

from explorer.marking import marked_claim

register = template.Library()
register.filter("marked", marked_claim)


@register.simple_tag(takes_context=True)
def concept_url(context: Context, concept: str) -> str:
    return context["links"].concept(concept)


@register.simple_tag(takes_context=True)
def link_url(context: Context, cause: str, effect: str) -> str:
    return context["links"].link(cause, effect)


@register.simple_tag(takes_context=True)
def url_with(context: Context, page: str, **query: object) -> str:
    """A page of this network, with a query."""
    return reverse(page, args=[context["network"].name], query=query)


@register.simple_tag(takes_context=True)
def correction_url(context: Context, page: str, **query: object) -> str:
    """The form for a correction, which comes back to this page."""
    return url_with(context, f"networks:{page}", **query, next=context["request"].get_full_path())


@register.simple_tag(takes_context=True)
def with_length(context: Context, name: str, length: int) -> str:
    """This page, with one of its lists at another length. That one is named last."""
    query = context["request"].GET.copy()
    query.pop(name, None)
    query[name] = length
    return f"?{query.urlencode()}"


@register.filter
def site(url: str) -> str:
    """What stands between the scheme and the path. `urlsplit` refuses some stored URLs."""
    return url.split("/")[2].removeprefix("www.")
