from django.apps import AppConfig


class NetworksConfig(AppConfig):
    name = "causalweb.networks"

    def ready(self) -> None:
        from causalweb.networks import starter, term_spaces, uploading
        from causalweb.runs import kinds
        from causalweb.web import setup

        kinds.register(uploading.HARVEST)
        kinds.register(uploading.IMPORT)
        kinds.register(uploading.MERGE)
        kinds.register(term_spaces.PREPARE)
        # A new name for the step gives the new network to databases that have the old one.
        setup.register("starter network with claims", starter.load_starter)
        setup.register("English pipeline for spaCy", starter.fetch_pipeline)
        setup.register("practice network", starter.load_practice)
