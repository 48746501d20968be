"""The files of the embedded Postgres, inside a home folder."""

from dataclasses import dataclass
from pathlib import Path

PORT = 5432  # only names the socket file: nothing listens on the network
SOCKET_NAME = f".s.PGSQL.{PORT}"


@dataclass(frozen=True)
class ClusterFiles:
    home: Path

    @property
    def data(self) -> Path:
        """The data folder, which is closed to other users. The socket is in it."""
        return self.home / "postgres"

    @property
    def log(self) -> Path:
        return self.home / "postgres.log"

    @property
    def control_lock(self) -> Path:
        """Held alone by whoever is joining, starting or stopping the cluster."""
        return self.home / "postgres-control.lock"

    @property
    def users_lock(self) -> Path:
        """Shared by every process that uses the cluster."""
        return self.home / "postgres-users.lock"
