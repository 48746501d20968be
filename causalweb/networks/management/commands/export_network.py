from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from causalweb.core.network.formats import ENDINGS, holds_links, link_table
from causalweb.networks.downloads import export_edges, export_links, unmarked_edges
from causalweb.networks.management import shared
from causalweb.networks.queries import get_network
from causalweb.web import commands


class Command(commands.Command):
    help = "Write a network to a file. The ending picks the format: .tsv is the paper's."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("network")
        parser.add_argument("file", type=Path, help=f"Ends in one of {', '.join(ENDINGS)}.")
        parser.add_argument(
            "--links",
            action="store_true",
            help=f"Write a table of its links instead, as {', '.join(link_table.ENDINGS)}.",
        )

    def run(self, **options: Any) -> dict[str, Any]:
        network, path = get_network(options["network"]), options["file"]
        (export_links if options["links"] else export_edges)(network, path, self.progress)
        has_links = options["links"] or holds_links(path)
        return shared.size_of(network) | {
            "links_left_out": 0 if has_links else network.links,
            "hidden_edges_unmarked": 0 if has_links else unmarked_edges(network, path),
        }

    def describe(self, result: dict[str, Any]) -> str:
        lines = [shared.describe_size(result)]
        if left_out := result["links_left_out"]:
            lines.append(
                f"This format holds only the word pairs, so the {left_out:,} links are left out. "
                "A .cwn file holds both, and --links writes a table of them."
            )
        if unmarked := result["hidden_edges_unmarked"]:
            lines.append(
                "This format has no room for corrections, so the edges that staff hid "
                f"({unmarked:,}) are in it like any other. A .parquet or .graphml file marks them."
            )
        return "\n".join(lines)
