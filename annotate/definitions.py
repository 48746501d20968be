"""Questions as a researcher writes them: in a file, through the API or in the builder.

A definition is a question's name, type and prompt, with its settings beside them.
"""

import hashlib
import json
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from annotate.builtin_questions import Fields
from annotate.models import Question
from annotate.questions import as_number, parts_quoted, types
from annotate.questions.scale import MAX_POINTS, Scale
from annotate.questions.single import Single
from causalweb.core import files
from causalweb.core.errors import InputError, about, listed, located, quoted
from causalweb.web.parameters import Invalid, parse

FORMAT, VERSION = "causalweb-questions", 1
MAX_QUESTIONS = 30
MAX_OPTIONS = 30
MAX_FILE_LENGTH = 1_000_000
# Settings of the findings that only a single choice can act on.
OF_A_SINGLE = ("unknown", "disputes_gold", "expects_expert", "groups")

_TOO_LONG = {"max_length": "This passes the limit of {max_length} characters."}


class UnsoundQuestion(InputError):
    """`problems` are by the key of the definition at fault, or "" where no one key is."""

    def __init__(self, error: InputError, position: int) -> None:
        super().__init__(f"Question {position + 1}: {error}")
        self.position = position
        self.problems = error.messages if isinstance(error, Invalid) else {error.field: str(error)}


