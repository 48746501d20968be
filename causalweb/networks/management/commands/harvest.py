from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from causalweb.core.text import load_cues
from causalweb.networks.actions import harvest_network
from causalweb.networks.management import shared
from causalweb.web import commands


class Command(commands.Command):
    help = "Harvest a network from files and folders of plain or compressed text."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("paths", metavar="PATH", nargs="+", type=Path)
        parser.add_argument("--name", required=True, help="The new network's name.")
        shared.add_cues(parser)
        parser.add_argument(
            "--window",
            metavar="W",
            type=int,
            help="Use no cues: pair each term with those up to W words after it.",
        )
        parser.add_argument("--workers", type=int, help="Processes to use. Default: every core.")
        parser.add_argument(
            "--span-length", type=int, default=10, help="Words in a span. Default: %(default)s."
        )
        parser.add_argument(
            "--count-unasserted",
            action="store_true",
            help="Count denied and asked statements too, as the paper does.",
        )

    def run(self, **options: Any) -> dict[str, Any]:
        network = harvest_network(
            options["paths"],
            options["name"],
            cues=load_cues(options["cues"]),
            window=options["window"],
            workers=options["workers"],
            span_length=options["span_length"],
            count_unasserted=options["count_unasserted"],
            progress=self.progress,
        )
        return shared.size_of(network) | network.report

    def describe(self, result: dict[str, Any]) -> str:
        lines = [
            shared.describe_size(result),
            "{statements:,} statements counted; {denied:,} denied, {asked:,} asked.".format(
                **result
            ),
            *(f"Dropped {count:,} because {why}." for why, count in result["dropped"].items()),
        ]
        return "\n".join(lines)
