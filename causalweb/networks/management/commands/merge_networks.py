from typing import Any

from django.core.management import CommandParser

from causalweb.networks.management import shared
from causalweb.networks.merging import merge
from causalweb.networks.queries import get_network
from causalweb.web import commands


class Command(commands.Command):
    help = "Add up the counts of two or more networks into a new one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("networks", nargs="+", metavar="NETWORK")
        parser.add_argument("--name", required=True, help="The new network's name.")

    def run(self, **options: Any) -> dict[str, Any]:
        parts = [get_network(name) for name in options["networks"]]
        return shared.size_of(merge(parts, options["name"], progress=self.progress))

    def describe(self, result: dict[str, Any]) -> str:
        return shared.describe_size(result)
