"""Failures that a user can mend. Commands, pages, the API and runs show their message as it is."""

from pathlib import Path


class CausalwebError(Exception):
    """An expected failure. Its message gives the bad value, the likely cause and the fix."""


class InputError(CausalwebError):
    """A file or value that cannot be used."""

    def __init__(self, problem: str, *, path: Path | None = None, line: int | None = None) -> None:
        place = [str(path)] if path else []
        if line:
            place.append(f"line {line}")
        super().__init__(f"{', '.join(place)}: {problem}" if place else problem)


class NotFound(CausalwebError):
    """Nothing goes by the name that was asked for."""


class Conflict(CausalwebError):
    """A request that is sound in itself but clashes with what is stored."""


def quoted(value: object, *, longest: int = 60) -> str:
    """A user's value, quoted and cut short enough to stand in a message."""
    text = str(value)
    return repr(text if len(text) <= longest else text[: longest - 1] + "…")
