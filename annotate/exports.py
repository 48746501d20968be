"""A study as tables, and as an archive. Both know judges by their pseudonyms alone.

Columns may be added in later releases, but none is renamed or removed.
"""

import json
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict
from datetime import datetime
from itertools import compress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO, Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile

from django.db.models import F, Model, QuerySet
from django.http import FileResponse

from annotate import pool, queries, rules, scores
from annotate.cards import data_card
from annotate.models import Adjudication, Assignment, Judge, Judgment, Question, ShownSystem, Study
from annotate.questions import Scheme
from causalweb import __version__
from causalweb.core import files
from causalweb.core.errors import InputError
from causalweb.core.tables import ENDINGS, write_table
from causalweb.datasets.models import Dataset, Details, Item
from causalweb.datasets.queries import core_items
from causalweb.systems.models import System
from causalweb.systems.predictions import predictions
from causalweb.systems.queries import uploads
from causalweb.web.downloads import table_download

FORMAT, VERSION, DOCUMENT = "causalweb-study", 3, "study.json"
_JUDGMENTS, _PUBLIC = "judgments.csv", "public.zip"

# The fields of each model that an archive holds. `actions.imports` reads them back.
STUDY = (
    *("slug", "created_at", "preset"),
    *(name for name in rules.SETTINGS if name not in ("network", "gold_dataset")),
)
QUESTION = ("name", "type", "prompt", "settings")
JUDGE = (
    *("number", "is_expert", "joined_at", "consented_at", "saw_scores_at", "finished_at"),
    *("excluded", "exclusion_reason", "served", "answered", "checked", "cursor"),
    *("is_model", "unblinded_at", "outcome"),
)
ASSIGNMENT = ("number", "order", "status", "served_at", "comes_back", "flagged", "comment")
JUDGMENT = (
    *("revision", "is_current", "answer", "details"),
    *("blind", "surplus", "seconds", "created_at", "via"),
)
ADJUDICATION = ("revision", "is_current", "answer", "note", "settled_by", "settled_at")
# Those that versions 1 and 2 lack, and that then have their defaults.
SINCE_VERSION_3: dict[type[Model], set[str]] = {
    Study: {"max_judges", *rules.ENDINGS} - {"completion_code"},
    Judge: {"is_model", "unblinded_at", "outcome"},
    Assignment: {"comes_back"},
    Judgment: {"via"},
    Adjudication: {"revision", "is_current"},
}
# What another installation needs to score more items. It uses the models that it is set up with.
SYSTEM_SETTINGS = ("lambda", "alpha", "seed", "drop_shared")


_OF_JUDGMENT = ["label", "blind", "seconds", "answered_at", "revision", "surplus"]
_OF_ASSIGNMENT = ["position_shown", "order_shown", "flagged", "comment"]
_OF_THE_REST = ["excluded", "consented_at", "gold", "dataset", "content", "via"]
_OF_HISTORY = ["role", "status", "is_expert", "is_model", "counted"]
_TAKEN = {"item", "judge", "dont_know", *_OF_JUDGMENT, *_OF_ASSIGNMENT, *_OF_THE_REST, *_OF_HISTORY}
_NOT_PUBLIC = {"gold", "comment", "flagged", "consented_at", "answered_at"}

Cells = list[object]


class ExportTable(NamedTuple):
    header: list[str]
    rows: Iterable[Cells]


class _JudgmentRows:
    """Makes the rows that the long table and the history share.

    Tasks, judges and assignments are each read once, and not again with every judgment.
    """

    def __init__(self, study: Study) -> None:
        self._study, self._details = study, study.follow_ups
        if self._details or not study.preset:  # beside `label`, under the name that it was given
            self._details = [study.question] * study.can_be_judged + self._details
        self.tasks = {task.pk: task for task in study.tasks.select_related("item")}
        self.judges = {judge.pk: judge for judge in study.judges.all()}
        self._served = {(each.task_id, each.judge_id): each for each in study.assignments.all()}
        own = map(column_of, self._details)
        self.header = ["item", "judge", *_OF_JUDGMENT, *own, *_OF_ASSIGNMENT, *_OF_THE_REST]

    def row(self, task_id: int, judge_id: int, given: Judgment | None, label: object) -> Cells:
        study, item, judge = self._study, self.tasks[task_id].item, self.judges[judge_id]
        answer: Cells = [None] * (len(_OF_JUDGMENT) + len(self._details))
        if given:
            answer = [label, given.blind, given.seconds, given.created_at, given.revision]
            answer += [given.surplus, *(_detail(given, question) for question in self._details)]
        shown: Cells = [None] * len(_OF_ASSIGNMENT)
        if served := self._served.get((task_id, judge_id)):
            shown = [served.number, _in_a_cell(served.order), served.flagged, served.comment]
        about = [judge.excluded, judge.consented_at, item.label, _source(study, item), item.content]
        return [item.key, judge.pseudonym, *answer, *shown, *about, (given and given.via) or None]


