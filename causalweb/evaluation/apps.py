from django.apps import AppConfig


class EvaluationConfig(AppConfig):
    name = "causalweb.evaluation"

    def ready(self) -> None:
        from causalweb.evaluation import runs, samples
        from causalweb.evaluation.paper.reproduction import REPRODUCE
        from causalweb.runs import kinds

        evaluations = runs.EVALUATE, runs.EVALUATE_SLOW, runs.EVALUATE_BENCHMARK
        draws = samples.DISAGREEMENTS, samples.DISAGREEMENTS_SLOW, samples.EDGE_SAMPLE
        for kind in (*evaluations, *draws, REPRODUCE):
            kinds.register(kind)
