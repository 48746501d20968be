"""The account that Postgres runs as: ours, or an unprivileged one when we are root."""

import os
import pwd
import subprocess
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from causalweb.core.errors import CausalwebError
from causalweb.embedded.home import is_root


@dataclass(frozen=True)
class Owner:
    uid: int
    gid: int

    @classmethod
    def of(cls, data: Path) -> Self:
        """Whom the cluster in `data` belongs to, or will belong to once it is made."""
        if not is_root():
            return cls(os.geteuid(), os.getegid())
        if data.exists() and (status := data.stat()).st_uid != 0:
            return cls(status.st_uid, status.st_gid)
        for name in ("postgres", "nobody"):
            try:
                account = pwd.getpwnam(name)
            except KeyError:
                continue
            return cls(account.pw_uid, account.pw_gid)
        raise CausalwebError(
            "Postgres will not run as root, and this machine has no user 'postgres' or 'nobody'. "
            "Run causalweb as an ordinary user, or set DATABASE_URL."
        )

    def process_options(self) -> dict[str, Any]:
        """Options for `subprocess` that run a program as this owner, in a plain environment."""
        # The user's PGDATA, PGPORT and locale are meant for some other Postgres.
        environment = {name: text for name, text in os.environ.items() if name[:2] != "PG"}
        options: dict[str, Any] = {"cwd": "/", "env": environment | {"LC_ALL": "C"}}
        if is_root():
            options |= {"user": self.uid, "group": self.gid, "extra_groups": []}
        return options

    def run(
        self, *command: str | Path, feed: str = "", pass_fds: Sequence[int] = ()
    ) -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            command,
            input=feed,
            capture_output=True,
            errors="replace",
            pass_fds=pass_fds,
            **self.process_options(),
        )

    @contextmanager
    def way_into(self, folder: Path) -> Iterator[tuple[str, list[int]]]:
        """A path by which the owner reaches its `folder`, and the descriptors that it needs.

        Root's home may lie in a folder that is closed to the owner. Linux lets us hand over the
        one folder, already open, so that nothing above it has to be loosened.
        """
        if not is_root() or self.run("test", "-x", folder).returncode == 0:
            yield str(folder), []
            return
        if not Path("/proc/self/fd").is_dir():
            raise CausalwebError(
                f"Postgres will not run as root, and no other user can reach {folder}. Run "
                "causalweb as an ordinary user, or set CAUSALWEB_HOME to a folder such as "
                "/var/lib/causalweb."
            )
        descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
        try:
            yield f"/proc/self/fd/{descriptor}", [descriptor]
        finally:
            os.close(descriptor)
