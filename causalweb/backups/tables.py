"""Copies rows out of and into the tables, as the migrations that have been applied shape them.

COPY's text format means the same in every version of Postgres, and needs none of its programs.
"""

from typing import IO

from django.db.backends.base.base import BaseDatabaseWrapper
from django.db.migrations.loader import MigrationLoader
from django.db.models import Model

from causalweb.backups.archive import StoredTable

# A session's key signs its holder in, so it stays out of a file that gets copied around.
# Tries of a password count for minutes, and only under this home's secret key.
LEFT_OUT = {"django_session", "accounts_passwordtry"}


def applied_migrations(connection: BaseDatabaseWrapper) -> list[tuple[str, str]]:
    return sorted(MigrationLoader(connection).applied_migrations)


def stored_models(connection: BaseDatabaseWrapper) -> dict[str, type[Model]]:
    """Our tables by name. Any others in the database are not ours to copy or to drop."""
    loader = MigrationLoader(connection)
    state = loader.project_state([key for key in loader.applied_migrations if key in loader.graph])
    models = state.apps.get_models(include_auto_created=True)
    return {model._meta.db_table: model for model in models}


def columns_of(model: type[Model]) -> list[str]:
    return [field.column for field in model._meta.local_fields if field.column]


def prepare_for_copying(connection: BaseDatabaseWrapper) -> None:
    """Set aside, for this transaction, what a server's own settings could cut short or round."""
    with connection.cursor() as cursor:
        cursor.execute(
            "SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres;"
            " SET LOCAL extra_float_digits = 3; SET LOCAL statement_timeout = 0;"
            " SET LOCAL idle_in_transaction_session_timeout = 0"
        )


def copy_out(connection: BaseDatabaseWrapper, model: type[Model], rows: IO[bytes]) -> StoredTable:
    name, columns = model._meta.db_table, columns_of(model)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.copy_expert(f"COPY {_target(connection, name, columns)} TO STDOUT", rows)
        count, last_id = cursor.rowcount, None
        if serial := model._meta.auto_field:
            query = "SELECT pg_sequence_last_value(pg_get_serial_sequence(%s, %s))"
            cursor.execute(query, [name, serial.column])
            [last_id] = cursor.fetchone()
    return StoredTable(name, columns, count, last_id)


def copy_in(
    connection: BaseDatabaseWrapper, model: type[Model], table: StoredTable, rows: IO[bytes]
) -> None:
    target = _target(connection, table.name, table.columns)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        cursor.copy_expert(f"COPY {target} FROM STDIN", rows, size=2**20)
        # Not the highest id that is left: that of a deleted row must not come round again.
        if table.last_id and (serial := model._meta.auto_field):
            query = "SELECT setval(pg_get_serial_sequence(%s, %s), %s)"
            cursor.execute(query, [table.name, serial.column, table.last_id])
        cursor.execute(f"ANALYZE {connection.ops.quote_name(table.name)}")


def _target(connection: BaseDatabaseWrapper, name: str, columns: list[str]) -> str:
    quote = connection.ops.quote_name
    return f"{quote(name)} ({', '.join(map(quote, columns))})"
