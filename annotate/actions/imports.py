"""Importing a study from its archive."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from typing import IO, Any, TypeVar
from zipfile import ZipFile

from django.conf import settings
from django.core.exceptions import ValidationError
from django.db import DataError, IntegrityError, transaction
from django.db.models import Model

from annotate import builtin_questions, exports, pool, queries, rules
from annotate.actions.studies import hold_sources, store_study
from annotate.models import (
    Adjudication,
    Assignment,
    Judge,
    Judgment,
    ShownSystem,
    Study,
    StudyState,
    Task,
    TaskRole,
)
from annotate.presets import new_questions
from causalweb.core.errors import Conflict, InputError, about
from causalweb.core.files import ZIP_DAMAGE
from causalweb.core.items import digest, item_from_json
from causalweb.core.network import Weights
from causalweb.core.systems import Prediction, default_weights, system_classes
from causalweb.core.systems.answers import Answers
from causalweb.datasets.actions import create_dataset, stored_copy
from causalweb.datasets.models import Dataset, Details, Item
from causalweb.datasets.queries import find_dataset
from causalweb.networks.models import Network
from causalweb.networks.queries import starter_network
from causalweb.runs.holds import hold
from causalweb.systems import predictions
from causalweb.systems.actions import add_answers
from causalweb.systems.models import item_digest
from causalweb.systems.queries import find_or_make

M = TypeVar("M", bound=Model)
Document = Mapping[str, Any]

_NO_ARCHIVE = "This is not a study's archive, or it is cut off. A study's Export tab gives one."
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
    with about("file"):
        document = _read(stream)
    try:
        return _restore(document, slug)
    except _DAMAGE as error:
        damaged = f"The archive is damaged ({error!r:.200}). Export it again."
        raise InputError(damaged, field="file") from error


def _read(stream: IO[bytes]) -> Document:
    try:
        with ZipFile(stream) as zipped:
            if zipped.getinfo(exports.DOCUMENT).file_size > settings.MAX_UPLOAD_MB * 10**6:
                limit = f"{settings.MAX_UPLOAD_MB:,} MB (CAUSALWEB_MAX_UPLOAD_MB)"
                raise InputError(f"Unpacked, the archive passes the limit of {limit}.")
            document = json.loads(zipped.read(exports.DOCUMENT))
    except ZIP_DAMAGE as error:
        raise InputError(_NO_ARCHIVE) from error
    if not isinstance(document, dict) or document.get("format") != exports.FORMAT:
        raise InputError(_NO_ARCHIVE)
    if document.get("version") not in range(1, exports.VERSION + 1):
        raise InputError("A later release wrote this archive. Upgrade causalweb to import it.")
    return document


@transaction.atomic
def _restore(document: Document, slug: str) -> Study:
    study = _made(Study, document["study"], exports.STUDY, state=StudyState.CLOSED)
    study.slug, study.dataset = slug or study.slug, _dataset(document["dataset"])
    study.gold_dataset = document["gold_dataset"] and _dataset(document["gold_dataset"])
    if network := document["network"]:
        study.network = Network.objects.filter(digest=network["digest"]).first()
    if document["version"] == 1:
        _complete_first_version(study, document)
    else:
        questions = document["questions"]
        study.questions = new_questions({n: q[n] for n in exports.QUESTION} for q in questions)
    hold_sources(study)
    rules.check_study(study)
    tasks = _store_tasks(study, document["tasks"])
    _store_rows(study, document, tasks)
    _store_systems(study, document, tasks)
    _refill_places(study, tasks)
    return study


def _complete_first_version(study: Study, document: Document) -> None:
    """Version 1 only names the question, and gives ratings from elsewhere no network."""
    name, level = document["study"]["question"], document["study"]["level"]
    labels = (row["answer"] for row in (*document["judgments"], *document["adjudications"]))
    questions = builtin_questions.of_first_release(name, level, study.dataset.kind, labels)
    study.questions = new_questions(questions)
    if name == builtin_questions.RATINGS and not document["network"]:
        study.network = starter_network()


def _dataset(record: Document) -> Dataset:
    """The dataset that has these items already, or else a new one."""
    items, name = list(map(item_from_json, record["items"])), record["name"]
    content, namesake = digest(items), find_dataset(name)
    if stored := namesake if namesake and namesake.digest == content else stored_copy(content):
        hold(stored)
        return stored
    details = {detail: record["details"][detail] for detail in Details.__annotations__}
    return create_dataset(f"{name[:70]}-{content[:8]}" if namesake else name, items, **details)


def _store_tasks(study: Study, rows: list[Document]) -> list[Task]:
    items = {}
    for role in TaskRole:
        source = study.dataset if role == TaskRole.ITEM else study.gold_dataset or study.dataset
        ids = dict(source.items.values_list("key", "pk"))
        items[role] = [ids[row["key"]] for row in rows if row["role"] == role]
    return list(store_study(study, items).tasks.select_related("item").order_by("role", "position"))


def _store_rows(study: Study, document: Document, tasks: list[Task]) -> None:
    made = (_made(Judge, row, exports.JUDGE, study=study) for row in document["judges"])
    judges = {judge.number: judge for judge in Judge.objects.bulk_create(made)}

    def links(row: Document) -> dict[str, Model]:
        return {"task": tasks[row["task"]], "judge": judges[row["judge"]]}

    Assignment.objects.bulk_create(
        _made(Assignment, row, exports.ASSIGNMENT, study=study, **links(row))
        for row in document["assignments"]
    )
    Judgment.objects.bulk_create(
        _made(Judgment, row, exports.JUDGMENT, **links(row)) for row in document["judgments"]
    )
    asked = {question.name: question for question in study.questions}
    rulings = Adjudication.objects.bulk_create(
        _made(
            Adjudication,
            row,
            exports.ADJUDICATION,
            task=tasks[row["task"]],
            question=asked[row.get("about", study.question.name)],
        )
        for row in document["adjudications"]
    )
    for row in document["judgments"]:
        given = row["answer"], row["details"]
        if rules.clean_answers(tasks[row["task"]], study, *given) != given:
            raise ValueError(f"{given} is not as answers are stored")
    for ruling in (each for each in rulings if each.answer):
        ruling.question.scheme.clean(ruling.answer, "The answer", ruling.task.item.content)
    offered = set(study.question.scheme.values)
    if not all(offered.issuperset(row["order"]) for row in document["assignments"]):
        raise ValueError("an assignment shows an option that its question lacks")


def _store_systems(study: Study, document: Document, tasks: list[Task]) -> None:
    """The archive's scores serve this study alone, whatever the same systems give here."""
    uploaded = {}
    for row in document["answer_files"]:
        answers = Answers(row["name"], row["scores"], row["threshold"], row.get("reasons"))
        details = {"name": row["name"], "description": row["description"]}
        with suppress(Conflict):  # the name stands for other answers here
            uploaded[row["name"]] = add_answers(study.dataset, answers, **details)
    items = Item.objects.filter(pk__in=study.tasks.values("item")).in_bulk()
    made: dict[str, dict[str, Prediction]] = defaultdict(dict)
    for row in document["scores"]:
        item, found = items[tasks[row["item"]].item_id], Prediction.from_json(row["prediction"])
        if len(found.scores) != len(item.to_core().pairs()):
            raise ValueError(f"{found.scores} are not an item's scores")
        made[row["system"]][item_digest(item.key, item.content)] = found
    rows = document["systems"] if document["version"] > 1 else _first_systems(study, document)
    first: dict[str, Document] = {}
    for row in rows:
        first.setdefault(row["name"], row)
    for name, row in first.items():
        given = {k: value for k, value in row["settings"].items() if k in exports.SYSTEM_SETTINGS}
        if given.keys() & {"lambda", "alpha"}:
            Weights(lambda_=given["lambda"], alpha=given["alpha"])  # which checks them
        settings = given | {"scope": f"study {study.pk}", "name": name}
        own = find_or_make(row["kind"], row["network"], settings, title=row["title"])
        own.is_removed = own.is_uploaded  # so that it is offered to nobody
        predictions.store(own, made[name], explained=True)
        shown = {key: row[key] for key in ("name", "title", "threshold")}
        for system in filter(None, [uploaded.get(row["answer_file"]), own]):
            ShownSystem.objects.create(study=study, system=system, **shown)


def _first_systems(study: Study, document: Document) -> Iterator[Document]:
    """Version 1 only names its systems, which had the default weights."""
    weights, network = default_weights(study.dataset.kind), document["network"]
    titles = {name: known.title for name, known in system_classes().items()}
    titles |= {row["system"]: row["title"] for row in document["scores"]}
    for name in study.systems:
        yield {
            **{"name": name, "kind": name, "title": titles.get(name, name), "threshold": None},
            "answer_file": name,
            "network": network["digest"] if network else "unknown",
            "settings": {"lambda": weights.lambda_, "alpha": weights.alpha},
        }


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


def _made(model: type[M], row: Document, fields: Iterable[str], /, **links: object) -> M:
    absent = exports.SINCE_VERSION_3.get(model, set()) - row.keys()
    return model(**{name: row[name] for name in fields if name not in absent}, **links)
