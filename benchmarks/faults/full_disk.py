"""Fills the disk under a running site. Each write must say so, and earlier data stay whole.

sudo unshare --mount sh -c \
    'mount -t tmpfs -o size=500m tmpfs /mnt && python benchmarks/faults/full_disk.py /mnt'
"""

import os
import re
import shutil
from importlib import resources
from pathlib import Path

import requests
from lab import (
    PRACTICE_TEXT,
    Client,
    Judge,
    Lab,
    arguments,
    check,
    check_judgments,
    eventually,
    scratch_lab,
)

LARGEST_DISK = 2 * 10**9
STARTER = resources.files("causalweb.networks") / "data" / "starter.cwn"


def fill(ballast: Path, *, leaving: int) -> None:
    ballast.unlink(missing_ok=True)
    with ballast.open("wb") as file:
        os.posix_fallocate(file.fileno(), 0, shutil.disk_usage(ballast.parent).free - leaving)


def refused(what: str, message: str) -> None:
    print(f"{what}: {message}", flush=True)
    check(re.search("no space left", message, re.I) and "Traceback" not in message, what)


def command_fails(lab: Lab, *words: object) -> None:
    ended = lab.attempt(*words)
    check(ended.returncode == 1, f"{words[0]} ended with {ended.returncode}")
    said = [line for line in ended.stderr.splitlines() if not line.endswith("...")]
    refused(str(words[0]), "\n".join(said))


def harvest(staff: Client) -> str:
    """Why the harvest failed, at its upload or later. Nothing if it did not."""
    upload = {"data": {"name": "new"}, "files": {"files": ("text.txt", PRACTICE_TEXT * 100)}}
    reply = staff.api("POST", "networks/-/harvest/", **upload)
    return staff.ended(reply.json())["error"] if reply.ok else reply.text


def answer_until_refused(judge: Judge) -> str:
    """The database's files have some room inside them, so the first answers are still stored."""
    try:
        while judge.answer():
            pass
    except requests.HTTPError as error:
        return f"{error.response.status_code} {error.response.text}"
    return "every answer was stored"


def networks(staff: Client) -> object:
    return staff.ask("GET", "networks/"), staff.api("GET", "networks/practice/edges.tsv").content


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("disk", type=Path, help="an empty file system of about 500 MB")
    options = parser.parse_args()
    disk, ballast = options.disk, options.disk / "ballast"
    check(shutil.disk_usage(disk).total < LARGEST_DISK, f"{disk} is too large to be a scratch disk")
    with scratch_lab(options.port, CAUSALWEB_HOME=f"{disk}/home", TMPDIR=str(disk)) as lab:
        lab.start()
        [invited] = lab.open_study("study", items=2000, judges=1)
        judge = Judge(Client(lab.url, invited["token"]), "study", invited["pseudonym"])
        judge.answer()
        staff = lab.staff()
        before = networks(staff)

        print("With 5 MB left:")
        fill(ballast, leaving=5 * 10**6)
        command_fails(lab, "import_network", STARTER, "--name", "new")

        print("With nothing left:")
        fill(ballast, leaving=0)
        refused("an upload", harvest(staff))
        command_fails(lab, "backup")
        command_fails(lab, "export_study", "study", disk / "study.csv")
        refused("a judgment", answer_until_refused(judge))

        ballast.unlink()
        eventually(judge.answer, "judging to go on")
        check(networks(staff) == before, "the networks have changed")
        check(not (error := harvest(staff)), error)
        kept = check_judgments(staff, [judge])
        print(f"With space again, all works with no restart, and all {kept} judgments are there.")
        lab.check_log()


if __name__ == "__main__":
    main()
