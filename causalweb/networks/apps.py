from django.apps import AppConfig


class NetworksConfig(AppConfig):
    name = "causalweb.networks"

    def ready(self) -> None:
        from causalweb.networks import runs, starter
        from causalweb.runs import kinds
        from causalweb.web import setup

        for kind in (runs.HARVEST, runs.IMPORT, runs.MERGE, runs.PREPARE):
            kinds.register(kind)
        # A new name for the step gives the new network to databases that have the old one.
        setup.register("starter network with claims", starter.load_starter)
        setup.register("practice network", starter.load_practice)
