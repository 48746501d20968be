"""The form in which questions are built: a row of fields for each, which becomes a definition."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Self, cast

from django import forms
from django.http import QueryDict
from django.utils.functional import cached_property

from annotate.builtin_questions import Fields
from annotate.definitions import (
    MAX_QUESTIONS,
    OF_A_SINGLE,
    UnsoundQuestion,
    about_question,
    askable_types,
    defined,
    definition_of,
)
from annotate.models import Question
from annotate.questions import decoded, is_blank
from causalweb.core.errors import InputError
from causalweb.web.parameters import Invalid

Values = dict[str, Any]

_BLANK = {"type": "single", "required": True, "min": 0, "max": 100, "step": 1}
_WITH_OPTIONS = ("single", "multiple", "scale")
_OF_A_SLIDER = ("min", "max", "step", "low", "high")
_EQUALS = " = "


def _number(label: str) -> forms.Field:
    return forms.CharField(label=label, widget=forms.NumberInput({"step": "any"}))


class QuestionForm(forms.Form):
    """It only shows and reads the fields. `definitions` checks them, as it does a file."""

    prompt = forms.CharField(widget=forms.Textarea({"rows": 2}), max_length=2000)
    type = forms.ChoiceField(label="Answered by", choices=lambda: askable_types().items())
    name = forms.CharField(label="Column in exports", max_length=50)
    options = forms.CharField(
        widget=forms.Textarea({"rows": 3}),
        help_text="One a line. To export something shorter, write: value = text.",
    )
    min, max, step = _number("From"), _number("To"), _number("Step")
    low = forms.CharField(label="The low end means", max_length=200)
    high = forms.CharField(label="The high end means", max_length=200)
    required = forms.BooleanField()
    on_request = forms.BooleanField(label="Only if ticked under “Also ask”, in the settings")
    shuffled = forms.BooleanField(label="Its options may be shuffled")
    graded = forms.BooleanField(label="Gold labels and systems answer this very question")
    after = forms.ChoiceField(label="Ask it")
    answers = forms.MultipleChoiceField(label="If that is", widget=forms.CheckboxSelectMultiple)
    after_min, after_max = _number("If that is at least"), _number("And at most")
    kept = forms.CharField(widget=forms.HiddenInput)
    offered = forms.CharField(widget=forms.HiddenInput)
    typed = forms.CharField(widget=forms.HiddenInput)  # builder.js sets it in a row that is edited

    def __init__(self, key: str, data: QueryDict | None = None, **arguments: Any) -> None:
        super().__init__(
            data, prefix=f"q{key}", label_suffix="", use_required_attribute=False, **arguments
        )


@dataclass(frozen=True)
class BuilderRow:
    """`is_outdated` says that the page offers other conditions than the earlier rows now allow."""

    key: str
    form: QuestionForm
    parent_type: str
    is_outdated: bool


@dataclass
class Builder:
    """The rows' values in order, each under a key that stays with it when it moves."""

    values: dict[str, Values]

    @classmethod
    def of(cls, questions: list[Question]) -> Self:
        keys = {question.name: str(question.position) for question in questions}
        rows = {keys[q.name]: _values(definition_of(q), keys) for q in questions}
        return cls(rows or {"0": dict(_BLANK)})

    @classmethod
    def posted(cls, data: QueryDict) -> Self:
        keys = [key for key in data.getlist("row") if key.isdecimal() and len(key) < 6]
        return cls({key: {f.name: f.data for f in QuestionForm(key, data)} for key in keys})

    def change(self, wish: str) -> None:
        """Do what a button asks: "add", or "remove", "up" or "down" and a row's key.

        Any other wish leaves the rows as they are.
        """
        verb, _, key = wish.partition(" ")
        keys = list(self.values)
        if verb == "add" and self.has_room:
            self.values[self._free_key()] = dict(_BLANK)
        elif key in keys:
            position = keys.index(key)
            keys.remove(key)
            if verb != "remove":
                keys.insert(max(position + (1 if verb == "down" else -1), 0), key)
            self.values = {each: self.values[each] for each in keys}

    def take_typed(self, earlier: Self) -> None:
        """Take the rows that were edited under another preset, each in place of its namesake."""
        typed = {key: row for key, row in earlier.values.items() if row.get("typed")}
        if typed:
            self.values = {key: row for key, row in self.values.items() if row.get("prompt")}
        by_name = {row["name"]: key for key, row in self.values.items() if row.get("name")}
        keys = {key: by_name.pop(row.get("name"), "") for key, row in earlier.values.items()}
        for key, row in typed.items():
            keys[key] = keys[key] or self._free_key()
            self.values[keys[key]] = row
        for row in typed.values():
            row["after"] = keys.get(row.get("after", ""), "")

    def first(self, count: int) -> Self:
        return replace(self, values=dict(islice(self.values.items(), count)))

    @property
    def has_room(self) -> bool:
        return len(self.values) < MAX_QUESTIONS

    @property
    def questions(self) -> list[Fields]:
        if not self.values:
            raise InputError("A study needs a question. Add one.")
        definitions = []
        for position, key in enumerate(self.values):
            with about_question(position):
                definitions.append(self._definition(key))
        return defined(definitions)

    @cached_property
    def rows(self) -> list[BuilderRow]:
        return [self._row(key) for key in self.values]

    def refusal(self, error: UnsoundQuestion) -> Invalid:
        """The error by the fields of the question's row. The prompt stands for the whole row."""
        form = QuestionForm(list(self.values)[error.position])
        messages, labels = {}, {}
        for name, problem in error.problems.items():
            name = "after" if name == "depends_on" else name
            field = form[name if name in form.fields else "prompt"]
            label = f", “{field.label}”" if name in form.fields else ""
            messages[field.html_name] = problem
            labels[field.html_name] = f"Question {error.position + 1}{label}"
        return Invalid(messages, labels)

    @contextmanager
    def refusing(self) -> Iterator[None]:
        """Puts what is wrong with one of its questions beside the field at fault."""
        try:
            yield
        except UnsoundQuestion as error:
            raise self.refusal(error) from None

    def _free_key(self) -> str:
        return str(max(map(int, self.values), default=0) + 1)

    def _name(self, key: str) -> str:
        name = (self.values[key].get("name") or "").strip()
        return name or f"question_{list(self.values).index(key) + 1}"

    def _row(self, key: str) -> BuilderRow:
        values, keys = self.values[key], list(self.values)
        parent = self.values.get(values.get("after", ""), {})
        # One that has moved below stays on offer, so that the condition is refused and not lost.
        earlier = [k for k in keys if keys.index(k) < keys.index(key) or k == values.get("after")]
        choices = {
            "after": [("", "Always"), *((k, f"Depending on {self._name(k)}") for k in earlier)],
            "answers": _choices(parent),
        }
        offered = json.dumps([choices, parent.get("type")])
        form = QuestionForm(key, initial=values | {"offered": offered})
        form.fields["name"].widget.attrs["placeholder"] = self._name(key)
        for name, own in choices.items():
            cast(forms.ChoiceField, form.fields[name]).choices = own
        return BuilderRow(key, form, parent.get("type", ""), offered != values.get("offered"))

    def _definition(self, key: str) -> dict[str, Any]:
        values, is_first = self.values[key], key == next(iter(self.values))
        _check_filled(values)
        kind, kept = values.get("type"), _kept(values)
        given = {"name": self._name(key), "type": kind, "prompt": values.get("prompt", "")}
        flags = [] if is_first else ["on_request"]
        if kind in _WITH_OPTIONS:
            given["options"] = _options(values)
        if kind == "slider":
            given |= {
                name: values[name] for name in _OF_A_SLIDER if values.get(name) not in ("", None)
            }
        if kind == "single":  # it keeps a preset's settings that have no field
            given |= {name: kept[name] for name in OF_A_SINGLE if name in kept}
            if given.get("unknown") not in [option.get("value") for option in given["options"]]:
                given.pop("unknown", None)
            flags += ["graded", "shuffled"] if is_first else []
        given |= {name: True for name in flags if values.get(name)}
        if not (is_first or values.get("required")):
            given["required"] = False
        if (after := values.get("after", "")) in self.values:
            given["depends_on"] = {"question": self._name(after), **self._condition(values)}
        return given

    def _condition(self, values: Values) -> dict[str, Any]:
        parent = self.values[values["after"]]
        if parent.get("type") == "slider":
            return {end: values.get(f"after_{end}") or None for end in ("min", "max")}
        ticked = [value for value, _ in _choices(parent) if value in values.get("answers", ())]
        if _choices(parent) and not ticked:
            name = self._name(values["after"])
            raise InputError(
                f"Tick the answers to {name} after which it is asked.", field="answers"
            )
        return {"answers": ticked or None}


