from typing import Any

from django.conf import settings
from django.core.management import CommandParser
from rest_framework.serializers import Serializer

from causalweb.datasets.models import Dataset
from causalweb.experiments.models import Training, VerbCount
from causalweb.networks.management import shared
from causalweb.web import commands
from causalweb.web.parameters import parse


class CorpusCommand(commands.Command):
    """An experiment over a corpus. Its own options are checked as the site checks them."""

    serializer: type[Serializer]

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("--seed", type=int, help="It picks the sample. Default: 0.")
        shared.add_corpus(parser)

    def arguments(self, options: dict[str, Any]) -> dict[str, Any]:
        """The keyword arguments of the experiment's action."""
        own = parse(self.serializer, {k: v for k, v in options.items() if v is not None})
        paths = options["paths"]
        return {"paths": paths, "progress": self.progress, **own, **shared.corpus_options(options)}


def link_to(made: VerbCount | Training | Dataset) -> str:
    return settings.PUBLIC_URL + made.get_absolute_url()