class _Definition(serializers.Serializer):
    """Refuses a key that it does not know, which is more likely a slip than a remark."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, dict):
            data = {key.strip().lower(): value for key, value in data.items() if value is not None}
            for key in sorted(data.keys() - self.fields.keys()):
                close = listed(get_close_matches(key, self.fields), last="or")
                advice = f"Did you mean {close}?" if close else "Leave it out."
                problem = f"{quoted(key)} is no setting. {advice}"
                raise serializers.ValidationError({"non_field_errors": [problem]})
        return super().to_internal_value(data)


def _text(max_length: int) -> serializers.CharField:
    return serializers.CharField(
        required=False, allow_blank=True, max_length=max_length, error_messages=_TOO_LONG
    )


class AnswerOptionSerializer(_Definition):
    """An option. Text or a number in its place is both its value and its text."""

    value = serializers.CharField(required=False, max_length=500, error_messages=_TOO_LONG)
    text = _text(500)
    key = serializers.RegexField("^[adegjklmnopqtuvwxyz]$", required=False, help_text="A letter.")
    cause = _text(500)
    effect = _text(500)
    label = _text(500)  # type: ignore[assignment]
    side = serializers.ChoiceField(["", "necessary", "sufficient"], required=False)

    def to_internal_value(self, data: Any) -> Any:
        return super().to_internal_value(data if isinstance(data, dict) else {"text": data})


class ConditionSerializer(_Definition):
    question = serializers.CharField(help_text="The name of an earlier one.")
    answers = serializers.ListField(child=serializers.CharField(), required=False)
    min = serializers.FloatField(required=False)
    max = serializers.FloatField(required=False)


@extend_schema_field(OpenApiTypes.STR)
class _TypeField(serializers.CharField):
    def to_internal_value(self, data: Any) -> str:
        if (name := super().to_internal_value(data).lower()) not in askable_types():
            known = listed(askable_types(), last="or")
            raise serializers.ValidationError(f"{quoted(name)} is none of {known}.")
        return name


class QuestionSerializer(_Definition):
    name = serializers.SlugField(
        max_length=50, error_messages={"invalid": "Use a to z, digits, _ and -, with no spaces."}
    )
    type = _TypeField(help_text="single, multiple, scale, slider, text or span")
    prompt = serializers.CharField(
        max_length=2000,
        help_text="It may quote {premise} and so on.",
        error_messages={"blank": "Write what it asks."},
    )
    required = serializers.BooleanField(required=False)  # type: ignore[assignment]
    depends_on = ConditionSerializer(required=False)
    options = serializers.ListField(
        child=AnswerOptionSerializer(),
        required=False,
        max_length=MAX_OPTIONS,
        error_messages={"max_length": "Give at most {max_length} options."},
    )
    min = serializers.FloatField(required=False)
    max = serializers.FloatField(required=False)
    step = serializers.FloatField(required=False)
    low = _text(200)
    high = _text(200)
    unknown = serializers.CharField(required=False)
    graded = serializers.BooleanField(required=False)
    shuffled = serializers.BooleanField(required=False)
    on_request = serializers.BooleanField(required=False)
    disputes_gold = serializers.BooleanField(required=False)
    expects_expert = serializers.BooleanField(required=False)
    groups = serializers.ListField(child=serializers.CharField(), required=False)


def askable_types() -> dict[str, str]:
    """The title of each type that a judge can be asked, by its name."""
    return {name: scheme.title for name, scheme in types().items() if scheme.widget}


def definition_of(question: Question) -> dict[str, Any]:
    return {n: getattr(question, n) for n in ("name", "type", "prompt")} | question.settings


def as_file(questions: Iterable[Question]) -> bytes:
    document = {"format": FORMAT, "version": VERSION, "questions": [*map(definition_of, questions)]}
    return json.dumps(document, ensure_ascii=False, indent=2).encode()


def mark(questions: Iterable[Question]) -> str:
    """Tells these questions from any others, so that a form can say which it set out from."""
    return hashlib.sha256(as_file(questions)).hexdigest()


def read_questions(path: Path) -> list[Fields]:
    """From a JSON list of definitions, or from what `as_file` wrote."""
    with files.open_text(path) as stream:
        text = stream.read(MAX_FILE_LENGTH + 1)
    if len(text) > MAX_FILE_LENGTH:
        raise InputError(f"passes the limit of {MAX_FILE_LENGTH:,} characters.", path=path)
    files.check_text(text, path, 1)
    try:
        document = json.loads(text)
    except (ValueError, RecursionError) as error:
        problem = f"this is not JSON ({getattr(error, 'msg', 'it is too deep or too long')})."
        raise InputError(problem, path=path, line=getattr(error, "lineno", None)) from error
    with located(path):
        if isinstance(document, dict) and "questions" in document:
            if document.get("version", VERSION) != VERSION:
                raise InputError("a later release wrote it. Upgrade causalweb to read it.")
            document = document["questions"]
        return defined(document)


def defined(definitions: object) -> list[Fields]:
    """The fields of a `Question` row for each. `rules` checks that they are sound together."""
    if not (isinstance(definitions, list) and 0 < len(definitions) <= MAX_QUESTIONS):
        raise InputError(f"Give a list of 1 to {MAX_QUESTIONS} questions, in [ and ].")
    found = []
    for position, definition in enumerate(definitions):
        with about_question(position):
            if not isinstance(definition, dict):
                raise InputError("It must be an object with a name, a type and a prompt.")
            found.append(_fields(parse(QuestionSerializer, definition)))
    return found


@contextmanager
def about_question(position: int) -> Iterator[None]:
    """Says which question an error is about."""
    try:
        yield
    except InputError as error:
        raise UnsoundQuestion(error, position) from None


def _fields(settings: dict[str, Any]) -> Fields:
    row = {name: settings.pop(name) for name in ("name", "type", "prompt")}
    row["prompt"] = row["prompt"].replace("\r\n", "\n")  # as a browser sends a new line
    scheme = types()[row["type"]]
    with about("options"):
        if scheme is Scale:
            ends = {name: settings.pop(name, None) for name in ("min", "max", "low", "high")}
            settings["options"] = _points(settings.get("options", []), ends)
        for option in settings.get("options", ()):
            if not option.setdefault("value", option.get("text", "")):
                raise InputError("Each option needs a value or a text, and one has neither.")
            if parts_quoted(option["value"]) and not option.get("text"):
                option["text"] = option["value"]  # only a text is filled in
        _check_distinct(settings.get("options", ()))
    taken = {field.name for field in fields(scheme)} - set(() if scheme is Single else OF_A_SINGLE)
    if unknown := settings.keys() - taken:
        raise InputError(f"A question of type {row['type']} takes no {min(unknown)}.")
    if lacking := [name for name in scheme.needs if name not in settings]:
        raise InputError(f"A question of type {row['type']} needs {' and '.join(lacking)}.")
    for holder in (settings, settings.get("depends_on", {})):
        for name in holder.keys() & {"min", "max", "step"}:
            with about(name if holder is settings else "depends_on"):
                holder[name] = _plain(holder[name])
    return row | {"settings": settings}


def _check_distinct(options: Iterable[Mapping[str, str]]) -> None:
    """A table of ratings is read without regard to case or spacing, and so is an export."""
    values = [" ".join(option["value"].casefold().split()) for option in options]
    if twice := [value for value in values if values.count(value) > 1]:
        raise InputError(f"Two of its options have the same value, {quoted(twice[0])}.")


def _points(options: list[dict[str, str]], ends: Mapping[str, Any]) -> list[dict[str, str]]:
    """A scale's points. Those that have only a label are numbered on from the one before."""
    first, last = _plain(1 if ends["min"] is None else ends["min"]), ends["max"]
    if not options:
        if last is None or not 0 < _plain(last) - first < MAX_POINTS:
            raise InputError(
                f"A scale needs its options, or a min and a max with 2 to {MAX_POINTS} points "
                "from one to the other. For more, use a slider."
            )
        options = [{} for _ in range(int(last - first) + 1)]
    points, number = [], first
    for option in options:
        if "value" not in option and as_number(option.get("text")) is not None:
            option["value"] = option.pop("text")
        if (given := as_number(option.get("value", number))) is None:
            raise InputError(f"A point's value is {quoted(option['value'])}, but must be a number.")
        points.append(option | {"value": f"{given:f}"})
        number = int(given) + 1
    for point, end, label in ((points[0], "min", "low"), (points[-1], "max", "high")):
        if ends[end] is not None and float(point["value"]) != ends[end]:
            raise InputError(
                f"Its {end} is {ends[end]:g}, but its options end at {point['value']}. To label "
                "only the ends, give low and high in place of options."
            )
        if ends[label]:
            point["text"] = ends[label]
    return points


def _plain(number: float) -> float:
    """5 for 5.0, as it would be written."""
    if as_number(number) is None:
        raise InputError(f"{number:g} is not a number of up to 9 digits.")
    return int(number) if number == int(number) else number
