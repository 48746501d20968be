"""Brings the database up to this release, and refuses one that a newer release has opened.

Migrations come first, and then each app's starter data.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import Any

from django.core.management import call_command
from django.db import connection, transaction
from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.executor import MigrationExecutor
from django.db.migrations.loader import MigrationLoader
from packaging.version import Version

from causalweb import __version__
from causalweb.core.errors import CausalwebError, InputError
from causalweb.core.progress import Progress, silent
from causalweb.web.locks import Lock, holding
from causalweb.web.models import SetupStep

# Each release that opens a database leaves a setup step of this name.
_RELEASE = "release "
_THIS_RELEASE = _RELEASE + __version__

_steps: dict[str, Callable[[], object]] = {}


def register(name: str, load: Callable[[], object]) -> None:
    """Have `load` called once for each database, in the order of INSTALLED_APPS.

    The name is what records that it ran, so a released name must never change.
    """
    _steps[name] = load


def prepare(progress: Progress = silent) -> None:
    """Do whatever is not done yet. Commands that start together take turns."""
    if not _is_behind() and _done() >= {_THIS_RELEASE, *_steps}:
        return
    with holding(Lock.SETUP):
        if _is_behind():
            check_encoding()
            progress("Setting up the tables")
            with transaction.atomic():  # an upgrade that fails leaves the old release's database
                call_command("migrate", verbosity=0, interactive=False, skip_checks=True)
        SetupStep.objects.get_or_create(name=_THIS_RELEASE)
        done = _done()
        for name in (name for name in _steps if name not in done):
            progress(f"Loading the {name}")
            with transaction.atomic():
                _steps[name]()
                SetupStep.objects.create(name=name)


def check_encoding() -> None:
    connection.ensure_connection()
    if (encoding := connection.connection.info.parameter_status("server_encoding")) != "UTF8":
        raise InputError(
            f"The database's encoding is {encoding}, which cannot hold every text. "
            "Make one with: createdb --encoding UTF8 --template template0 NAME"
        )


def _is_behind() -> bool:
    executor = MigrationExecutor(connection)
    return bool(executor.migration_plan(executor.loader.graph.leaf_nodes()))


def _done() -> set[str]:
    return set(SetupStep.objects.values_list("name", flat=True))


class NewerDatabase(CausalwebError):
    """The database has been opened by a later release than this one."""


def refuse_newer_database(connection: BaseDatabaseWrapper, **signal: Any) -> None:
    """Called on `connection_created`, so that it guards Django's own commands too."""
    migrations = _rows(connection, "django_migrations", "app, name")
    steps = [name for (name,) in _rows(connection, "web_setupstep", "name")]
    releases = [name.removeprefix(_RELEASE) for name in steps if name.startswith(_RELEASE)]
    if newer := newer_release(migrations, releases):
        connection.close()  # or the next query would find it open, and use it
        raise NewerDatabase(
            f"The database belongs to {newer}, and this is {__version__}. Nothing was changed. "
            "Upgrade causalweb, or restore an older backup into a new home or an empty database."
        )


def newer_release(migrations: Iterable[tuple[str, str]], releases: Iterable[str]) -> str | None:
    """Words for the release that these migrations and versions come from, if it is newer."""
    latest = max(map(Version, releases), default=None)
    if latest and latest > Version(__version__):
        return f"a newer release of causalweb ({latest})"
    if unknown := sorted(set(migrations) - _known_migrations()):
        return f"a newer release of causalweb (with the migration {'.'.join(unknown[0])})"
    return None


@cache
def _known_migrations() -> set[tuple[str, str]]:
    on_disk = MigrationLoader(None).disk_migrations
    return {*on_disk, *(old for migration in on_disk.values() for old in migration.replaces)}


def _rows(connection: BaseDatabaseWrapper, table: str, columns: str) -> list[Any]:
    # The driver's own cursor, so that no test or profile counts these among a page's queries.
    with connection.wrap_database_errors, connection.connection.cursor() as cursor:
        cursor.execute("SELECT to_regclass(%s)", [table])
        if cursor.fetchone() == (None,):
            return []
        cursor.execute(f"SELECT {columns} FROM {table}")
        return cursor.fetchall()
