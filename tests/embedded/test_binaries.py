import shutil
import tempfile
from pathlib import Path

import pytest

from causalweb.core.errors import CausalwebError
from causalweb.embedded import binaries
from causalweb.embedded.owner import Owner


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
    monkeypatch.setattr(binaries, "_install", lambda major, prefix: majors.append(major))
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


def test_a_failed_fetch_names_the_ways_out_and_is_tried_again(machine, monkeypatch):
    async def offline(*arguments, **options):
        raise RuntimeError("no route")

    monkeypatch.setattr("rattler.solve", offline)
    for _ in range(2):
        with pytest.raises(CausalwebError, match=r"no route.*DATABASE_URL"):
            find(machine)
