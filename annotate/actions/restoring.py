"""Importing a study from its archive."""

import json
import zlib
from collections import defaultdict
from collections.abc import Iterable, Mapping
from typing import IO, Any, TypeVar
from zipfile import BadZipFile, ZipFile

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, transaction
from django.db.models import Model

from annotate import queries, rules
from annotate.actions.studies import store_study
from annotate.assigning import pool
from annotate.exports import archive
from annotate.models import (
    Adjudication,
    Assignment,
    Judge,
    Judgment,
    Role,
    Score,
    State,
    Study,
    Task,
)
from annotate.questions import check_answer
from causalweb.core.errors import InputError
from causalweb.core.items import digest, item_from_json
from causalweb.core.systems import Prediction
from causalweb.datasets.actions import create_dataset
from causalweb.datasets.models import Dataset, Details
from causalweb.datasets.queries import find_dataset, with_digest
from causalweb.evaluation.models import AnswerFile
from causalweb.networks.models import Network
from causalweb.networks.queries import starter_network

M = TypeVar("M", bound=Model)
Document = Mapping[str, Any]

_NO_ARCHIVE = (
    "This is not a study's archive, or it is cut off. `export_study SLUG FILE.zip` makes one."
)
_DAMAGE = (
    AttributeError,
    LookupError,
    TypeError,
    ValueError,
    ValidationError,
    DataError,
    IntegrityError,
)


def import_study(stream: IO[bytes], *, slug: str = "") -> Study:
    """A closed study, whose judges have neither names nor links."""
    document = _read(stream)
    try:
        return _restore(document, slug)
    except _DAMAGE as error:
        raise InputError(f"The archive is damaged ({error!r:.200}). Export it again.") from error


def _read(stream: IO[bytes]) -> Document:
    try:
        with ZipFile(stream) as zipped:
            if zipped.getinfo(archive.DOCUMENT).file_size > settings.MAX_UPLOAD_MB * 10**6:
                limit = f"{settings.MAX_UPLOAD_MB:,} MB (CAUSALWEB_MAX_UPLOAD_MB)"
                raise InputError(f"Unpacked, the archive passes the limit of {limit}.")
            document = json.loads(zipped.read(archive.DOCUMENT))
    except (BadZipFile, EOFError, KeyError, RuntimeError, ValueError, zlib.error) as error:
        raise InputError(_NO_ARCHIVE) from error
    if not isinstance(document, dict) or document.get("format") != archive.FORMAT:
        raise InputError(_NO_ARCHIVE)
    if document.get("version") != archive.VERSION:
        raise InputError("A later release wrote this archive. Upgrade causalweb to import it.")
    return document


@transaction.atomic
def _restore(document: Document, slug: str) -> Study:
    study = _made(Study, document["study"], archive.STUDY, state=State.CLOSED)
    study.slug, study.dataset = slug or study.slug, _dataset(document["dataset"])
    study.gold_dataset = document["gold_dataset"] and _dataset(document["gold_dataset"])
    if network := document["network"]:
        study.network = Network.objects.filter(digest=network["digest"]).first()
    elif study.is_imported:  # release 0.1.0 gave ratings no network of their own
        study.network = starter_network()
    rules.check_study(study)
    for row in document["answer_files"]:
        file = _made(AnswerFile, row, archive.ANSWER_FILE, dataset=study.dataset)
        AnswerFile.objects.bulk_create([file], ignore_conflicts=True)
    tasks = _store_tasks(study, document["tasks"])
    _store_rows(study, document, tasks)
    _refill_places(study, tasks)
    return study


def _dataset(record: Document) -> Dataset:
    """The dataset that has these items already, or else a new one."""
    items, name = list(map(item_from_json, record["items"])), record["name"]
    content, namesake = digest(items), find_dataset(name)
    if stored := namesake if namesake and namesake.digest == content else with_digest(content):
        return stored
    details = {detail: record["details"][detail] for detail in Details.__annotations__}
    return create_dataset(f"{name[:70]}-{content[:8]}" if namesake else name, items, **details)


def _store_tasks(study: Study, rows: list[Document]) -> list[Task]:
    items = {}
    for role in Role:
        source = study.dataset if role == Role.ITEM else study.gold_dataset or study.dataset
        ids = dict(source.items.values_list("key", "pk"))
        items[role] = [ids[row["key"]] for row in rows if row["role"] == role]
    return list(store_study(study, items).tasks.order_by("role", "position"))


def _store_rows(study: Study, document: Document, tasks: list[Task]) -> None:
    made = (_made(Judge, row, archive.JUDGE, study=study) for row in document["judges"])
    judges = {judge.number: judge for judge in Judge.objects.bulk_create(made)}

    def links(row: Document) -> dict[str, Model]:
        return {"task": tasks[row["task"]], "judge": judges[row["judge"]]}

    Assignment.objects.bulk_create(
        _made(Assignment, row, archive.ASSIGNMENT, study=study, **links(row))
        for row in document["assignments"]
    )
    Judgment.objects.bulk_create(
        _made(Judgment, row, archive.JUDGMENT, **links(row)) for row in document["judgments"]
    )
    Adjudication.objects.bulk_create(
        _made(Adjudication, row, archive.ADJUDICATION, task=tasks[row["task"]])
        for row in document["adjudications"]
    )
    Score.objects.bulk_create(
        _made(Score, row, archive.SCORE, study=study, item_id=tasks[row["item"]].item_id)
        for row in document["scores"]
    )
    for row in document["scores"]:
        Prediction.from_json(row["prediction"])
    for row in () if study.is_imported else document["judgments"]:
        check_answer(study.asks, study.details, row["answer"], row["details"])
    for row in () if study.is_imported else document["adjudications"]:
        check_answer(study.asks, (), row["answer"], {})


def _refill_places(study: Study, tasks: list[Task]) -> None:
    """Give each place back to the answer that had it, so that the same answers are surplus."""
    holders = defaultdict(list)
    for task, judge in (
        queries.current_judgments(study).filter(surplus=False).values_list("task", "judge")
    ):
        holders[task].append(judge)
    held = [Task(pk=task, holders=judges) for task, judges in holders.items()]
    Task.objects.bulk_update(held, ["holders"], batch_size=500)
    pool.settle(study, [task.pk for task in tasks])


def _made(model: type[M], row: Document, fields: Iterable[str], **links: object) -> M:
    return model(**{name: row[name] for name in fields}, **links)
