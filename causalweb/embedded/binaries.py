"""Finds Postgres's programs: the machine's own, or else conda-forge's build, fetched once."""

import os
import platform
import re
import shutil
import subprocess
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
# conda-forge's installer, by system and processor: its platform's name there, and its file's hash.
MICROMAMBA = "micromamba-2.5.0-1.tar.bz2"
MICROMAMBA_BUILDS = {
    ("Linux", "x86_64"): (
        "linux-64",
        "4ae6e5cdff233616c94d4bb69cf77a572d67b0b227073de12c3aa0ff23795ded",
    ),
    ("Linux", "aarch64"): (
        "linux-aarch64",
        "cbe498d65b4173d68875634985cad1b7f2561d4bee58126d084899d3ba3d9cd8",
    ),
    ("Darwin", "x86_64"): (
        "osx-64",
        "a3b4390290481d5ea22fe8014cb99c857117013beea05ad95fd9268239e04a26",
    ),
    ("Darwin", "arm64"): (
        "osx-arm64",
        "1fb6b0c237ac6fa07b3d33baa56c08f51316564cd5cfa536d5ff5ecf114efadb",
    ),
}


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
            prefix.parent.mkdir(parents=True, exist_ok=True)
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
    print(f"Fetching PostgreSQL {major} from conda-forge into {prefix}, once.", file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)  # what an interrupted fetch left
    try:
        with tempfile.TemporaryDirectory(dir=prefix.parent) as scratch:
            _create(prefix, f"postgresql={major}", Path(scratch))
    except (CausalwebError, OSError) as error:
        raise CausalwebError(
            f"PostgreSQL {major} is not on this machine, and could not be fetched from conda-forge "
            f"({error}). Try again, install PostgreSQL {major}, or set DATABASE_URL."
        ) from error


def _create(prefix: Path, package: str, scratch: Path) -> None:
    """Install a package with all that it needs, by a micromamba that is kept in `scratch` alone."""
    from causalweb.core import conda  # slow to import, and needed once

    if not (build := MICROMAMBA_BUILDS.get((platform.system(), platform.machine()))):
        raise CausalwebError(f"none is fetched for {platform.system()} on {platform.machine()}")
    folder, sha256 = build
    conda.CondaPackage(f"{folder}/{MICROMAMBA}", sha256).unpack(scratch)
    created = subprocess.run(
        [
            *(scratch / "bin" / "micromamba", "create", "--yes", "--quiet", "--no-rc", "--no-env"),
            *("--root-prefix", scratch / "root", "--prefix", prefix),
            *("--override-channels", "--channel", conda.CHANNEL, package),
        ],
        env=os.environ | {"HOME": str(scratch)},  # or it lists the prefix among the user's own
        capture_output=True,
        errors="replace",
    )
    if created.returncode:
        raise CausalwebError(f"micromamba says: {' '.join(created.stderr.split())[-300:]}")
