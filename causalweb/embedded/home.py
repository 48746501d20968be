"""Where causalweb keeps its own files. Settings import this, so it must not import Django."""

import os
from dataclasses import dataclass
from pathlib import Path

from platformdirs import PlatformDirs

PORT = 5432  # only names the socket file: nothing listens on the network
SOCKET_NAME = f".s.PGSQL.{PORT}"

_FOLDERS = PlatformDirs("causalweb", appauthor=False)
_SERVED_URL = "served-url"


def is_root() -> bool:
    return hasattr(os, "geteuid") and os.geteuid() == 0


def home_folder() -> Path:
    """The folder of the database and the secret key. It may not exist yet."""
    if chosen := os.environ.get("CAUSALWEB_HOME"):
        return Path(chosen).expanduser().resolve()
    # Postgres refuses to run as root, and root's own home is closed to everybody else.
    return Path("/var/lib/causalweb") if is_root() else _FOLDERS.user_data_path


def cache_folder() -> Path:
    """The folder of programs that were downloaded, which all of a user's homes share."""
    return Path("/var/cache/causalweb") if is_root() else _FOLDERS.user_cache_path


def served_url(home: Path) -> str | None:
    """The address at which `serve` last ran on this home, for other commands to put in links."""
    try:
        return (home / _SERVED_URL).read_text(encoding="utf-8").strip()
    except OSError:
        return None


def record_served_url(home: Path, url: str) -> None:
    (home / _SERVED_URL).write_text(url + "\n", encoding="utf-8")


@dataclass(frozen=True)
class ClusterFiles:
    """The files of the embedded Postgres, inside a home folder."""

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
