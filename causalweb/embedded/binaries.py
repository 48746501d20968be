"""Finds Postgres's programs: the machine's own, or else conda-forge's build, fetched once."""

import asyncio
import os
import re
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from causalweb.core.errors import CausalwebError
from causalweb.embedded import locks
from causalweb.embedded.home import cache_folder
from causalweb.embedded.owner import Owner

PROGRAMS = ("initdb", "postgres", "pg_isready", "psql")
OLDEST_MAJOR = 14  # that Django supports
FETCHED_MAJOR = 17
# Where Debian, Red Hat, Homebrew and Postgres.app keep them, off the PATH.
USUAL_PLACES = (
    "usr/lib/postgresql/*/bin",
    "usr/pgsql-*/bin",
    "opt/homebrew/opt/postgresql*/bin",
    "usr/local/opt/postgresql*/bin",
    "Applications/Postgres.app/Contents/Versions/*/bin",
)


def find_binaries(owner: Owner, *, major: int | None = None) -> Path:
    """A folder of programs that `owner` can run: of version `major`, or else the newest."""
    versions = {folder: _major_version(folder, owner) for folder in _machine_folders()}
    usable = [
        folder
        for folder, version in versions.items()
        if version >= OLDEST_MAJOR and major in (None, version)
    ]
    if usable:
        return max(usable, key=versions.__getitem__)
    return _fetched(major or FETCHED_MAJOR)


def _machine_folders() -> Iterator[Path]:
    for folder in os.get_exec_path():
        yield Path(os.path.realpath(Path(folder, "postgres"))).parent
    for pattern in USUAL_PLACES:
        yield from sorted(Path("/").glob(pattern))


def _major_version(folder: Path, owner: Owner) -> int:
    """Zero unless the folder holds the whole set, and `owner` can run it."""
    if not all(os.access(folder / program, os.X_OK) for program in PROGRAMS):
        return 0
    try:
        found = re.search(r"\) (\d+)", owner.run(folder / "postgres", "--version").stdout)
    except OSError:
        return 0
    return int(found[1]) if found else 0


def _fetched(major: int) -> Path:
    prefix = cache_folder() / f"postgresql-{major}"
    # The build has its prefix written into it, so it cannot be made aside and moved into place.
    done = prefix / "complete"
    if not done.exists():
        with _readable_by_all():
            prefix.mkdir(parents=True, exist_ok=True)
            with locks.exclusive(prefix.with_suffix(".lock")):
                if not done.exists():
                    _install(major, prefix)
                    done.touch()
    return prefix / "bin"


@contextmanager
def _readable_by_all() -> Iterator[None]:
    """What root fetches is run by another user, whatever root's umask."""
    umask = os.umask(0o022)
    try:
        yield
    finally:
        os.umask(umask)


def _install(major: int, prefix: Path) -> None:
    import rattler  # slow to load, and needed once

    async def install(downloads: Path) -> None:
        records = await rattler.solve(
            ["conda-forge"],
            [f"postgresql {major}.*"],
            gateway=rattler.Gateway(cache_dir=downloads / "index"),
            virtual_packages=rattler.VirtualPackage.detect(),
        )
        await rattler.install(records, prefix, cache_dir=downloads, show_progress=False)

    print(f"Fetching PostgreSQL {major} from conda-forge into {prefix}, once.", file=sys.stderr)
    try:
        with tempfile.TemporaryDirectory(dir=prefix.parent) as downloads:
            asyncio.run(install(Path(downloads)))
    except Exception as error:  # rattler's errors have no base class of their own
        raise CausalwebError(
            f"PostgreSQL {major} is not on this machine, and fetching it from conda-forge failed "
            f"({error}). Check the network, install PostgreSQL {major}, or set DATABASE_URL."
        ) from error
