"""The page that shows what was read from an upload, and lets the user correct it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

from django.contrib import messages
from django.http import HttpRequest, HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.urls import reverse
from django.views import View
from django_htmx.http import HttpResponseClientRedirect

from causalweb.core.errors import InputError, NotFound
from causalweb.core.tables import Choices, ColumnRole, Match, Shape, in_words
from causalweb.core.tables.reader import sheets_of
from causalweb.core.tables.roles import chosen_columns
from causalweb.web import uploads
from causalweb.web.choices import UNCHOSEN, choices_in

SHOWN = 10
# A form may have 1,000 fields. In a wider table, the columns are found by their titles alone.
_MOST_TICKS = 500
# A form's question can be its column's title, and many of those would not fit in an address.
_LONGEST_VALUE = 30


class Option(NamedTuple):
    value: str
    title: str
    chosen: bool


class Control(NamedTuple):
    """The menu or the checkboxes for a role. `is_open` means that the user must still choose."""

    role: ColumnRole
    options: list[Option]
    is_open: bool


class PreviewPage(View):
    """A preview of an upload. Its controls and button are one form, so it submits what it shows."""

    template: str
    shapes: Sequence[Shape]

    def match(self, choices: Choices) -> Match | None:
        """The upload's columns, if it is a table."""
        raise NotImplementedError

    def read(self, match: Match | None, choices: Choices) -> dict[str, Any]:
        """What the upload gives, for the template. Its `account` is shown in words."""
        raise NotImplementedError

    def submit(self, choices: Choices) -> HttpResponse:
        """Act on the upload, and redirect to what came of it."""
        raise NotImplementedError

    def context(self) -> dict[str, Any]:
        """What the template needs even if the upload cannot be read."""
        return {}

    def choices(self) -> Choices:
        """The controls show one file. Only what the user changed there is forced on the others."""
        choices = choices_in(self.form, self.shapes)
        if len(self.paths) == 1 or not (unaided := self.match(Choices(sheet=choices.sheet))):
            return choices
        changed = {
            role: choices.columns[role]
            for role, columns in chosen_columns(unaided.table, choices).items()
            if role in unaided.doubts or columns != unaided.found.get(role)
        }
        is_usual = choices.count_from == unaided.settings.get("count_from")
        return replace(
            choices, columns=changed, count_from=None if is_usual else choices.count_from
        )

    @cached_property
    def paths(self) -> list[Path]:
        return uploads.paths(self.key)

    def setup(self, request: HttpRequest, *args: Any, **kwargs: Any) -> None:
        super().setup(request, *args, **kwargs)
        self.key: str = kwargs["key"]
        self.form = request.POST or request.GET

    def post(self, request: HttpRequest, **_: str) -> HttpResponse:
        # Another tab may be sending the same upload, or may have used it up.
        with uploads.receipt(self.key) as receipt, uploads.by_their_names():
            if not uploads.is_kept(self.key):
                return _to_outcome(request, receipt)
            response = self.submit(self.choices())
            receipt.write_text(response["Location"])
            return response

    def get(self, request: HttpRequest, **_: str) -> HttpResponse:
        if not uploads.is_kept(self.key):
            with uploads.receipt(self.key) as receipt:
                return _to_outcome(request, receipt)
        context: dict[str, Any] = {"files": [path.name for path in self.paths], "problem": ""}
        try:
            context["sheets"] = next(filter(None, map(sheets_of, self.paths[:SHOWN])), [])
            choices = self.choices()
            context["sheet"] = choices.sheet
            if match := self.match(choices):
                context |= {"match": match, "sheet": match.table.sheet}
                context["controls"] = _controls(match)
            context |= self.read(match, choices)
        except InputError as error:
            context["problem"] = uploads.without_folders(str(error))
        if account := context.get("account"):
            context["sentences"] = in_words(account)
        return render(request, self.template, self.context() | context)


def form_of_upload(page: str, key: str, values: Mapping[str, Any]) -> str:
    """The upload's preview, filled in. If it is gone, the `page` that leads to that preview."""
    if uploads.is_kept(key):
        return reverse(f"{page}_preview", args=[key], query=filled_in(values))
    return reverse(page, query=filled_in(values) | {"gone": 1})


def filled_in(values: Mapping[str, Any]) -> dict[str, Any]:
    """The query that fills a form in with these values. An unticked box is left out."""
    return {
        name: value for name, value in values.items() if value is not False and value is not None
    }


def _to_outcome(request: HttpRequest, receipt: Path) -> HttpResponse:
    if not receipt.exists():
        raise NotFound(uploads.GONE)
    messages.info(request, "That upload had been sent already. This is what came of it.")
    is_htmx = "HX-Request" in request.headers
    return (HttpResponseClientRedirect if is_htmx else HttpResponseRedirect)(receipt.read_text())


def _controls(match: Match) -> list[Control]:
    """There are no controls while the shape is in doubt, since sending them would choose one."""
    if "shape" in match.doubts:
        return []
    titles, controls = match.table.titles, []
    for role in match.shape.roles:
        found = match.found.get(role.name, ())
        options = [
            Option(
                t if len(t) <= _LONGEST_VALUE and t != UNCHOSEN else f"column {c + 1}",
                t,
                c in found,
            )
            for c, t in enumerate(titles)
        ]
        if not (role.many and len(options) > _MOST_TICKS):
            controls.append(Control(role, options, role.name in match.doubts and not found))
    return controls
