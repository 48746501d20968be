from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotate import exports, queries
from causalweb.web import commands


class Command(commands.Command):
    help = "Write a study's judgments to a file. The ending .zip gives the whole study."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("slug", help="the study's name")
        parser.add_argument("file", type=Path, help=".csv, .tsv, .xlsx, .jsonl or .zip")
        parser.add_argument(
            "--table",
            choices=list(exports.TABLES),
            default="long",
            help="default: long, a row a judgment",
        )
        parser.add_argument(
            "--question", default="", help="whose answers the wide table holds (default: the first)"
        )
        parser.add_argument(
            "--public",
            action="store_true",
            help="a .zip to share: a data card and the judgments, with no gold label or comment",
        )

    def run(self, **options: Any) -> dict[str, Any]:
        study = queries.get_study(options["slug"])
        wanted = {name: options[name] for name in ("table", "question", "public")}
        exports.save(study, options["file"], **wanted)
        return {"file": str(options["file"]), "judgments": queries.counted_judgments(study).count()}

    def describe(self, result: dict[str, Any]) -> str:
        return (
            f"Wrote {result['file']}. The study has {result['judgments']:,} judgments that count."
        )
