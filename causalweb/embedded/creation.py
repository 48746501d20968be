"""Makes a new cluster."""

import os
import shutil
import sys
import tempfile
from pathlib import Path

from causalweb.core.errors import CausalwebError
from causalweb.embedded.owner import Owner

USER = DATABASE = "causalweb"

INITDB_OPTIONS = (
    f"--username={USER}",
    "--auth-local=trust",  # whoever can reach the socket can read the files beside it
    "--auth-host=reject",
    "--encoding=UTF8",
    "--locale=C",  # byte order survives an upgrade of the system; a language's order does not
    f"--lc-ctype={'en_US' if sys.platform == 'darwin' else 'C'}.UTF-8",  # so that É lowers to é
)


def create_cluster(data: Path, binaries: Path, owner: Owner) -> None:
    """Build the cluster aside, so that `data` is whole if it exists at all."""
    prefix = f"{data.name}-draft-"
    for abandoned in data.parent.glob(f"{prefix}*"):
        shutil.rmtree(abandoned, ignore_errors=True)
    draft = Path(tempfile.mkdtemp(prefix=prefix, dir=data.parent))
    try:
        os.chown(draft, owner.uid, owner.gid)
        _initialise(draft, binaries, owner)
        draft.rename(data)
    finally:
        shutil.rmtree(draft, ignore_errors=True)


def _initialise(folder: Path, binaries: Path, owner: Owner) -> None:
    with owner.way_into(folder) as (path, descriptors):

        def run(program: str, *arguments: str, feed: str = "") -> None:
            result = owner.run(binaries / program, *arguments, feed=feed, pass_fds=descriptors)
            if result.returncode:
                raise CausalwebError(
                    f"Postgres could not make a database in {folder.parent} "
                    f"({result.stderr.strip()}). Set CAUSALWEB_HOME to a folder on a local disk "
                    "with free space, or set DATABASE_URL."
                )

        run("initdb", "-D", path, *INITDB_OPTIONS)
        single_user = ("--single", "-D", path, "--exit_on_error=on", "postgres")
        run("postgres", *single_user, feed=f"CREATE DATABASE {DATABASE}\n")
