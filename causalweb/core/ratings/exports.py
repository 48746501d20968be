"""Annotation tools' exports, made plain tables whose columns' roles are known."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from causalweb.core.ratings.wide import about_respondent, is_remark
from causalweb.core.tables import Table
from causalweb.core.tables.json_records import json_cell, json_text
from causalweb.core.tables.table import plain

# The plain table, and the columns that may play each role in it.
Export = tuple[Table, Mapping[str, Sequence[int]]]
Record = dict[str, Any]

OWN_FORMAT = "causalweb"

_NOT_COUNTED = {
    "counted": {"false"},
    "surplus": {"true"},
    "excluded": {"true"},
    "role": {"training", "check"},
    "status": {"replaced"},
}
_LABEL_STUDIO = (
    *("id", "annotator", "annotation_id", "created_at", "updated_at", "lead_time", "agreement"),
    *("reviews", "comments", "history"),
)
_QUALTRICS = (
    *("StartDate", "EndDate", "Status", "IPAddress", "Progress", "Duration (in seconds)"),
    *("Finished", "RecordedDate", "ResponseId", "RecipientLastName", "RecipientFirstName"),
    *("RecipientEmail", "ExternalReference", "LocationLatitude", "LocationLongitude"),
    *("DistributionChannel", "UserLanguage"),
)
# Qualtrics writes a response's type in words, or as its number.
_NOT_RESPONSES = {"survey preview", "survey test", "spam", "1", "2", "8", "9", "12", "17"}
_GOOGLE_FORMS = ("Timestamp", "Score", "Total score", "Email Address", "Username", "Name")


def recognise(table: Table, *, names_items: bool) -> Export:
    """A known tool's export as a plain table, with the candidates for its roles.

    `names_items` says that a column is titled as the item, which rules out a Google form.
    """
    if table.has("item", "judge", "label", "surplus", "excluded"):
        return _own(table)
    if table.has("id", "annotator", "annotation_id", "lead_time"):
        return _label_studio_rows(table)
    if table.has("id", "data", "annotations"):
        return _label_studio_tasks(table)
    if table.has("HITId", "WorkerId") and any(t.startswith("Answer.") for t in table.header):
        return _mturk(table)
    if _is_potato(table):
        return _potato(table)
    if any(plain(table.rows[0].cells[c]) == "responseid" for c in table.called("ResponseId")):
        return _qualtrics(table)
    if table.called("Timestamp") == [0] and not names_items:
        return _google_forms(table)
    return table, {}


def _own(table: Table) -> Export:
    """Our own export, without the rows that a history or release 0.1.0 has but does not count."""
    for title, values in _NOT_COUNTED.items():
        table = _without(table, "does not count in its study", title, values)
    table = _without(table, "“don't know”", "dont_know", {"true"})
    return _long(replace(table, format=OWN_FORMAT), "item", "judge", ["label"])


def _label_studio_rows(table: Table) -> Export:
    """Label Studio's CSV and JSON-MIN, which do not say which columns are answers."""
    records = (
        (line, {title: _control_value(json_cell(cell)) for title, cell in cells.items()})
        for line, cells in _records(table)
    )
    table = table.remade("Label Studio", records)
    own, tasks = table.called(*_LABEL_STUDIO), table.cells(table.column("id"))
    answered: list[str] = []
    shown: list[str] = []
    for column, title in enumerate(table.header):
        given = [pair for pair in zip(tasks, table.cells(column), strict=True) if pair[1]]
        in_tasks = len({task for task, _ in given})
        # What was shown is the same within a task, and a label recurs from task to task.
        if column not in own and len({cell for _, cell in given}) < len(set(given)):
            (answered if len(set(given)) > in_tasks else shown).append(title)
    return _long(table, "id", "annotator", _questions(answered) or shown)


