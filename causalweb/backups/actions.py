"""Writes a backup, and restores one."""

import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from django.conf import settings
from django.core.management.sql import emit_post_migrate_signal
from django.db import DataError, IntegrityError, connection, transaction
from django.db.migrations.executor import MigrationExecutor
from django.utils import timezone

from causalweb import __version__
from causalweb.backups import archive, tables
from causalweb.backups.archive import Archive, Manifest
from causalweb.core.errors import Conflict, InputError, NotFound
from causalweb.core.progress import Progress, silent
from causalweb.web.locks import Lock, holding
from causalweb.web.setup import check_encoding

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


@dataclass(frozen=True)
class Restored:
    manifest: Manifest
    replaced: Path | None
    """A backup of what the database held before."""


def restore(path: Path, *, replace: bool = False, progress: Progress = silent) -> Restored:
    """In one transaction: the tables as they were, their rows, and then the upgrade."""
    with archive.reading(path) as file:
        progress("Checking the backup")
        manifest = file.checked_manifest()
        check_encoding()
        with holding(Lock.SETUP) as holder, transaction.atomic():
            tables.prepare_for_copying(connection)
            replaced = None
            if tables.applied_migrations(connection):
                _check_may_replace(replace, holder.connection.info.backend_pid)
                progress("Backing up what is there")
                replaced = back_up_automatically("before-restore")
                _drop_tables()
            progress("Creating tables")
            _migrate(manifest.migrations)
            _load(file, manifest, path, progress)
            _migrate(None)
            emit_post_migrate_signal(0, False, connection.alias)
    return Restored(manifest, replaced)


def _check_may_replace(replace: bool, own_process: int) -> None:
    if not replace:
        raise Conflict(
            "The database is not empty. Restore into a new home or an empty database, or add "
            "--replace, which backs up what is there and then replaces it."
        )
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()"
            " AND backend_type = 'client backend' AND pid NOT IN (pg_backend_pid(), %s)",
            [own_process],
        )
        if cursor.fetchone() != (0,):
            raise Conflict("The database is in use. Stop the server and the worker, and try again.")


def _drop_tables() -> None:
    names = [*tables.stored_models(connection), "django_migrations"]
    with connection.cursor() as cursor:
        cursor.execute(f"DROP TABLE {', '.join(map(connection.ops.quote_name, names))} CASCADE")


def _migrate(migrations: list[tuple[str, str]] | None) -> None:
    """Apply these migrations, or all of them. Unlike the command, this adds no rows of its own."""
    executor = MigrationExecutor(connection)
    graph = executor.loader.graph
    wanted = graph.leaf_nodes() if migrations is None else [m for m in migrations if m in graph]
    pending = {migration for key in wanted for migration in graph.forwards_plan(key)}
    plan = executor.migration_plan(graph.leaf_nodes())
    executor.migrate([], [step for step in plan if (step[0].app_label, step[0].name) in pending])


def _load(file: Archive, manifest: Manifest, path: Path, progress: Progress) -> None:
    models = tables.stored_models(connection)
    expected = {name: tables.columns_of(models[name]) for name in models.keys() - tables.LEFT_OUT}
    unfit = "its tables do not fit its own migrations. Nothing was changed."
    if {table.name: table.columns for table in manifest.tables} != expected:
        raise InputError(unfit, path=path)
    with connection.cursor() as cursor:
        # A migration that adds a foreign key makes it immediate for the rest of the transaction.
        cursor.execute("SET CONSTRAINTS ALL DEFERRED")
    try:
        for done, table in enumerate(manifest.tables):
            progress("Restoring", done, len(manifest.tables))
            with file.rows(table.name) as rows:
                tables.copy_in(connection, models[table.name], table, rows)
        connection.check_constraints()
    except (DataError, IntegrityError) as error:
        raise InputError(unfit, path=path) from error
