from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from causalweb.core.network import write_network
from causalweb.core.network.formats import ENDINGS, check_ending
from causalweb.networks.counts import counts_of
from causalweb.networks.management import shared
from causalweb.networks.queries import get_network
from causalweb.web import commands


class Command(commands.Command):
    help = "Write a network's counts to a file. The ending picks the format: .tsv is the paper's."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("network")
        parser.add_argument("file", type=Path, help=f"Ends in one of {', '.join(ENDINGS)}.")

    def run(self, **options: Any) -> dict[str, Any]:
        network = get_network(options["network"])
        check_ending(options["file"])
        loaded = counts_of(network).load(self.progress)
        write_network(loaded, options["file"], progress=self.progress)
        return shared.size_of(network)

    def describe(self, result: dict[str, Any]) -> str:
        return shared.describe_size(result)
