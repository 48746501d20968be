import re

import pytest

from causalweb.environment import Environment
from tests.conftest import REPOSITORY

# Ours by their prefix, wherever they stand, and any other by the call that reads it.
VARIABLE = re.compile(
    r"""\b(CAUSALWEB_[A-Z_]*[A-Z])\b"""
    r"""|(?:(?:os\.environ|environment)(?:\.\w+\(|\[)|getenv\()\s*["'](\w+)["']"""
)


@pytest.mark.parametrize(
    ("read", "value"),
    [
        (lambda e: e.flag("EXAMPLE"), "maybe"),
        (lambda e: e.number("EXAMPLE", 1), "1e3"),
        (lambda e: e.number("EXAMPLE", 1, least=1), "0"),
        (lambda e: e.folder("EXAMPLE"), "/no/such/folder"),
        (lambda e: e.origin("EXAMPLE", ""), "example.org"),
        (lambda e: e.origin("EXAMPLE", ""), "https://example.org/causes"),
        (lambda e: e.origin("EXAMPLE", ""), "https://example.org:port"),
        (lambda e: e.origin("EXAMPLE", ""), "https://[example"),
        (lambda e: e.proxy("EXAMPLE", ""), "nginx"),
        (lambda e: e.database("EXAMPLE"), "sqlite:///db"),
        (lambda e: e.database("EXAMPLE"), "postgres://me:hunter2@host:port/db"),
    ],
)
def test_a_bad_value_is_noted_with_its_variable_and_a_hint(monkeypatch, read, value):
    monkeypatch.setenv("EXAMPLE", value)
    environment = Environment()
    read(environment)
    [(problem, hint)] = environment.problems
    assert problem.startswith("EXAMPLE")
    assert hint
    assert "hunter2" not in problem


def test_the_secret_is_generated_once_and_kept_private(tmp_path):
    path = tmp_path / "home" / "secret_key"
    secret = Environment().secret("UNSET", path)
    assert secret == Environment().secret("UNSET", path)
    assert secret != Environment().secret("UNSET", tmp_path / "other")
    assert path.stat().st_mode & 0o077 == 0


def test_the_docs_list_every_variable_and_no_other():
    used = {
        ours or other
        for package in ("annotate", "causalweb", "explorer")
        for path in (REPOSITORY / package).rglob("*.py")
        for ours, other in VARIABLE.findall(path.read_text(encoding="utf-8"))
    }
    page = (REPOSITORY / "docs" / "settings.md").read_text(encoding="utf-8")
    documented = set(re.findall(r"^\| `([A-Z_]+)` \|", page, re.MULTILINE))
    assert used - {"DJANGO_SETTINGS_MODULE"} == documented, "Mend the table in docs/settings.md."
