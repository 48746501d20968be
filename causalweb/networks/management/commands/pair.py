from dataclasses import asdict
from typing import Any

from django.core.management import CommandParser

from causalweb.core.network import Weights, find_edge
from causalweb.networks.counts import counts_of
from causalweb.networks.management import shared
from causalweb.networks.queries import get_network, term_for
from causalweb.web import commands
from causalweb.web.numbers import significant


class Command(commands.Command):
    help = "Show the count, necessity, sufficiency and strength of one cause and one effect."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("cause")
        parser.add_argument("effect")
        shared.add_network(parser)
        shared.add_weights(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        weights = Weights(lambda_=options["lambda_"], alpha=options["alpha"])
        network = get_network(options["network"])
        counts = counts_of(network)
        cause, effect = term_for(network, options["cause"]), term_for(network, options["effect"])
        unknown = [term for term in (cause, effect) if term not in counts.vocabulary]
        return {**asdict(find_edge(counts, cause, effect, weights)), "unknown": unknown}

    def describe(self, result: dict[str, Any]) -> str:
        names = ("necessity", "sufficiency", "strength")
        figures = ", ".join(f"{name} {significant(result[name])}" for name in names)
        unknown = "".join(f"\nThe network has no term {term!r}." for term in result["unknown"])
        return "{cause} -> {effect}: count {count:,}, ".format(**result) + figures + unknown