def _check_filled(values: Values) -> None:
    """`definitions` would ask for these by their keys in a file."""
    needed = {"prompt": "Write what it asks."}
    if values.get("type") in _WITH_OPTIONS:
        needed["options"] = "Write its options, one a line."
    if values.get("type") == "slider":
        needed |= dict.fromkeys(("min", "max"), "Give a number.")
    if blank := {name: advice for name, advice in needed.items() if is_blank(values.get(name))}:
        raise Invalid(blank)


def _values(definition: Mapping[str, Any], keys: Mapping[str, str]) -> Values:
    condition = definition.get("depends_on", {})
    return {
        **_BLANK,
        **definition,
        "options": "\n".join(map(_line, definition.get("options", ()))),
        "after": keys.get(condition.get("question"), ""),
        "answers": condition.get("answers", []),
        **{f"after_{end}": str(condition.get(end, "")) for end in ("min", "max")},
        "kept": json.dumps(
            {n: definition[n] for n in (*OF_A_SINGLE, "options") if n in definition}
        ),
    }


def _line(option: Mapping[str, str]) -> str:
    value, text = option["value"], option.get("text", "")
    return " ".join((value if text in ("", value) else value + _EQUALS + text).split())


def _kept(values: Values) -> dict[str, Any]:
    return kept if isinstance(kept := decoded(values.get("kept")), dict) else {}


def _options(values: Values) -> list[dict[str, str]]:
    """An option keeps what has no field, such as its shortcut, for as long as its value stays."""
    earlier = _kept(values).get("options", ())
    by_line, by_value = {_line(o): o for o in earlier}, {o["value"]: o for o in earlier}
    options = []
    for line in filter(None, map(str.strip, (values.get("options") or "").splitlines())):
        value, has_value, text = map(str.strip, line.partition(_EQUALS))
        typed = by_value.get(value, {}) | {"value": value, "text": text}
        options.append(by_line.get(line) or (typed if has_value else {"text": line}))
    return options


def _choices(values: Values) -> list[tuple[str, str]]:
    """The value and the text of each of a row's options, once they are sound."""
    if values.get("type") not in _WITH_OPTIONS:
        return []
    bare = {"name": "q", "type": values["type"], "prompt": "?", "options": _options(values)}
    try:
        [question] = defined([bare])
    except InputError:
        return []
    return [(o["value"], o.get("text") or o["value"]) for o in question["settings"]["options"]]
