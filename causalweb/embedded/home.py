"""Where causalweb keeps its own files. Settings import this, so it must not import Django."""

import os
from pathlib import Path

from platformdirs import PlatformDirs

_FOLDERS = PlatformDirs("causalweb", appauthor=False)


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
