"""The tags and filters that every template has."""

from functools import cache
from importlib import metadata
from typing import Any

from django import template
from django.urls import reverse

from causalweb import __version__
from causalweb.web import numbers

register = template.Library()
register.filter("sig", numbers.significant)
register.filter("percent", numbers.percent)


@register.inclusion_tag("web/_chart.html")
def chart(chart: Any) -> dict[str, Any]:
    return {"chart": chart, "spec_id": f"{chart.name}-spec"}


@register.simple_tag
def plotly_url() -> str:
    return reverse("web:plotly", args=[_plotly_version()])


@register.simple_tag
def version() -> str:
    return __version__


@cache
def _plotly_version() -> str:
    return metadata.version("plotly")
