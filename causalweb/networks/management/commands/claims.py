from dataclasses import asdict
from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from causalweb.core.claims import ClaimExtractor, Relation, load_patterns
from causalweb.core.errors import InputError
from causalweb.core.files import read_lines
from causalweb.core.parsing.pipeline import find_pipeline
from causalweb.core.text.line_breaks import unwrap
from causalweb.web import commands


class Command(commands.Command):
    help = "Show what a text says causes, prevents, is needed for or is enough for what."
    needs_database = False

    def add_arguments(self, parser: CommandParser) -> None:
        given = parser.add_mutually_exclusive_group(required=True)
        given.add_argument("text", nargs="?")
        given.add_argument("--file", type=Path, help="A file with a text on each line.")
        parser.add_argument("--patterns", metavar="FILE", type=Path, help="More patterns.")

    def run(self, **options: Any) -> list[dict[str, Any]]:
        extractor = ClaimExtractor(load_patterns(options["patterns"]))
        path = options["file"]
        lines = list(read_lines(path)) if path else [(1, options["text"])]
        if not any(text.strip() for _, text in lines):
            raise InputError("there is no text in it." if path else "The text is empty.", path=path)
        find_pipeline(self.progress)
        readings = extractor.claims_in((unwrap(text), "") for _, text in lines)
        return [
            asdict(claim) | ({"line": number} if path else {})
            for (number, _), claims in zip(lines, readings, strict=True)
            for claim in claims
        ]

    def describe(self, result: list[dict[str, Any]]) -> str:
        return "\n".join(map(_line, result)) or "The text holds no claim."


def _line(claim: dict[str, Any]) -> str:
    notes = [claim["cue"], *["hedged"] * claim["hedged"]]
    notes += [claim["stance"]] * (claim["stance"] != "asserted")
    place = f"{claim['line']}: " if "line" in claim else ""
    verb = Relation(claim["relation"]).verb.upper()
    return f"{place}{claim['cause']} {verb} {claim['effect']}  ({', '.join(notes)})"
