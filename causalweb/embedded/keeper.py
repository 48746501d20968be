"""The parent process of the embedded Postgres.

The last user stops Postgres on its way out. One that was killed cannot, so the keeper watches for
the moment when no user is left.
"""

import signal
import subprocess
import sys
from contextlib import suppress
from pathlib import Path

from causalweb.embedded import locks
from causalweb.embedded.home import PORT, ClusterFiles
from causalweb.embedded.owner import Owner

WATCH_SECONDS = 0.5

# Given at every start, so that a new release can change them in a cluster that exists.
SETTINGS = {
    "listen_addresses": "",
    "port": PORT,
    "unix_socket_directories": ".",  # the data folder, however long its path
    "max_connections": 100,
    "fsync": "on",
    "synchronous_commit": "on",
    "shared_buffers": "256MB",
    "work_mem": "32MB",
    "maintenance_work_mem": "512MB",  # GIN builds
    "max_wal_size": "2GB",  # bulk COPY without a checkpoint every few seconds
    "dynamic_shared_memory_type": "mmap",  # a container's /dev/shm is too small for work_mem
    "random_page_cost": 1.1,
    "jit": "off",  # compiling takes longer than our queries do
    "timezone": "UTC",
    "log_timezone": "UTC",
    "log_checkpoints": "off",
    "log_min_error_statement": "panic",  # a statement may hold a user's text or a token
}


def keep(files: ClusterFiles, binaries: Path) -> None:
    owner = Owner.of(files.data)
    settings = [f"--{name}={value}" for name, value in SETTINGS.items()]
    with owner.way_into(files.data) as (data, descriptors):
        postgres = subprocess.Popen(
            [binaries / "postgres", "-D", data, *settings],
            pass_fds=descriptors,
            **owner.process_options(),
        )
    try:
        while postgres.poll() is None:
            _stop_if_unused(postgres, files)
            with suppress(subprocess.TimeoutExpired):
                postgres.wait(WATCH_SECONDS)
    finally:
        _stop(postgres)


def _stop_if_unused(postgres: subprocess.Popen, files: ClusterFiles) -> None:
    with locks.exclusive(files.control_lock, wait=False) as in_control:
        if in_control and not locks.is_held(files.users_lock):
            _stop(postgres)


def _stop(postgres: subprocess.Popen) -> None:
    postgres.send_signal(signal.SIGINT)  # Postgres's "fast" shutdown
    postgres.wait()


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    keep(ClusterFiles(Path(sys.argv[1])), Path(sys.argv[2]))
