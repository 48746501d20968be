"""Bulk inserts by COPY, which is many times quicker than INSERT."""

import io
from collections.abc import Iterable, Sequence
from itertools import islice
from typing import Any

import numpy as np
from django.db import connection
from django.db.models import Model

from causalweb.networks.packing import pack

_ROWS_AT_ONCE = 2000


def copy_rows(model: type[Model], fields: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """A cell is text, an integer, a list or tuple of integers, or an array for a PackedField."""
    columns = ", ".join(map(connection.ops.quote_name, fields))
    command = f"COPY {model._meta.db_table} ({columns}) FROM STDIN"
    lines = ("\t".join(map(_cell, row)) + "\n" for row in rows)
    with connection.cursor() as cursor, connection.wrap_database_errors:
        while batch := "".join(islice(lines, _ROWS_AT_ONCE)):
            cursor.copy_expert(command, io.BytesIO(batch.encode()))


def _cell(value: Any) -> str:
    if isinstance(value, str):
        escaped = value.replace("\\", "\\\\").replace("\t", "\\t")
        return escaped.replace("\n", "\\n").replace("\r", "\\r")
    if isinstance(value, list | tuple):
        return "{" + ",".join(map(str, value)) + "}"
    if isinstance(value, np.ndarray):
        return "\\\\x" + pack(value).hex()
    return str(value)
