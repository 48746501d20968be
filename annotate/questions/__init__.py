"""The types of question. Each is a module of this package, whose `SCHEME` is a `Scheme` class.

A `Question` row names its type and holds its settings. `scheme_of` makes an object of the two.
Answers are stored as text, so a new type needs its module and its widget, and no migration.
"""

import json
import pkgutil
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cache, cached_property
from importlib import import_module
from typing import Any, ClassVar, Self

from django.http import QueryDict

from causalweb.core.errors import InputError, quoted
from causalweb.core.stats import Level

# What stands for an item's parts where a text is about no item in particular.
ANY_ITEM = {
    "asks_for": "cause [or effect]",
    **{part: part for part in ("premise", "first", "second", "cause", "effect")},
    **{part: f"[{part}]" for part in ("claim", "relation")},
    "sentence": "sentence",
}

_PART = re.compile(r"\{(\w+)\}")
_NUMBER = re.compile(r"[-+]?([0-9]{1,9}(\.[0-9]{0,9})?|\.[0-9]{1,9})")


def filled(text: str, parts: Mapping[str, Any]) -> str:
    """The text, with an item's parts in place of `{first}` and the like. Other braces stay."""
    return _PART.sub(lambda found: str(parts.get(found[1], found[0])), text)


def quotable_parts(item: Mapping[str, Any]) -> list[str]:
    return [f"{{{part}}}" for part, text in item.items() if text and isinstance(text, str)]


def parts_quoted(text: str) -> list[str]:
    return _PART.findall(text)


def as_number(given: object) -> Decimal | None:
    """The number that a form or JSON gave, in one spelling: 5, "5.0" and "+5" are the same."""
    text = f"{given:.9f}" if isinstance(given, float) else str(given).strip()
    return (Decimal(text) + 0).normalize() if _NUMBER.fullmatch(text) else None


def decoded(given: object) -> object:
    """A list or an object, which a form or an archive gives as JSON text."""
    try:
        return json.loads(given) if isinstance(given, str) else given
    except (ValueError, RecursionError):
        return given


@dataclass(frozen=True)
class AnswerOption:
    """An answer that a question offers. `text`, `cause` and `effect` may quote an item's parts."""

    value: str
    text: str = ""
    key: str = ""
    """A letter that chooses it, beside its digit."""
    cause: str = ""
    effect: str = ""
    """What the judge thereby takes to be the cause and the effect, for follow-up questions."""
    label: str = ""
    """The item's label that it implies, in a question that gold labels do not answer."""
    side: str = ""
    """Whether it calls a cause "necessary" or "sufficient", if it does."""

    def about(self, parts: Mapping[str, Any]) -> Self:
        """The option, worded for the item that has these parts."""
        text, cause, effect = (filled(each, parts) for each in (self.text, self.cause, self.effect))
        return replace(self, text=text or self.value, cause=cause, effect=effect)


@dataclass(frozen=True, kw_only=True)
class Condition:
    """The answer to an earlier question that has a later one asked.

    It must include one of `answers`, or lie from `min` to `max`. With neither, any answer will do.
    """

    question: str
    answers: Sequence[str] = ()
    min: float | None = None
    max: float | None = None

    def holds(self, chosen: Sequence[str]) -> bool:
        return any(
            (not self.answers or value in self.answers)
            and (self.min is None or float(value) >= self.min)
            and (self.max is None or float(value) <= self.max)
            for value in chosen
        )


@dataclass(frozen=True, kw_only=True)
class Scheme:
    """How a question is answered, exported and analysed. Its fields are the question's settings."""

    title: ClassVar[str] = ""
    """What the type is called where questions are built."""
    widget: ClassVar[str] = ""
    """The template that puts it to a judge. With none, it cannot be asked."""
    needs: ClassVar[tuple[str, ...]] = ()
    """The settings that a definition must give."""
    answers_at_once: ClassVar[bool] = False
    """Whether the widget sends the form itself where it stands alone, with no Save button."""
    levels: ClassVar[tuple[Level, ...]] = ()
    """The levels at which a reader of the findings may choose to analyse it."""
    counts_repeats: ClassVar[bool] = False
    """Whether a judge's earlier answer to an item is a rating too, and not merely history."""

    required: bool = True
    depends_on: Condition | None = None
    options: tuple[AnswerOption, ...] = ()
    unknown: str | None = None
    """The option that means "don't know", which counts as a missing answer."""
    shuffled: bool = False
    """Whether the study may shuffle its options."""
    on_request: bool = False
    """Whether it is asked only if the study's `optional_details` name it."""
    graded: bool = False
    """Whether gold labels and systems answer it too."""
    disputes_gold: bool = True
    """Whether a consensus that differs from the gold label speaks against that label."""
    expects_expert: bool = False
    """Whether the findings ask for an expert to compare the judges with."""
    groups: tuple[str, ...] = ()
    """The tags of the groups of items whose answers are compared."""

    @property
    def level(self) -> Level:
        """The level of measurement at which agreement is computed."""
        return Level.NOMINAL

    def clean(self, given: object, what: str, item: Mapping[str, Any]) -> str:
        """The answer as it is stored, or an InputError about `what`. By default it is an option."""
        value = str(given).strip() if isinstance(given, str | int) else given
        if value not in self.values:
            raise self.refusal(value, what, f"one of {self.offered}")
        return str(value)

    @staticmethod
    def refusal(given: object, what: str, wanted: str) -> InputError:
        found = "missing" if is_blank(given) else quoted(given)
        return InputError(f"{what} is {found}, but must be {wanted}.")

    def check(self) -> None:
        """Refuse settings that the type cannot work with."""
        texts = [text for option in self.options for text in vars(option).values()]
        if not all(isinstance(text, str) for text in (*texts, *self.groups, self.unknown or "")):
            raise InputError("Its options and groups must be text.")
        if len(set(self.values)) < len(self.values):
            raise InputError("Two of its options have the same value.")
        if self.options and "options" not in self.needs:
            raise InputError("A question of this type takes no options.")

    def posted(self, form: QueryDict, field: str) -> object:
        """What the widget sent, for `clean`."""
        return form.get(field)

    def cell(self, answer: str) -> object:
        """A stored answer, as the question's column of an export has it."""
        return answer

    def chosen(self, answer: str) -> list[str]:
        """The values that a stored answer is made of."""
        return [answer]

    def in_words(self, answer: str, item: Mapping[str, Any]) -> str:
        """A stored answer, as its judge read it."""
        texts = {option.value: option.about(item).text for option in self.options}
        return ", ".join(texts.get(value, value) for value in self.chosen(answer))

    @cached_property
    def values(self) -> list[str]:
        return [option.value for option in self.options]

    @property
    def offered(self) -> str:
        return ", ".join(self.values[:20])


def is_blank(given: object) -> bool:
    """Whether a question was left unanswered."""
    return (given.strip() if isinstance(given, str) else given) in (None, "", [], {})


def scheme_of(type_name: str, settings: Mapping[str, Any]) -> Scheme:
    if type_name not in (known := types()):
        raise InputError(f"{quoted(type_name)} is no type of question. Use {', '.join(known)}.")
    options = tuple(AnswerOption(**option) for option in settings.get("options", ()))
    made: dict[str, Any] = {"options": options, "groups": tuple(settings.get("groups", ()))}
    if condition := settings.get("depends_on"):
        made["depends_on"] = Condition(**condition)
    return known[type_name](**{**settings, **made})


@cache
def types() -> dict[str, type[Scheme]]:
    names = (module.name for module in pkgutil.iter_modules(__path__))
    return {name: import_module(f"{__name__}.{name}").SCHEME for name in names}
