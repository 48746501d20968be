"""The previews of an upload of text to harvest, and of a network to import."""

from itertools import islice
from typing import Any, cast

from django.http import HttpResponse
from django.shortcuts import redirect

from causalweb.accounts.models import User
from causalweb.core.corpus.readers import match_table, read_batches
from causalweb.core.corpus.readers.records import DOCUMENT
from causalweb.core.network.formats import edge_tables, match_network
from causalweb.core.tables import Choices, Match
from causalweb.core.tables.account import joined
from causalweb.networks import runs, serializers
from causalweb.runs.models import Run
from causalweb.web.parameters import parse, posted
from causalweb.web.previews import SHOWN, PreviewPage


class TextPreview(PreviewPage):
    """Shows the start of each of the first files that were uploaded."""

    shapes = (DOCUMENT,)

    def match(self, choices: Choices) -> Match | None:
        """The first table whose columns are in doubt, or else the first table."""
        matches = list(filter(None, (match_table(path, choices) for path in self.paths[:SHOWN])))
        return min(matches, key=lambda match: not match.doubts, default=None)

    def read(self, match: Match | None, choices: Choices) -> dict[str, Any]:
        batches = [next(read_batches(path, choices)) for path in self.paths[:SHOWN]]
        starts = (entry.content for batch in batches for entry in islice(batch.unmarked(), 3))
        return {
            "account": joined([batch.account for batch in batches]),
            "texts": [text[:400] for text in starts][:SHOWN],
        }

    def submit(self, choices: Choices) -> HttpResponse:
        self.read(None, choices)
        reading = {"text_column": next(iter(choices.titles("text")), ""), "sheet": choices.sheet}
        return redirect(self.start(reading, cast(User, self.request.user)))

    def start(self, reading: dict[str, Any], user: User) -> Run:
        raise NotImplementedError


class HarvestPreview(TextPreview):
    template = "networks/harvest_preview.html"

    def start(self, reading: dict[str, Any], user: User) -> Run:
        options = parse(serializers.HarvestOptionsSerializer, posted(self.request))
        return runs.start_harvest(self.key, user=user, **options, **reading)


class EdgesPreview(PreviewPage):
    template, shapes = "networks/import_preview.html", edge_tables.SHAPES

    def match(self, choices: Choices) -> Match | None:
        return match_network(self.paths[0], choices)

    def read(self, match: Match | None, choices: Choices) -> dict[str, Any]:
        if match is None:
            return {}
        return {"edges": edge_tables.opening_edges(match)[:SHOWN], "account": match.account()}

    def submit(self, choices: Choices) -> HttpResponse:
        self.read(self.match(choices), choices)
        name, user = self.form.get("name", ""), cast(User, self.request.user)
        return redirect(runs.start_import(name, upload=self.key, choices=choices, user=user))
