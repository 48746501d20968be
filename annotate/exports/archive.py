"""The whole of a study as one ZIP file, which `actions.restoring` reads in another installation."""

import json
from collections.abc import Iterable
from datetime import datetime
from typing import IO, Any
from zipfile import ZIP_DEFLATED, ZipFile

from django.db import transaction
from django.db.models import QuerySet

from annotate import rules
from annotate.actions.scoring import score_judged
from annotate.assigning import pool
from annotate.exports.tables import long_table
from annotate.models import Adjudication, Judgment, Study
from causalweb import __version__
from causalweb.core.tables import write_table
from causalweb.datasets.models import Dataset, Details
from causalweb.datasets.queries import core_items

FORMAT, VERSION, DOCUMENT = "causalweb-study", 1, "study.json"

STUDY = (
    *("slug", "created_at", "preset", "question", "level"),
    *(name for name in rules.SETTINGS if name not in ("network", "gold_dataset")),
)
JUDGE = (
    *("number", "is_expert", "joined_at", "consented_at", "saw_scores_at", "finished_at"),
    *("excluded", "exclusion_reason", "served", "answered", "checked", "cursor"),
)
ASSIGNMENT = ("number", "order", "status", "served_at", "flagged", "comment")
JUDGMENT = (
    *("revision", "is_current", "answer", "details"),
    *("blind", "surplus", "seconds", "created_at"),
)
ADJUDICATION = ("answer", "note", "settled_by", "settled_at")
SCORE = ("system", "title", "prediction")
ANSWER_FILE = ("name", "description", "subset", "scores", "threshold", "digest")


def write_archive(study: Study, stream: IO[bytes]) -> None:
    """With the long table beside it, for whoever opens the archive without causalweb."""
    score_judged(study)  # since another installation may not have the network
    with ZipFile(stream, "w", ZIP_DEFLATED) as archive:
        archive.writestr(DOCUMENT, json.dumps(_document(study), default=datetime.isoformat))
        with archive.open("judgments.csv", "w") as table:
            write_table(table, *long_table(study), ".csv")


@transaction.atomic
def _document(study: Study) -> dict[str, Any]:
    """Rows name a task by its place in `tasks`, and a judge by their number."""
    pool.lock(study.pk)  # or an answer could arrive between two of the lists
    tasks = list(
        study.tasks.order_by("role", "position").values_list("pk", "item", "role", "item__key")
    )
    places = {
        "task": {task[0]: place for place, task in enumerate(tasks)},
        "item": {task[1]: place for place, task in enumerate(tasks)},
        "judge": dict(study.judges.values_list("pk", "number")),
    }

    def rows(found: QuerySet, fields: Iterable[str], *links: str) -> list[dict[str, Any]]:
        return [
            row | {link: places[link][row[link]] for link in links}
            for row in found.order_by("pk").values(*links, *fields)
        ]

    network, gold = study.network, study.gold_dataset
    return {
        "format": FORMAT,
        "version": VERSION,
        "written_by": f"causalweb {__version__}",
        "study": {name: getattr(study, name) for name in STUDY},
        "network": network and {"name": network.name, "digest": network.digest},
        "dataset": _dataset(study.dataset),
        "gold_dataset": gold and _dataset(gold),
        "answer_files": rows(
            study.dataset.answer_files.filter(name__in=study.systems), ANSWER_FILE
        ),
        "tasks": [{"role": role, "key": key} for _, _, role, key in tasks],
        "judges": rows(study.judges.all(), JUDGE),
        "assignments": rows(study.assignments.all(), ASSIGNMENT, "task", "judge"),
        "judgments": rows(Judgment.objects.filter(task__study=study), JUDGMENT, "task", "judge"),
        "adjudications": rows(Adjudication.objects.filter(task__study=study), ADJUDICATION, "task"),
        "scores": rows(study.scores.filter(item__in=study.tasks.values("item")), SCORE, "item"),
    }


def _dataset(dataset: Dataset) -> dict[str, Any]:
    return {
        "name": dataset.name,
        "details": {name: getattr(dataset, name) for name in Details.__annotations__},
        "items": [item.to_json() for item in core_items(dataset.items.all())],
    }
