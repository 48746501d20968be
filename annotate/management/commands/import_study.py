from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from annotate import queries
from annotate.actions.imports import import_study
from causalweb.core.files import open_bytes
from causalweb.web import commands


class Command(commands.Command):
    help = "Import a study from the .zip that export_study wrote."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path)
        parser.add_argument("--name", default="", help="default: the name that it had")

    def run(self, **options: Any) -> dict[str, Any]:
        with open_bytes(options["file"]) as stream:
            study = import_study(stream, slug=options["name"])
        return {
            "study": study.slug,
            "dataset": study.dataset.name,
            "items": study.size,
            "judges": study.judges.count(),
            "judgments": queries.counted_judgments(study).count(),
            "warnings": queries.warnings(study),
        }

    def describe(self, result: dict[str, Any]) -> str:
        done = (
            "Imported {study}, closed: {judgments:,} judgments by {judges:,} judges on {items:,} "
            "items of {dataset}.".format(**result)
        )
        return "\n".join([done, *result["warnings"]])
