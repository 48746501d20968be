"""The preview of an upload of items."""

import re
from typing import Any, cast

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect

from causalweb.accounts.models import User
from causalweb.core.items import Kind, digest, read_items
from causalweb.core.items.columns import SHAPES
from causalweb.core.items.formats import match_table
from causalweb.core.tables import Choices, Match
from causalweb.datasets import catalog, imports, queries, serializers
from causalweb.datasets.models import Split
from causalweb.runs.models import Run
from causalweb.web.parameters import parse
from causalweb.web.previews import SHOWN, PreviewPage


class ItemsPreview(PreviewPage):
    """A large upload is read only as far as it is shown, and is then not `whole`."""

    template, shapes = "datasets/preview.html", SHAPES

    def context(self) -> dict[str, Any]:
        words = re.findall("[a-z0-9]+", self.paths[0].name.lower().partition(".")[0])
        return {"splits": Split.values, "known": {}, "name": "-".join(words)[:60]}

    def match(self, choices: Choices) -> Match | None:
        matches = (match_table(path, choices) for path in self.paths)
        return next(filter(None, matches), None)

    def read(self, match: Match | None, choices: Choices) -> dict[str, Any]:
        whole = imports.is_quick(self.paths)
        reading = read_items(*self.paths, **_options(choices), limit=None if whole else SHOWN)
        content = digest(reading.items) if whole else ""
        known = catalog.known_details(content)
        return {
            "whole": whole,
            "reading": reading,
            "account": reading.account,
            "items": reading.items[:SHOWN],
            "labelled": sum(item.label is not None for item in reading.items),
            "known": known,
            "held_out": known.get("split") == Split.TEST,
            "twin": queries.with_digest(content),
        }

    def submit(self, choices: Choices) -> HttpResponse:
        details = parse(serializers.DetailsSerializer, self.form)
        if match := self.match(choices):
            match.check()
        user = cast(User, self.request.user)
        started = imports.start_upload(self.key, user=user, **details, **_options(choices))
        return onward(self.request, started)


def onward(request: HttpRequest, started: imports.Imported | Run) -> HttpResponse:
    if isinstance(started, Run):
        return redirect(started)
    messages.success(request, imports.in_words(started))
    return redirect("datasets:detail", started["name"])


def _options(choices: Choices) -> dict[str, Any]:
    return {
        "kind": Kind(choices.shape) if choices.shape else None,
        "columns": choices.columns,
        "sheet": choices.sheet,
        "count_from": choices.count_from,
    }
