import pytest

from causalweb.accounts import actions
from tests.accounts.people import signed_in_by


@pytest.fixture(autouse=True)
def _quick_hashes(settings):
    settings.PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]


@pytest.fixture
def boss(db):
    return actions.invite("boss", is_admin=True).user


@pytest.fixture
def boss_client(boss):
    return signed_in_by(actions.create_signin_link(boss))
