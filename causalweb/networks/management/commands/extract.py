from dataclasses import asdict
from typing import Any

from django.core.management import CommandParser

from causalweb.core.text import Extractor, chosen_lexicon, load_cues
from causalweb.networks.management import shared
from causalweb.web import commands


class Command(commands.Command):
    help = "Show the causal statements in a text, and the terms that a harvest would pair."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("text")
        shared.add_cues(parser)
        shared.add_term_choices(parser)

    def run(self, **options: Any) -> list[dict[str, Any]]:
        lexicon = chosen_lexicon(shared.term_choices(options))
        extractor = Extractor(load_cues(options["cues"]), lexicon)
        statements = extractor.statements(options["text"])
        return [{**asdict(statement), "asserted": statement.asserted} for statement in statements]

    def describe(self, result: list[dict[str, Any]]) -> str:
        return "\n".join(map(_line, result)) or "The text holds no causal statement."


def _line(statement: dict[str, Any]) -> str:
    causes, effects = ", ".join(statement["cause_terms"]), ", ".join(statement["effect_terms"])
    stance = "" if statement["asserted"] else f", {statement['stance']}"
    return f"{causes} -> {effects}  ({statement['cue']}{stance})"