def column_of(question: Question) -> str:
    """Its name, unless a column of every export has that."""
    return f"question.{question.name}" if question.name.lower() in _TAKEN else question.name


def long_table(study: Study) -> ExportTable:
    """A row for each judgment that counts. "Don't know" is a missing answer, as in the findings."""
    table, scheme = _JudgmentRows(study), study.question.scheme

    def rows() -> Iterator[Cells]:
        for each in _in_order(queries.counted_judgments(study)):
            row = table.row(each.task_id, each.judge_id, each, _label(scheme, each.answer))
            yield [*row, each.answer == scheme.unknown] if scheme.unknown else row

    return ExportTable([*table.header, "dont_know"] if scheme.unknown else table.header, rows())


def wide_table(study: Study, question: str = "") -> ExportTable:
    """A row for each item, with one question's labels by judge, and any expert's apart."""
    people = study.judges.filter(excluded=False, is_model=False)
    judges = list(people.order_by("is_expert", "number"))
    columns = {judge.pk: column for column, judge in enumerate(judges, 1)}
    asked, answers = queries.get_question(study, question), defaultdict(list)
    counted = Judgment.objects.filter(queries.COUNTS, task__study=study)
    for task, judge, first, details in counted.values_list("task", "judge", "answer", "details"):
        if answer := details.get(asked.name) if asked.position else first:
            answers[task].append((columns[judge], _label(asked.scheme, answer)))

    def rows() -> Iterator[Cells]:
        tasks = queries.item_tasks(study).order_by("item__position")
        for task, key, gold in tasks.values_list("pk", "item__key", "item__label"):
            row: Cells = [key, *[None] * len(judges), gold, study.dataset.name]
            for column, label in answers[task]:
                row[column] = label
            yield row

    titles = ("gold_expert" if j.is_expert else f"judge {j.pseudonym}" for j in judges)
    return ExportTable(["item", *titles, "gold", "dataset"], rows())


def history_table(study: Study) -> ExportTable:
    """All that was put to a judge. The rows that are `counted` are those of `long_table`."""
    table, scheme = _JudgmentRows(study), study.question.scheme
    counted = set(queries.counted_judgments(study).values_list("pk", flat=True))

    def row(task: int, judge: int, given: Judgment | None, status: str) -> Cells:
        cells = table.row(task, judge, given, given and scheme.cell(given.answer))
        who = table.judges[judge]
        cells += [table.tasks[task].role, status, who.is_expert, who.is_model]
        cells.append(given is not None and given.pk in counted)
        if scheme.unknown:
            cells.append(given is not None and given.answer == scheme.unknown)
        return cells

    def rows() -> Iterator[Cells]:
        for each in _in_order(Judgment.objects.filter(task__study=study)):
            status = "answered" if each.is_current else "replaced"
            yield row(each.task_id, each.judge_id, each, status)
        unanswered = study.assignments.exclude(status=Assignment.Status.ANSWERED)
        for left in unanswered.order_by("judge__number", "number"):
            yield row(left.task_id, left.judge_id, None, left.status)

    header = [*table.header, *_OF_HISTORY]
    return ExportTable([*header, "dont_know"] if scheme.unknown else header, rows())


def notes_table(study: Study) -> ExportTable:
    """A row for each item, of any role, that a judge skipped, flagged or commented on."""
    noted = study.assignments.filter(queries.NOTED).select_related("judge", "task__item")
    rows: Iterator[Cells] = (
        [
            *(each.task.item.key, each.judge.pseudonym, each.task.role, each.status),
            *(each.flagged, each.comment, _source(study, each.task.item), each.task.item.content),
        ]
        for each in noted.order_by("task__role", "task__item__position", "judge__number")
    )
    return ExportTable(
        ["item", "judge", "role", "status", "flagged", "comment", "dataset", "content"], rows
    )


