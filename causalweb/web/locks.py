"""Postgres advisory locks. They end with their process, so a held lock proves a live holder."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from enum import IntEnum

from django.db import connection
from django.db.backends.base.base import BaseDatabaseWrapper


class Lock(IntEnum):
    SETUP = 0x6377_0001
    WORKER = 0x6377_0002
    RUN = 0x6377_0003
    CHAT = 0x6377_0004
    FORM = 0x6377_0005
    STUDY = 0x6377_0010


@contextmanager
def holding(lock: Lock, key: int = 0) -> Iterator[BaseDatabaseWrapper]:
    """Wait for the lock, and give the connection that holds it.

    That connection is a new one: Postgres notices a killed client at once only where it is idle.
    """
    with closing(connection.copy()) as holder:
        with holder.cursor() as cursor:
            cursor.execute("SELECT pg_advisory_lock(%s, %s)", [lock.value, key])
        yield holder


def held_keys(lock: Lock) -> set[int]:
    with connection.cursor() as cursor:
        cursor.execute(
            "SELECT objid FROM pg_locks JOIN pg_database ON database = pg_database.oid"
            " WHERE locktype = 'advisory' AND granted AND classid = %s AND objsubid = 2"
            " AND datname = current_database()",
            [lock.value],
        )
        return {key for (key,) in cursor.fetchall()}
