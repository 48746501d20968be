"""Stores this release's database and files beside this script: python -m tests.releases.make

Run it once for each release. A folder of a release that has gone out must never change.
"""

import json
import os
import shutil
import tempfile
from pathlib import Path

import django

from causalweb import __version__

CUES = "causalweb cues 1\n\n[cause]\nA causes B\nB caused by A\n"
PATTERNS = "causalweb patterns 1\n\n[causes]\nA fuel B\n"
PASSWORD = "kept from release to release"


def fill_database(folder):
    """A little of everything, and the tokens that open it."""
    from causalweb.accounts import actions as accounts
    from causalweb.datasets.queries import get_dataset
    from causalweb.evaluation.publishing import publish
    from causalweb.evaluation.queries import leaderboard
    from causalweb.networks import actions, starter
    from causalweb.web import setup
    from tests.furnishing import furnish

    # The real starter network would make the backup many megabytes long.
    (folder / "network.tsv").write_text("rain\tflood\t6\nstorm\tflood\t2\nstorm\tdamage\t5\n")
    setup.register(
        "starter network with claims",
        lambda: actions.import_network(folder / "network.tsv", starter.STARTER),
    )
    setup.prepare()
    admin = accounts.ensure_admin()
    accounts.set_password(admin, PASSWORD)
    accounts.invite("colleague", by=admin)
    judge = furnish(folder, admin)
    publish(leaderboard(get_dataset("practice-choice")))
    return {"staff": accounts.create_api_token(admin, "script"), "judge": judge}


def write_files(folder):
    from django.core.management import call_command
    from django.test import Client

    from causalweb.accounts.actions import ensure_admin
    from causalweb.datasets.downloads import items_download
    from causalweb.datasets.queries import get_dataset
    from causalweb.networks.queries import get_network

    (folder / "own.patterns").write_text(PATTERNS)
    (folder / "own.cues").write_text(CUES)
    tokens = fill_database(folder)
    for ending in ("cwn", "graphml", "parquet", "tsv"):
        call_command("export_network", "practice", folder / f"network.{ending}")
    call_command("export_network", "fires", folder / "links.cwn")
    call_command("export_study", "own", folder / "own-questions.zip")
    script = Client(headers={"Host": "localhost"})
    script.force_login(ensure_admin())
    (folder / "questions.json").write_bytes(script.get("/studies/own/questions.json").getvalue())
    for name in ("study.zip", "judgments.csv", "judgments.jsonl", "judgments.xlsx"):
        call_command("export_study", "study", folder / name)
    items = {"choice": "csv", "direction": "jsonl", "pair": "xlsx"}
    digests = {}
    for kind, ending in items.items():
        dataset, name = get_dataset(f"practice-{kind}"), f"items.{ending}"
        (folder / name).write_bytes(items_download(dataset, dataset.items.all(), ending).getvalue())
        digests[name] = dataset.digest
    call_command("backup", folder / "backup.zip")
    edges = get_network("practice").edges
    facts = {"tokens": tokens, "password": PASSWORD, "item_digests": digests, "edges": edges}
    (folder / "facts.json").write_text(json.dumps(facts, indent=2) + "\n")


def main():
    folder = Path(__file__).parent / __version__
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir()
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(
            CAUSALWEB_HOME=home, DATABASE_URL="", DJANGO_SETTINGS_MODULE="causalweb.settings"
        )
        django.setup()
        write_files(folder)


if __name__ == "__main__":
    main()
