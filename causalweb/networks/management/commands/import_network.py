from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from causalweb.networks.actions import import_network
from causalweb.networks.management import shared
from causalweb.web import commands


class Command(commands.Command):
    help = "Load a network from a file: CausalNet, CausalBank, CauseNet, Parquet or our .cwn."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--name", required=True, help="The new network's name.")

    def run(self, **options: Any) -> dict[str, Any]:
        network = import_network(options["file"], options["name"], progress=self.progress)
        return shared.size_of(network)

    def describe(self, result: dict[str, Any]) -> str:
        return shared.describe_size(result)