def _label_studio_tasks(table: Table) -> Export:
    controls: dict[str, None] = {}

    def records() -> Iterator[tuple[int, dict[str, str]]]:
        for line, task in _records(table):
            data = _as_record(json_cell(task["data"]))
            for annotation in _as_records(json_cell(task["annotations"])):
                who = annotation.get("completed_by")
                answers = {
                    str(result.get("from_name")): _control_value(result.get("value"))
                    for result in _as_records(annotation.get("result"))
                    if result.get("type") in ("choices", "rating", "number", "taxonomy")
                }
                controls.update(dict.fromkeys(answers))
                record = {
                    "id": task["id"],
                    "annotator": who.get("email", who.get("id")) if isinstance(who, dict) else who,
                    **answers,
                    **{f"data.{key}": value for key, value in data.items()},
                    "was_cancelled": bool(annotation.get("was_cancelled")),
                }
                yield line, {title: json_text(value) for title, value in record.items()}

    table = table.remade("Label Studio", records())
    table = _without(table, "skipped by its annotator", "was_cancelled", {"true"})
    return _long(table, "id", "annotator", controls)


def _control_value(value: object) -> str:
    """A control's answer, which is wrapped unless it is a single choice."""
    match value:
        case {"choices": list(options)} | {"taxonomy": list(options)}:
            return ", ".join(sorted(map(json_text, options)))
        case {"rating": number} | {"number": number}:
            return json_text(number)
        case [dict(only)] if only.keys() & {"choices", "taxonomy", "rating", "number"}:
            return _control_value(only)
    return json_text(value)


def _mturk(table: Table) -> Export:
    """MTurk's results. Its forms give a column to each option, or one JSON cell to all answers."""
    table = _without(table, "rejected on MTurk", "AssignmentStatus", {"rejected"})
    marks = table.called("Reject")  # the requester's own, in a file that is yet to be sent back
    table = table.without("rejected on MTurk", lambda cells: any(cells[c] for c in marks))
    records = []
    for line, cells in _records(table):
        for answers in _as_records(json_cell(cells.pop("Answer.taskAnswers", ""))):
            cells |= _flattened(answers, "Answer.")
        records.append((line, cells))
    table = table.remade("MTurk", records)
    options = {
        title: (question, option)
        for column, title in enumerate(table.header)
        for question, _, option in [title.rpartition(".")]
        if question.startswith("Answer.")
        and set(map(str.casefold, table.cells(column))) <= {"true", "false", ""}
    }
    # Radio buttons that each have a name of their own look like as many tick boxes.
    boxes = [title for title, (_, option) in options.items() if option == "on"]
    ticks = ([row[title].casefold() for title in boxes].count("true") for _, row in _records(table))
    if len(boxes) > 1 and set(ticks) == {1}:
        options |= {title: ("Answer.choice", title.split(".")[1]) for title in boxes}
    table = _with_questions(table, options)
    return _long(table, "HITId", "WorkerId", [t for t in table.header if t.startswith("Answer.")])


def _is_potato(table: Table) -> bool:
    has_options = any(re.search(r"\w(:::|\.)\w", title) for title in table.header)
    if table.has("instance_id") and table.called("user", "user_id"):
        return has_options or table.has("labels", "spans")
    return table.has("id", "label_annotations")


def _potato(table: Table) -> Export:
    """A column for each option: `question:::option`, or `question.option` since version 2."""
    records = []
    for line, cells in _records(table):
        for title in ("labels", "label_annotations"):
            cells |= _flattened(_as_record(json_cell(cells.pop(title, ""))), mark=":::")
        records.append((line, cells))
    table = table.remade("Potato", records)
    mark = ":::" if any(":::" in title for title in table.header) else "."
    options = {
        title: (question, option.removeprefix("scale_"))
        for title in table.header
        for question, _, option in [title.partition(mark)]
        if option and question != "span_annotation" and option != "_spans"
    }
    table = _with_questions(table, options)
    item = "instance_id" if table.has("instance_id") else "id"
    judge = "user" if table.has("user") else "user_id"
    return _long(table, item, judge, dict.fromkeys(question for question, _ in options.values()))


