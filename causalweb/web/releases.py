"""Which release a database belongs to. One from a newer release is refused on connecting."""

from collections.abc import Iterable
from functools import cache
from typing import Any

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader
from packaging.version import Version

from causalweb import __version__
from causalweb.core.errors import CausalwebError

# Each release that opens a database leaves a setup step of this name.
_STEP = "release "
RELEASE_STEP = _STEP + __version__


class NewerDatabase(CausalwebError):
    pass


def refuse_newer_database(connection: BaseDatabaseWrapper, **signal: Any) -> None:
    """Hears `connection_created`, which no command can get round, Django's own included."""
    migrations = _rows(connection, "django_migrations", "app, name")
    steps = [name for (name,) in _rows(connection, "web_setupstep", "name")]
    releases = [name.removeprefix(_STEP) for name in steps if name.startswith(_STEP)]
    if newer := newer_release(migrations, releases):
        connection.close()  # or the next query would find it open, and use it
        raise NewerDatabase(
            f"The database belongs to {newer}, and this is {__version__}. Nothing was changed. "
            "Upgrade causalweb, or restore an older backup into a new home or an empty database."
        )


def newer_release(migrations: Iterable[tuple[str, str]], releases: Iterable[str]) -> str | None:
    """The release that left these traces, in words, if it is newer than this one."""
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
