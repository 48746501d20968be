import pytest

from tests.planted import need_pipeline


@pytest.fixture(autouse=True, scope="session")
def _pipeline():
    need_pipeline()
