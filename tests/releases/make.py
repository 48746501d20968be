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
SCORES = "id,score1,score2\n" + "".join(f"{n},{n % 3},1\n" for n in range(1, 31))


def fill_database(folder):
    """A little of everything, and the tokens that open it."""
    from annotate.actions import judges, judging, notes, studies
    from annotate.findings.actions import settle
    from annotate.models import StudyState
    from annotate.presets import new_study
    from causalweb.accounts.actions import create_api_token, create_signin_link, ensure_admin
    from causalweb.datasets.queries import get_dataset
    from causalweb.evaluation.actions import add_answers, start_evaluation
    from causalweb.evaluation.plans import Plan
    from causalweb.networks import actions, starter
    from causalweb.networks.queries import get_network
    from causalweb.web import setup

    # The real starter network would make the backup many megabytes long.
    (folder / "network.tsv").write_text("rain\tflood\t6\nstorm\tflood\t2\nstorm\tdamage\t5\n")
    setup.register(
        "starter network", lambda: actions.import_network(folder / "network.tsv", starter.STARTER)
    )
    setup.prepare()
    admin, dataset, network = (
        ensure_admin(),
        get_dataset("practice-choice"),
        get_network("practice"),
    )
    create_signin_link(admin)
    add_answers(dataset, folder / "answers.csv", name="theirs")
    plan = Plan(datasets=[dataset], networks=[network], systems=["cs", "theirs"])
    start_evaluation(plan, watch=lambda *_: None)

    study = studies.create_study(new_study("study", dataset, "", network=network, per_item=3))
    studies.set_state(study, StudyState.OPEN)
    invited = judges.add_judges(study, ["first", "second", "third"])
    for number, invitation in enumerate(invited):
        for turn in range(20):
            served = judging.next_assignment(invitation.judge)
            judging.submit(invitation.judge, served.pk, "12"[turn % (number + 2) == 0])
        notes.leave_note(invitation.judge, served.pk, flagged=True, comment='λ, "so"\n=1')
    settle(study, served.task.item.key, answer="1", note="Settled.", user=admin)
    return {"staff": create_api_token(admin, "script"), "judge": invited[0].token}


def write_files(folder):
    from django.core.management import call_command

    from causalweb.datasets.downloads import items_download
    from causalweb.datasets.queries import get_dataset
    from causalweb.networks.queries import get_network

    (folder / "answers.csv").write_text(SCORES)
    (folder / "own.cues").write_text(CUES)
    tokens = fill_database(folder)
    for ending in ("cwn", "parquet", "tsv"):
        call_command("export_network", "practice", folder / f"network.{ending}")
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
    facts = {"tokens": tokens, "item_digests": digests, "edges": edges}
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
