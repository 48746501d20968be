"""A number between two ends, in even steps."""

from collections.abc import Mapping
from dataclasses import dataclass
from decimal import Decimal
from typing import Any

from annotate.questions import Scheme, as_number
from causalweb.core.errors import InputError
from causalweb.core.stats import Level

MAX_STEPS = 10_000


@dataclass(frozen=True, kw_only=True)
class Slider(Scheme):
    """`low` and `high` say what its two ends mean."""

    title = "A slider"
    widget = "annotate/questions/slider.html"
    needs = ("min", "max")
    levels = (Level.INTERVAL, Level.ORDINAL)

    min: float
    max: float
    step: float = 1
    low: str = ""
    high: str = ""

    @property
    def level(self) -> Level:
        return Level.INTERVAL

    def clean(self, given: object, what: str, item: Mapping[str, Any]) -> str:
        number, (low, high, step) = as_number(given), self._exact
        if number is None or not low <= number <= high or (number - low) % step:
            raise self.refusal(given, what, f"from {low:f} to {high:f}, in steps of {step:f}")
        return f"{number:f}"

    def check(self) -> None:
        super().check()
        low, high, step = self._exact
        if low >= high:
            raise InputError(
                f"It starts at {low:f}, which must be less than its end, {high:f}.", field="min"
            )
        if step <= 0 or (high - low) / step > MAX_STEPS or (high - low) % step:
            raise InputError(
                f"Steps of {step:f} must lead from {low:f} to {high:f}, in {MAX_STEPS:,} or fewer.",
                field="step",
            )

    def cell(self, answer: str) -> float:
        return float(answer) if "." in answer else int(answer)

    def in_words(self, answer: str, item: Mapping[str, Any]) -> str:
        return answer

    @property
    def stops(self) -> list[str]:
        """Every answer that it can get."""
        low, high, step = self._exact
        return [f"{low + n * step:f}" for n in range(int((high - low) / step) + 1)]

    @property
    def _exact(self) -> list[Decimal]:
        """As decimals, in which three steps of 0.1 make 0.3."""
        numbers = [as_number(each) for each in (self.min, self.max, self.step)]
        if None in numbers:
            raise InputError("Its min, max and step must be numbers of up to 9 digits.")
        return [number for number in numbers if number is not None]


SCHEME = Slider
