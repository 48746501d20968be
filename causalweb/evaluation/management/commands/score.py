from dataclasses import asdict
from typing import Any

from django.core.management import CommandParser

from causalweb.core.network import Weights
from causalweb.core.systems.registry import DEFAULT_SYSTEM
from causalweb.evaluation import systems
from causalweb.networks.management import shared
from causalweb.networks.queries import get_network
from causalweb.web import commands
from causalweb.web.numbers import significant


class Command(commands.Command):
    help = "Score how strongly one text causes another, and show the term pairs behind the score."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("cause_text")
        parser.add_argument("effect_text")
        parser.add_argument("--system", default=DEFAULT_SYSTEM, help="Default: %(default)s.")
        shared.add_network(parser)
        shared.add_weights(parser)

    def run(self, **options: Any) -> dict[str, Any]:
        weights = Weights(lambda_=options["lambda_"], alpha=options["alpha"])
        network = get_network(options["network"])
        system = systems.load(options["system"], network, weights, progress=self.progress)
        texts = [(options["cause_text"], options["effect_text"])]
        return {"score": system.score(texts).item(), **asdict(system.explain(texts)[0])}

    def describe(self, result: dict[str, Any]) -> str:
        parts = (
            f"{significant(pair['score']):>10}  {pair['cause']} -> {pair['effect']}"
            f" (count {pair['count']:,})"
            for pair in result["pairs"][:10]
        )
        lines = [f"Score: {significant(result['score'])}", *parts, result["note"]]
        return "\n".join(filter(None, lines))
