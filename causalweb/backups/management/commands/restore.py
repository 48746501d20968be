from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from causalweb.backups.actions import restore
from causalweb.web import commands


class Command(commands.Command):
    help = "Restore a backup into a new home or an empty database. An older release's is upgraded."
    needs_database = False  # which would fill it, and a restore needs it empty

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("file", type=Path, help="A file that `causalweb backup` wrote.")
        parser.add_argument(
            "--replace",
            action="store_true",
            help="Replace what the database holds, after backing that up into the home.",
        )

    def run(self, **options: Any) -> dict[str, Any]:
        restored = restore(options["file"], replace=options["replace"], progress=self.progress)
        return {
            "rows": sum(table.rows for table in restored.manifest.tables),
            "made_at": restored.manifest.made_at,
            "release": restored.manifest.release,
            "replaced": restored.replaced and str(restored.replaced),
        }

    def describe(self, result: dict[str, Any]) -> str:
        when = result["made_at"][:16].replace("T", " ")
        done = f"Restored {result['rows']:,} rows, as they were on {when} UTC."
        return f"{done} What was there is in {result['replaced']}." if result["replaced"] else done
