"""The one rule for the names of networks, datasets and the like, which stand in URLs."""

import re
from collections.abc import Iterable
from itertools import chain, count

from causalweb.core.errors import InputError, quoted

MAX_NAME_LENGTH = 80


def check_name(name: str) -> None:
    if len(name) > MAX_NAME_LENGTH or not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9._-]*", name):
        raise InputError(
            f"{quoted(name)} cannot be a name. Use up to {MAX_NAME_LENGTH} letters, digits, "
            "hyphens, dots and underscores, and start with a letter or a digit.",
            field="name",
        )


def first_free(wanted: str, taken: Iterable[str]) -> str:
    """That name, or else the first that is free with a number after it."""
    taken = set(taken)
    numbered = (f"{wanted[: MAX_NAME_LENGTH - 5]}-{number}" for number in count(2))
    return next(name for name in chain([wanted[:MAX_NAME_LENGTH]], numbered) if name not in taken)
