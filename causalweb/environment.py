"""Reads settings from environment variables, and reports the bad ones."""

import difflib
import os
import re
import secrets
from contextlib import suppress
from ipaddress import ip_address
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from urllib.parse import urlsplit

import dj_database_url
from django.conf import settings
from django.core import checks

from causalweb.core.errors import InputError, quoted

_FLAGS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False}


class Environment:
    """A bad value does not raise: it is noted, so that the system checks can report them all."""

    def __init__(self) -> None:
        self.names = {"CAUSALWEB_HOME"}  # which `embedded.home` reads
        self.problems: list[tuple[str, str]] = []

    def text(self, name: str, default: str = "") -> str:
        self.names.add(name)
        return os.environ.get(name) or default

    def flag(self, name: str) -> bool:
        value = self.text(name, "0").lower()
        if value not in _FLAGS:
            self._refuse(name, "Set it to 1 or 0.")
        return _FLAGS.get(value, False)

    def number(self, name: str, default: int, *, least: int = 0) -> int:
        value = self.text(name, str(default))
        if re.fullmatch("[0-9]{1,15}", value) and int(value) >= least:
            return int(value)
        self._refuse(name, f"Set it to a whole number from {least} up, such as {default}.")
        return default

    def folder(self, name: str) -> Path | None:
        if not (value := self.text(name)):
            return None
        folder = Path(value).expanduser().resolve()
        if not folder.is_dir():
            self._refuse(name, "Set it to a folder that exists, or unset it.")
        return folder

    def origin(self, name: str, default: str) -> str:
        value = self.text(name, default).rstrip("/").lower()
        with suppress(ValueError):
            parts = urlsplit(value)
            if re.fullmatch(r"https?://[^/?#@\s]+", value) and parts.hostname and parts.port != 0:
                return value
        self._refuse(name, "Set it to the site's address with no path: https://causes.example.org.")
        return default

    def proxy(self, name: str, default: str) -> str:
        value = self.text(name, default)
        with suppress(ValueError):
            return value if value == "*" else str(ip_address(value))
        self._refuse(name, "Set it to the proxy's IP address, or to * if nothing else can connect.")
        return default

    def database(self, name: str) -> dict[str, Any]:
        if not (url := self.text(name)):
            return {"ENGINE": "causalweb.embedded", "NAME": "causalweb"}
        with suppress(ValueError):
            parsed = dj_database_url.parse(url)
            if parsed["ENGINE"] == "django.db.backends.postgresql" and parsed["NAME"]:
                return {**parsed, "OPTIONS": {"connect_timeout": 5, **parsed.get("OPTIONS", {})}}
        # The value stays out of the message, since it may hold a password.
        hint = "Write it as postgres://user:password@host:5432/database."
        self.problems.append((f"{name} does not name a PostgreSQL database.", hint))
        return {"ENGINE": "django.db.backends.dummy"}

    def secret(self, name: str, path: Path) -> str:
        """The variable's value, or else a secret that is generated once and kept in `path`."""
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            return self.text(name) or _kept_secret(path)
        except OSError as error:
            hint = "Set CAUSALWEB_HOME to a folder that you may write to."
            self.problems.append((f"Cannot keep files in {path.parent} ({error.strerror}).", hint))
            return secrets.token_urlsafe(50)

    def _refuse(self, name: str, hint: str) -> None:
        self.problems.append((f"{name} is {quoted(self.text(name))}.", hint))


def _kept_secret(path: Path) -> str:
    if not path.exists():
        with NamedTemporaryFile("w", dir=path.parent) as draft:
            draft.write(secrets.token_urlsafe(50))
            draft.flush()
            # A link never overwrites, so commands that start together agree on one secret.
            with suppress(FileExistsError):
                path.hardlink_to(draft.name)
    return path.read_text().strip()


def check_variables(**kwargs: Any) -> list[checks.CheckMessage]:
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


def check_deployment(**kwargs: Any) -> list[checks.CheckMessage]:
    if settings.PUBLIC_URL.startswith("https:"):
        return []
    problem = f"Links and tokens would travel in the clear, to {settings.PUBLIC_URL}."
    hint = "Put a proxy with TLS in front, and set CAUSALWEB_URL to its https:// address."
    return [checks.Warning(problem, hint=hint, id="causalweb.W002")]


def refuse_bad_settings() -> None:
    """Nothing may run on a default that stands in for a bad value."""
    if problems := settings.ENVIRONMENT.problems:
        raise InputError("\n".join(f"{problem} {hint}" for problem, hint in problems))
