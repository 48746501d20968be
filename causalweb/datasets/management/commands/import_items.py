from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from causalweb.core.errors import InputError
from causalweb.core.items import Kind
from causalweb.core.tables import in_words
from causalweb.datasets import imports
from causalweb.datasets.catalog import BENCHMARKS
from causalweb.datasets.models import Split
from causalweb.web import choices, commands

_DETAILS = ("split", "licence", "credit", "description", "model_labelled")


class Command(commands.Command):
    help = "Make a dataset from a benchmark file or a table, from several, or from the catalog."
    flags = commands.Command.flags | {"shape": "--kind"}

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("files", nargs="*", type=Path, metavar="FILE", help="Joined in order.")
        parser.add_argument("--name", help="The dataset's name. With --catalog, KEY by default.")
        keys = ", ".join(benchmark.key for benchmark in BENCHMARKS)
        parser.add_argument("--catalog", metavar="KEY", help=f"In place of files, one of: {keys}.")
        choices.add_columns(parser, "cause=Trigger")
        choices.add_counting(parser)
        parser.add_argument(
            "--kind", choices=[k.value for k in Kind], help="If a table fits several."
        )
        parser.add_argument("--split", choices=Split.values, help="What the items are meant for.")
        parser.add_argument("--licence", help="The terms under which the items may be used.")
        parser.add_argument("--credit", help="Who made and labelled them.")
        parser.add_argument("--description", help="A sentence for the dataset's page.")
        parser.add_argument(
            "--model-labelled", action="store_true", help="A model gave the labels."
        )

    def run(self, **options: Any) -> imports.Imported:
        details = {field: options[field] for field in _DETAILS}
        files, name, key = options["files"], options["name"] or "", options["catalog"]
        if key and not (files or options["column"] or options["kind"]):
            return imports.import_benchmark(key, name=name, progress=self.progress, **details)
        if key or not (files and name):
            raise InputError("Give a FILE and --name NAME, or else --catalog KEY.")
        reading = imports.options_of(choices.choices_of(options)) | {"kind": options["kind"]}
        return imports.import_files(name, files, progress=self.progress, **reading, **details)

    def describe(self, result: imports.Imported) -> str:
        return "\n".join([imports.in_words(result), *in_words(result)])
