from django.apps import AppConfig


class EvaluationConfig(AppConfig):
    name = "causalweb.evaluation"

    def ready(self) -> None:
        from causalweb.evaluation.paper.reproduction import REPRODUCE
        from causalweb.evaluation.runs import EVALUATE, EVALUATE_BENCHMARK, EVALUATE_SLOW
        from causalweb.evaluation.samples import DISAGREEMENTS, DISAGREEMENTS_SLOW, EDGE_SAMPLE
        from causalweb.runs import kinds

        for kind in (
            EVALUATE,
            EVALUATE_SLOW,
            EVALUATE_BENCHMARK,
            DISAGREEMENTS,
            DISAGREEMENTS_SLOW,
            EDGE_SAMPLE,
            REPRODUCE,
        ):
            kinds.register(kind)
