from django.apps import AppConfig


class DatasetsConfig(AppConfig):
    name = "causalweb.datasets"

    def ready(self) -> None:
        from causalweb.datasets.actions import load_practice_datasets
        from causalweb.datasets.imports import IMPORT
        from causalweb.runs import kinds
        from causalweb.web import setup

        kinds.register(IMPORT)
        setup.register("practice items", load_practice_datasets)
