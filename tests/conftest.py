import os
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=50, database=None)
settings.load_profile("seeded")

REPOSITORY = Path(__file__).resolve().parent.parent


def skip_outside_ci(reason):
    """CI has everything, so what is a skip on a laptop is a failure there."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


@pytest.fixture(scope="session")
def data():
    """The folder of public corpora and benchmarks, which the repository does not carry."""
    folder = Path(os.environ.get("CAUSALWEB_DATA") or REPOSITORY.parent / "shared" / "data")
    if not folder.is_dir():
        skip_outside_ci("Set CAUSALWEB_DATA to a folder with the public corpora and benchmarks.")
    return folder
