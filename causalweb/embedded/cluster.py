"""The embedded Postgres of one home folder: makes it, starts it, shares it and stops it."""

import atexit
import enum
import functools
import os
import re
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import psutil

from causalweb.core.errors import CausalwebError
from causalweb.embedded import locks
from causalweb.embedded.binaries import find_binaries
from causalweb.embedded.home import PORT, SOCKET_NAME, ClusterFiles
from causalweb.embedded.owner import Owner

RETRY_SECONDS = 10  # a killed Postgres's children hold its memory for a moment
PATIENCE_SECONDS = 300  # for recovery after a crash, or the last checkpoint, in a large harvest
LONGEST_SOCKET_PATH = 103  # bytes, on macOS; Linux allows four more
LONGEST_LOG = 1_000_000  # bytes; a longer one is set aside at the next start

USER = DATABASE = "causalweb"

INITDB_OPTIONS = (
    f"--username={USER}",
    "--auth-local=trust",  # whoever can reach the socket can read the files beside it
    "--auth-host=reject",
    "--encoding=UTF8",
    "--locale=C",  # byte order survives an upgrade of the system; a language's order does not
    f"--lc-ctype={'en_US' if sys.platform == 'darwin' else 'C'}.UTF-8",  # so that É lowers to é
)

_PID_FILE = "postmaster.pid"


class Readiness(enum.IntEnum):
    """The exit codes of pg_isready."""

    READY = 0
    IN_TRANSITION = 1
    DOWN = 2


class Cluster:
    """This process's share in the cluster. The last process to leave stops it."""

    def __init__(self, home: Path) -> None:
        self.files = ClusterFiles(home)
        self._share: int | None = None
        self._shortcut: tempfile.TemporaryDirectory[str] | None = None
        self._keeper: subprocess.Popen | None = None

    def join(self) -> None:
        """Count this process among the users, so that Postgres is not stopped under it."""
        if self._share is not None:
            return
        self.files.home.mkdir(parents=True, exist_ok=True)
        with locks.exclusive(self.files.control_lock):
            if self._share is None:
                self._share = locks.share(self.files.users_lock)
                self._make_shortcut()
                atexit.register(self.leave)

    def leave(self) -> None:
        """Give up this process's share, and stop Postgres if that was the last."""
        if self._share is None:
            return
        # If the home has been deleted, the keeper stops Postgres.
        with suppress(FileNotFoundError), locks.exclusive(self.files.control_lock):
            os.close(self._share)
            if not locks.is_held(self.files.users_lock):
                self._stop()
        self._share = None
        if self._shortcut:
            self._shortcut.cleanup()

    def address(self) -> dict[str, str]:
        """Where to connect, in libpq's words."""
        folder = Path(self._shortcut.name, "data") if self._shortcut else self.files.data
        return {"host": str(folder), "port": str(PORT), "user": USER}

    def start(self) -> None:
        """Return once Postgres accepts connections, having made and started it if need be."""
        self.join()
        with locks.exclusive(self.files.control_lock):
            if not self.files.data.exists():
                _create_cluster(self.files.data, self.binaries, Owner.of(self.files.data))
            began = time.monotonic()
            while (state := self._state()) is not Readiness.READY:
                waited = time.monotonic() - began
                stopped = state is Readiness.DOWN and not self._keeper_is_alive()
                if waited > (RETRY_SECONDS if stopped else PATIENCE_SECONDS):
                    raise self._failure()
                if stopped:
                    _clear_stale_locks(self.files.data)
                    self._launch_keeper()
                time.sleep(0.05)

    @functools.cached_property
    def binaries(self) -> Path:
        """The folder of Postgres's programs, of the major version that made this cluster."""
        data = self.files.data
        major = int((data / "PG_VERSION").read_text()) if data.exists() else None
        return find_binaries(Owner.of(data), major=major)

    def _make_shortcut(self) -> None:
        """Reach the socket through a link, if its path is too long or libpq would split it."""
        path = os.fsencode(self.files.data / SOCKET_NAME)
        if len(path) > LONGEST_SOCKET_PATH or b"," in path:
            self._shortcut = tempfile.TemporaryDirectory(prefix="causalweb-", dir="/tmp")
            Path(self._shortcut.name, "data").symlink_to(self.files.data)

    def _state(self) -> Readiness:
        address = self.address()
        probe = [str(self.binaries / "pg_isready"), "-q", "-d", "postgres", "-U", USER]
        code = subprocess.run([*probe, "-h", address["host"], "-p", address["port"]]).returncode
        return Readiness(code) if code in set(Readiness) else Readiness.DOWN

    def _keeper_is_alive(self) -> bool:
        return self._keeper is not None and self._keeper.poll() is None

    def _launch_keeper(self) -> None:
        log = self.files.log
        if log.exists() and log.stat().st_size > LONGEST_LOG:
            log.replace(log.with_suffix(".log.old"))
        log.touch(mode=0o600)
        with log.open("ab") as output:
            self._keeper = subprocess.Popen(
                [sys.executable, "-m", "causalweb.embedded.keeper", self.files.home, self.binaries],
                cwd=Path(__file__).parents[2],  # finds this package, installed or not
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                start_new_session=True,  # our Ctrl-C must not stop it under other users
            )

    def _failure(self) -> CausalwebError:
        log = self.files.log.read_text(errors="replace")
        reasons = ["it gave no reason", *re.findall(r"(?:FATAL|PANIC|Error|postgres): +(.*)", log)]
        # Our own probes are refused while it starts, which is not why it failed.
        reason = [text for text in reasons if not text.startswith("the database system is")][-1]
        return CausalwebError(
            f"The embedded Postgres did not start: {reason}. See {self.files.log}."
        )

    def _stop(self) -> None:
        process = _find_postmaster(self.files.data)
        # Unless it answers on our socket, it may be another Postgres that was given an old id.
        with socket.socket(socket.AF_UNIX) as probe:
            if not process or probe.connect_ex(f"{self.address()['host']}/{SOCKET_NAME}"):
                return
        _stop_postmaster(process, seconds=PATIENCE_SECONDS)
        if self._keeper:
            with suppress(subprocess.TimeoutExpired):
                self._keeper.wait(1)


@functools.cache
def cluster_in(home: Path) -> Cluster:
    return Cluster(home)


def _find_postmaster(data: Path) -> psutil.Process | None:
    """Postgres's main process as its lock file names it, if it is alive and is a Postgres."""
    with suppress(FileNotFoundError, ValueError, IndexError, psutil.NoSuchProcess):
        process = psutil.Process(int((data / _PID_FILE).read_bytes().split()[0]))
        if _is_alive(process) and process.name() in ("postgres", "postmaster"):
            return process
    return None


def _clear_stale_locks(data: Path) -> None:
    """Postgres takes any process with its old id for itself, and then refuses to start.

    That happens after a reboot, and in a container where nothing reaps the dead.
    """
    if _find_postmaster(data) is None:
        for name in (_PID_FILE, f"{SOCKET_NAME}.lock"):
            (data / name).unlink(missing_ok=True)


def _stop_postmaster(process: psutil.Process, *, seconds: float) -> None:
    deadline = time.monotonic() + seconds
    with suppress(psutil.NoSuchProcess):
        process.send_signal(signal.SIGINT)  # Postgres's "fast" shutdown
        while _is_alive(process) and time.monotonic() < deadline:
            time.sleep(0.01)


def _is_alive(process: psutil.Process) -> bool:
    return process.status() != psutil.STATUS_ZOMBIE


def _create_cluster(data: Path, binaries: Path, owner: Owner) -> None:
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
