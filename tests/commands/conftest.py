import pytest

from tests.processes import Launcher


@pytest.fixture(scope="session")
def used_home(tmp_path_factory):
    """A home that tests share, since its first use loads the starter data."""
    return tmp_path_factory.mktemp("a home")


@pytest.fixture
def python(used_home):
    with Launcher(used_home) as launcher:
        yield launcher


@pytest.fixture
def python_in_new_home(tmp_path):
    with Launcher(tmp_path / "home") as launcher:
        yield launcher
