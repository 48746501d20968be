import hashlib
import platform
import shutil
import tempfile
from pathlib import Path

import pytest

from causalweb.core import conda
from causalweb.core.errors import CausalwebError
from causalweb.embedded import binaries
from causalweb.embedded.owner import Owner
from tests.website import conda_package, serving


@pytest.fixture
def machine(monkeypatch):
    """A machine with no Postgres. Not in tmp_path, which is closed to the user that runs it."""
    folder = Path(tempfile.mkdtemp()).resolve()
    folder.chmod(0o755)
    monkeypatch.setattr(binaries, "USUAL_PLACES", [f"{folder.relative_to('/')}/*/bin"])
    monkeypatch.setattr(binaries, "cache_folder", lambda: folder / "cache")
    monkeypatch.setenv("PATH", str(folder))
    yield folder
    shutil.rmtree(folder)


@pytest.fixture
def fetches(monkeypatch):
    majors = []

    def fetch(major, prefix):
        majors.append(major)
        prefix.mkdir()

    monkeypatch.setattr(binaries, "_install", fetch)
    return majors


def install(machine, major, programs=binaries.PROGRAMS):
    folder = machine / str(major) / "bin"
    folder.mkdir(parents=True)
    for program in programs:
        (folder / program).write_text(f"#!/bin/sh\necho '{program} (PostgreSQL) {major}.1'\n")
    for path in (folder.parent, folder, *folder.iterdir()):
        path.chmod(0o755)
    return folder


def find(machine, **options):
    return binaries.find_binaries(Owner.of(machine / "data"), **options)


def test_a_new_cluster_takes_the_newest_complete_set(machine):
    install(machine, 14)
    complete = install(machine, 16)
    install(machine, 18, programs=["postgres", "initdb"])
    assert find(machine) == complete


def test_a_cluster_reopens_with_the_version_that_made_it(machine, fetches):
    older = install(machine, 14)
    install(machine, 16)
    assert find(machine, major=14) == older
    assert find(machine, major=15) == machine / "cache" / "postgresql-15" / "bin"
    assert fetches == [15]


def test_a_link_on_the_path_leads_to_its_set(machine, monkeypatch):
    monkeypatch.setattr(binaries, "USUAL_PLACES", [])
    folder = install(machine, 16)
    (machine / "postgres").symlink_to(folder / "postgres")
    assert find(machine) == folder


def test_with_none_new_enough_it_fetches_once(machine, fetches):
    install(machine, 13)
    assert find(machine) == find(machine)
    assert fetches == [binaries.FETCHED_MAJOR]


# It is cut off the first time, and like the real one refuses a folder that holds anything.
MICROMAMBA = b"""#!/bin/sh
while [ "$1" != --prefix ]; do shift; done
/bin/mkdir "$2" || exit 1
[ -f "$2.tried" ] || { : >"$2.tried"; echo "The line dropped" >&2; exit 1; }
"""


def test_a_failed_fetch_says_why_and_a_later_one_recovers(machine, monkeypatch):
    package = conda_package("micromamba.conda", {"bin/micromamba": MICROMAMBA})
    build = "here", hashlib.sha256(package).hexdigest()
    monkeypatch.setitem(binaries.MICROMAMBA_BUILDS, (platform.system(), platform.machine()), build)
    monkeypatch.setattr(binaries, "MICROMAMBA", "micromamba.conda")
    with serving() as site:
        monkeypatch.setattr(conda, "CHANNEL", site.url)
        with pytest.raises(CausalwebError, match=r"PostgreSQL 17 .*404 Not Found.*DATABASE_URL"):
            find(machine)
        site.files["/here/micromamba.conda"] = package
        with pytest.raises(CausalwebError, match=r"The line dropped.*DATABASE_URL"):
            find(machine)
        assert find(machine) == machine / "cache" / "postgresql-17" / "bin"


def test_a_machine_that_has_no_build_is_told_so(machine, monkeypatch):
    monkeypatch.setattr(platform, "machine", lambda: "riscv64")
    with pytest.raises(CausalwebError, match=r"on riscv64.*install PostgreSQL 17"):
        find(machine)
