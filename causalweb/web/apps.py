from django.apps import AppConfig
from django.core.checks import register
from django.db.backends.signals import connection_created


class WebConfig(AppConfig):
    name = "causalweb.web"

    def ready(self) -> None:
        from causalweb.web import checks, releases

        connection_created.connect(releases.refuse_newer_database)
        register(checks.environment, checks.SETTINGS)
        register(checks.deployment, checks.SETTINGS, deploy=True)
