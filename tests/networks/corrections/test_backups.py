from django.core.management import call_command

from causalweb.accounts.models import User
from causalweb.backups.actions import back_up, restore
from causalweb.core.network.corrections import CorrectionKind
from causalweb.networks.corrections.actions import correct, undo
from causalweb.networks.models import Correction
from tests.databases import scratch_database
from tests.networks.corrections.health import shown, store_health


def test_a_backup_keeps_corrections_with_their_history_and_makers(django_db_blocker, tmp_path):
    with django_db_blocker.unblock(), scratch_database():
        call_command("migrate", verbosity=0)
        network, user = store_health(), User.objects.create(username="researcher", is_staff=True)
        correct(
            network,
            CorrectionKind.LINK,
            cause="smoking",
            effect="cancer",
            reason="\\N\tλ",
            user=user,
        )
        join = correct(
            network, CorrectionKind.JOIN, concept="bug", read_as="germ", reason="Same", user=user
        )
        undo(join.corrections[0], user=user)
        before = list(Correction.objects.values())
        back_up(tmp_path / "backup.zip")
    with django_db_blocker.unblock(), scratch_database():
        restore(tmp_path / "backup.zip")
        assert list(Correction.objects.values()) == before
        assert not shown(network, "smoking", "cancer")
