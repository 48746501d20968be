import pytest

from causalweb.accounts.models import User
from causalweb.networks.actions import store_network
from tests.claims import network_with, random_claims
from tests.databases import scratch_database, template_database

AWKWARD = 'λ \\N\t"tab"\r\n\\.\n😀'


@pytest.fixture
def empty(django_db_blocker, settings, tmp_path, monkeypatch):
    """An empty database, and a folder of the test's own for automatic backups."""
    monkeypatch.setattr("causalweb.backups.actions.backup_folder", lambda: tmp_path)
    with django_db_blocker.unblock(), scratch_database():
        yield


@pytest.fixture(scope="session")
def template(django_db_blocker):
    def fill():
        User.objects.create_user("researcher", password=AWKWARD, is_staff=True, first_name=AWKWARD)
        User.objects.create(username="deleted").delete()
        claims, report = random_claims(0), {"note": AWKWARD, "share": 0.1 + 0.2}
        store_network(network_with(claims), "weather", report=report, said=claims)

    with template_database(django_db_blocker, fill) as name:
        yield name


@pytest.fixture
def filled(empty, template):
    with scratch_database(f"TEMPLATE {template}"):
        yield
