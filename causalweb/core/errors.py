"""Failures that a user can mend. Commands, pages, the API and runs show their message as it is."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path


class CausalwebError(Exception):
    """An expected failure. Its message gives the bad value, the likely cause and the fix.

    `field` is the name of the parameter at fault, beside which a page shows the message.
    """

    def __init__(self, *args: object, field: str = "") -> None:
        super().__init__(*args)
        self.field = field


class InputError(CausalwebError):
    """A file or value that cannot be used."""

    def __init__(
        self, problem: str, *, path: Path | None = None, line: int | None = None, field: str = ""
    ) -> None:
        place = [str(path)] if path else []
        if line:
            place.append(f"line {line}")
        super().__init__(f"{', '.join(place)}: {problem}" if place else problem, field=field)


class Unclear(InputError):
    """A table that has several readings, or none, until the user chooses.

    `choice` is what would settle it: a role's name, "shape", "sheet", "count_from" or "na". The
    message does not say how, since a page does it with a menu and a command with a flag.
    """

    def __init__(
        self, problem: str, *, choice: str = "", path: Path | None = None, line: int | None = None
    ) -> None:
        super().__init__(problem, path=path, line=line)
        self.choice = choice


class NotFound(CausalwebError):
    """Nothing goes by the name that was asked for."""


class Conflict(CausalwebError):
    """A request that is sound in itself but clashes with what is stored."""


@contextmanager
def located(path: Path, line: int | None = None) -> Iterator[None]:
    """Adds the file and line to the error of a value, which knows neither."""
    try:
        yield
    except InputError as error:
        raise InputError(str(error), path=path, line=line) from None


@contextmanager
def about(field: str) -> Iterator[None]:
    """Names the parameter at fault, which the code that raises the error does not know."""
    try:
        yield
    except CausalwebError as error:
        error.field = field
        raise


def quoted(value: object, *, longest: int = 60) -> str:
    """A user's value, quoted and cut short enough to stand in a message."""
    text = str(value)
    return repr(text if len(text) <= longest else text[: longest - 1] + "…")


def listed(values: Iterable[object], *, most: int = 12, last: str = ",") -> str:
    """Users' values in a row, short enough to stand in a message. `last` may be "and" or "or"."""
    *others, final = names = [quoted(value, longest=30) for value in values] or ["none"]
    if len(names) > most:
        return f"{', '.join(names[:most])} and {len(names) - most:,} more"
    return ", ".join(names) if last == "," or not others else f"{', '.join(others)} {last} {final}"
