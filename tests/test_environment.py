import pytest

from causalweb import environment
from causalweb.core.errors import InputError


@pytest.mark.parametrize(
    ("read", "value"),
    [
        (environment.flag, "maybe"),
        (lambda name: environment.number(name, 1), "1e3"),
        (lambda name: environment.origin(name, ""), "example.org"),
        (lambda name: environment.origin(name, ""), "https://example.org/causes"),
        (environment.database, "sqlite:///db"),
        (environment.database, "postgres://me:hunter2@host:port/db"),
    ],
)
def test_a_bad_value_names_its_variable(monkeypatch, read, value):
    monkeypatch.setenv("EXAMPLE", value)
    with pytest.raises(InputError, match="EXAMPLE") as refusal:
        read("EXAMPLE")
    assert "hunter2" not in str(refusal.value)


def test_the_secret_is_generated_once_and_kept_private(tmp_path):
    path = tmp_path / "home" / "secret_key"
    secret = environment.secret("UNSET", path)
    assert secret == environment.secret("UNSET", path)
    assert secret != environment.secret("UNSET", tmp_path / "other")
    assert path.stat().st_mode & 0o077 == 0
