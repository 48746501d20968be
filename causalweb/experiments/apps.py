from django.apps import AppConfig


class ExperimentsConfig(AppConfig):
    name = "causalweb.experiments"

    def ready(self) -> None:
        from causalweb.experiments.runs import EXPERIMENTS
        from causalweb.runs import kinds

        for experiment in EXPERIMENTS.values():
            kinds.register(experiment.kind)
