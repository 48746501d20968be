from django.apps import AppConfig
from django.core.checks import register
from django.db.backends.signals import connection_created

from causalweb.environment import check_deployment, check_variables


class WebConfig(AppConfig):
    name = "causalweb.web"

    def ready(self) -> None:
        from causalweb.web.setup import refuse_newer_database

        connection_created.connect(refuse_newer_database)
        register(check_variables, "settings")
        register(check_deployment, "settings", deploy=True)
