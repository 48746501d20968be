"""Django's PostgreSQL backend, over a cluster that starts when a process first connects."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any

import psycopg2
from django.conf import settings
from django.db.backends.postgresql import base, client

from causalweb.core.errors import CausalwebError
from causalweb.embedded.cluster import cluster_in


class DatabaseClient(client.DatabaseClient):
    """`dbshell`, with the psql that belongs to the cluster."""

    def runshell(self, parameters: Iterable[str]) -> None:
        self.connection.ensure_connection()
        cluster = cluster_in(settings.HOME)
        type(self).executable_name = str(cluster.binaries / "psql")
        self.connection.settings_dict |= {
            name.upper(): value for name, value in cluster.address().items()
        }
        super().runshell(parameters)


class DatabaseWrapper(base.DatabaseWrapper):
    client_class = DatabaseClient

    def get_connection_params(self) -> dict[str, Any]:
        cluster = cluster_in(settings.HOME)
        with _as_database_error():
            cluster.join()
        return super().get_connection_params() | cluster.address()

    def get_new_connection(self, conn_params: dict[str, Any]) -> Any:
        try:
            return super().get_new_connection(conn_params)
        except psycopg2.OperationalError:
            pass  # not started yet, or killed since
        with _as_database_error():
            cluster_in(settings.HOME).start()
        return super().get_new_connection(conn_params)


@contextmanager
def _as_database_error() -> Iterator[None]:
    """Callers then treat this database as they treat any other that is out of reach."""
    try:
        yield
    except CausalwebError as error:
        raise psycopg2.OperationalError(str(error)) from error
    except OSError as error:
        raise psycopg2.OperationalError(
            f"The embedded Postgres cannot use {error.filename or settings.HOME}: "
            f"{error.strerror}. Set CAUSALWEB_HOME to a folder of your own, or set DATABASE_URL."
        ) from error
