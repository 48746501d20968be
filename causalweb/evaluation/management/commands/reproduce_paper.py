from collections.abc import Iterator
from typing import Any

from django.conf import settings
from django.core.management import CommandParser

from causalweb.evaluation.paper import reproduction
from causalweb.evaluation.paper.sections import PaperSection
from causalweb.evaluation.serializers import ReproductionSerializer
from causalweb.networks.management import shared
from causalweb.runs.queries import result_url
from causalweb.web import commands
from causalweb.web.parameters import parse


class Command(commands.Command):
    help = "Give Tables 2 to 6 and Figures 2 to 5 of the CausalNet paper, beside its values."

    def add_arguments(self, parser: CommandParser) -> None:
        add = parser.add_argument
        shared.add_network(parser)
        add("--questions", metavar="DATASET", help="Choice items in place of COPA's test set.")
        add("--judgments", metavar="DATASET", help="A consensus for Table 6. Default: the latest.")
        add("--seed", type=int, help="For Figure 4 and Table 5. Default: 0.")

    def run(self, **options: Any) -> dict[str, Any]:
        given = {option: value for option, value in options.items() if value is not None}
        run = reproduction.start_reproduction(
            **parse(ReproductionSerializer, given), watch=self.progress
        )
        return {**(run.result or {}), "url": f"{settings.PUBLIC_URL}{result_url(run)}"}

    def describe(self, result: dict[str, Any]) -> str:
        tables = (
            "\n".join(_lines(PaperSection.from_json(stored))) for stored in result["sections"]
        )
        return "\n\n".join([*tables, f"The figures are at {result['url']}"])


def _lines(section: PaperSection) -> Iterator[str]:
    rows = [
        ("", "Paper", "Here", ""),
        *((r.label, r.published, r.ours, r.status) for r in section.rows),
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    yield section.title
    for row in rows:
        yield "  ".join(["", *map(str.ljust, row, widths)]).rstrip()
    yield from (f"  {need.text}" for need in section.needs)