def judges_table(study: Study) -> ExportTable:
    """A row for each judge, with the time of their consent and the reason for any exclusion."""
    times = ["joined_at", "consented_at", "saw_scores_at", "unblinded_at", "finished_at"]
    own = [
        "answered",
        "checked",
        *times,
        "outcome",
        "is_expert",
        "is_model",
        "excluded",
        "exclusion_reason",
    ]
    figures = ["skipped", "failed_checks", "median_seconds"]
    rows: Iterator[Cells] = (
        [
            row.judge.pseudonym,
            *(getattr(row.judge, name) for name in own),
            *(getattr(row, name) for name in figures),
            study.dataset.name,
        ]
        for row in queries.by_judge(list(study.judges.all()))
    )
    return ExportTable(["judge", *own, *figures, "dataset"], rows)


TABLES: dict[str, Callable[[Study], ExportTable]] = {
    "long": long_table,
    "wide": wide_table,
    "history": history_table,
    "notes": notes_table,
    "judges": judges_table,
}
# What follows export/ in the address of a download.
FILE_PATTERN = rf"(?P<name>(?:archive|public)\.zip|(?:{'|'.join(TABLES)})\.(?:csv|tsv|xlsx|jsonl))"


def save(
    study: Study, path: Path, *, table: str = "long", question: str = "", public: bool = False
) -> None:
    """Write the table in the format that the path's ending names, or with .zip the archive."""
    if (ending := files.ending(path)) not in (*ENDINGS, ".zip"):
        problem = f"end its name with {', '.join(ENDINGS)}, or with .zip for the whole study."
        raise InputError(problem, path=path)
    if public and ending != ".zip":
        raise InputError("end its name with .zip, since it holds a card and a table.", path=path)
    with files.write_bytes(path) as stream, pool.snapshot():
        if public:
            _write_public(study, stream)
        elif ending == ".zip":
            _write_archive(study, stream)
        else:
            write_table(stream, *_table(study, table, question), ending)


@pool.snapshot()
def download(study: Study, name: str, question: str = "") -> FileResponse:
    filename, table = "-".join(filter(None, [study.slug, question, name])), name.partition(".")[0]
    if table in TABLES:
        return table_download(filename, *_table(study, table, question))
    content = TemporaryFile()  # noqa: SIM115 (the response closes it)
    (_write_public if name == _PUBLIC else _write_archive)(study, content)
    content.seek(0)
    return FileResponse(content, as_attachment=True, filename=filename)


def _table(study: Study, name: str, question: str) -> ExportTable:
    if question and name != "wide":
        raise InputError(f"Only the table wide is about one question. {name} needs none.")
    return wide_table(study, question) if question else TABLES[name](study)


def _write_archive(study: Study, stream: IO[bytes]) -> None:
    """With the long table, for whoever opens the archive without causalweb."""
    with ZipFile(stream, "w", ZIP_DEFLATED) as archive:
        archive.writestr(DOCUMENT, json.dumps(_document(study), default=datetime.isoformat))
        with archive.open(_JUDGMENTS, "w") as table:
            write_table(table, *long_table(study), ".csv")


def _write_public(study: Study, stream: IO[bytes]) -> None:
    """A data card, and the long table without gold labels or what judges left beside answers."""
    header, rows = long_table(study)
    is_public = [title not in _NOT_PUBLIC for title in header]
    public = (list(compress(row, is_public)) for row in rows)
    with ZipFile(stream, "w", ZIP_DEFLATED) as archive:
        archive.writestr("README.md", data_card(study, _JUDGMENTS))
        with archive.open(_JUDGMENTS, "w") as table:
            write_table(table, list(compress(header, is_public)), public, ".csv")


