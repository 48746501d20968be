"""System checks of the settings."""

import difflib
import os
from typing import Any

from django.conf import settings
from django.core import checks

from causalweb.core.errors import InputError

SETTINGS = "settings"


def environment(**kwargs: Any) -> list[checks.CheckMessage]:
    found: list[checks.CheckMessage] = [
        checks.Error(problem, hint=hint, id="causalweb.E001")
        for problem, hint in settings.ENVIRONMENT.problems
    ]
    known = settings.ENVIRONMENT.names
    for name in sorted(os.environ.keys() - known):
        if meant := difflib.get_close_matches(name, known, n=1, cutoff=0.9):
            problem, hint = f"{name} is not a setting.", f"Did you mean {meant[0]}?"
            found.append(checks.Warning(problem, hint=hint, id="causalweb.W001"))
    return found


def deployment(**kwargs: Any) -> list[checks.CheckMessage]:
    if settings.PUBLIC_URL.startswith("https:"):
        return []
    problem = f"Links and tokens would travel in the clear, to {settings.PUBLIC_URL}."
    hint = "Put a proxy with TLS in front, and set CAUSALWEB_URL to its https:// address."
    return [checks.Warning(problem, hint=hint, id="causalweb.W002")]


def refuse_bad_settings() -> None:
    """Nothing may run on a default that stands in for a bad value."""
    if problems := settings.ENVIRONMENT.problems:
        raise InputError("\n".join(f"{problem} {hint}" for problem, hint in problems))
