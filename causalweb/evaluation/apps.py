from django.apps import AppConfig


class EvaluationConfig(AppConfig):
    name = "causalweb.evaluation"

    def ready(self) -> None:
        from causalweb.evaluation.making import DISAGREEMENTS, DISAGREEMENTS_SLOW, EDGE_SAMPLE
        from causalweb.evaluation.paper.running import REPRODUCE
        from causalweb.evaluation.running import EVALUATE, EVALUATE_BENCHMARK, EVALUATE_SLOW
        from causalweb.evaluation.trying import TRY, TRY_FIRST
        from causalweb.runs import kinds

        for kind in (
            EVALUATE,
            EVALUATE_SLOW,
            EVALUATE_BENCHMARK,
            DISAGREEMENTS,
            DISAGREEMENTS_SLOW,
            EDGE_SAMPLE,
            REPRODUCE,
            TRY,
            TRY_FIRST,
        ):
            kinds.register(kind)
