from django.apps import AppConfig, apps
from django.db.models.signals import pre_migrate


class BackupsConfig(AppConfig):
    name = "causalweb.backups"

    def ready(self) -> None:
        from causalweb.backups.actions import back_up_before_migrating

        # The signal is sent once for each app that has models, so one of them has to be named.
        pre_migrate.connect(back_up_before_migrating, sender=apps.get_app_config("web"))
