"""Splits a long list into pages, for the API and for templates."""

from collections.abc import Sequence

from django.core.paginator import Page, Paginator
from django.db.models import QuerySet
from django.http import HttpRequest
from rest_framework.pagination import PageNumberPagination


class ApiPages(PageNumberPagination):
    page_size = 100
    page_size_query_param = "limit"
    max_page_size = 1000


def page_of(request: HttpRequest, rows: QuerySet | Sequence, *, size: int = 50) -> Page:
    """The page that `?page=` asks for, to go with `web/_pager.html`."""
    return Paginator(rows, size).get_page(request.GET.get("page"))
