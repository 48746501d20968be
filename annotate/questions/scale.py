"""A rating on a few points in order. Its options are the points, and their values are numbers."""

from collections.abc import Mapping
from typing import Any

from annotate.questions import Scheme, as_number
from causalweb.core.errors import InputError
from causalweb.core.stats import Level

MAX_POINTS = 11


class Scale(Scheme):
    title = "A scale of labelled points"
    widget = "annotate/questions/scale.html"
    needs = ("options",)
    answers_at_once = True
    levels = (Level.ORDINAL, Level.INTERVAL, Level.NOMINAL)

    @property
    def level(self) -> Level:
        return Level.ORDINAL

    def clean(self, given: object, what: str, item: Mapping[str, Any]) -> str:
        """A point is given by its number, or by its label."""
        if (number := as_number(given)) is not None:
            given = f"{number:f}"
        elif len(named := [point for point in self.options if point.text == given != ""]) == 1:
            given = named[0].value
        return super().clean(given, what, item)

    def check(self) -> None:
        super().check()
        if not 2 <= len(self.options) <= MAX_POINTS:
            raise InputError(
                f"A scale has 2 to {MAX_POINTS} points. For more, use a slider.", field="options"
            )
        if not all(value.removeprefix("-").isdecimal() for value in self.values):
            raise InputError(
                "The values of a scale's points must be whole numbers.", field="options"
            )
        numbers = sorted({int(value) for value in self.values})
        if list(map(str, numbers)) != self.values:
            raise InputError("The points of a scale must rise, as in 1, 2, 3.", field="options")

    def cell(self, answer: str) -> int:
        return int(answer)

    def in_words(self, answer: str, item: Mapping[str, Any]) -> str:
        label = super().in_words(answer, item)
        return answer if label == answer else f"{answer} ({label})"


SCHEME = Scale
