import sys
from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from django.conf import settings
from django.db import connection
from django.utils import timezone

from causalweb import __version__
from causalweb.backups import archive, tables
from causalweb.backups.archive import Manifest
from causalweb.core.errors import Conflict, NotFound
from causalweb.core.progress import Progress, silent

AUTOMATIC_BACKUPS_KEPT = 5


def back_up(path: Path, progress: Progress = silent) -> Manifest:
    """Write the database as it is at one moment, while others go on using it."""
    if path.exists():
        raise Conflict(f"{path} exists, and a backup never overwrites. Give another name.")
    with closing(connection.copy()) as snapshot:
        snapshot.set_autocommit(False)
        with snapshot.cursor() as cursor:
            cursor.execute("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY")
        tables.prepare_for_copying(snapshot)
        if not (migrations := tables.applied_migrations(snapshot)):
            raise NotFound("The database is empty. Check CAUSALWEB_HOME and DATABASE_URL.")
        manifest = Manifest(__version__, timezone.now().isoformat(), migrations, [])
        models = tables.stored_models(snapshot)
        with archive.writing(path) as file:
            for done, name in enumerate(sorted(models.keys() - tables.LEFT_OUT)):
                progress("Backing up", done, len(models))
                with file.write_rows(name) as rows:
                    manifest.tables.append(tables.copy_out(snapshot, models[name], rows))
            file.write_manifest(manifest)
    return manifest


def backup_folder() -> Path:
    folder = settings.HOME / "backups"
    folder.mkdir(mode=0o700, exist_ok=True)
    return folder


def dated(folder: Path, stem: str) -> Path:
    return folder / f"{stem}-{timezone.now():%Y%m%d-%H%M%S}.zip"


def back_up_automatically(stem: str) -> Path:
    """Back up into the home, and keep only the last few backups that were made for this reason."""
    path = dated(backup_folder(), stem)
    back_up(path)
    for old in sorted(path.parent.glob(f"{stem}-*.zip"))[:-AUTOMATIC_BACKUPS_KEPT]:
        old.unlink()
    return path


def back_up_before_migrating(plan: Sequence[object], **signal: Any) -> None:
    """Called on `pre_migrate`. If the backup fails, so does the migration, before it has begun."""
    is_embedded = connection.settings_dict["ENGINE"] == "causalweb.embedded"
    if is_embedded and plan and tables.applied_migrations(connection):
        path = back_up_automatically("before-upgrade")
        print(f"The database was backed up to {path}, and is being upgraded.", file=sys.stderr)