def _document(study: Study) -> dict[str, Any]:
    """Rows name a task by its place in `tasks`, and a judge by their number."""
    tasks = list(
        study.tasks.order_by("role", "position").values_list("pk", "item", "role", "item__key")
    )
    places = {
        "task": {task[0]: place for place, task in enumerate(tasks)},
        "judge": dict(study.judges.values_list("pk", "number")),
    }

    def rows(found: QuerySet, fields: Iterable[str], *links: str) -> list[dict[str, Any]]:
        return [
            row | {link: places[link][row[link]] for link in links}
            for row in found.order_by("pk").values(*links, *fields)
        ]

    settled = Adjudication.objects.filter(task__study=study).annotate(about=F("question__name"))
    used = [shown.system for shown in study.shown_systems]
    files = [system for system in uploads(study.dataset) if system in used]
    network, gold = study.network, study.gold_dataset
    return {
        "format": FORMAT,
        "version": VERSION,
        "written_by": f"causalweb {__version__}",
        "study": {name: getattr(study, name) for name in STUDY},
        "questions": [{name: getattr(q, name) for name in QUESTION} for q in study.questions],
        "network": network and {"name": network.name, "digest": network.digest},
        "dataset": _dataset(study.dataset),
        "gold_dataset": gold and _dataset(gold),
        "systems": [_system(shown, files) for shown in study.shown_systems],
        "answer_files": [_answer_file(system, study.dataset) for system in files],
        "tasks": [{"role": role, "key": key} for _, _, role, key in tasks],
        "judges": rows(study.judges.all(), JUDGE),
        "assignments": rows(study.assignments.all(), ASSIGNMENT, "task", "judge"),
        "judgments": rows(Judgment.objects.filter(task__study=study), JUDGMENT, "task", "judge"),
        "adjudications": rows(settled, (*ADJUDICATION, "about"), "task"),
        "scores": list(_scores(study, [task[1] for task in tasks])),
    }


def _scores(study: Study, item_ids: list[int]) -> Iterator[dict[str, Any]]:
    """Every judged item's scores go in, since another installation may not have the network."""
    items = Item.objects.filter(pk__in=study.tasks.values("item")).in_bulk()
    judged = set(queries.current_judgments(study).values_list("task__item", flat=True))
    for make in (True, False):
        places = [place for place, pk in enumerate(item_ids) if (pk in judged) == make]
        asked = [items[item_ids[place]].to_core() for place in places]
        found = scores.scores_of(study, asked, make=make, keep=False)
        for place, own in zip(places, found, strict=True):
            for name, (_, prediction) in own.items():
                yield {"item": place, "system": name, "prediction": asdict(prediction)}


def _system(shown: ShownSystem, files: list[System]) -> dict[str, Any]:
    settings = shown.system.settings
    return {
        **{name: getattr(shown, name) for name in ("name", "title", "threshold")},
        "kind": shown.system.kind,
        "answer_file": shown.system.name if shown.system in files else None,
        "network": shown.system.network_digest,
        "settings": {name: settings[name] for name in SYSTEM_SETTINGS if name in settings},
    }


def _answer_file(system: System, dataset: Dataset) -> dict[str, Any]:
    items = list(core_items(dataset.items.all()))
    found = predictions(system, items, explained=True)
    notes = (max((why.note for why in each.explanations), default="") for each in found)
    return {
        "name": system.name,
        "description": system.description,
        "scores": {item.key: each.scores for item, each in zip(items, found, strict=True)},
        "threshold": found[0].threshold,
        "reasons": {item.key: note for item, note in zip(items, notes, strict=True) if note},
    }


def _dataset(dataset: Dataset) -> dict[str, Any]:
    return {
        "name": dataset.name,
        "details": {name: getattr(dataset, name) for name in Details.__annotations__},
        "items": [item.to_json() for item in core_items(dataset.items.all())],
    }


def _source(study: Study, item: Item) -> str:
    return str(study.dataset if item.dataset_id == study.dataset_id else study.gold_dataset)


def _in_a_cell(order: list[str]) -> object:
    """With spaces between the values, unless a value has one."""
    spaced = " ".join(order)
    return spaced if spaced.split() == order else order


def _label(scheme: Scheme, answer: str) -> object:
    return None if answer == scheme.unknown else scheme.cell(answer)


def _detail(judgment: Judgment, question: Question) -> object:
    answer = judgment.details.get(question.name) if question.position else judgment.answer
    return None if answer is None else question.scheme.cell(answer)


def _in_order(judgments: QuerySet[Judgment]) -> Iterator[Judgment]:
    order = "task__role", "task__item__position", "judge__number", "revision"
    return judgments.order_by(*order).iterator()