def _with_questions(table: Table, options: Mapping[str, tuple[str, str]]) -> Table:
    """One column for each question, in place of one for each of its options.

    A text box or a slider is an option too, whose cell is the answer: it is known by its many
    values. Where a question has one option alone, leaving it unticked is an answer.
    """
    marks = {t: {c.casefold() for c in table.cells(table.column(t))} for t in options}
    is_box = {title: len(marks[title] - {"", "true", "false", "on"}) > 1 for title in options}
    offered = Counter(question for question, _ in options.values())

    def folded(cells: Mapping[str, str]) -> dict[str, str]:
        picked: dict[str, list[str]] = defaultdict(list)
        for title, (question, option) in options.items():
            is_picked = cells[title].casefold() not in ("", "false")
            if offered[question] == 1 and not is_box[title]:
                picked[question] = ["ticked" if is_picked else "unticked"]
            else:
                picked[question] += [cells[title] if is_box[title] else option] * is_picked
        rest = {title: cell for title, cell in cells.items() if title not in options}
        return rest | {q: rest.get(q) or ", ".join(sorted(picked[q])) for q in picked}

    return table.remade(table.format, ((line, folded(cells)) for line, cells in _records(table)))


def _qualtrics(table: Table) -> Export:
    """A Qualtrics export. Under its header stand the questions' texts and, in CSV, their ids."""
    ids = table.column("ResponseId")
    is_heading = re.compile(r"response ?id|\{.*ImportId.*", re.IGNORECASE).fullmatch
    import_ids = next((row.cells for row in table.rows[:2] if "ImportId" in row.cells[ids]), None)
    items = [
        column
        for column, title in enumerate(table.header)
        if column not in table.called(*_QUALTRICS)
        and not title.endswith("_TEXT")
        and (not import_ids or re.search(r'QID\d+(#\d+)?(_\d+)*"', import_ids[column]))
    ]
    rows = tuple(row for row in table.rows if not is_heading(row.cells[ids]))
    # Q1 does not show that it asks for consent.
    personal = about_respondent([table.rows[0].cells[column] for column in items])
    header = tuple(
        f"{title}: {text}" if text in personal else title
        for title, text in zip(table.header, table.rows[0].cells, strict=True)
    )
    table = replace(table, header=header, rows=rows, format="Qualtrics")
    table = _without(table, "a preview, a test or spam", "Status", _NOT_RESPONSES)
    return table, {"judge": [ids], "items": items}


def _google_forms(table: Table) -> Export:
    """A Google Forms export. If the form asks for no name, each row is a judge."""
    judges = table.called("Email Address", "Username") or table.called("Name")
    items = [
        column
        for column, title in enumerate(table.header)
        if column not in table.called(*_GOOGLE_FORMS)
        and not title.endswith(("[Score]", "[Feedback]"))
    ]
    return replace(table, format="Google Forms"), {"judge": judges, "items": items}


def _long(table: Table, item: str, judge: str, questions: Iterable[str]) -> Export:
    labels = [table.column(title) for title in _questions(questions)]
    return table, {"item": table.called(item), "judge": table.called(judge), "label": labels}


def _questions(titles: Iterable[str]) -> list[str]:
    return [title for title in titles if not is_remark(title)]


def _without(table: Table, reason: str, title: str, values: set[str]) -> Table:
    columns = table.called(title)
    return table.without(reason, lambda cells: any(cells[c].casefold() in values for c in columns))


def _records(table: Table) -> Iterator[tuple[int, dict[str, str]]]:
    return ((line, dict(zip(table.titles, cells, strict=True))) for line, cells in table.rows)


def _flattened(record: Record, prefix: str = "", *, mark: str = ".") -> dict[str, str]:
    cells: dict[str, str] = {}
    for key, value in record.items():
        inner = value.items() if isinstance(value, dict) else [("", value)]
        cells |= {f"{prefix}{key}{option and mark}{option}": json_text(v) for option, v in inner}
    return cells


def _as_record(value: object) -> Record:
    return value if isinstance(value, dict) else {}


def _as_records(value: object) -> list[Record]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []
