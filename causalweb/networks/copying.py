"""Bulk inserts by COPY, which is many times quicker than INSERT."""

import io
from collections.abc import Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
from django.db import connection
from django.db.models import Model

from causalweb.networks.packing import pack

if TYPE_CHECKING:
    from pyarrow import Table

_ROWS_AT_ONCE = 2000
_TABLE_ROWS_AT_ONCE = 50_000


def copy_rows(model: type[Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """A cell is text, an integer, a list or tuple of integers, or an array for a PackedField."""
    lines = ("\t".join(map(_cell, row)) + "\n" for row in rows)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        for batch in _batches(lines):
            cursor.copy_expert(_command(model, fields), batch)


def copy_lines(model: type[Model], fields: Sequence[str], lines: Iterator[str]) -> None:
    """Lines in COPY's text format. Postgres takes in one batch while the next is being made, so
    whatever makes them must not use this connection."""
    command, sending = _command(model, fields), None
    with (
        connection.cursor() as cursor,
        connection.wrap_database_errors,
        ThreadPoolExecutor(1) as sender,
    ):
        for batch in _batches(lines):
            if sending:
                sending.result()
            # In one read, since the thread has to wait for the interpreter before each.
            sending = sender.submit(cursor.copy_expert, command, batch, size=2**26)
        if sending:
            sending.result()


def copy_table(model: type[Model], table: "Table") -> None:
    """The table's columns are named as the model's."""
    from pyarrow import csv  # slow to import

    command = f"{_command(model, table.column_names)} (FORMAT csv, HEADER)"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        for batch in table.to_batches(_TABLE_ROWS_AT_ONCE):
            csv.write_csv(batch, content := io.BytesIO())
            content.seek(0)
            cursor.copy_expert(command, content, size=2**20)


def escaped(text: str) -> str:
    return text.replace("\\", "\\\\").replace("\t", "\\t").replace("\n", "\\n").replace("\r", "\\r")


def _command(model: type[Model], fields: Sequence[str]) -> str:
    columns = ", ".join(map(connection.ops.quote_name, fields))
    return f"COPY {model._meta.db_table} ({columns}) FROM STDIN"


def _batches(lines: Iterator[str]) -> Iterator[io.BytesIO]:
    while batch := "".join(islice(lines, _ROWS_AT_ONCE)):
        yield io.BytesIO(batch.encode())


def _cell(value: Any) -> str:
    if isinstance(value, str):
        return escaped(value)
    if isinstance(value, list | tuple):
        return "{" + ",".join(map(str, value)) + "}"
    if isinstance(value, np.ndarray):
        return "\\\\x" + pack(value).hex()
    return str(value)
