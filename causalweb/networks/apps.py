from django.apps import AppConfig


class NetworksConfig(AppConfig):
    name = "causalweb.networks"

    def ready(self) -> None:
        from causalweb.networks import starter
        from causalweb.web import setup

        setup.register("starter network", starter.load_starter)
        setup.register("practice network", starter.load_practice)
