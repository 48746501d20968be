"""Reads settings from environment variables, and names the variable when its value is bad."""

import os
import secrets
from contextlib import suppress
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from urllib.parse import urlsplit

import dj_database_url

from causalweb.core.errors import InputError, quoted

_FLAGS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


def flag(name: str) -> bool:
    value = os.environ.get(name) or "0"
    if value.lower() not in _FLAGS:
        raise InputError(f"{name} is {quoted(value)}. Set it to 1 or 0.")
    return _FLAGS[value.lower()]


def number(name: str, default: int) -> int:
    value = os.environ.get(name) or str(default)
    if not value.isdecimal():
        raise InputError(f"{name} is {quoted(value)}. Set it to a whole number, such as {default}.")
    return int(value)


def folder(name: str) -> Path | None:
    return Path(value).expanduser().resolve() if (value := os.environ.get(name)) else None


def origin(name: str, default: str) -> str:
    value = (os.environ.get(name) or default).rstrip("/")
    parts = urlsplit(value)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path:
        raise InputError(
            f"{name} is {quoted(value)}. Set it to the site's address with no path, "
            "such as https://causes.example.org."
        )
    return value


def database(name: str) -> dict[str, Any]:
    if not (url := os.environ.get(name)):
        return {"ENGINE": "causalweb.embedded", "NAME": "causalweb"}
    # The value stays out of the message, since it may hold a password.
    problem = f"{name} must look like postgres://user:password@host:5432/database."
    try:
        parsed = dj_database_url.parse(url)
    except ValueError:
        raise InputError(problem) from None
    if parsed["ENGINE"] != "django.db.backends.postgresql" or not parsed["NAME"]:
        raise InputError(problem)
    return {**parsed, "OPTIONS": {"connect_timeout": 5, **parsed.get("OPTIONS", {})}}


def secret(name: str, path: Path) -> str:
    """The variable's value, or else a secret that is generated once and kept in `path`."""
    try:
        return os.environ.get(name) or _kept_secret(path)
    except OSError as error:
        raise InputError(
            f"Cannot keep files in {path.parent} ({error.strerror}). "
            "Set CAUSALWEB_HOME to a folder that you may write to."
        ) from error


def _kept_secret(path: Path) -> str:
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        with NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            # A link never overwrites, so commands that start together agree on one secret.
            with suppress(FileExistsError):
                path.hardlink_to(draft.name)
    return path.read_text().strip()
