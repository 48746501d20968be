from pathlib import Path
from typing import Any

from django.core.management import CommandParser

from causalweb.backups.actions import back_up, backup_folder, dated
from causalweb.web import commands


class Command(commands.Command):
    help = "Write the whole database to one file. The server may keep running."
    needs_database = False  # which would upgrade it, and a backup must be possible before that

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument(
            "file",
            nargs="?",
            type=Path,
            help="A new file, or a folder for a dated one. The default is the home's backups/.",
        )

    def run(self, **options: Any) -> dict[str, Any]:
        path = options["file"] or backup_folder()
        if path.is_dir():
            path = dated(path, "causalweb")
        manifest = back_up(path, self.progress)
        rows = sum(table.rows for table in manifest.tables)
        return {"file": str(path), "bytes": path.stat().st_size, "rows": rows}

    def describe(self, result: dict[str, Any]) -> str:
        return (
            f"Wrote {result['rows']:,} rows to {result['file']} ({result['bytes'] / 1e6:.1f} MB)."
        )
