from typing import Any

from django.core.management import CommandParser

from causalweb.networks.management import shared
from causalweb.networks.runs import merge_now
from causalweb.web import commands


class Command(commands.Command):
    help = "Add up the counts of two or more networks into a new one."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("networks", nargs="+", metavar="NETWORK")
        parser.add_argument("--name", required=True, help="The new network's name.")

    def run(self, **options: Any) -> dict[str, Any]:
        return shared.size_of(merge_now(options["name"], options["networks"], self.progress))

    def describe(self, result: dict[str, Any]) -> str:
        return shared.describe_size(result)
