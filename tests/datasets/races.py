import time
from concurrent.futures import ThreadPoolExecutor

from django.db import connection, transaction

_WAITING = "SELECT FROM pg_locks WHERE pg_backend_pid() = ANY(pg_blocking_pids(pid))"


def while_uncommitted(first, second):
    """Call `second` in a thread while the writes of `first` are uncommitted, and give its result.

    `first` commits once `second` has ended or is waiting for one of its locks.
    """

    def in_thread():
        try:
            return second()
        finally:
            connection.close()

    with ThreadPoolExecutor(1) as pool:
        with transaction.atomic(), connection.cursor() as cursor:
            first()
            future = pool.submit(in_thread)
            while not future.done():
                cursor.execute(_WAITING)
                if cursor.rowcount:
                    break
                time.sleep(0.01)
        return future.result()
